//! How a timeline goes back under a reversible rule: by stepping backward, which needs no checkpoint, and can go on to
//! generations before the start of the run. The start then moves back with the present.

use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::Timeline;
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
