//! Tests of Margolus, triangular and partitioned rules on each engine that runs them.

use super::families::{check_sample, check_skipping, setups_for};
use super::*;
use crate::testing::{
    Sample, Shape, any_partitioned_model, any_position_model, any_reversible_model, seeded, states_of,
};

/// Generates grids. The corner's coordinates are odd where half of a side is, and only a bounded grid has odd sides.
fn any_grid() -> impl Strategy<Value = Shape> {
    let sides =
        prop_oneof![[1..70i64, 1..40i64], [105..135i64, 1..20i64], [500..520i64, 1..5i64], [1..9i64, 120..270i64]];
    (sides, any::<bool>())
        .prop_map(|(sides, wraps)| if wraps { Shape::Torus(even(sides), [0; 2]) } else { Shape::Walled(sides) })
}

fn even(numbers: [i64; 2]) -> [i64; 2] {
    numbers.map(|number| (number + 1) & !1)
}

fn any_shifted_torus() -> impl Strategy<Value = Shape> {
    let sides =
        prop_oneof![[1..12i64, 1..12i64], [60..130i64, 30..80i64], [510..600i64, 1..9i64], [1..9i64, 510..600i64]];
    (sides, -9..9i64, 0..2i64)
        .prop_map(|(sides, shift, axis)| Shape::Torus(even(sides), [2 * shift * axis, 2 * shift * (1 - axis)]))
}

fn few_steps() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(1..12u32, 1..3)
}

fn roomy_shape() -> impl Strategy<Value = Shape> {
    let shapes = &[Shape::Torus([702, 300], [0; 2]), Shape::Walled([450, 263]), Shape::Torus([460, 202], [0, 6])];
    prop::sample::select(&shapes[..])
}

/// Takes a sample forward with the per-cell stepper, and then back and forth on each engine.
fn check_retreat(mut sample: Sample, steps: u32, is_gpu: bool) {
    let first = sample.clone();
    (0..steps).for_each(|_| sample.step());
    let last = sample.world();
    for setup in setups_for(&last, is_gpu) {
        let mut simulation = Simulation::with_setup(&last, &setup).unwrap();
        if last.has_obstacles() {
            return assert!(simulation.retreat(1u32).unwrap_err().to_string().contains("obstacles"));
        }
        let mut check = |step: fn(&mut Simulation, u32) -> crate::Result<()>, steps: u32, expected: &Sample| {
            step(&mut simulation, steps).unwrap();
            let found = simulation.world().unwrap();
            assert!(states_of(&found) == expected.states(), "{} on {expected:?}", setup.engine);
            assert_eq!((found.rule(), found.generation().bit(0)), (last.rule(), expected.world().generation().bit(0)));
        };
        check(Simulation::retreat, steps, &first);
        // This goes past generation 0.
        check(|simulation, steps| simulation.retreat(steps).and(simulation.advance(steps)), 5, &first);
        check(Simulation::advance, steps, &sample);
    }
}

#[test]
fn a_world_without_a_certain_past_does_not_run_backward() {
    for (rule, grid, reason) in
        [("Life", "T8,8", "Margolus"), ("Sand", "T8,8", "reversible"), ("Tron", "P8,8", "edges")]
    {
        let world = World::new(rule.parse().unwrap(), grid.parse().unwrap());
        let refusal = Simulation::new(&world, &Default::default()).unwrap().retreat(1u32).unwrap_err();
        assert!(refusal.to_string().contains(reason), "{rule}");
    }
}

