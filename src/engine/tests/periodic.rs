//! Tests of finding the period of a finite world, and of leaving out whole periods.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use num_bigint::BigUint;

use super::*;
use crate::cells::Plane;
use crate::cells::patch::Patch;
use crate::engine::cycle::{self, CycleFinder, FiniteEngine};
use crate::engine::run::RunControl;
use crate::engine::wait::Polled;
use crate::error::Result;
use crate::platform::Clock;

#[test]
fn a_glider_on_a_small_torus_is_in_its_place_after_any_number_of_generations() {
    for (width, height, period) in [(16, 16, 64u32), (9, 7, 252)] {
        let world = glider_on(Topology::Torus(grid(width, height)));
        for setup in every_setup(&world).chain([setup(EngineKind::Auto)]) {
            let (mut simulation, far) =
                (Simulation::with_setup(&world, &setup).unwrap(), BigUint::from(10u32).pow(40) + 13u32);
            simulation.advance(far.clone()).unwrap();
            let expected = stepped_by_cell(&world, (&far % period).try_into().unwrap());
            assert_eq!(
                (simulation.generation(), contents(&simulation.world().unwrap()).live),
                (&far, expected),
                "{}",
                setup.engine
            );
        }
    }
}

#[test]
fn an_edit_ends_a_known_period() {
    let world = glider_on(Topology::Torus(grid(24, 24)));
    for setup in every_setup(&world) {
        let mut simulation = Simulation::with_setup(&world, &setup).unwrap();
        simulation.advance(96_000_000_000u64).unwrap();
        assert!(simulation.is_periodic());
        let block = [(7, 8), (8, 8), (7, 9), (8, 9)];
        let flips = World::default().with_cells(block).unwrap().cells().to_trees(setup.budget).unwrap();
        assert!(simulation.engine_mut().toggle(&Patch { flips }).unwrap() && !simulation.is_periodic());
        simulation.advance(2880u32).unwrap();
        let edited = world.clone().with_cells(contents(&world).live.into_iter().chain(block)).unwrap();
        assert_eq!(contents(&simulation.world().unwrap()).live, stepped_by_cell(&edited, 2880), "{}", setup.engine);
    }
}

#[cfg(feature = "gpu")]
#[test]
fn a_period_is_proved_on_a_gpu_grid_that_is_copied_in_several_parts() {
    let blinker = [(0, 1040), (1, 1040), (2, 1040)];
    let world = World::new(Rule::default(), Topology::Torus(grid(5712, 2100))).with_cells(blinker).unwrap();
    let mut simulation = Simulation::with_setup(&world, &gpu::with_small_allocations("binary-4")).unwrap();
    simulation.advance(1_000_000_000_001u64).unwrap();
    assert!(simulation.is_periodic());
    assert_eq!(contents(&simulation.world().unwrap()).live, CellSet::from([(1, 1039), (1, 1040), (1, 1041)]));
}

#[test]
fn without_skipping_no_period_is_left_out() {
    let setup = Setup { skips: false, ..setup(EngineKind::Auto) };
    let mut simulation = Simulation::with_setup(&glider_on(Topology::Torus(grid(16, 16))), &setup).unwrap();
    simulation.advance(50_000u32).unwrap();
    assert_eq!(simulation.effort().cell_updates, 50_000.0 * 256.0);
}

/// A fake engine with one cell that goes round a ring. Its fingerprint is the cell's place modulo `fingerprints`.
struct RingWalker {
    finder: CycleFinder,
    ring: u64,
    fingerprints: u64,
    /// The generations that have really been stepped, and not left out.
    stepped: u64,
}

impl FiniteEngine for RingWalker {
    fn cycle_finder(&mut self) -> &mut CycleFinder {
        &mut self.finder
    }

    fn step(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        let generations = run.remaining_up_to(u32::MAX);
        self.stepped += u64::from(generations);
        run.completed(generations);
        Ok(Polled::Ready(()))
    }

    fn fingerprint(&mut self) -> Result<Polled<u64>> {
        Ok(Polled::Ready(self.stepped % self.ring % self.fingerprints))
    }

    fn copy(&mut self) -> Result<Polled<Option<Vec<Plane>>>> {
        Ok(Polled::Ready(Some(vec![
            World::default().with_cells([((self.stepped % self.ring) as i64, 0)])?.cells().live.clone(),
        ])))
    }
}

fn run_round(ring: u64, fingerprints: u64, generations: u64) -> RingWalker {
    let mut engine = RingWalker { finder: CycleFinder::new(true, 16), ring, fingerprints, stepped: 0 };
    let (clock, never) = (Clock::manual(), AtomicBool::new(false));
    let mut run = RunControl::new(generations.into(), &never, &clock, clock.now() + Duration::from_secs(1));
    wait_for(|| cycle::advance(&mut engine, &mut run)).unwrap();
    assert!(run.is_finished() && engine.stepped % ring == generations % ring);
    engine
}

#[test]
fn equal_fingerprints_alone_prove_nothing() {
    assert!(!run_round(1 << 40, 1, 1000).finder.has_period());
}

#[test]
fn a_long_period_that_is_prime_to_the_interval_is_found_within_a_few_rounds() {
    assert!(run_round(10_007, u64::MAX, 1 << 60).stepped < 6 * 10_007);
}
