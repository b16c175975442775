//! The kind of a world, apart from what is in it.

use super::topology::Topology;
use crate::rule::Rule;

/// All that decides how a world's cells are stepped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Spec {
    pub(crate) rule: Rule,
    pub(crate) topology: Topology,
}
