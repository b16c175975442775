//! `auto` decides by the clock, so these give it one on which each engine is as slow as the test says.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::BigUint;

use super::*;
use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Layer, Planes};
use crate::engine::auto::{AutoEngine, start_sparse};
use crate::engine::interface::{Engine, SparseEngine};
use crate::engine::options::Setup;
use crate::engine::run::RunControl;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::Clock;
use crate::rule::Rule;
use crate::world::Topology;

/// A real engine, whose every step moves the clock on.
struct TimedEngine {
    engine: Box<dyn SparseEngine>,
    is_hashlife_faster: Arc<AtomicBool>,
}

impl Engine for TimedEngine {
    fn kind(&self) -> EngineKind {
        self.engine.kind()
    }

    fn advance(&mut self, run: &mut RunControl) -> Result<()> {
        loop {
            let generations = run.remaining_up_to(8);
            let mut step =
                RunControl::new(generations.into(), run.cancel, run.clock, run.clock.now() + Duration::from_secs(1));
            self.engine.advance(&mut step)?;
            run.completed(generations);
            let is_faster = (self.kind() == EngineKind::Hashlife) == self.is_hashlife_faster.load(Ordering::Relaxed);
            run.clock.advance(Duration::from_micros(if is_faster { 200 } else { 2000 }));
            if run.should_return() {
                return Ok(());
            }
        }
    }

    fn cells(&self) -> Result<Planes<Layer>> {
        self.engine.cells()
    }

    fn toggle(&mut self, patch: &Patch) -> Result<bool> {
        self.engine.toggle(patch)
    }
}

impl SparseEngine for TimedEngine {
    fn load(&mut self, trees: &Planes<Arc<Quadtree>>) -> Result<()> {
        self.engine.load(trees)
    }

    fn is_short_of_memory(&self) -> bool {
        self.engine.is_short_of_memory()
    }

    fn raise_budget(&mut self, budget: Budget) {
        self.engine.raise_budget(budget);
    }
}

#[test]
fn auto_changes_to_the_faster_engine_both_ways_and_stays_exact() {
    for obstacles in [0.0, 0.02] {
        let world = soup(Rule::default(), Topology::Unbounded, grid(40, 40), obstacles, 3);
        let (setup, is_hashlife_faster) =
            (Setup { clock: Clock::manual(), ..setup(EngineKind::Auto) }, Arc::<AtomicBool>::default());
        let (spec, flag) = (world.spec(), is_hashlife_faster.clone());
        let start = move |kind, trees: &Planes<_>, setup: &Setup| {
            let engine = start_sparse(kind, spec, trees, setup)?;
            Ok(Box::new(TimedEngine { engine, is_hashlife_faster: flag.clone() }) as Box<dyn SparseEngine>)
        };
        let mut auto =
            AutoEngine::with_starter(Box::new(start), &world.cells().to_trees(setup.budget).unwrap(), &setup).unwrap();
        let (never, mut expected) = (AtomicBool::new(false), world.clone());
        assert_eq!(auto.kind(), EngineKind::Tiles);
        for faster in [EngineKind::Hashlife, EngineKind::Tiles, EngineKind::Hashlife] {
            is_hashlife_faster.store(faster == EngineKind::Hashlife, Ordering::Relaxed);
            let (most, clock) = (BigUint::from(20_000u32), &setup.clock);
            let mut run = RunControl::new(most.clone(), &never, clock, clock.now());
            while auto.kind() != faster && !run.is_finished() {
                run.deadline = clock.now() + Duration::from_millis(10);
                auto.advance(&mut run).unwrap();
            }
            assert_eq!(auto.kind(), faster);
            let live = stepped_by_cell(&expected, (most - run.remaining()).try_into().unwrap());
            expected = expected.with_cells(live).unwrap();
            assert!(contents(&world.with_planes(&auto.cells().unwrap(), setup.budget).unwrap()) == contents(&expected));
        }
    }
}
