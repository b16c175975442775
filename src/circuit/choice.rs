//! Which circuit a rule gets.

use super::general::Diagram;
use super::totalistic::Totalistic;
use crate::rule::BinaryRule;

/// The cheapest kind of logic that can run a rule.
pub(crate) enum Circuit {
    Life,
    Totalistic(Totalistic),
    General(Diagram),
}

impl Circuit {
    pub(crate) fn new(rule: &BinaryRule) -> Self {
        match rule.counts() {
            _ if *rule == BinaryRule::default() => Self::Life,
            Some(counts) => Self::Totalistic(Totalistic::new(counts)),
            None => Self::General(Diagram::new(rule)),
        }
    }
}
