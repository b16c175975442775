//! The kind of a world, apart from what is in it.

use std::fmt;

use super::topology::Topology;
use crate::rule::Rule;

/// All that decides how a world's cells are stepped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Spec {
    pub(crate) rule: Rule,
    pub(crate) topology: Topology,
}

/// The rule with the suffix of its grid, as in `B3/S23:T64,64`.
impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.topology.suffix())
    }
}
