//! Tests of LifeHistory on Hashlife against the engines that step all seven states, in runs too long for the per-cell
//! stepper.

use std::num::NonZero;

use super::*;
use crate::cells::patch::Patch;
use crate::format::{self, ReadOptions};
use crate::testing::states_of;

fn world_of(body: &str, suffix: &str) -> World {
    let text = format!("#CXRLE Pos=-3,-3\nx = 0, y = 0, rule = LifeHistory{suffix}\n{body}!");
    format::read(text.as_bytes(), "sample", &ReadOptions::default()).unwrap().world
}

/// An R-pentomino of three kinds of live cell, with marks and a trail in its way, and a marked block out of it.
const MARKED: &str = ".EA10.5D$CE11.5B$.A11.5D80$80.2E$80.EC";

#[test]
fn long_leaps_leave_the_same_states_on_any_threads_and_in_little_memory() {
    let chaos = soup("LifeHistory".parse().unwrap(), Topology::Unbounded, grid(400, 400), 0.002, 5);
    for (world, generations) in [(world_of(MARKED, ""), 5001), (world_of(MARKED, ":P300,200"), 2048), (chaos, 1500)] {
        let expected = cells_after(&world, generations, &setup(direct_engine(&world)));
        for (threads, bytes) in [(1, 1 << 30), (7, 1 << 30), (2, 3 << 20)] {
            let setup =
                Setup { threads: NonZero::new(threads), budget: Budget::new(bytes), ..setup(EngineKind::Hashlife) };
            assert!(cells_after(&world, generations, &setup) == expected, "{threads} threads in {bytes} bytes");
        }
    }
}

#[test]
fn a_glider_leaves_its_trail_in_a_huge_leap() {
    let mut simulation = Simulation::with_setup(&world_of(".A$2.A$3A", ""), &setup(EngineKind::Hashlife)).unwrap();
    let trail_after = |simulation: &mut Simulation, generations: u64| {
        simulation.advance(generations).unwrap();
        simulation.world().unwrap().state_counts(Budget::default()).unwrap()[&2].clone()
    };
    let (start, next) = (trail_after(&mut simulation, 40), trail_after(&mut simulation, 4));
    assert_eq!(trail_after(&mut simulation, 4 << 50), &next + ((&next - start) << 50));
}

#[test]
fn edits_between_leaps_give_the_same_states_even_when_one_draws_state_6() {
    for suffix in ["", ":P300,200"] {
        let world = world_of(MARKED, suffix);
        let mut simulations = [direct_engine(&world), EngineKind::Hashlife]
            .map(|engine| EditableSimulation::new(&world, setup(engine)).unwrap());
        for drawn in ["9A$9B$9.9A", "3$20E$20D", "5$30C", "70$130.9D$130.3A", "30E$30B$30A$30D", "2$2.12F", "9$9A"] {
            let states = simulations.each_mut().map(|simulation| {
                let (before, budget) = (simulation.simulation().world().unwrap(), Budget::default());
                let (old, new) = (before.cells().to_trees(budget).unwrap(), world_of(drawn, suffix));
                let new = new.cells().to_trees(budget).unwrap();
                let brush = new.occupied(budget).unwrap();
                let flips = old.zip(new).try_map(|(old, new)| old.intersection(&brush, budget)?.xor(&new, budget));
                simulation.toggle(&Patch { flips: flips.unwrap() }).unwrap();
                advance(simulation, 70);
                states_of(&simulation.simulation().world().unwrap())
            });
            assert!(states[0] == states[1], "after {drawn}{suffix}");
        }
    }
}
