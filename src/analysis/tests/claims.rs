//! Checks with the per-cell stepper each claim that `identify` says it has proved.

use std::collections::BTreeMap;

use super::*;
use crate::testing::{Sample, Shape, any_glued_shape, any_life_model, any_model, any_position_model, any_tube_shape};

type States = BTreeMap<(i64, i64), u8>;

/// Lists the states that decide the future, without History's marks, in each generation up to `last`.
fn generations(sample: &Sample, last: u64) -> Vec<States> {
    let (mut sample, has_marks) = (sample.clone(), sample.world().rule().state_code() == crate::rule::StateCode::Odd);
    let next = |_| {
        let states = sample.states().into_iter();
        sample.step();
        states
            .map(|(cell, state)| (cell, if has_marks { state % 2 } else { state }))
            .filter(|pair| pair.1 > 0)
            .collect()
    };
    (0..=last).map(next).collect()
}

/// Identifies a sample, and checks the claims until `beyond` generations after the cycle has closed, by when a ship has
/// met everything that it can.
fn check_claims(sample: &Sample, most: u64, beyond: u64) -> Identity {
    let world = sample.world();
    let (identity, cadence) = (identified(&world, most), 1 + usize::from(world.rule().alternates()));
    let Some(Cycle { kind, period, dx, dy, settles_after }) = identity.cycle.clone() else {
        if world.topology().grid().is_some() {
            let all = generations(sample, most);
            let is_repeat =
                |late: usize| (0..late).any(|early| (late - early).is_multiple_of(cadence) && all[early] == all[late]);
            assert!(!(0..all.len()).any(is_repeat), "a cycle was missed");
        }
        return identity;
    };
    let (all, first, period) =
        (generations(sample, settles_after + period + beyond), settles_after as usize, period as usize);
    let shift = [dx, dy].map(|distance| i64::try_from(distance).unwrap());
    let moved = |states: &States| -> States {
        let place = |(x, y): (i64, i64)| {
            let cell = world.topology().original(&crate::cells::geometry::Point::new(x + shift[0], y + shift[1]));
            (cell.x.try_into().unwrap(), cell.y.try_into().unwrap())
        };
        states.iter().map(|(&cell, &state)| (place(cell), state)).collect()
    };
    let repeats = |at: usize| moved(&all[at]) == all[at + period];
    assert_eq!((first..all.len() - period).find(|&at| !repeats(at)), None, "{identity} does not last");
    assert!(first == 0 || !repeats(first - 1), "{identity} begins sooner");
    assert!(
        (cadence..period).step_by(cadence).all(|less| all[first] != all[first + less]),
        "{identity} is not the least"
    );
    assert_eq!(kind == PatternKind::Dies, all[first..].iter().all(States::is_empty), "{identity}");
    assert_eq!(kind == PatternKind::Spaceship, shift != [0, 0], "{identity}");
    identity
}

fn any_shape(sides: std::ops::Range<i64>) -> impl Strategy<Value = Shape> {
    let sides = || [sides.clone(), sides.clone()];
    prop_oneof![
        3 => sides().prop_map(|sides| Shape::Torus(sides, [0, 0])),
        1 => sides().prop_map(Shape::Walled),
        2 => Just(Shape::PLANE),
        2 => any_tube_shape(),
        1 => any_glued_shape().prop_filter("the per-cell stepper is slow", |shape| shape.sides().iter().all(|&side| side < 40)),
    ]
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn the_claims_about_a_soup_hold_under_every_family(rule in any_model(), shape in any_shape(2..9), size in 1..5i64, seed: u64) {
        let is_supported = !rule.is_larger_than_life() || matches!(shape, Shape::Walled([0, 0]));
        // A long range needs a plain grid that is wider than its neighbourhood.
        let shape = if is_supported { shape } else { Shape::Torus([4 * rule.reach + 2 + size % 2 * 2, 4 * rule.reach + 2], [0, 0]) };
        check_claims(&Sample::soup(rule, shape, size, seed), 24, 12);
    }

    #[test]
    fn the_claims_about_blocks_and_triangles_hold(
        rule in any_position_model(), sides in [0..4i64, 0..4i64], wraps: bool, size in 1..5i64, seed: u64
    ) {
        let sides = sides.map(|side| 2 * side);
        let shape = if wraps && sides != [0; 2] { Shape::Torus(sides, [0, 0]) } else { Shape::Walled(sides) };
        check_claims(&Sample::soup(rule, shape, size, seed), 24, 12);
    }

    #[test]
    fn the_claims_about_a_ship_hold_among_all_that_is_fixed(
        rule in any_life_model(),
        shape in any_shape(8..24),
        is_glider: bool,
        fixed in prop::collection::vec((0..24i64, 0..24i64, prop::sample::select(&[0u8, 0, 6, 6, 6, 1, 3, 4, 8, 14][..])), 0..3),
    ) {
        let ship: &[(i64, i64)] = match is_glider {
            true => &[(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)],
            false => &[(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)],
        };
        let cells = ship.iter().map(|&(x, y)| ((x, y), 1)).chain(fixed.iter().map(|&(x, y, state)| ((x, y), state)));
        let sample = Sample::of(rule, shape, cells);
        if let Some(Fate { period, settles_after, is_proved: true, has_escaping_ships: true, .. }) = check_claims(&sample, 130, 110).fate {
            let populations: Vec<_> = generations(&sample, settles_after + 4 * period + 110).iter().map(States::len).collect();
            let settled = &populations[settles_after as usize..];
            prop_assert_eq!(&settled[..110], &settled[4 * period as usize..][..110]);
        }
    }
}

