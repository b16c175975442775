//! The document itself: it takes commands in order, and steps in short slices so that the next is never long delayed.

mod device_loss;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::activity_watch::ActivityWatch;
use super::backfill::{Backfill, Figures};
use super::command::{Command, SeekTarget};
use super::history::Direction;
use super::pace::{Pace, Rate};
use super::presenter::Presenter;
use super::seek::{ActiveSeek, SeekKind, goal_of};
use super::snapshot::{Snapshot, SnapshotScope};
use super::status::{PlaybackEvent, Seek, Status, TimeSpan};
use super::timeline::Timeline;
use crate::cells::geometry::Point;
use crate::edit::Edit;
use crate::engine::{Polled, Setup, ready};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::platform::{Clock, Instant, channel};
use crate::rule::Rule;
use crate::world::{Metadata, World};

/// When a document has more to do, if no command comes first.
pub(crate) enum NextPoll {
    Now,
    /// In a moment, when a graphics device may have caught up.
    Soon,
    At(Instant),
    Never,
    /// When the receiver disconnects, which is once all lent cells have been dropped. An earlier poll copies them.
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
    is_held: bool,
    seek: Option<ActiveSeek>,
    queue: VecDeque<Command>,
    events: Vec<PlaybackEvent>,
    rate: Option<Rate>,
    /// Kept while a reset that has already gone back waits for a graphics device.
    rule_after_reset: Option<Rule>,
    stops_when_settled: bool,
    /// Whether the current run began in a world that had settled. Such a run is not stopped for being settled.
    ran_from_settled: bool,
    /// Whether this poll has left something waiting for a graphics device.
    is_waiting: bool,
    /// The generations that have edits, and the edition that they were found for.
    marks: (Arc<[BigUint]>, u64),
}

