//! [`Spec`], a world's rule and topology without its cells.

use std::fmt;

use super::topology::Topology;
use crate::rule::Rule;

/// A rule and a topology, which together decide how a world's cells are stepped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Spec {
    pub(crate) rule: Rule,
    pub(crate) topology: Topology,
}

/// Shows the rule with the suffix of its grid, as in `B3/S23:T64,64`.
impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.topology.suffix())
    }
}
