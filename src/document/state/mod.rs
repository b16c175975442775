//! The document itself. It takes commands in order, and steps in short slices so that the next command is never long
//! delayed. This file decides what each poll does; `commands.rs` carries out the commands, and `stepping.rs` the seeks.

mod commands;
mod reversing;
mod scheduling;
mod stepping;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::activity_watch::ActivityWatch;
use super::backfill::{Backfill, SeriesToFill};
use super::command::{Command, SeekTarget};
use super::edit_history::Direction;
use super::pace::{Pace, Rate};
use super::presenter::Presenter;
use super::schedule::{Dwell, RunSchedule};
use super::seek::{ActiveSeek, SeekKind};
use super::status::{PlaybackEvent, SeekProgress, Status, TimeSpan};
use super::timeline::Timeline;
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::platform::{Clock, Instant, channel};
use crate::rule::Rule;
use crate::world::{Metadata, World};

/// The time at which a document has more to do, if no command comes first.
pub(crate) enum NextPoll {
    Now,
    /// Poll again in a moment, when a graphics device may have caught up.
    Soon,
    At(Instant),
    Never,
    /// The document needs back the cells that it lent for drawing. Poll again when the receiver disconnects, which it
    /// does once they have all been dropped. Polling earlier makes the document copy them.
    AfterRecall(channel::Receiver<()>),
}

pub(crate) struct Document {
    timeline: Timeline,
    presenter: Presenter,
    activity: ActivityWatch,
    backfill: Backfill,
    pace: Pace,
    clock: Clock,
    is_running: bool,
    /// Whether the run, or else the last one, goes backward.
    is_backward: bool,
    /// Whether a run is held back before its next tick, so that another world can catch up.
    is_held: bool,
    seek: Option<ActiveSeek>,
    schedule: RunSchedule,
    /// The generation at which a run goes back to its start, if it loops.
    loop_at: Option<BigUint>,
    /// The number of times that a run has looped.
    laps: u64,
    dwell: Dwell,
    queue: VecDeque<Command>,
    events: Vec<PlaybackEvent>,
    rate: Option<Rate>,
    /// The rule that a reset is to keep. It is stored here because a reset that is tried again may already have gone
    /// back to the start, under an older rule.
    rule_after_reset: Option<Rule>,
    stops_when_settled: bool,
    /// Whether the current run began in a world that had settled. Such a run is not stopped for being settled.
    ran_from_settled: bool,
    /// Whether this poll has left something waiting for a graphics device.
    is_waiting: bool,
    /// The generations that have edits, thinned if there are too many to mark on the timeline. The number is the
    /// edition of the edit history that they were taken from, which shows when they are out of date.
    marks: (Arc<[BigUint]>, u64),
}

impl Document {
    /// Loads the world, paused.
    pub(crate) fn new(world: World, setup: Setup) -> Result<Self> {
        let clock = setup.clock.clone();
        // The document's owner keeps the name and comments, which are not part of the history.
        let mut timeline = Timeline::new(world.with_metadata(Metadata::default()), setup)?;
        Ok(Self {
            presenter: Presenter::new(&mut timeline, &clock)?,
            activity: ActivityWatch::new(timeline.spec(), &clock),
            backfill: Backfill::default(),
            timeline,
            pace: Pace::new(clock.clone()),
            clock,
            is_running: false,
            is_backward: false,
            is_held: false,
            seek: None,
            schedule: RunSchedule::default(),
            loop_at: None,
            laps: 0,
            dwell: Dwell::default(),
            queue: VecDeque::new(),
            events: Vec::new(),
            rate: None,
            rule_after_reset: None,
            stops_when_settled: false,
            ran_from_settled: false,
            is_waiting: false,
            marks: Default::default(),
        })
    }

    /// Queues a command. Commands are carried out in order, when the document is polled.
    pub(crate) fn send(&mut self, command: Command) {
        self.queue.push_back(command);
    }

