//! How a run keeps to its schedule and its loop.

use num_bigint::BigUint;

use super::Document;
use crate::document::schedule::{Dwell, RunSchedule};
use crate::document::seek::SeekKind;
use crate::document::status::PlaybackEvent;

impl Document {
    pub(super) fn set_schedule(&mut self, schedule: RunSchedule) {
        self.schedule = schedule;
        self.take_scheduled_speed();
    }

    /// Drops the schedule's speeds, because the user has chosen one. Its pauses and its stop remain.
    pub(super) fn drop_scheduled_speeds(&mut self) {
        self.schedule.cues.iter_mut().for_each(|cue| cue.speed = None);
    }

    fn take_scheduled_speed(&mut self) {
        let speed = self.schedule.cue_in_force(self.timeline.generation()).and_then(|cue| cue.speed);
        if let Some(speed) = speed.filter(|&speed| speed != self.pace.speed() && !self.pace.is_hyper()) {
            self.pace.choose(speed);
        }
    }

    /// Begins the tick that is due. It ends early at a cue or a stop, and goes to the start instead of reaching the
    /// loop's generation. A run that is already past the loop goes on.
    pub(super) fn begin_tick(&mut self) {
        if self.is_backward {
            return self.begin_backward_tick();
        }
        let present = self.timeline.generation().clone();
        let full = &present + self.pace.tick();
        let goal = self.schedule.next_landing(&present).map_or(&full, |landing| landing.min(&full)).clone();
        let is_stop = |generation: &BigUint| self.schedule.stop.as_ref() == Some(generation) && *generation > present;
        if self.loop_at.as_ref().is_some_and(|end| (&present..=&goal).contains(&end) && !is_stop(end)) {
            let next_tick = self.pace.next_tick;
            self.begin_seek(self.timeline.start().clone(), SeekKind::Tick).is_loop = true;
            self.pace.next_tick = next_tick;
        } else {
            self.begin_seek(goal, SeekKind::Tick);
        }
    }

    /// Does what the schedule asks for at the generation that has just been reached. `is_tick` says that the run has
    /// reached it, and not the user.
    pub(super) fn note_arrival(&mut self, is_tick: bool) {
        let generation = self.timeline.generation().clone();
        self.dwell = Dwell::default();
        self.take_scheduled_speed();
        if self.is_running && self.is_backward {
            if generation == self.timeline.earliest() {
                self.halt();
            }
        } else if is_tick && self.schedule.stop.as_ref() == Some(&generation) {
            self.halt();
            self.events.push(PlaybackEvent::ReachedStop(generation));
        } else if self.is_running {
            self.dwell.set_running(true, self.clock.now());
            if !is_tick || self.schedule.cue_at(&generation).is_some() {
                self.wait_out_dwell();
            }
        }
    }

    /// Delays the next tick until the present has been shown for its pause and for one tick's time, so that a script's
    /// camera does not jump. Without cues, a run starts at once.
    pub(super) fn wait_out_dwell(&mut self) {
        if !self.schedule.cues.is_empty() {
            let pause = self.schedule.cue_at(self.timeline.generation()).map(|cue| cue.pause).unwrap_or_default();
            let now = self.clock.now();
            self.pace.next_tick = now + (pause + self.pace.speed().interval()).saturating_sub(self.dwell.at(now));
        }
    }

    pub(super) fn set_running(&mut self, is_running: bool) {
        self.is_running = is_running;
        self.dwell.set_running(is_running, self.clock.now());
    }
}
