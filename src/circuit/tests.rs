use proptest::prelude::*;

use super::choice::Circuit;
use super::life::Life;
use super::logic::{Bits, Logic};
use crate::rule::BinaryRule;
use crate::testing::{any_rule, seeded};

#[derive(Clone, Copy)]
struct Bit<const TERNARY: bool>(bool);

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

fn check<const TERNARY: bool>(rule: &BinaryRule) {
    match Circuit::new(rule) {
        Circuit::Life => check_every_input::<TERNARY>(rule, Life),
        Circuit::Totalistic(logic) => check_every_input::<TERNARY>(rule, logic.evaluator(Bit(false))),
        Circuit::General(diagram) => check_every_input::<TERNARY>(rule, diagram.evaluator(Bit(false))),
    }
}

#[test]
fn both_life_circuits_are_life() {
    check::<false>(&BinaryRule::default());
    check::<true>(&BinaryRule::default());
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn a_circuit_agrees_with_its_table(rule in any_rule()) {
        let rule = rule.binary().unwrap();
        check::<false>(&rule);
        check::<true>(&rule);
    }
}