    /// Carries out commands or steps until about `deadline`. Setting `cancel` drops the pass that is being made.
    pub(crate) fn poll(&mut self, deadline: Instant, cancel: &AtomicBool) -> NextPoll {
        if let Err(loss) = self.check_device() {
            if let Some(recall) = self.presenter.recall_cells() {
                return NextPoll::AfterRecall(recall);
            }
            self.resume_after(&loss);
        }
        self.let_stop_through();
        if self.needs_lent_cells()
            && let Some(recall) = self.presenter.recall_cells()
        {
            return NextPoll::AfterRecall(recall);
        }
        self.is_waiting = false;
        if self.next_command().is_some() {
            self.carry_out_commands(deadline, cancel);
        } else if self.is_step_due() && !self.is_renewing_activity() {
            self.stop_on_error(|document| document.step(deadline, cancel));
        }
        self.stop_on_error(|document| document.follow_up(cancel));
        if self.backfill.is_requested() && self.is_at_rest() {
            let mut series =
                SeriesToFill { populations: &mut self.presenter.populations, shares: &mut self.activity.shares };
            self.is_waiting |= self.backfill.work(&self.timeline, &mut series, deadline, cancel);
        }
        if self.marks.1 != self.timeline.history().edition() {
            self.marks = (self.timeline.history().marks().into(), self.timeline.history().edition());
        }
        let due = [self.next_tick(), self.activity_due()].into_iter().flatten().min();
        match due {
            _ if self.check_device().is_err() => NextPoll::Now,
            _ if self.is_waiting => NextPoll::Soon,
            _ if self.seek.is_some() || !self.queue.is_empty() => NextPoll::Now,
            _ if self.backfill.is_requested() && self.is_at_rest() => NextPoll::Now,
            Some(time) => NextPoll::At(time),
            None => NextPoll::Never,
        }
    }

    pub(crate) fn status(&self) -> Status {
        let history = self.timeline.history();
        let status = Status {
            frame: self.presenter.frame.clone(),
            is_running: self.is_running,
            is_backward: self.is_backward,
            is_reversible: self.timeline.check_reversible().is_ok(),
            seek: self.user_seek().cloned(),
            speed: self.pace.speed(),
            is_hyper: self.pace.is_hyper(),
            loop_at: self.loop_at.clone(),
            laps: self.laps,
            dwell: self.dwell,
            rate: self.rate,
            span: TimeSpan {
                start: self.timeline.start().clone(),
                end: history.end().clone(),
                marks: self.marks.0.clone(),
                pastes: self.timeline.simulation().pastes().clone(),
            },
            populations: self.presenter.populations.clone(),
            activity: self.activity.latest.clone(),
            keeps_cell_ages: self.activity.keeps_cell_ages(),
            active_shares: self.activity.shares.clone(),
            can_fill_in_series: self.is_at_rest()
                && self
                    .backfill
                    .next_missing(&self.timeline, [&self.presenter.populations, &self.activity.shares])
                    .is_some(),
            is_settled: self.is_settled(),
            can_undo: self.timeline.can_switch(Direction::Undo),
            can_redo: self.timeline.can_switch(Direction::Redo),
            edition: history.edition(),
            has_edited_cells: history.has_edited_cells(),
            pending_edits: 0,
        };
        self.queue.iter().map(Command::expected_effect).fold(status, Status::anticipating)
    }

    pub(crate) fn take_events(&mut self) -> Vec<PlaybackEvent> {
        std::mem::take(&mut self.events)
    }

    /// Whether the document is idle, with no run, seek, command or activity to work on. Only then are the gaps in its
    /// plots filled in.
    fn is_at_rest(&self) -> bool {
        !self.is_running && self.seek.is_none() && self.queue.is_empty() && self.activity_due().is_none()
    }

    fn next_tick(&self) -> Option<Instant> {
        (self.is_running && !self.is_held).then_some(self.pace.next_tick)
    }

    fn is_step_due(&self) -> bool {
        self.seek.is_some() || self.next_tick().is_some_and(|tick| tick <= self.clock.now())
    }

