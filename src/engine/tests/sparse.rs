//! Tests of `tiles` and `hashlife`: exact cells, huge leaps and tight memory.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use fearless_simd::Level;
use num_bigint::BigUint;

use super::*;
use crate::circuit::sweep::Sweeper;
use crate::engine::options::Purpose;
use crate::error::ErrorKind;
use crate::platform::Instant;
use crate::testing::{Sample, Shape, any_rule, any_short_model, seeded, states_of};

fn chaos(side: u64) -> World {
    soup(Rule::default(), Topology::Unbounded, grid(side, side), 0.0, 11)
}

fn within(bytes: u64, engine: EngineKind) -> Setup {
    Setup { budget: Budget::new(bytes), ..setup(engine) }
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn the_plane_matches_the_per_cell_stepper(
        rule in any_rule(), size in (1..110u64, 1..60u64), obstacles in obstacle_density(),
        steps in step_counts(), seed: u64
    ) {
        let world = soup(rule, Topology::Unbounded, grid(size.0, size.1), obstacles, seed);
        let named = setups(EngineKind::Tiles).chain(setups(EngineKind::Hashlife));
        check(&world, &steps, named.chain([setup(EngineKind::Auto)]));
    }

    #[test]
    fn hashlife_on_a_grid_matches_the_per_cell_stepper(
        rule in any_rule(), size in (1..140u64, 1..40u64), wraps: bool, obstacles in obstacle_density(),
        count in 1..150u32, seed: u64
    ) {
        let area = grid(size.0, size.1);
        check(&soup(rule, topology(area, wraps), area, obstacles, seed), &[count], [setup(EngineKind::Hashlife)]);
    }

    #[test]
    fn tiles_that_sleep_and_wake_match_the_per_cell_stepper(
        steps in prop::collection::vec(prop_oneof![Just(1u32), Just(2), 1..400u32], 1..9),
        obstacles in obstacle_density(), seed: u64
    ) {
        let world = soup(Rule::default(), Topology::Unbounded, grid(60, 20), obstacles, seed);
        check(&world, &steps, [EngineKind::Tiles, EngineKind::Hashlife].map(setup));
    }
}

#[test]
fn a_gosper_gun_after_3e31_generations_has_5e30_and_36_cells() {
    let e30 = BigUint::from(10u32).pow(30);
    for engine in [EngineKind::Hashlife, EngineKind::Auto] {
        let mut simulation = Simulation::with_setup(&built_in("gosper-glider-gun"), &setup(engine)).unwrap();
        simulation.advance(&e30 * 30u32).unwrap();
        assert_eq!(simulation.census().unwrap().population, &e30 * 5u32 + 36u32);
    }
}

#[test]
fn a_glider_is_in_its_exact_place_after_the_longest_advance() {
    let mut simulation = Simulation::with_setup(&built_in("glider"), &setup(EngineKind::Hashlife)).unwrap();
    simulation.advance(BigUint::from(1u32) << 1024).unwrap();
    let far = crate::cells::geometry::power_of_two(1022);
    assert_eq!(simulation.census().unwrap().bounds, Some(Rect::new(Point::new(far.clone(), far), 3, 3)));
    assert_eq!(simulation.advance((BigUint::from(1u32) << 1024) + 1u32).unwrap_err().kind(), ErrorKind::TooLarge);
}

#[test]
fn hashlife_skips_time_on_a_bounded_grid() {
    let world = glider_on(Topology::Bounded(grid(1_999_999_999, 2_000_000_000)));
    let mut simulation = Simulation::with_setup(&world, &setup(EngineKind::Auto)).unwrap();
    simulation.advance(BigUint::from(1u32) << 100).unwrap();
    // The glider ends as a block in the corner.
    assert_eq!(simulation.census().unwrap().bounds, Some(Rect::new(Point::new(999_999_998, 999_999_998), 2, 2)));
}

#[test]
fn tiles_skip_time_once_everything_sleeps() {
    let blinker = World::default().with_cells([(0, 0), (1, 0), (2, 0)]).unwrap();
    let mut simulation = Simulation::with_setup(&blinker, &setup(EngineKind::Tiles)).unwrap();
    simulation.advance((BigUint::from(1u32) << 200) + 11u32).unwrap();
    assert_eq!(contents(&simulation.world().unwrap()).live, CellSet::from([(1, -1), (1, 0), (1, 1)]));
}

#[test]
fn the_built_in_patterns_do_what_their_comments_say() {
    for (name, generations, population) in
        [("r-pentomino", 1103, 116), ("acorn", 5206, 633), ("diehard", 129, 2), ("diehard", 130, 0)]
    {
        assert_eq!(
            cells_after(&built_in(name), generations, &setup(EngineKind::Auto)).live.len(),
            population,
            "{name}"
        );
    }
    for (name, (dx, dy)) in [("glider", (1, 1)), ("lightweight-spaceship", (-2, 0))] {
        let moved: CellSet = contents(&built_in(name)).live.iter().map(|(x, y)| (x + dx, y + dy)).collect();
        assert_eq!(stepped_by_cell(&built_in(name), 4), moved, "{name}");
    }
}

#[test]
fn a_long_chaotic_run_is_the_same_on_every_engine_and_under_memory_pressure() {
    let world = chaos(800);
    let expected = cells_after(&world, 700, &setup(EngineKind::Hashlife));
    let one_thread = Setup { threads: std::num::NonZero::new(1), ..setup(EngineKind::Tiles) };
    for setup in [
        setup(EngineKind::Tiles),
        one_thread,
        setup(EngineKind::Auto),
        within(2 << 20, EngineKind::Hashlife),
        within(700 << 10, EngineKind::Auto),
    ] {
        assert!(cells_after(&world, 700, &setup) == expected, "{} in {:?}", setup.engine, setup.budget);
    }
}

