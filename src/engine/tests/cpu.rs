//! Tests of the `cpu` engine under two-state rules, and of the populations that it counts.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::*;
use crate::circuit::sweep::Sweeper;
use crate::error::ErrorKind;
use crate::platform::Instant;
use crate::testing::{any_rule, seeded};

proptest! {
    #![proptest_config(seeded(160))]

    #[test]
    fn cpu_matches_the_per_cell_stepper(
        rule in any_rule(), grid in awkward_grid(), wraps: bool, obstacles in obstacle_density(),
        steps in step_counts(), seed: u64
    ) {
        check(&soup(rule, topology(grid, wraps), grid, obstacles, seed), &steps, setups(EngineKind::Cpu));
    }
}

#[test]
fn glider_crosses_the_torus_corner() {
    let world = World::new(Rule::default(), Topology::Torus(grid(9, 7)))
        .with_cells([(3, 1), (4, 2), (2, 3), (3, 3), (4, 3)])
        .unwrap();
    check(&world, &[17], setups(EngineKind::Cpu));
    assert_eq!(cells_after(&world, 4 * 63, &setup(EngineKind::Cpu)), contents(&world));
}

#[test]
fn the_number_of_threads_changes_nothing() {
    for (width, height) in [(9001, 9), (70, 1300)] {
        for topology in [Topology::Torus, Topology::Bounded].map(|shape| shape(grid(width, height))) {
            let setups =
                [1, 3, 8].map(|threads| Setup { threads: std::num::NonZero::new(threads), ..setup(EngineKind::Cpu) });
            check(&soup(Rule::default(), topology, grid(width, height), 0.01, 5), &[19], setups);
        }
    }
}

#[test]
fn kernels_that_are_made_again_with_shorter_circuits_give_the_same_cells() {
    // Compiled kernels are shared by the whole process, so this test uses a rule that no other test does.
    let (rule, area): (Rule, _) = ("B2n3-q4z/S23-k5i".parse().unwrap(), grid(1000, 12));
    let (world, setup) = (soup(rule, Topology::Torus(area), area, 0.01, 2), setup(EngineKind::Cpu));
    let sweeper = Sweeper::of(rule, setup.simd).unwrap();
    for work in [0, 1 << 24, 1 << 29] {
        sweeper.record_work(work);
        check(&world, &[17], [setup.clone()]);
    }
}

#[test]
fn counting_as_it_goes_gives_the_population_of_every_generation() {
    let never = AtomicBool::new(false);
    let worlds = [
        ("B3/S23", Topology::Torus(grid(30, 21)), 5000),
        ("345/2/4", Topology::Bounded(grid(500, 301)), 40),
        ("B013/S2", Topology::Torus(grid(1100, 9)), 41),
    ];
    for (rule, topology, generations) in worlds {
        let world = soup(rule.parse().unwrap(), topology, topology.grid().unwrap(), 0.01, 4);
        let mut single = Simulation::with_setup(&world, &Setup { skips: false, ..setup(EngineKind::Cpu) }).unwrap();
        let census = |_| single.advance(1u32).and_then(|()| single.census()).unwrap().population.try_into().unwrap();
        let expected: Vec<u64> = (0..generations).map(census).collect();
        for setup in setups(EngineKind::Cpu).chain([setup(EngineKind::Auto)]) {
            let (mut simulation, mut found) = (Simulation::with_setup(&world, &setup).unwrap(), Vec::new());
            while found.len() < expected.len() {
                let (left, deadline) = (generations - found.len() as u32, Instant::now() + Duration::from_secs(9));
                let (populations, outcome) = simulation.advance_counting(left, &never, deadline).unwrap();
                found.extend(outcome.map(|()| populations).unwrap());
            }
            assert!(found == expected, "{rule} with {:?}", setup.simd);
            assert_eq!(simulation.is_periodic(), generations == 5000);
            assert!(contents(&simulation.world().unwrap()) == contents(&single.world().unwrap()));
        }
    }
}

#[test]
fn a_world_that_was_handed_out_is_not_overwritten() {
    let world = soup(Rule::default(), Topology::Torus(grid(90, 50)), grid(90, 50), 0.0, 3);
    let mut simulation = Simulation::with_setup(&world, &setup(EngineKind::Cpu)).unwrap();
    let kept: Vec<World> =
        (0..5).map(|_| simulation.advance(20u32).and_then(|()| simulation.world()).unwrap()).collect();
    for (kept, generations) in kept.iter().zip([20, 40, 60, 80, 100]) {
        assert_eq!(contents(kept).live, stepped_by_cell(&world, generations));
    }
}

#[test]
fn a_cancelled_pass_leaves_the_generation_before_it() {
    let world = soup(Rule::default(), Topology::Torus(grid(200, 90)), grid(200, 90), 0.0, 3);
    let mut simulation = Simulation::with_setup(&world, &setup(EngineKind::Cpu)).unwrap();
    simulation.advance_until(&50u32.into(), &AtomicBool::new(true), Instant::now() + Duration::from_secs(1)).unwrap();
    assert_eq!(*simulation.generation(), 0u32.into());
    assert_eq!(contents(&simulation.world().unwrap()), contents(&world));
}

#[test]
fn a_grid_over_the_budget_is_refused_with_both_sizes() {
    let world = World::new(Rule::default(), Topology::Torus(grid(1 << 20, 1 << 20)));
    let error =
        Simulation::with_setup(&world, &Setup { budget: Budget::new(1 << 30), ..setup(EngineKind::Cpu) }).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::OutOfMemory);
    assert!(error.to_string().contains("256.1 GiB") && error.to_string().contains("1 GiB"), "{error}");
}

#[test]
fn a_soup_has_its_density_and_seeds_are_unrelated() {
    let area = grid(1000, 1000);
    let cells = |density, seed| contents(&World::default().with_soup(area, density, seed).unwrap()).live.clone();
    for density in [0.001, 0.05, 0.3] {
        let deviation = (1e6 * density * (1.0f64 - density)).sqrt();
        assert!((cells(density, 9).len() as f64 - 1e6 * density).abs() < 4.0 * deviation, "{density}");
    }
    for other in [1, 1 << 32] {
        assert!((&cells(0.05, 0) & &cells(0.05, other)).len().abs_diff(2500) < 200);
    }
}