    /// Returns the time at which the activity of the generation that is shown is to be worked out, or `None` if it
    /// already has been.
    fn activity_due(&self) -> Option<Instant> {
        self.activity.due(&self.timeline).filter(|_| self.presenter.shows_present(&self.timeline))
    }

    fn is_renewing_activity(&self) -> bool {
        self.activity.is_renewing() && self.activity_due().is_some()
    }

    fn is_settled(&self) -> bool {
        self.timeline.simulation().is_periodic() || self.activity.is_still(&self.timeline)
    }

    /// Does what is left of showing a generation: its counts, its activity and any checkpoint. It also stops a run that
    /// has settled, if that was asked for.
    fn follow_up(&mut self, cancel: &AtomicBool) -> Result<()> {
        self.activity.follow_spec(self.timeline.spec());
        let is_copying = self.timeline.poll_checkpoint()?;
        let is_shown = self.presenter.shows_present(&self.timeline);
        if is_shown {
            self.show()?;
        }
        let is_idle = self.queue.is_empty() && !self.is_step_due();
        self.is_waiting |= is_idle && (is_copying || (is_shown && self.presenter.has_late_counts));
        if self.queue.is_empty() && self.activity_due().is_some_and(|due| due <= self.clock.now()) {
            self.is_waiting |= self.activity.renew(&mut self.timeline, &self.clock, cancel)?.is_pending();
        }
        self.ran_from_settled &= self.is_settled();
        if self.stops_when_settled && self.is_running && self.is_settled() && !self.ran_from_settled {
            self.halt();
            self.show()?;
            self.events.push(PlaybackEvent::Settled(self.timeline.generation().clone()));
        }
        Ok(())
    }

    fn seek_kind(&self) -> Option<SeekKind> {
        self.seek.as_ref().map(|seek| seek.kind)
    }

    /// Returns the seek that is under way, unless it is only a tick of a running world.
    fn user_seek(&self) -> Option<&SeekProgress> {
        self.seek.as_ref().filter(|seek| seek.kind != SeekKind::Tick).map(|seek| &seek.progress)
    }

    fn is_in_transit(&self) -> bool {
        self.seek.as_ref().is_some_and(|seek| seek.is_in_transit(&self.clock))
    }

    /// Returns the first command in the queue, unless it has to wait for the seek to arrive.
    fn next_command(&self) -> Option<&Command> {
        self.queue.front().filter(|command| !(command.needs_cells() && self.is_in_transit()))
    }

    /// Whether the next command or seek would have to copy the cells that are being shown, or needs their memory.
    fn needs_lent_cells(&self) -> bool {
        let jumps = match self.next_command() {
            Some(command) if command.edits() => return true,
            Some(command) => matches!(command, Command::Seek(SeekTarget::Reset)),
            None => self.user_seek().is_some_and(|seek| self.timeline.would_jump(&seek.goal)),
        };
        jumps && self.timeline.is_short_of_memory()
    }

    /// Runs `work`. If it fails, the world stops where it is, and the error becomes an event.
    fn stop_on_error(&mut self, work: impl FnOnce(&mut Self) -> Result<()>) {
        let engine = self.chosen_engine();
        let outcome = work(self);
        if engine != self.chosen_engine() {
            self.events.push(PlaybackEvent::EngineReplaced(engine));
        }
        // The next poll deals with a lost device.
        if let Some(error) = outcome.err().filter(|_| self.check_device().is_ok()) {
            self.halt();
            // The last good generation is worth showing, if it can be.
            if self.show().is_err() {
                self.presenter.has_late_counts = false;
            }
            self.events.push(PlaybackEvent::Stopped(error));
        }
    }

    /// Returns an error if the graphics device that held the present has been lost.
    fn check_device(&self) -> Result<()> {
        self.timeline.simulation().check_device()
    }

    fn chosen_engine(&self) -> EngineKind {
        self.timeline.present().setup().engine
    }

    fn show(&mut self) -> Result<()> {
        self.presenter.show(&mut self.timeline, &self.clock)
    }

    fn halt(&mut self) {
        self.set_running(false);
        self.seek = None;
    }
}
