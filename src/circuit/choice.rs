//! Which circuit a rule gets.

use super::general::Diagram;
use super::totalistic::Totalistic;
use crate::rule::Rule;

/// The cheapest kind of logic that can run a rule.
pub(crate) enum Circuit {
    Life,
    Totalistic(Totalistic),
    General(Diagram),
}

impl Circuit {
    pub(crate) fn new(rule: &Rule) -> Self {
        match rule.counts() {
            _ if *rule == Rule::default() => Self::Life,
            Some(counts) => Self::Totalistic(Totalistic::new(counts)),
            None => Self::General(Diagram::new(rule)),
        }
    }
}
