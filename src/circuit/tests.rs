//! Tests that each kind of circuit computes its rule's table.

use proptest::prelude::*;

use super::logic::{Bits, Logic};
use super::netlist::Netlist;
use super::rule_logic::Circuit;
use super::synthesis::SearchEffort;
use crate::rule::{BinaryRule, Rule};
use crate::testing::{any_rule, seeded};

/// A single cell, on which logic can be checked one input at a time.
#[derive(Clone, Copy)]
pub(super) struct Bit<const TERNARY: bool>(pub(super) bool);

impl<const TERNARY: bool> Bits for Bit<TERNARY> {
    const TERNARY: bool = TERNARY;

    fn constant(self, ones: bool) -> Self {
        Self(ones)
    }
    fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
    fn or(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
    fn xor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
    fn and_not(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
    fn table<const TABLE: i32>(self, second: Self, third: Self) -> Self {
        Self(TABLE >> (4 * self.0 as i32 + 2 * second.0 as i32 + third.0 as i32) & 1 == 1)
    }
}

fn check_every_input<const TERNARY: bool>(rule: &BinaryRule, mut logic: impl Logic<Bit<TERNARY>>) {
    for cells in 0..1u16 << 12 {
        let bit = |place: usize| Bit(cells >> place & 1 == 1);
        let rows = [9, 6, 3, 0].map(|east| logic.row(bit(east + 2), bit(east + 1), bit(east)));
        assert_eq!(
            logic.next_pair(rows).map(|bit| bit.0),
            [rule.lives(cells >> 3), rule.lives(cells & 511)],
            "{cells:b}"
        );
    }
}

fn check(rule: &BinaryRule, circuit: &Circuit) {
    check_every_input::<false>(rule, circuit);
    check_every_input::<true>(rule, circuit);
}

fn table_of(text: &str) -> BinaryRule {
    text.parse::<Rule>().unwrap().binary().unwrap()
}

#[test]
fn both_life_circuits_are_life() {
    check(&BinaryRule::default(), &Circuit::Life);
}

#[test]
fn the_search_finds_short_circuits() {
    let busy = "B2e3-cnqy4rwyz5y6ace7c/S1c2ac3aiq4eiknrwy5cn6ekn7c8";
    for (text, most_gates) in [("B36/S23", 24), ("B2/S34H", 24), ("B2/S013V", 14), ("B3/S2-i34q", 36), (busy, 100)] {
        let (rule, netlist) = (table_of(text), Netlist::new(true));
        let mut circuit = &Circuit::shortest(&rule, SearchEffort::Brief);
        check(&rule, circuit);
        let cell = |place: usize| netlist.input::<false>(place);
        let rows = [0, 3, 6, 9].map(|west| circuit.row(cell(west), cell(west + 1), cell(west + 2)));
        let needed = netlist.needed_for([circuit.next_pair(rows)[0].gate]);
        // The test allows 12 extra gates for the sums of the three rows. They are counted here, but a kernel shares
        // them with the cells above and below.
        let gates = needed.into_iter().filter(|&gate| !netlist.gate(gate).inputs().is_empty()).count();
        assert!(gates <= most_gates + 12, "{text} takes {gates} gates");
    }
}

#[test]
fn rules_that_ignore_most_cells_have_circuits() {
    for text in ["B/S", "B/S012345678", "B12345678/S012345678", "B1357/S02468", "W30", "W204"] {
        check(&table_of(text), &Circuit::shortest(&table_of(text), SearchEffort::Brief));
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn a_circuit_agrees_with_its_table(rule in any_rule()) {
        let rule = rule.binary().unwrap();
        check(&rule, &Circuit::shortest(&rule, SearchEffort::Draft));
        Circuit::counting(&rule).iter().for_each(|circuit| check(&rule, circuit));
    }

    #[test]
    fn any_isotropic_rule_has_a_circuit(seed: u64) {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut conditions = || -> String {
            let letters = ["ce", "aceikn", "aceijknqry", "aceijknqrtwyz", "aceijknqry", "aceikn", "ce"];
            let some = |(count, letters): (u32, &str)| {
                let chosen: String = letters.chars().filter(|_| random.bool()).collect();
                if chosen.is_empty() { chosen } else { format!("{count}{chosen}") }
            };
            (1..).zip(letters).map(some).collect()
        };
        let rule = table_of(&format!("B{}/S{}", conditions(), conditions()));
        check(&rule, &Circuit::shortest(&rule, SearchEffort::Draft));
    }
}
