//! The options for reading a pattern, and the result of reading one.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::output::folder_of;
use crate::cells::Symmetry;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Topology, World};

/// Options for reading a pattern. Some override what the file says.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// A rule to use in place of the file's. States that it lacks are converted, with a warning.
    pub rule: Option<Rule>,
    /// A topology to use in place of the file's. A pattern that has no position of its own is centred on it.
    pub topology: Option<Topology>,
    /// The most bytes of memory that the pattern may take. The default is half of what the machine or container has.
    pub memory: Option<u64>,
    /// Folders to search for rule files, before the places that [`find_rule`](super::find_rule) always tries.
    pub rule_folders: Vec<PathBuf>,
    /// The symmetry to give a Catagolue seed's soup, in place of the one in its address or the default C1. Only
    /// [`open_named`](super::open_named) reads seeds, and no other pattern is affected.
    pub symmetry: Option<Symmetry>,
    pub(crate) rule_supplier: Option<Arc<dyn RuleSupplier>>,
}

/// A source of the rule files that Golly comes with, which is asked for one that is in no folder.
pub(crate) trait RuleSupplier: Debug + Send + Sync + RefUnwindSafe {
    /// The names of the rules that it may be asked for.
    fn names(&self) -> Vec<&'static str>;

    /// Gets one of those rules. Returns `None` if its file is not to be had without asking the user.
    fn rule(&self, name: &'static str, budget: Budget) -> Result<Option<Rule>>;
}

impl ReadOptions {
    /// Returns the options with the folder of `file` as the first place to look for rule files.
    pub(crate) fn beside(&self, file: &Path) -> Self {
        let rule_folders = [folder_of(file).to_owned()].into_iter().chain(self.rule_folders.clone()).collect();
        Self { rule_folders, ..self.clone() }
    }

    pub(super) fn budget(&self) -> Budget {
        self.memory.map(Budget::new).unwrap_or_default()
    }
}

/// A world that was read from a file, with any warnings.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Loaded {
    /// The world that the file describes.
    pub world: World,
    /// Messages that the user should see, such as that some cells lay outside the grid.
    pub warnings: Vec<String>,
}
