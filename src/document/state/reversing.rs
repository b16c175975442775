//! How a document runs backward, and what it does at generation 0.

use num_bigint::BigUint;

use super::Document;
use crate::document::seek::SeekKind;
use crate::document::status::PlaybackEvent;
use crate::error::Result;

/// The number that generation 0 is given in order to go further back. It is even, so that the blocks stay in place.
const RENUMBERED_ZERO: u32 = 1_000_000;

impl Document {
    pub(super) fn run_backward(&mut self) -> Result<()> {
        self.timeline.check_reversible()?;
        self.halt();
        self.make_room_before_zero()?;
        // The run's past does not lead to cells that have just been edited, so they need a run of their own.
        let present = self.timeline.generation().clone();
        if !self.timeline.can_retreat_to(&(&present - 1u32)) {
            self.change_run(|timeline, plots| timeline.begin_run(&present, plots))?;
        }
        (self.is_backward, self.ran_from_settled) = (true, self.is_settled());
        self.set_running(true);
        self.pace.restart();
        Ok(())
    }

    /// Renumbers generation 0 of a reversible world, because no generation can be negative.
    pub(super) fn make_room_before_zero(&mut self) -> Result<()> {
        if *self.timeline.generation() == BigUint::ZERO && self.timeline.check_reversible().is_ok() {
            self.change_run(|timeline, plots| timeline.begin_run(&RENUMBERED_ZERO.into(), plots))?;
            self.events.push(PlaybackEvent::Renumbered(RENUMBERED_ZERO.into()));
        }
        Ok(())
    }

    /// Begins the tick that is due in a backward run. One that crosses an edit is a rewind like any other.
    pub(super) fn begin_backward_tick(&mut self) {
        let (present, earliest) = (self.timeline.generation().clone(), self.timeline.earliest());
        let goal = &present - self.pace.tick().min(&present - earliest);
        let next_tick = self.pace.next_tick;
        self.begin_seek(goal, SeekKind::Tick);
        self.pace.next_tick = next_tick;
    }
}
