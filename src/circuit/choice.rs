//! Which circuit a two-state rule gets.

use super::life::Life;
use super::logic::{Bits, Logic, Row};
use super::synthesis::{Network, SearchEffort, search};
use super::totalistic::Totalistic;
use crate::rule::BinaryRule;

pub(crate) enum Circuit {
    Life,
    Totalistic(Totalistic),
    Searched(Network),
}

impl Circuit {
    /// Life's own circuit, or else the shortest that a search with this effort finds.
    pub(super) fn shortest(rule: &BinaryRule, effort: SearchEffort) -> Self {
        if *rule == BinaryRule::default() { Self::Life } else { Self::Searched(search(rule, effort)) }
    }

    /// A circuit that counts the neighbours, if that decides the rule. It keeps little of each row, and can be
    /// compiled ahead.
    pub(super) fn counting(rule: &BinaryRule) -> Option<Self> {
        let counts = rule.counts()?;
        Some(if *rule == BinaryRule::default() { Self::Life } else { Self::Totalistic(Totalistic::new(counts)) })
    }

    #[cfg(feature = "gpu")]
    pub(crate) fn for_shader(rule: &BinaryRule) -> Self {
        Self::shortest(rule, SearchEffort::Brief)
    }
}

impl<B: Bits> Logic<B> for &Circuit {
    fn row(&self, west: B, centre: B, east: B) -> Row<B> {
        match self {
            Circuit::Life => Life.row(west, centre, east),
            Circuit::Totalistic(_) => Row::summed(west, centre, east),
            Circuit::Searched(network) => network.row(west, centre, east),
        }
    }

    fn next_pair(&mut self, rows: [Row<B>; 4]) -> [B; 2] {
        match self {
            Circuit::Life => Life.next_pair(rows),
            Circuit::Totalistic(totalistic) => totalistic.evaluator(rows[0].centre).next_pair(rows),
            // The braces copy the reference, so that it can be borrowed mutably.
            Circuit::Searched(network) => { network }.next_pair(rows),
        }
    }
}
