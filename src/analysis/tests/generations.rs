//! Tests of apgcodes and the census under Generations rules, whose objects include their dying cells.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::object_counts::counts;
use super::*;
use crate::testing::states_of;

type CellStates = BTreeMap<(i64, i64), u8>;

/// A Generations rule on a square neighbourhood, with a per-cell stepper.
struct AgeingRule {
    text: &'static str,
    range: i64,
    birth: RangeInclusive<usize>,
    survival: RangeInclusive<usize>,
    states: u8,
}

impl AgeingRule {
    fn stepped(&self, cells: &CellStates) -> CellStates {
        let offsets = || (-self.range..=self.range).flat_map(|x| (-self.range..=self.range).map(move |y| (x, y)));
        let around = |(x, y): (i64, i64)| offsets().map(move |(dx, dy)| (x + dx, y + dy));
        let next = |cell| {
            let live = around(cell).filter(|near| *near != cell && cells.get(near) == Some(&1)).count();
            match cells.get(&cell) {
                None => u8::from(self.birth.contains(&live)),
                Some(1) if self.survival.contains(&live) => 1,
                Some(state) => (state + 1) % self.states,
            }
        };
        let near: CellSet = cells.keys().copied().flat_map(around).collect();
        near.into_iter().map(|cell| (cell, next(cell))).filter(|&(_, state)| state > 0).collect()
    }
}

fn at_corner(cells: &CellStates) -> CellStates {
    let (left, top) = (cells.keys().map(|cell| cell.0).min(), cells.keys().map(|cell| cell.1).min());
    cells.iter().map(|((x, y), &state)| ((x - left.unwrap(), y - top.unwrap()), state)).collect()
}

#[test]
fn each_object_does_what_its_code_says_in_any_orientation() {
    let rules = [
        AgeingRule { text: "/2/3", range: 1, birth: 2..=2, survival: 9..=9, states: 3 },
        AgeingRule { text: "345/2/4", range: 1, birth: 2..=2, survival: 3..=5, states: 4 },
        AgeingRule { text: "345/34/9", range: 1, birth: 3..=4, survival: 3..=5, states: 9 },
        AgeingRule { text: "R2,C4,S5-9,B7-8", range: 2, birth: 7..=8, survival: 5..=9, states: 4 },
    ];
    for rule in rules {
        let (analyser, mut layered) = (Analyser::default().max_generations(120), BTreeMap::new());
        let empty = World::new(rule.text.parse().unwrap(), Topology::Unbounded);
        for seed in 0..40 {
            let soup = empty.clone().with_soup(Grid::new(5, 5).unwrap(), 0.5, seed).unwrap();
            let [census, turned] = [&soup, &mapped(&soup, |(x, y)| (-y, x))].map(|soup| analyser.census(soup).unwrap());
            assert_eq!(counts(&census), counts(&turned), "{} {seed}", rule.text);
            let codes = census.objects().map(|object| object.apgcode.clone());
            layered.extend(codes.filter(|code| code.matches('_').count() > 1).map(|code| (code, seed)));
        }
        layered.retain(|code, _| code.starts_with('x'));
        assert!(!layered.is_empty(), "no soup under {} has an object with dying cells", rule.text);
        for code in layered.into_keys() {
            let alone = read(&format!("{code}/{}", rule.text));
            let period: usize = code[2..].split('_').next().unwrap().parse().unwrap();
            let phases = std::iter::successors(Some(states_of(&alone)), |cells| Some(rule.stepped(cells)));
            let phases: Vec<_> = phases.take(period + 1).collect();
            let repeat = phases[1..].iter().position(|phase| at_corner(phase) == at_corner(&phases[0]));
            assert_eq!((repeat, phases[period] != phases[0]), (Some(period - 1), code.starts_with("xq")), "{code}");
            assert_eq!(after(&alone, 3).identify().unwrap().apgcode, Some(code));
        }
    }
}

/// The expected codes are lifelib's.
#[test]
fn codes_are_those_of_catagolue() {
    for (rule, cells, code) in [
        ("/2/3", "AB$AB!", "xq1_03_3"),
        ("345/2/4", "ABC$ABC!", "xq1_11_66_22"),
        ("345/2/4", ".CB$.A.A$3A$.A!", "xp12_05e4_6_2"),
        ("345/2/4", "2A$2B$2CA$2.B$.ACA$.B.B$.CAC2$2.C!", "xq2_1h4g_66oz0343_228z0141"),
    ] {
        let world = read(&format!("x = 0, y = 0, rule = {rule}\n{cells}"));
        assert_eq!(world.identify().unwrap().apgcode.as_deref(), Some(code));
        assert_eq!(counts(&world.object_census().unwrap()), [(code, 1)].into());
    }
}

#[test]
fn a_ship_that_flies_beside_another_ships_dying_cells_is_a_separate_object() {
    let world = read("x = 0, y = 0, rule = /2/5\nABCD$ABCD$3.ABCD$3.ABCD!");
    let census = world.object_census().unwrap();
    assert_eq!((census.objects().len(), census.total(), census.unresolved), (1, 2, 0));
}

#[test]
fn a_world_has_settled_only_once_its_states_repeat() {
    // The first ship has the cells of a settled one, but its tail is too old.
    let world = read("x = 0, y = 0, rule = /2/4\nA2C7.CBA$A2C7.CBA!");
    let fate = world.identify().unwrap().fate.unwrap();
    assert_eq!((fate.is_proved, fate.settles_after), (true, 2));
}
