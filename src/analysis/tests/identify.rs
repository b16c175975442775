//! Tests of identification: cycles, fates, heat and apgcodes.

use super::*;
use crate::engine::Setup;
use crate::testing::{available_engines, setup_of};

/// Finds, by listing every generation, the first generation that comes back in the same place, and its period.
fn first_repeat(world: &World, most: usize) -> Option<(usize, usize)> {
    let (mut world, mut seen) = (world.clone(), Vec::<CellSet>::new());
    while seen.len() <= most {
        let cells = contents(&world).live.clone();
        if let Some(first) = seen.iter().position(|earlier| *earlier == cells) {
            return Some((first, seen.len() - first));
        }
        seen.push(cells);
        world = world.clone().with_cells(stepped_by_cell(&world, 1)).unwrap();
    }
    None
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn the_cycle_of_a_soup_is_the_first_repeat_in_a_list_of_its_generations(seed: u64, side in 3..14u64, most in 1..120usize) {
        let grid = Grid::new(side, 9).unwrap();
        let world = World::new(Rule::default(), Topology::Bounded(grid)).with_soup(grid, 0.4, seed).unwrap();
        let world = world.with_random_obstacles(grid, (seed % 2) as f64 / 10.0, seed).unwrap();
        let dies = stepped_by_cell(&world, most as u32).is_empty();
        let found = identified(&world, most as u64).cycle;
        prop_assert_eq!(found.as_ref().is_some_and(|found| found.kind == PatternKind::Dies), dies);
        prop_assert_eq!(found.map(|found| (found.settles_after as usize, found.period as usize)), first_repeat(&world, most + usize::from(dies)));
    }
}

/// From the reported generation on, and no sooner, the cells that stay repeat and the rest are ships that keep their
/// courses.
#[test]
fn a_soup_is_ash_from_just_the_generation_that_is_given() {
    let fates = (0..200)
        .map(|seed| small_soup("B3/S23", seed))
        .filter_map(|world| Some((identified(&world, 600).fate?, world)));
    let fates: Vec<_> = fates.filter(|(fate, _)| fate.period <= 2).take(40).collect();
    assert!(fates.len() == 40 && fates.iter().any(|(fate, _)| fate.has_escaping_ships));
    for (Fate { settles_after, is_proved, kind, .. }, world) in fates {
        let generation =
            |from: &CellSet, steps| stepped_by_cell(&world.clone().with_cells(from.clone()).unwrap(), steps);
        let keeps_course = |cells: &CellSet| {
            let (next, far) = (generation(cells, 4), generation(cells, 400));
            let shifts = [(0, 0), (1, 1), (1, -1), (-1, 1), (-1, -1), (2, 0), (-2, 0), (0, 2), (0, -2)];
            let goes = |(x, y): (i64, i64), (dx, dy): (i64, i64)| {
                next.contains(&(x + dx, y + dy)) && far.contains(&(x + 100 * dx, y + 100 * dy))
            };
            far.len() == cells.len() && cells.iter().all(|&cell| shifts.into_iter().any(|shift| goes(cell, shift)))
        };
        assert!(is_proved && kind == FateKind::Ash);
        assert!(keeps_course(&stepped_by_cell(&world, settles_after as u32)));
        assert!(settles_after == 0 || !keeps_course(&stepped_by_cell(&world, settles_after as u32 - 1)));
    }
}

#[test]
fn a_glider_is_a_ship_only_where_nothing_will_stop_it() {
    let (glider, grid) = (pattern("glider"), Grid::new(30, 20).unwrap());
    let wall = |place: i64| glider.clone().with_obstacles((-20..20).map(|x| (place + x, place))).unwrap();
    for free in [on(&glider, Topology::Torus(grid)), wall(-50)] {
        let ship = identified(&free, 1000).cycle.unwrap();
        assert_eq!(
            (ship.kind, ship.period, ship.dx, ship.dy, ship.settles_after),
            (PatternKind::Spaceship, 4, 1.into(), 1.into(), 0)
        );
    }
    for doomed in [on(&glider, Topology::Bounded(grid)), wall(50)] {
        assert_eq!(identified(&doomed, 1000).cycle.unwrap().kind, PatternKind::StillLife);
    }
}

