//! How a timeline goes back under a reversible rule: by stepping backward, which needs no checkpoint, and can go on to
//! generations before the start of the run. The start then moves back with the present.

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::Timeline;
use crate::document::edit_history::Moment;
use crate::engine::{Polled, inverse_rule};
use crate::error::Result;
use crate::platform::Instant;

impl Timeline {
    /// Says why the present cannot run backward, if it cannot.
    pub(in crate::document) fn check_reversible(&self) -> Result<()> {
        inverse_rule(self.spec(), self.present().has_obstacles(), self.simulation().pastes()).map(drop)
    }

    /// The earliest generation that can be reached.
    pub(in crate::document) fn earliest(&self) -> BigUint {
        let start = &self.checkpoints.latest_up_to(&self.history.moment_at(&BigUint::ZERO)).1;
        if inverse_rule(start.spec(), start.has_obstacles(), start.pastes()).is_ok() {
            BigUint::ZERO
        } else {
            self.start().clone()
        }
    }

    /// Returns the generation that a reset goes to. That is the one at which the run began, and it is made the present
    /// if the start has since moved back. But an edit before it has replaced its cells, and leaves only the start.
    pub(in crate::document) fn load_first_start(&mut self) -> Result<BigUint> {
        let world = self.checkpoints.start_world().clone();
        let moment = Moment { generation: world.generation().clone(), edits: 0 };
        if self.history.edits().first().is_some_and(|edit| edit.generation < moment.generation) {
            return Ok(self.start().clone());
        }
        if ![self.start(), self.generation()].contains(&&moment.generation) {
            self.history.extend_to(&moment.generation);
            self.checkpoints.insert(moment.clone(), world);
            self.restore(&moment)?;
        }
        Ok(moment.generation)
    }

    /// Whether `generation` is in the past, and stepping backward would lead to it without crossing an edit.
    pub(in crate::document) fn can_retreat_to(&self, generation: &BigUint) -> bool {
        generation < self.generation()
            && self.history.moment_at(generation).edits == self.replay.applied
            && self.check_reversible().is_ok()
    }

    /// Whether stepping backward is the shortest way to `generation`, or the only one.
    pub(super) fn prefers_retreat_to(&self, generation: &BigUint) -> bool {
        let checkpoint = &self.checkpoints.latest_up_to(&self.history.moment_at(generation)).0.generation;
        self.can_retreat_to(generation)
            && (generation < checkpoint || self.generation() - generation <= generation - checkpoint)
    }

    /// Steps backward toward `generation` until about `deadline`.
    pub(super) fn retreat_toward(
        &mut self,
        generation: &BigUint,
        cancel: &AtomicBool,
        deadline: Instant,
    ) -> Result<Polled<()>> {
        let outcome = self.replay.present.poll_retreat(&(self.generation() - generation), cancel, deadline);
        if self.generation() < self.start() {
            match self.present().world() {
                Ok(world) => self.checkpoints.move_start_back(world),
                // The present must never be before the start.
                Err(error) => return self.restore(&self.now()).and(Err(error)),
            }
        }
        outcome
    }
}
