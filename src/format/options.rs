//! What goes into reading a pattern, and what comes out.

use std::path::{Path, PathBuf};

use super::output::folder_of;
use crate::cells::Symmetry;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Topology, World};

/// Choices that override a file.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Replaces the file's rule. States that it lacks are converted, with a warning.
    pub rule: Option<Rule>,
    /// Replaces the file's grid. A pattern without a position of its own is centred on it.
    pub topology: Option<Topology>,
    /// Bytes of memory for the pattern; by default half of what the machine or container has.
    pub memory: Option<u64>,
    /// Where to look for rule files, before the places that [`find_rule`](super::find_rule) always tries.
    pub rule_folders: Vec<PathBuf>,
    /// The symmetry of a Catagolue seed's soup, in place of its address's or C1. Only
    /// [`open_named`](super::open_named) reads seeds, and no other pattern is affected.
    pub symmetry: Option<Symmetry>,
}

impl ReadOptions {
    /// For a pattern file, beside which its rule may be.
    pub(crate) fn beside(&self, file: &Path) -> Self {
        let rule_folders = [folder_of(file).to_owned()].into_iter().chain(self.rule_folders.clone()).collect();
        Self { rule_folders, ..self.clone() }
    }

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