#[test]
fn fates_are_those_that_are_known() {
    let fates = [
        ("r-pentomino", "Ash of period 2 and escaping ships after 1,103 generations"),
        ("acorn", "Ash of period 2 and escaping ships after 5,206 generations"),
        ("gosper-glider-gun", "Gun of period 30 (inferred)"),
        ("simkin-glider-gun", "Gun of period 120"),
        ("star-wars-gun", "Regular growth of period 8"),
        ("blinker-puffer", "Puffer of period 8"),
        ("puffer-train", "Puffer of period 140"),
        ("ten-cell-growth", "Puffer of period 288"),
        ("max", "Regular growth of period 4"),
        ("growing-wire", "Regular growth of period 6"),
        ("sierpinski", "Unknown"),
    ];
    for (name, fate) in fates {
        let found = identified(&pattern(name), if name == "sierpinski" { 600 } else { 20_000 });
        assert!(found.cycle.is_none() && found.to_string().starts_with(fate), "{name}: {found}");
    }
    let marked = pattern("gosper-glider-gun").with_rule("LifeInvestigator".parse().unwrap());
    assert!(identified(&marked, 1000).to_string().starts_with("Gun of period 30"));
    // The space rake, found by the MIT group in 1971.
    let rake = read(
        "11b2o5b4o$9b2ob2o3bo3bo$9b4o8bo$10b2o5bo2bo2$8bo$7b2o8b2o$6bo9bo2bo$7b5o4bo2bo$8b4o3b2ob2o$11bo4b2o4$18b4o$o2bo13bo3bo$4bo16bo$o3bo12bo2bo$b4o!",
    );
    assert!(identified(&rake, 20_000).to_string().starts_with("Rake of period 20"));
}

#[test]
fn a_collision_that_is_still_to_come_is_waited_for() {
    let (gun, glider, block) = (pattern("gosper-glider-gun"), pattern("glider"), pattern("block"));
    let oncoming = mapped(&glider, |(x, y)| (-x, y));
    for doomed in [
        arranged(&[(&gun, (0, 0)), (&block, (2014, 2000))]),
        arranged(&[(&glider, (0, 0)), (&block, (2000, 2000))]),
        arranged(&[(&glider, (0, 0)), (&oncoming, (4000, 0))]),
    ] {
        assert_eq!(identified(&doomed, 3000).fate, None);
    }
    let eventually = identified(&arranged(&[(&glider, (0, 0)), (&oncoming, (4000, 0))]), 20_000).fate.unwrap();
    assert!(eventually.is_proved && eventually.settles_after > 7980);
    let passing =
        identified(&arranged(&[(&glider, (0, 0)), (&oncoming, (4000, 50)), (&block, (900, 920))]), 100).fate.unwrap();
    assert_eq!((passing.period, passing.settles_after, passing.is_proved), (1, 0, true));
}

#[test]
fn ash_and_ships_are_proved_if_the_rule_has_objects_and_otherwise_inferred() {
    let butterfly = pattern("brians-brain-butterfly");
    let planes = butterfly.cells().to_trees(Default::default()).unwrap();
    let shift = crate::cells::geometry::Point::new(0, 40);
    let apart = planes.map(|tree| {
        let mirrored = tree.turned(crate::cells::tree::Turn::LeftToRight).moved_by(&shift);
        crate::cells::Plane::Tree(tree.union(&mirrored.into(), Default::default()).unwrap())
    });
    let apart = butterfly.with_planes(&apart, Default::default()).unwrap();
    // Both are Brian's Brain, but cells are not separated into objects under a rule that gives its states weights.
    for (rule, is_proved) in [("/2/3", true), ("R1,C3,S,B2,NW111101111,010", false)] {
        let fate = identified(&apart.clone().with_rule(rule.parse().unwrap()), 1000).fate.unwrap();
        assert_eq!((fate.kind, fate.has_escaping_ships, fate.is_proved), (FateKind::Ash, true, is_proved), "{rule}");
    }
}

