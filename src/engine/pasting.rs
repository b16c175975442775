//! How a simulation steps a world that has pastes to come: it stops its engine at each generation that has some, and
//! applies their patch.
//!
//! To an engine a paste is an edit like any other, so it wakes sleeping tiles and ends a proof that the world repeats.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::interface::drive;
use super::run::RunControl;
use super::simulation::Simulation;
use super::wait::{Polled, ready};
use crate::error::Result;

impl Simulation {
    /// Works on `run` as [`drive`] does, and moves the generation counter on. Whenever it returns, the pastes of the
    /// generation that was reached have been made.
    pub(super) fn drive_with_pastes(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        loop {
            let due = self.pastes().next_after(self.generation());
            let ahead = due.as_ref().map(|due| due - self.generation());
            let generations: BigUint = ahead.iter().fold(run.remaining(), Ord::min).clone();
            let (made, outcome) = run.with_part(generations, |part| self.with_engine(|engine| drive(engine, part)));
            self.generation += &made;
            run.completed(made);
            if due.as_ref() != Some(self.generation()) {
                return outcome;
            }
            let pasted = self.make_pastes(run);
            ready!(outcome?);
            pasted?;
            // A paste may have replaced the engine with one that cannot count, so a caller that counts must ask again.
            if run.should_return() || run.populations.is_some() {
                return Ok(Polled::Ready(()));
            }
        }
    }

    /// Makes the pastes of the current generation, and corrects its population if `run` has counted it.
    ///
    /// The generation would be wrong without its pastes, so the memory limit, which could refuse them, is lifted while
    /// they are worked out. The limits on scripts keep them small. If the engine then has no room for them, the world
    /// is parked with them made.
    fn make_pastes(&mut self, run: &mut RunControl) -> Result<()> {
        let (pastes, generation, setup) = (self.pastes().clone(), self.generation().clone(), self.setup().clone());
        let (spec, budget) = (self.spec(), setup.budget.unlimited());
        let patch = pastes.patch(&generation, spec, budget, &mut |mask| self.read(mask, budget))?;
        if patch.is_empty() {
            return Ok(());
        }
        self.has_pasted_obstacles |= !patch.flips.obstacles.is_empty();
        if !self.with_engine(|engine| engine.toggle(&patch)).unwrap_or(false) {
            self.check_device()?;
            self.free_spare_memory();
            self.restart(&self.world()?.patched(&patch, budget)?, &setup)?;
        }
        if let Some(population) = run.populations.as_mut().and_then(|populations| populations.last_mut()) {
            *population = self.census()?.population.to_u64().unwrap_or(u64::MAX);
        }
        Ok(())
    }
}
