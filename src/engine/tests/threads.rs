//! Tests of Hashlife and `auto` on any number of threads, which may be many more than the cores.

use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use num_bigint::BigUint;

use super::*;
use crate::platform::{Clock, Instant};

const THREADS: [usize; 4] = [1, 2, 5, 32];

fn on_threads(threads: usize, engine: EngineKind) -> Setup {
    Setup { threads: NonZero::new(threads), ..setup(engine) }
}

fn chaos(rule: &str, side: u64) -> World {
    soup(rule.parse().unwrap(), Topology::Unbounded, grid(side, side), 0.002, 7)
}

/// The worlds are too large for the per-cell stepper, with which `tiles` is compared elsewhere.
#[test]
fn hashlife_agrees_with_tiles_on_any_number_of_threads() {
    for (rule, side, generations) in
        [("B3/S23", 600, 700), ("345/2/4", 200, 300), ("LifeSuper", 150, 300), ("JvN29", 300, 40)]
    {
        let world = chaos(rule, side);
        let expected = cells_after(&world, generations, &setup(EngineKind::Tiles));
        for threads in THREADS {
            let cells = cells_after(&world, generations, &on_threads(threads, EngineKind::Hashlife));
            assert!(cells == expected, "{rule} on {threads} threads");
        }
    }
}

#[test]
fn threads_stop_for_collections_and_deadlines_and_lose_nothing() {
    let (world, goal, never) = (chaos("B3/S23", 500), BigUint::from(1500u32), AtomicBool::new(false));
    let expected = cells_after(&world, 1500, &setup(EngineKind::Tiles));
    for threads in THREADS {
        let tight = Setup { budget: Budget::new(3 << 20), ..on_threads(threads, EngineKind::Hashlife) };
        assert!(cells_after(&world, 1500, &tight) == expected, "{threads} threads in little memory");
        let mut simulation = Simulation::with_setup(&world, &on_threads(threads, EngineKind::Hashlife)).unwrap();
        for nth in 0.. {
            // Some stops come before the other threads have started, and some after.
            let deadline = Instant::now() + std::time::Duration::from_millis(nth % 8);
            simulation.advance_until(&(&goal - simulation.generation()), &never, deadline).unwrap();
            if *simulation.generation() == goal {
                break;
            }
        }
        assert!(contents(&simulation.world().unwrap()) == expected, "{threads} threads with deadlines");
    }
}

#[test]
fn auto_is_exact_whichever_engine_wins_a_race() {
    for (world, steps) in [(built_in("acorn"), [3000, 1, 20_000]), (chaos("B013/S2", 30), [501, 2, 998])] {
        let expected = cells_after(&world, steps.iter().sum(), &setup(EngineKind::Tiles));
        for threads in THREADS {
            let mut simulation = Simulation::with_setup(&world, &on_threads(threads, EngineKind::Auto)).unwrap();
            steps.iter().for_each(|&count| simulation.advance(count).unwrap());
            assert!(contents(&simulation.world().unwrap()) == expected, "{threads} threads");
        }
    }
}

#[test]
fn auto_finishes_a_run_that_only_hashlife_can() {
    for threads in THREADS {
        let mut simulation =
            Simulation::with_setup(&built_in("glider"), &on_threads(threads, EngineKind::Auto)).unwrap();
        simulation.advance(1u64 << 50).unwrap();
        assert_eq!((simulation.engine(), simulation.census().unwrap().population), (EngineKind::Hashlife, 5u32.into()));
    }
}

#[test]
fn a_leap_can_be_made_again_after_a_panic_within_it() {
    let (world, never) = (chaos("B3/S23", 1000), AtomicBool::new(false));
    let expected = cells_after(&world, 64, &setup(EngineKind::Tiles));
    for threads in THREADS {
        let now = Arc::new(Mutex::new(Instant::now()));
        let setup = Setup { clock: Clock::Manual(now.clone()), ..on_threads(threads, EngineKind::Hashlife) };
        let (mut simulation, deadline) = (Simulation::with_setup(&world, &setup).unwrap(), setup.clock.now());
        // This poisons the manual clock's mutex, so that reading the clock panics. Hashlife reads it in the middle of a
        // leap, while its threads have claimed nodes to work on.
        catch_unwind(|| now.lock().map(|_held| resume_unwind(Box::new(())))).map(drop).unwrap_err();
        catch_unwind(AssertUnwindSafe(|| simulation.advance_until(&64u32.into(), &never, deadline))).unwrap_err();
        assert_eq!(*simulation.generation(), BigUint::ZERO);
        now.clear_poison();
        simulation.advance(64u32).unwrap();
        assert!(contents(&simulation.world().unwrap()) == expected, "{threads} threads");
    }
}
