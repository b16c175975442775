//! A run that keeps the population of every generation.

use std::time::Duration;

use num_bigint::BigUint;

use crate::analysis::identity::Cycle;
use crate::analysis::runner::{Runner, saturated};
use crate::engine::Simulation;
use crate::error::{Error, Result};
use crate::memory::Lease;
use crate::world::World;

/// A simulation, with the population of each generation that it has passed through.
pub(super) struct Trace {
    pub(super) simulation: Simulation,
    /// The population of each generation from the first to the present. A population that is too large is `u64::MAX`.
    pub(super) populations: Vec<u64>,
    /// The number of cells that changed state in each step. The list is incomplete if the engine does not count them.
    pub(super) changed_cells: Vec<u64>,
    lease: Lease,
}

/// The total of changed cells, and the population of each phase, over one period of a cycle.
pub(super) struct PeriodCounts {
    pub(super) changed_cells: BigUint,
    pub(super) populations: Vec<u64>,
}

impl Trace {
    pub(super) fn start(runner: &Runner, world: &World) -> Result<Self> {
        let simulation = runner.start(world)?;
        Ok(Self {
            populations: vec![saturated(&simulation.census()?.population)],
            changed_cells: Vec::new(),
            simulation,
            lease: runner.budget().lease(),
        })
    }

    /// Returns the number of generations that have been stepped.
    pub(super) fn now(&self) -> u64 {
        self.populations.len() as u64 - 1
    }

    /// Whether the changed cells of every step so far have been counted.
    pub(super) fn has_changed_cells(&self) -> bool {
        self.changed_cells.len() as u64 == self.now()
    }

    /// Returns the counts over the first period of a cycle, or `None` if the trace does not have them all.
    pub(super) fn counts_in(&self, cycle: &Cycle) -> Option<PeriodCounts> {
        let period = cycle.settles_after as usize..(cycle.settles_after + cycle.period) as usize;
        let changed_cells = self.changed_cells.get(period.clone()).filter(|_| self.has_changed_cells())?;
        Some(PeriodCounts { changed_cells: changed_cells.iter().sum(), populations: self.populations[period].to_vec() })
    }

    /// Steps on to `generation`, counted from the start of the trace, and records each population on the way.
    pub(super) fn extend_to(&mut self, runner: &Runner, generation: u64) -> Result<()> {
        const SLICE: Duration = Duration::from_millis(100);
        runner.budget().require(generation.saturating_mul(32), "so long a search")?;
        self.lease.grow_to(generation * 16)?;
        while self.now() < generation {
            let before = self.now();
            let (wanted, deadline) = ((generation - before).min(1 << 16) as u32, runner.setup.clock.now() + SLICE);
            if let Some((populations, outcome)) = self.simulation.advance_counting(wanted, runner.cancel, deadline) {
                self.populations.extend(populations);
                self.changed_cells.extend(self.simulation.changed_cells());
                outcome.and(Error::if_cancelled(runner.cancel))?;
            } else {
                runner.advance(&mut self.simulation, 1)?;
                self.populations.push(saturated(&self.simulation.census()?.population));
            }
            runner.report(self.now() - before);
        }
        Ok(())
    }
}