impl Document {
    /// Loads the world, paused.
    pub(crate) fn new(world: World, setup: Setup) -> Result<Self> {
        let clock = setup.clock.clone();
        // Its owner keeps the name and comments, which are not part of the history.
        let mut timeline = Timeline::new(world.with_metadata(Metadata::default()), setup)?;
        Ok(Self {
            presenter: Presenter::new(&mut timeline, &clock)?,
            activity: ActivityWatch::new(timeline.spec(), &clock),
            backfill: Backfill::default(),
            timeline,
            pace: Pace::new(clock.clone()),
            clock,
            is_running: false,
            is_held: false,
            seek: None,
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

    /// Commands are carried out in order, when the document is polled.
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
            let mut figures =
                Figures { populations: &mut self.presenter.populations, shares: &mut self.activity.shares };
            self.is_waiting |= self.backfill.work(&self.timeline, &mut figures, deadline, cancel);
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
            seek: self.user_seek().cloned(),
            speed: self.pace.speed(),
            is_hyper: self.pace.is_hyper(),
            rate: self.rate,
            span: TimeSpan {
                start: self.timeline.start().clone(),
                end: history.end().clone(),
                marks: self.marks.0.clone(),
            },
            populations: self.presenter.populations.clone(),
            activity: self.activity.latest.clone(),
            active_shares: self.activity.shares.clone(),
            can_fill_in_figures: self.is_at_rest()
                && self
                    .backfill
                    .next_missing(&self.timeline, [&self.presenter.populations, &self.activity.shares])
                    .is_some(),
            is_settled: self.is_settled(),
            can_undo: history.fork(Direction::Undo).is_some(),
            can_redo: history.fork(Direction::Redo).is_some(),
            edition: history.edition(),
            has_edited_cells: history.has_edited_cells(),
            pending_edits: 0,
        };
        self.queue.iter().map(Command::intent).fold(status, Status::anticipating)
    }

    pub(crate) fn take_events(&mut self) -> Vec<PlaybackEvent> {
        std::mem::take(&mut self.events)
    }

    /// Whether the world has no work of its own, beside which no other is done.
    fn is_at_rest(&self) -> bool {
        !self.is_running && self.seek.is_none() && self.queue.is_empty() && self.activity_due().is_none()
    }

    fn next_tick(&self) -> Option<Instant> {
        (self.is_running && !self.is_held).then_some(self.pace.next_tick)
    }

    fn is_step_due(&self) -> bool {
        self.seek.is_some() || self.next_tick().is_some_and(|tick| tick <= self.clock.now())
    }

    /// When the activity of the generation that is shown is to be worked out, unless it has been.
    fn activity_due(&self) -> Option<Instant> {
        self.activity.due(&self.timeline).filter(|_| self.presenter.shows_present(&self.timeline))
    }

    fn is_renewing_activity(&self) -> bool {
        self.activity.is_renewing() && self.activity_due().is_some()
    }

    fn is_settled(&self) -> bool {
        self.timeline.simulation().is_periodic() || self.activity.is_still(&self.timeline)
    }

    /// Does what is left of showing a generation: its counts, its activity and any checkpoint.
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

    /// Forgets the figures that an edit has made untrue.
    fn forget_figures_after(&mut self, generation: &BigUint) {
        self.backfill.start_again();
        self.presenter.forget_populations_after(generation);
        self.activity.forget_from(generation, &self.clock);
    }

    /// An edit cuts the history off, so its end is the last generation whose figures may still hold.
    fn forget_figures_past_end(&mut self) {
        self.forget_figures_after(&self.timeline.history().end().clone());
    }

    fn seek_kind(&self) -> Option<SeekKind> {
        self.seek.as_ref().map(|seek| seek.kind)
    }

    /// The seek, unless it is only a tick of a running world.
    fn user_seek(&self) -> Option<&Seek> {
        self.seek.as_ref().filter(|seek| seek.kind != SeekKind::Tick).map(|seek| &seek.progress)
    }

    fn is_in_transit(&self) -> bool {
        self.seek.as_ref().is_some_and(|seek| seek.is_in_transit(&self.clock))
    }

    /// The first in the queue, unless it has to wait for the seek.
    fn next_command(&self) -> Option<&Command> {
        self.queue.front().filter(|command| !(command.needs_cells() && self.is_in_transit()))
    }

    /// Whether what comes next would copy the cells that are being shown, or needs their memory.
    fn needs_lent_cells(&self) -> bool {
        let jumps = match self.next_command() {
            Some(command) if command.edits() => return true,
            Some(command) => matches!(command, Command::Seek(SeekTarget::Reset)),
            None => self.user_seek().is_some_and(|seek| self.timeline.would_jump(&seek.goal)),
        };
        jumps && self.timeline.is_short_of_memory()
    }

    fn carry_out_commands(&mut self, deadline: Instant, cancel: &AtomicBool) {
        let mut has_edited = false;
        while let Some(command) = self.queue.pop_front() {
            let outcome = self.carry_out(&command, deadline, cancel);
            // A device that is lost will be replaced, so that is no reason to refuse the command.
            if outcome.as_ref().map_or_else(|_| self.check_device().is_err(), Polled::is_pending) {
                self.queue.push_front(command);
                self.is_waiting = true;
                break;
            }
            self.events.extend(outcome.err().map(PlaybackEvent::Refused));
            self.rule_after_reset = None;
            has_edited |= command.edits();
            let must_recall = self.needs_lent_cells() && self.presenter.frame.cells.is_some();
            if self.next_command().is_none() || must_recall || self.clock.now() >= deadline {
                break;
            }
        }
        if self.timeline.take_was_shortened() {
            self.events.push(PlaybackEvent::HistoryShortened(self.timeline.start().clone()));
        }
        if (has_edited || !self.is_waiting)
            && self.seek_kind().is_none_or(|kind| has_edited && kind != SeekKind::Rewind)
        {
            self.stop_on_error(Self::show);
        }
    }

    /// A command that meets a busy or lost graphics device is carried out again, so what it has done by then must bear
    /// repeating.
    fn carry_out(&mut self, command: &Command, deadline: Instant, cancel: &AtomicBool) -> Result<Polled<()>> {
        if command.changes_cells() || matches!(command, Command::Stop | Command::FreeSpareMemory) {
            self.backfill.suspend();
        }
        match *command {
            Command::Run => {
                (self.is_running, self.ran_from_settled) = (true, self.is_settled());
                self.pace.restart();
            }
            Command::Stop if self.stop_after_recovery() => {}
            Command::Stop => self.halt(),
            Command::Seek(SeekTarget::Reset) => ready!(self.reset(deadline, cancel)?),
            Command::Seek(ref target) => self.seek_target(target.clone())?,
            Command::SetSpeed(speed) => self.change_pace(|pace| pace.choose(speed)),
            Command::Faster => self.change_pace(|pace| pace.choose(pace.speed().faster())),
            Command::Slower => self.change_pace(|pace| pace.choose(pace.speed().slower())),
            Command::Hyperspeed(is_on) => self.change_pace(|pace| pace.set_hyper(is_on)),
            Command::StopWhenSettled(is_on) => self.stops_when_settled = is_on,
            Command::Edit(ref edit, gesture) => ready!(self.edit(edit, gesture)?),
            Command::Amend(ref edit, gesture) => {
                self.timeline.take_back(gesture)?;
                ready!(self.edit(edit, Some(gesture))?);
            }
            Command::Hold(is_on) => self.is_held = is_on,
            Command::Reconfigure(config) => {
                self.events.extend(self.timeline.reconfigure(config)?.map(PlaybackEvent::StatesLost));
                self.forget_figures_past_end();
            }
            Command::Undo => self.undo_or_redo(Direction::Undo)?,
            Command::Redo => self.undo_or_redo(Direction::Redo)?,
            Command::Read(ref scope, ref reply) => match self.read(scope) {
                Err(error) if self.check_device().is_err() => return Err(error),
                Err(error) => drop(reply.send(Err(error))),
                Ok(snapshot) => drop(reply.send(Ok(ready!(snapshot)))),
            },
            Command::FreeSpareMemory => self.timeline.free_spare_memory(),
            Command::FillInFigures => self.backfill.request(&self.clock),
            Command::CheckDevice => {}
        }
        Ok(Polled::Ready(()))
    }

    /// After an error the world stops where it is.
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

    fn chosen_engine(&self) -> EngineKind {
        self.timeline.present().setup().engine
    }

    fn show(&mut self) -> Result<()> {
        self.presenter.show(&mut self.timeline, &self.clock)
    }

    fn halt(&mut self) {
        (self.is_running, self.seek) = (false, None);
    }

    /// A `Stop` must not wait behind commands that are waiting for the seek that it is to end.
    /// Those that waited for a rewind are dropped, or they would happen at a generation that nobody saw.
    fn let_stop_through(&mut self) {
        let stop = || self.queue.iter().position(|command| matches!(command, Command::Stop));
        let Some(stop) = self.next_command().is_none().then(stop).flatten() else { return };
        let is_recovering = self.stop_after_recovery();
        let is_rewinding = !is_recovering && self.seek_kind() == Some(SeekKind::Rewind);
        let later = self.queue.split_off(stop);
        if is_rewinding && self.queue.iter().any(Command::edits) {
            let dropped = Error::invalid("the edits that were waiting for that step have been dropped");
            self.events.push(PlaybackEvent::Refused(dropped));
        }
        self.queue.retain(|command| {
            !(matches!(command, Command::Run | Command::Seek(_)) || (is_rewinding && command.needs_cells()))
        });
        self.queue.extend(later.into_iter().skip(is_recovering.into()));
        if !is_recovering {
            self.halt();
        }
    }

    /// The generations that were due at the old pace are not made.
    fn change_pace(&mut self, change: impl FnOnce(&mut Pace)) {
        self.seek.take_if(|seek| seek.kind == SeekKind::Tick);
        change(&mut self.pace);
    }

    fn edit(&mut self, edit: &Edit, gesture: Option<u64>) -> Result<Polled<()>> {
        ready!(self.timeline.edit(edit, gesture)?);
        if matches!(edit, Edit::Paste(clip, _) if !self.timeline.spec().topology.holds(&clip.area)) {
            let cut = Error::invalid("the part of the paste that does not fit on the grid was left out");
            self.events.push(PlaybackEvent::Refused(cut));
        }
        self.forget_figures_past_end();
        Ok(Polled::Ready(()))
    }

    /// Fails only if the graphics device was lost before anything was undone.
    fn undo_or_redo(&mut self, direction: Direction) -> Result<()> {
        self.halt();
        let Some(fork) = self.timeline.history().fork(direction) else { return Ok(()) };
        self.forget_figures_after(&fork.generation.clone());
        let mut has_switched = false;
        self.stop_on_error(|document| {
            if let Some(goal) = document.timeline.switch(direction)? {
                document.begin_seek(goal, SeekKind::Rewind);
            }
            has_switched = true;
            Ok(())
        });
        if has_switched { Ok(()) } else { self.check_device() }
    }

    fn read(&mut self, scope: &SnapshotScope) -> Result<Polled<Snapshot>> {
        let (edition, has_every_edit) = (self.timeline.history().edition(), !self.timeline.has_later_edits());
        let mut origin = Point::default();
        let (world, catch_up) = match scope {
            SnapshotScope::Whole => (self.timeline.present().world()?, None),
            SnapshotScope::AsLastEdited => self.timeline.as_last_edited()?,
            SnapshotScope::RunStart => self.timeline.run_start()?,
            SnapshotScope::Area(area) | SnapshotScope::Cut(area) => {
                let world;
                (world, origin) = ready!(self.timeline.lifted(area)?);
                (world, None)
            }
        };
        if let SnapshotScope::Cut(area) = scope {
            ready!(self.edit(&Edit::Clear(area.clone()), None)?);
        }
        Ok(Polled::Ready(Snapshot {
            world,
            origin,
            generation: self.timeline.generation().clone(),
            edition,
            has_every_edit,
            catch_up,
        }))
    }

    fn seek_target(&mut self, target: SeekTarget) -> Result<()> {
        self.is_running = false;
        let announces_arrival = matches!(target, SeekTarget::Ahead(_) | SeekTarget::Generation(_));
        let goal = goal_of(target, self.seek.as_ref(), &self.timeline, self.pace.speed(), &self.clock)
            .inspect_err(|_| self.halt())?;
        self.begin_seek(goal, SeekKind::Forward).announces_arrival = announces_arrival;
        Ok(())
    }

    fn begin_seek(&mut self, goal: BigUint, kind: SeekKind) -> &mut ActiveSeek {
        let from = self.timeline.generation().clone();
        let kind = if goal < from || self.seek_kind() == Some(SeekKind::Rewind) { SeekKind::Rewind } else { kind };
        if kind != SeekKind::Tick {
            self.pace.restart();
        }
        let progress = Seek { reached: from.clone(), from, goal, started: self.clock.now() };
        self.seek.insert(ActiveSeek { progress, kind, announces_arrival: false, is_recovery: false, onward: None })
    }

    fn reset(&mut self, deadline: Instant, cancel: &AtomicBool) -> Result<Polled<()>> {
        self.halt();
        let (start, rule) = (self.timeline.start().clone(), self.timeline.spec().rule);
        let rule = *self.rule_after_reset.get_or_insert(rule);
        self.timeline.jump_toward(&start)?;
        ready!(self.timeline.advance_toward(&start, cancel, deadline)?);
        self.events.extend(self.timeline.start_afresh(rule)?.map(PlaybackEvent::StatesLost));
        self.forget_figures_past_end();
        self.pace.set_hyper(self.pace.is_hyper());
        Ok(Polled::Ready(()))
    }

    fn step(&mut self, deadline: Instant, cancel: &AtomicBool) -> Result<()> {
        if self.seek.is_none() {
            let goal = self.timeline.generation() + self.pace.tick();
            self.begin_seek(goal, SeekKind::Tick);
        }
        let Some(ActiveSeek { progress: seek, kind, .. }) = &mut self.seek else { return Ok(()) };
        if *kind != SeekKind::Tick {
            self.timeline.jump_toward(&seek.goal)?;
        }
        let (before, effort) = (self.timeline.generation().clone(), self.timeline.simulation().effort());
        self.is_waiting |= self.timeline.advance_toward(&seek.goal, cancel, deadline)?.is_pending();
        if *kind != SeekKind::Rewind {
            self.pace.count(self.timeline.generation() - &before, self.timeline.simulation().effort().since(effort));
        }
        (seek.from, seek.reached) = (before.min(seek.from.clone()), self.timeline.generation().clone());

        let has_arrived = self.timeline.is_at(&seek.goal);
        let done = self.seek.take_if(|_| has_arrived);
        if has_arrived || (!self.is_in_transit() && self.clock.now() >= self.presenter.next_showing) {
            self.show()?;
        }
        match done {
            Some(ActiveSeek { onward: Some(onward), .. }) => self.seek = Some(*onward),
            Some(ActiveSeek { progress: seek, announces_arrival: true, .. }) => {
                self.events.push(PlaybackEvent::Arrived(seek.goal, self.clock.since(seek.started)));
            }
            _ => {}
        }
        // While running, the wait for the next tick is part of the time.
        let now = self.clock.now();
        let end = if self.is_running && has_arrived { self.pace.next_tick.max(now) } else { now };
        self.rate = self.pace.take_rate(end, has_arrived && !self.is_running).or(self.rate);
        Ok(())
    }
}
