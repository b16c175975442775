//! Tests of alternating rules and of Wolfram's rules with odd numbers.

use super::families::{check_sample, check_skipping};
use super::*;
use crate::testing::{Sample, Shape, any_alternating_model, any_wolfram_model, seeded, states_of};

proptest! {
    #![proptest_config(seeded(20))]

    /// The steps start from both parities, and the last is long enough for Hashlife to combine two leaps.
    #[test]
    fn a_pair_matches_the_per_cell_stepper(rule in any_alternating_model(), wraps: bool, seed: u64) {
        let shape = if wraps { Shape::Torus([37, 20], [0; 2]) } else { Shape::Walled([45, 30]) };
        check_sample(Sample::soup(rule, shape, 16, seed).without_state(6), &[1, 3, 2, 33], false);
    }

    #[test]
    fn a_wolfram_rule_matches_the_per_cell_stepper(rule in any_wolfram_model(), seed: u64) {
        check_sample(Sample::soup(rule, Shape::PLANE, 8, seed), &[1, 6], false);
    }
}

proptest! {
    #![proptest_config(seeded(5))]

    #[test]
    fn skipping_changes_nothing_under_a_pair(rule in any_alternating_model(), seed: u64) {
        check_skipping(&Sample::soup(rule, Shape::Torus([700, 300], [0; 2]), 14, seed), &[17, 31, 40], false);
    }

    #[cfg(feature = "gpu")]
    #[test]
    fn a_pair_matches_the_per_cell_stepper_on_gpu(rule in any_alternating_model(), seed: u64) {
        check_sample(Sample::soup(rule, Shape::Torus([130, 20], [0; 2]), 40, seed), &[1, 6], true);
    }
}

/// A beehive is still under the first half and dies under the second, so one step that changes nothing proves nothing.
#[test]
fn cells_that_are_still_under_one_half_are_not_taken_to_have_settled() {
    for topology in ["", ":T200,200", ":P200,200"] {
        let text = format!("x = 4, y = 3, rule = B3/S23|B3/S3{topology}\nb2o$o2bo$b2o!");
        let world = crate::format::read(text.as_bytes(), "test", &Default::default()).unwrap().world;
        for engine in available_engines(&world) {
            let mut simulation = Simulation::with_setup(&world, &setup(engine)).unwrap();
            let populations = [1u32, 1].map(|steps| {
                simulation.advance(steps).unwrap();
                simulation.census().unwrap().population
            });
            assert_eq!(populations, [6u32.into(), 0u32.into()], "{engine}{topology}");
        }
    }
}

#[test]
fn a_row_draws_the_true_history_of_every_odd_wolfram_rule() {
    const ROWS: i64 = 12;
    let start = [0, 1, 3, 4, 5];
    for number in (1..=u8::MAX).step_by(2) {
        let world = World::new(format!("W{number}").parse().unwrap(), Topology::Unbounded);
        assert_eq!(world.rule().to_string(), format!("W{number}"));
        let drawn = states_of(&world.with_cells(start.map(|x| (x, 0))).unwrap().advanced(ROWS as u32).unwrap());
        // The row is wide enough that its first cell only ever holds the background.
        let places = -2 * ROWS..2 * ROWS + 6;
        let mut row: Vec<bool> = places.clone().map(|x| start.contains(&x) != (number > 128)).collect();
        for y in 0..=ROWS {
            for (x, &is_live) in places.clone().zip(&row) {
                let expected = (is_live != row[0]).then_some(1 + u8::from(row[0] && number < 128));
                assert_eq!(drawn.get(&(x, y)).copied(), expected, "W{number} at ({x}, {y})");
            }
            let at = |x: usize| u8::from(row[x % row.len()]);
            row = (row.len()..2 * row.len())
                .map(|x| number >> (4 * at(x - 1) + 2 * at(x) + at(x + 1)) & 1 == 1)
                .collect();
        }
    }
}

/// The populations are LifeViewer's.
#[test]
fn a_pair_starts_with_the_half_that_it_does_in_lifeviewer() {
    for (rule, expected) in
        [("B1/S|B/S012345678", [6u32, 6]), ("R2,C0,S,B1|R2,C0,S0-24,B", [3, 10]), ("W30|W110", [3, 5])]
    {
        let world =
            World::new(rule.parse().unwrap(), Topology::Unbounded).with_cells([(0, 0), (1, 0), (2, 0)]).unwrap();
        let populations = [1u32, 2].map(|steps| world.advanced(steps).unwrap().census().unwrap().population);
        assert_eq!(populations, expected.map(Into::into), "{rule}");
    }
}