#[test]
fn a_wall_on_a_torus_kills_the_glider_that_flies_at_it() {
    let world = read("x=0,y=0,rule=LifeHistory:T32,32\n.A$2.A$3A9$9.3F!");
    assert_eq!(identified(&world, 1000).to_string(), "Dies after 36 generations");
}

#[test]
fn a_ship_on_a_tube_meets_an_obstacle_across_the_seam() {
    let ship = on(&pattern("lightweight-spaceship"), "T0,40".parse().unwrap());
    let (bounds, dx) = (ship.census().unwrap().bounds.unwrap(), identified(&ship, 10).cycle.unwrap().dx);
    // In some phases the ship is one row taller, on one side or the other.
    for (top, row) in [(-20, 19), (20 - i64::try_from(&bounds.height).unwrap(), -20)] {
        let wall = (1..9).map(|nth| (i64::try_from(&dx).unwrap() * 100 + nth, row));
        let world = ship.moved(0, top - &bounds.y).unwrap().with_obstacles(wall).unwrap();
        let is_unharmed = contents(&after(&world, 800)).live
            == contents(&after(&world.clone().with_obstacles([]).unwrap(), 800)).live;
        let is_a_ship_at_once = identified(&world, 100).cycle.is_some_and(|cycle| cycle.settles_after == 0);
        assert!(is_unharmed || !is_a_ship_at_once);
    }
}

#[test]
fn shifts_that_tie_do_not_delay_the_cycle() {
    let life = crate::testing::life_model("");
    for cells in 1..256 {
        let cells = (0..8).filter(|bit| cells >> bit & 1 == 1).map(|bit| ((bit % 2, bit / 2), 1));
        assert!(check_claims(&Sample::of(life.clone(), Shape::Torus([2, 4], [0, 0]), cells), 30, 8).cycle.is_some());
    }
}

#[test]
fn a_large_fleet_on_a_torus_is_a_ship() {
    let glider = contents(&pattern("glider")).live;
    let places = (0..64 * 64).map(|nth: i64| (nth % 64 * 9 + nth * nth % 7 % 3 - 300, nth / 64 * 9 - 300));
    let cells = places.flat_map(|(left, top)| glider.iter().map(move |(x, y)| (left + x, top + y)));
    let fleet = on(&World::default().with_cells(cells).unwrap(), "T700,650".parse().unwrap());
    assert_eq!(identified(&fleet, 100).to_string(), "Spaceship of period 4, c/4 diagonal, moving by (1, 1)");
}

#[test]
fn long_periods_are_found_where_the_population_gives_no_sign() {
    let lap = |topology: &str| identified(&on(&pattern("glider"), topology.parse().unwrap()), 20_000).cycle.unwrap();
    assert_eq!(
        ((lap("K301*,301").kind, lap("K301*,301").period), lap("T0,301").period),
        ((PatternKind::Oscillator, 8 * 301), 4 * 301)
    );
}
