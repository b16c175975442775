//! Tests of the choice between Hashlife and a direct engine. `auto` decides by the clock, so it is given a manual one,
//! by which each engine is as slow as the test says.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::BigUint;

use super::timed_engine::{TimedEngine, drive_to_end};
use super::*;
use crate::cells::{Plane, Planes};
use crate::engine::auto::AutoEngine;
use crate::engine::cpu::Cpu;
use crate::engine::hashlife;
use crate::engine::interface::Engine;
use crate::engine::run::RunControl;
use crate::engine::tiles::Tiles;
use crate::format::{self, ReadOptions};
use crate::platform::Clock;

/// Wraps an engine so that every 8 generations move the manual clock on by a fixed time. The time is ten times longer
/// for the slower engine, and `is_hashlife_faster` says which that is.
fn timed(engine: Box<dyn Engine>, is_hashlife_faster: Arc<AtomicBool>) -> Box<dyn Engine> {
    let kind = engine.kind();
    let advance = move |engine: &mut dyn Engine, run: &mut RunControl| loop {
        let generations = run.remaining_up_to(8);
        let mut step =
            RunControl::new(generations.into(), run.cancel, run.clock, run.clock.now() + Duration::from_secs(1));
        drive_to_end(engine, &mut step)?;
        run.completed(generations);
        let is_faster = (kind == EngineKind::Hashlife) == is_hashlife_faster.load(Ordering::Relaxed);
        run.clock.advance(Duration::from_micros(if is_faster { 200 } else { 2000 }));
        if run.should_return() {
            return Ok(());
        }
    };
    Box::new(TimedEngine { engine, kind, advance })
}

#[test]
fn auto_changes_to_the_faster_engine_both_ways_and_stays_exact() {
    let area = grid(40, 40);
    let kinds = [
        (Topology::Unbounded, 0.0),
        (Topology::Unbounded, 0.02),
        (Topology::Torus(area), 0.0),
        (Topology::Bounded(area), 0.02),
    ];
    for (topology, obstacles) in kinds {
        let world = soup(Rule::default(), topology, area, obstacles, 3);
        let direct = direct_engine(&world);
        let (setup, is_hashlife_faster) =
            (Setup { clock: Clock::manual(), ..setup(EngineKind::Auto) }, Arc::<AtomicBool>::default());
        let (spec, flag) = (world.spec(), is_hashlife_faster.clone());
        let start = Box::new(move |kind, cells: &Planes<Plane>, setup: &Setup| {
            let engine: Box<dyn Engine> = match kind {
                EngineKind::Tiles => Box::new(Tiles::new(spec.rule, &cells.to_trees(setup.budget)?, setup)?),
                EngineKind::Cpu => Box::new(Cpu::new(&World::from_cells(spec, cells, setup.budget)?, area, setup)?),
                _ => hashlife::new(spec, &cells.to_trees(setup.budget)?, setup)?,
            };
            Ok(timed(engine, flag.clone()))
        });
        let mut auto = match direct {
            EngineKind::Tiles => {
                AutoEngine::on_plane(start, spec.rule, &world.cells().to_trees(setup.budget).unwrap(), &setup).unwrap()
            }
            _ => AutoEngine::on_grid(start, direct, area, direct, world.cells(), &setup).unwrap(),
        };
        let (never, mut expected) = (AtomicBool::new(false), world.clone());
        assert_eq!(auto.kind(), direct);
        for faster in [EngineKind::Hashlife, direct, EngineKind::Hashlife] {
            is_hashlife_faster.store(faster == EngineKind::Hashlife, Ordering::Relaxed);
            let (most, clock) = (BigUint::from(40_000u32), &setup.clock);
            let mut run = RunControl::new(most.clone(), &never, clock, clock.now());
            while auto.kind() != faster && !run.is_finished() {
                run.deadline = clock.now() + Duration::from_millis(10);
                drive_to_end(&mut auto, &mut run).unwrap();
            }
            assert_eq!(auto.kind(), faster);
            let live = stepped_by_cell(&expected, (most - run.remaining()).try_into().unwrap());
            expected = expected.with_cells(live).unwrap();
            assert!(contents(&world.with_planes(&auto.cells().unwrap(), setup.budget).unwrap()) == contents(&expected));
        }
    }
}

#[test]
fn auto_starts_a_sparse_pattern_on_a_huge_grid_without_a_bitmap() {
    for wraps in [true, false] {
        let setup = Setup { budget: Budget::new(8 << 30).with_ledger(), ..setup(EngineKind::Auto) };
        let mut simulation =
            Simulation::with_setup(&glider_on(topology(grid(100_000, 100_000), wraps)), &setup).unwrap();
        simulation.advance(1000u32).unwrap();
        assert_eq!(simulation.census().unwrap().bounds, Some(Rect::new(Point::new(250, 250), 3, 3)));
        assert!(simulation.engine() == EngineKind::Hashlife && setup.budget.held() < 4 << 20);
    }
}

#[test]
fn auto_does_not_spread_a_wide_trail_over_tiles() {
    let trail = "40000B$".repeat(20_000);
    let text = format!("x = 0, y = 0, rule = LifeHistory\n.A$2.A$3A${trail}!");
    let world = format::read(text.as_bytes(), "sample", &ReadOptions::default()).unwrap().world;
    let setup = Setup { budget: Budget::new(8 << 30).with_ledger(), ..setup(EngineKind::Auto) };
    let mut simulation = Simulation::with_setup(&world, &setup).unwrap();
    assert_eq!(simulation.engine(), EngineKind::Hashlife);
    simulation.advance(10_000u32).unwrap();
    assert_eq!(simulation.census().unwrap().population, 5u32.into());
    assert!(setup.budget.held() < 16 << 20);
}
