//! Starts and steps the simulations of one analysis, with cancellation and a count of progress.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use num_bigint::BigUint;

use crate::engine::{Purpose, Setup, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::world::{Topology, World};

/// The engine settings, cancel flag and progress counter that all the simulations of one analysis share.
#[derive(Clone)]
pub(super) struct Runner<'a> {
    pub(super) setup: Setup,
    pub(super) cancel: &'a AtomicBool,
    progress: Option<&'a AtomicU64>,
}

impl<'a> Runner<'a> {
    /// Creates a runner. Its simulations start no thread pool of their own, so it must be used from within one.
    pub(super) fn new(setup: &Setup, cancel: &'a AtomicBool, progress: Option<&'a AtomicU64>) -> Self {
        Self { setup: Setup { threads: None, purpose: Purpose::Search, ..setup.clone() }, cancel, progress }
    }

    pub(super) fn budget(&self) -> Budget {
        self.setup.budget
    }

    /// Adds stepped generations to the progress counter, if there is one.
    pub(super) fn report(&self, generations: u64) {
        if let Some(progress) = self.progress {
            progress.fetch_add(generations, Ordering::Relaxed);
        }
    }

    /// Starts a simulation, preferring `tiles`. That engine counts its cells without building a quadtree, so it suits
    /// short steps wherever the pattern fits it.
    pub(super) fn start(&self, world: &World) -> Result<Simulation> {
        self.start_preferring(EngineKind::Tiles, world)
    }

    /// Starts a simulation on `engine` if the user chose `auto`, the world is the unbounded plane, and that engine can
    /// run it. Otherwise the user's choice is used.
    pub(super) fn start_preferring(&self, engine: EngineKind, world: &World) -> Result<Simulation> {
        if (self.setup.engine, world.topology()) == (EngineKind::Auto, Topology::Unbounded)
            && let Ok(simulation) = Simulation::with_setup(world, &Setup { engine, ..self.setup.clone() })
        {
            return Ok(simulation);
        }
        Simulation::with_setup(world, &self.setup)
    }

    pub(super) fn advance(&self, simulation: &mut Simulation, generations: u64) -> Result<()> {
        simulation.advance_with(generations, self.cancel, |_| {})?;
        Error::if_cancelled(self.cancel)
    }

    /// Steps like [`Self::advance`], and adds the generations to the progress counter as it goes.
    pub(super) fn advance_reporting(&self, simulation: &mut Simulation, generations: &BigUint) -> Result<()> {
        let (start, mut reported) = (simulation.generation().clone(), 0);
        simulation.advance_with(generations.clone(), self.cancel, |reached| {
            let stepped = saturated(&(reached - &start));
            self.report(stepped - std::mem::replace(&mut reported, stepped));
        })?;
        Error::if_cancelled(self.cancel)
    }

    /// Returns `world` as it is this many generations later.
    pub(super) fn after(&self, world: &World, generations: u64) -> Result<World> {
        if generations == 0 {
            return Ok(world.clone());
        }
        let mut simulation = self.start(world)?;
        self.advance(&mut simulation, generations)?;
        simulation.world()
    }

    /// Returns the same world, or its next generation if the rule alternates and this generation is odd.
    pub(super) fn in_even_generation(&self, world: &World) -> Result<World> {
        self.after(world, u64::from(world.rule().alternates() && world.generation().bit(0)))
    }

    /// Bisects `range` for the first generation in which `holds` is true, and returns the range's end if there is none.
    /// `holds` must stay true in all later generations, and `world` counts as generation 0. The start of the range is
    /// tried first, because it is usually the answer.
    pub(super) fn first_generation(
        &self,
        world: &World,
        range: std::ops::Range<u64>,
        mut holds: impl FnMut(&World, u64) -> Result<bool>,
    ) -> Result<u64> {
        let (mut first, mut last, mut before) = (range.start, range.end, (world.clone(), 0));
        while first < last {
            let middle = if first == range.start { first } else { first.midpoint(last) };
            let tried = self.after(&before.0, middle - before.1)?;
            if holds(&tried, middle)? {
                last = middle;
            } else {
                (first, before) = (middle + 1, (tried, middle));
            }
        }
        Ok(first)
    }
}

/// Converts a count to `u64`, or gives `u64::MAX` if it is larger.
pub(super) fn saturated(count: &BigUint) -> u64 {
    count.try_into().unwrap_or(u64::MAX)
}
