//! What goes into reading a pattern, and what comes out.

use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Topology, World};

/// Choices that override a file.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the file's rule.
    pub rule: Option<Rule>,
    /// Replaces the file's grid. A pattern without a position of its own is centred on it.
    pub topology: Option<Topology>,
    /// Bytes of memory for the pattern; by default half of what the machine or container has.
    pub memory: Option<u64>,
}

impl ReadOptions {
    pub(super) fn budget(&self) -> Budget {
        self.memory.map(Budget::new).unwrap_or_default()
    }
}

/// A world that was read.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// The world.
    pub world: World,
    /// What its user should know, such as that cells lay outside the grid.
    pub warnings: Vec<String>,
}