#[test]
fn heat_is_that_of_the_per_cell_stepper_on_every_engine() {
    let torus = Topology::Torus(Grid::new(70, 50).unwrap());
    for name in ["block", "glider", "pulsar", "pentadecathlon", "copperhead", "queen-bee-shuttle", "shooting-range"] {
        let world = pattern(name);
        let period = identified(&world, 100).cycle.unwrap().period as u32;
        let phases: Vec<CellSet> = (0..=period).map(|generations| stepped_by_cell(&world, generations)).collect();
        let changes: usize = phases.windows(2).map(|pair| pair[0].symmetric_difference(&pair[1]).count()).sum();
        for world in [world.clone(), on(&world, torus)].into_iter().take(if world.has_obstacles() { 1 } else { 2 }) {
            let levels = crate::circuit::simd::levels().into_iter();
            let setups = levels.map(|(_, simd)| Setup { simd, ..Setup::new(&Default::default()) });
            for setup in setups.chain(available_engines(&world).map(setup_of)) {
                let heat = Analyser::with_setup(setup.clone()).identify(&world).unwrap().heat;
                assert_eq!(heat, Some(changes as f64 / f64::from(period)), "{name} on {}", setup.engine);
            }
        }
    }
}

#[test]
fn every_name_has_the_canonical_code_of_its_object() {
    for &(apgcode, name) in objects::NAMES.iter().filter(|(apgcode, _)| apgcode.starts_with('x')) {
        let turned = mapped(&after(&read(apgcode), 3), |(x, y)| (7 - y, x));
        let found = identified(&turned, 100);
        assert_eq!((found.apgcode.as_deref(), found.name), (Some(apgcode), Some(name)));
    }
}

#[test]
fn codes_have_long_gaps_and_a_limit() {
    let block = pattern("block");
    let apgcode = |gap: i64| identified(&arranged(&[(&block, (0, 0)), (&block, (0, 2 + gap))]), 10).apgcode.unwrap();
    for (gap, between) in [(39, "yz"), (40, "yz0"), (41, "yzw"), (42, "yzx"), (83, "yzyzy1")] {
        assert_eq!(apgcode(gap), format!("xs8_33{between}33"));
    }
    assert_eq!(apgcode(100_000), "ov_s8");
}

#[test]
fn a_code_is_the_same_across_the_seams_of_a_torus() {
    for (name, topology) in [("block", "T8,8"), ("glider", "T21,16"), ("pulsar", "T30,41"), ("pulsar", "T0,30")] {
        let (world, apgcode) = (on(&pattern(name), topology.parse().unwrap()), identified(&pattern(name), 100).apgcode);
        for step in 0..30 {
            assert_eq!(identified(&world.moved(step, step).unwrap(), 100).apgcode, apgcode, "{name} moved by {step}");
        }
    }
}

#[test]
fn what_needs_its_walls_or_more_states_has_no_code() {
    for name in ["wall-clock", "klein-glider", "wireworld-diodes"] {
        let found = identified(&pattern(name), 1000);
        assert!(found.cycle.is_some(), "{name}");
        assert_eq!(found.apgcode, None, "{name}");
    }
}

#[test]
fn under_a_pair_of_rules_only_what_neither_half_changes_is_a_still_life() {
    for (rule, name, expected, apgcode) in [
        ("B3/S23|B36/S23", "block", "Still life", "xs4_33"),
        ("B3/S23|B36/S23", "blinker", "Oscillator of period 2", "xp2_7"),
        ("B3/S23|B/S012345678", "blinker", "Oscillator of period 4", "xp4_7"),
        ("B/S012345678|B3/S23", "blinker", "Oscillator of period 4", "xp4_7"),
    ] {
        for generation in [0, 1] {
            let world = after(&pattern(name).with_rule(rule.parse().unwrap()), generation);
            let identity = identified(&world, 100);
            assert_eq!(identity.cycle.unwrap().to_string(), expected, "{name} under {rule}");
            assert_eq!(identity.apgcode.as_deref(), Some(apgcode), "{name} under {rule}");
            assert!(world.object_census().unwrap().get(apgcode).is_some(), "{name} under {rule}");
        }
    }
}