#[test]
fn auto_gives_a_repetitive_pattern_to_hashlife_when_tiles_run_out_of_memory() {
    let mut simulation = Simulation::with_setup(&built_in("max"), &within(256 << 10, EngineKind::Auto)).unwrap();
    simulation.advance(1_000_000_000u32).unwrap();
    assert_eq!(simulation.census().unwrap().population, 250_000_009_500_000_195u64.into());
}

#[test]
fn a_world_that_outgrows_memory_stops_at_a_good_generation() {
    let world = chaos(20).with_rule("B2/S".parse().unwrap());
    for engine in [EngineKind::Tiles, EngineKind::Hashlife, EngineKind::Auto] {
        let mut simulation = Simulation::with_setup(&world, &within(200 << 10, engine)).unwrap();
        assert_eq!(simulation.advance(1_000_000u32).unwrap_err().kind(), ErrorKind::OutOfMemory);
        let reached = u32::try_from(simulation.generation()).unwrap();
        assert!(reached > 50, "{engine} reached {reached}");
        assert!(
            contents(&simulation.world().unwrap()) == cells_after(&world, reached, &setup(EngineKind::Tiles)),
            "{engine}"
        );
    }
}

#[test]
fn pausing_again_and_again_loses_no_work() {
    let world = chaos(300);
    let mut simulation = Simulation::with_setup(&world, &setup(EngineKind::Hashlife)).unwrap();
    while let Ok(left @ 1..) = u32::try_from(500u32 - simulation.generation()) {
        simulation.advance_until(&left.into(), &AtomicBool::new(false), Instant::now() + Duration::ZERO).unwrap();
    }
    assert!(contents(&simulation.world().unwrap()) == cells_after(&world, 500, &setup(EngineKind::Tiles)));
}

#[test]
fn a_running_world_moves_between_engines_unchanged() {
    let area = grid(150, 77);
    for topology in [Topology::Unbounded, Topology::Bounded(area), Topology::Torus(area)] {
        let start = soup(Rule::default(), topology, area, 0.02, 6);
        let engines = available_engines(&start);
        let end = engines.cycle().take(7).fold(start.clone(), |world, engine| {
            let mut simulation = Simulation::with_setup(&world, &setup(engine)).unwrap();
            simulation.advance(13u32).and_then(|()| simulation.world()).unwrap()
        });
        assert_eq!(*end.generation(), 91u32.into());
        assert!(contents(&end) == Planes::new(stepped_by_cell(&start, 91), contents(&start).obstacles), "{topology}");
    }
}

#[test]
fn a_document_keeps_its_historys_share_when_auto_falls_back_on_hashlife() {
    let vast = glider_on(Topology::Bounded(grid(1 << 30, 1 << 30)));
    for (world, engine) in
        [(&vast, EngineKind::Auto), (&vast, EngineKind::Hashlife), (&built_in("glider"), EngineKind::Auto)]
    {
        let setup = Setup { purpose: Purpose::Document, ..within(400 << 20, engine) };
        assert_eq!(
            Simulation::with_setup(world, &setup).unwrap().plan().history_bytes(false),
            100 << 20,
            "{engine} on {world:?}"
        );
    }
}

#[test]
fn a_torus_too_large_to_step_can_still_be_converted() {
    let vast = glider_on(Topology::Torus(grid(1 << 30, 1 << 30)));
    let setup = Setup { purpose: Purpose::Convert, skips: false, ..setup(EngineKind::Auto) };
    let mut simulation = Simulation::with_setup(&vast, &setup).unwrap();
    assert_eq!(simulation.advance(1u32).unwrap_err().kind(), ErrorKind::OutOfMemory);
    let world = simulation.into_world().unwrap();
    assert_eq!((world.topology(), contents(&world)), (vast.topology(), contents(&vast)));
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn tiles_count_every_generation_as_the_per_cell_stepper_does(
        model in any_short_model(), size in 1..110i64, seed: u64, steps in step_counts()
    ) {
        let mut sample = Sample::soup(model, Shape::PLANE, size, seed);
        let world = sample.world();
        prop_assume!(!world.rule().fills_empty_space() && Sweeper::of(world.rule(), Level::new()).is_some());
        let mut expected = Vec::new();
        for _ in 0..steps.iter().sum() {
            let before = sample.states();
            sample.step();
            let now = sample.states();
            let changed = now.iter().filter(|(cell, state)| before.get(cell) != Some(state)).count();
            let vanished = before.keys().filter(|cell| !now.contains_key(cell)).count();
            let live = now.values().filter(|&&state| world.rule().state_code().encode(state) & 1 == 1).count();
            expected.push((live as u64, (changed + vanished) as u64));
        }
        for setup in setups(EngineKind::Tiles) {
            let (mut simulation, mut found) = (Simulation::with_setup(&world, &setup).unwrap(), Vec::new());
            for &steps in &steps {
                let later = Instant::now() + Duration::from_secs(99);
                let populations = simulation.advance_counting(steps, &AtomicBool::new(false), later).unwrap().0;
                found.extend(populations.into_iter().zip(simulation.changed_cells().iter().copied()));
            }
            prop_assert_eq!(&found, &expected);
            prop_assert_eq!(states_of(&simulation.world().unwrap()), sample.states());
        }
    }
}