#[test]
fn a_grid_that_breaks_the_blocks_or_triangles_is_refused() {
    for rule in ["M0,2,8,3,1,5,6,7,4,9,10,11,12,13,14,15", "B456/S34L"] {
        let start = |grid: &str| World::new(rule.parse().unwrap(), grid.parse().unwrap()).advanced(1u32);
        for grid in ["T9,8", "T8,9", "T0,7", "T8+1,8", "T9,8+2", "K8*,8", "C8,8", "S8"] {
            assert!(start(grid).unwrap_err().to_string().contains("would not meet"), "{rule}:{grid}");
        }
        ["T8,6", "P9,7", "P0,7", "T0,6", "T8+2,8"].into_iter().for_each(|grid| drop(start(grid).unwrap()));
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_plane_matches_the_per_cell_stepper(
        rule in any_position_model(), size in 20..26i64, seed: u64, steps in few_steps()
    ) {
        check_sample(Sample::soup(rule, Shape::PLANE, size, seed), &steps, false);
    }

    #[test]
    fn grids_match_the_per_cell_stepper(
        rule in any_position_model(), shape in any_grid(), seed: u64, steps in few_steps()
    ) {
        check_sample(Sample::soup(rule, shape, 600, seed), &steps, false);
    }

    #[test]
    fn shifted_tori_match_the_per_cell_stepper(rule in any_position_model(), shape in any_shifted_torus(), seed: u64) {
        check_sample(Sample::soup(rule, shape, 600, seed), &[1, 9], false);
    }

    #[test]
    fn tubes_and_strips_match_the_per_cell_stepper(
        rule in any_position_model(), side in 1..36i64, axis in 0..2i64, wraps: bool, seed: u64, steps in few_steps()
    ) {
        let sides = [side * axis, side * (1 - axis)];
        let shape = if wraps { Shape::Torus(even(sides), [0; 2]) } else { Shape::Walled(sides) };
        check_sample(Sample::soup(rule, shape, 22, seed), &steps, false);
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    /// The widths are around those of one and two wide strips, with AVX2 and with AVX-512.
    #[test]
    fn wide_grids_match_the_per_cell_stepper(
        rule in any_position_model(), width in prop_oneof![990..1030i64, 2016..2050i64], height in 1..5i64,
        wraps: bool, seed: u64
    ) {
        let shape = if wraps { Shape::Torus(even([width, height]), [0; 2]) } else { Shape::Walled([width, height]) };
        check_sample(Sample::soup(rule, shape, 2100, seed), &[1, 16], false);
    }

    /// The second step is long enough for Hashlife to join two half leaps, at two levels of the tree.
    #[test]
    fn long_leaps_match_the_per_cell_stepper(rule in any_position_model(), wraps: bool, seed: u64) {
        let shape = if wraps { Shape::Torus([34, 20], [0; 2]) } else { Shape::Walled([41, 18]) };
        check_sample(Sample::soup(rule, shape, 30, seed), &[3, 64], false);
    }

    #[test]
    fn skipping_changes_no_state(
        rule in any_position_model(), shape in prop_oneof![roomy_shape(), Just(Shape::PLANE)], seed: u64,
        steps in prop::collection::vec(1..60u32, 3)
    ) {
        check_skipping(&Sample::soup(rule, shape, 14, seed), &steps, false);
    }

    #[test]
    fn reversible_rules_run_backward(
        rule in any_reversible_model(), seed: u64, steps in 1..20u32,
        shape in prop::sample::select(&[
            Shape::PLANE, Shape::Torus([30, 14], [0; 2]), Shape::Torus([0, 10], [0; 2]), Shape::Torus([20, 12], [4, 0])
        ][..])
    ) {
        check_retreat(Sample::soup(rule, shape, 20, seed), steps, false);
    }

    #[test]
    fn partitioned_rules_match_the_per_cell_stepper(rule in any_partitioned_model(), wraps: bool, seed: u64) {
        let shape = if wraps { Shape::Torus([13, 9], [0; 2]) } else { Shape::PLANE };
        check_sample(Sample::soup(rule, shape, 12, seed), &[1, 4], false);
    }
}

#[cfg(feature = "gpu")]
proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn gpu_grids_match_the_per_cell_stepper(
        rule in any_position_model(), shape in any_grid(), seed: u64, steps in few_steps()
    ) {
        check_sample(Sample::soup(rule, shape, 600, seed), &steps, true);
    }
}

#[cfg(feature = "gpu")]
proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn gpu_shifted_tori_match_the_per_cell_stepper(
        rule in any_reversible_model(), shape in any_shifted_torus(), seed: u64
    ) {
        check_sample(Sample::soup(rule, shape, 600, seed), &[1, 9], true);
    }

    #[test]
    fn gpu_runs_backward(rule in any_reversible_model(), seed: u64) {
        check_retreat(Sample::soup(rule, Shape::Torus([70, 34], [0; 2]), 70, seed), 11, true);
    }

    #[test]
    fn gpu_skipping_changes_no_state(rule in any_position_model(), wraps: bool, seed: u64) {
        let shape = if wraps { Shape::Torus([702, 300], [0; 2]) } else { Shape::Walled([450, 263]) };
        check_skipping(&Sample::soup(rule, shape, 14, seed), &[19, 7, 30], true);
    }
}
