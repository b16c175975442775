//! How a document moves between generations: its seeks, the ticks of a run, a reset, and the replay that follows the
//! loss of its graphics device.

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::Document;
use crate::analysis::TimeLeft;
use crate::document::command::SeekTarget;
use crate::document::seek::{ActiveSeek, SeekKind, goal_of};
use crate::document::status::{PlaybackEvent, SeekProgress};
use crate::engine::{Polled, ready};
use crate::error::{Error, Result};
use crate::numbers::distance;
use crate::platform::Instant;

impl Document {
    pub(super) fn seek_target(&mut self, target: SeekTarget) -> Result<()> {
        self.set_running(false);
        if matches!(target, SeekTarget::Back) && self.seek.is_none() {
            self.make_room_before_zero()?;
        }
        let announces_arrival = matches!(target, SeekTarget::Ahead(_) | SeekTarget::Generation(_));
        let goal = goal_of(target, self.seek.as_ref(), &self.timeline, self.pace.speed(), &self.clock)
            .inspect_err(|_| self.halt())?;
        self.begin_seek(goal, SeekKind::Forward).announces_arrival = announces_arrival;
        Ok(())
    }

    /// Replaces any seek with one to `goal`. It is a rewind, whatever `kind` says, if it goes back or replaces a
    /// rewind. A tick that can step backward is the exception.
    pub(super) fn begin_seek(&mut self, goal: BigUint, kind: SeekKind) -> &mut ActiveSeek {
        let from = self.timeline.generation().clone();
        let retreats = kind == SeekKind::Tick && self.is_backward && self.timeline.can_retreat_to(&goal);
        let kind = if (goal < from && !retreats) || self.seek_kind() == Some(SeekKind::Rewind) {
            SeekKind::Rewind
        } else {
            kind
        };
        if kind != SeekKind::Tick {
            self.pace.restart();
        }
        let progress = SeekProgress { reached: from.clone(), from, goal, started: self.clock.now(), time_left: None };
        self.seek.insert(ActiveSeek {
            progress,
            kind,
            estimator: TimeLeft::default(),
            announces_arrival: false,
            is_loop: false,
            is_recovery: false,
            onward: None,
        })
    }

    /// Goes to where the run began and drops the later edits, but keeps the present rule.
    pub(super) fn reset(&mut self, deadline: Instant, cancel: &AtomicBool) -> Result<Polled<()>> {
        self.halt();
        let rule = *self.rule_after_reset.get_or_insert(self.timeline.spec().rule);
        let start = self.timeline.load_first_start()?;
        self.timeline.jump_toward(&start)?;
        ready!(self.timeline.advance_toward(&start, cancel, deadline)?);
        self.events.extend(self.timeline.start_afresh(rule)?.map(PlaybackEvent::StatesLost));
        self.forget_series_past_end();
        self.pace.set_hyper(self.pace.is_hyper());
        self.note_arrival(false);
        Ok(Polled::Ready(()))
    }

    /// Works on the seek until about `deadline`. If there is no seek, it begins the tick that is due.
    pub(super) fn step(&mut self, deadline: Instant, cancel: &AtomicBool) -> Result<()> {
        if self.seek.is_none() {
            self.begin_tick();
        }
        let Some(ActiveSeek { progress: seek, kind, estimator, .. }) = &mut self.seek else { return Ok(()) };
        if *kind != SeekKind::Tick {
            self.timeline.jump_toward(&seek.goal)?;
        }
        let (before, effort) = (self.timeline.generation().clone(), self.timeline.simulation().effort());
        self.is_waiting |= self.timeline.advance_toward(&seek.goal, cancel, deadline)?.is_pending();
        if *kind != SeekKind::Rewind {
            self.pace.count(
                distance(self.timeline.generation(), &before),
                self.timeline.simulation().effort().since(effort),
            );
        }
        (seek.from, seek.reached) = (before.min(seek.from.clone()), self.timeline.generation().clone());
        let remaining = (&seek.goal).max(&seek.reached) - &seek.reached;
        seek.time_left = estimator.estimate(self.clock.since(seek.started), &remaining);

        let has_arrived = self.timeline.is_at(&seek.goal);
        let done = self.seek.take_if(|_| has_arrived);
        if has_arrived || (!self.is_in_transit() && self.clock.now() >= self.presenter.next_showing) {
            self.show()?;
        }
        if let Some(seek) = done.as_ref().filter(|seek| !seek.is_recovery) {
            self.laps += u64::from(seek.is_loop);
            self.note_arrival(seek.kind == SeekKind::Tick || seek.is_loop);
        }
        match done {
            Some(ActiveSeek { onward: Some(onward), .. }) => self.seek = Some(*onward),
            Some(ActiveSeek { progress: seek, announces_arrival: true, .. }) => {
                self.events.push(PlaybackEvent::Arrived(seek.goal, self.clock.since(seek.started)));
            }
            _ => {}
        }
        // While running, the measured speed must include the wait for the next tick, so the measurement ends then.
        let now = self.clock.now();
        let end = if self.is_running && has_arrived { self.pace.next_tick.max(now) } else { now };
        self.rate = self.pace.take_rate(end, has_arrived && !self.is_running).or(self.rate);
        Ok(())
    }

    /// Replays from the last checkpoint to where the world was when its graphics device was lost. A run or a seek then
    /// goes on, and commands wait for the replay as they do for any rewind.
    pub(super) fn resume_after(&mut self, loss: &Error) {
        let (lost, interrupted) = (self.timeline.generation().clone(), self.seek.take());
        self.activity.forget_latest();
        if let Err(error) = self.timeline.resume_after_loss() {
            return self.stop_on_error(|_| Err(error));
        }
        match interrupted.filter(|seek| seek.kind != SeekKind::Tick) {
            Some(rewind) if rewind.kind == SeekKind::Rewind => self.seek = Some(rewind),
            onward => {
                let replay = self.begin_seek(lost, SeekKind::Rewind);
                (replay.is_recovery, replay.onward) = (true, onward.map(Box::new));
            }
        }
        self.events.push(PlaybackEvent::Resumed(loss.resumption(self.timeline.simulation().engine())));
    }

    /// Handles a `Stop` that comes during the replay after the loss of a graphics device. It cancels the run or seek
    /// that was to follow, but lets the replay finish, so the world stops where it was last seen. Returns whether there
    /// was a run or seek to cancel.
    pub(super) fn stop_after_recovery(&mut self) -> bool {
        let recovery = self.seek.as_mut().filter(|seek| seek.is_recovery);
        recovery.is_some_and(|seek| std::mem::take(&mut self.is_running) | seek.onward.take().is_some())
    }
}
