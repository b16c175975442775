//! A rule that is a decision tree: a rule file, one of von Neumann's, or a Wolfram rule with an odd number.
//!
//! A `Rule` is `Copy`, so nothing tells when the last copy has gone, and its definition is never freed. The definition
//! therefore keeps only what is small. A large tree belongs to the engines that run it, and is freed with the last of
//! them. If the rule is run again, the tree is compiled again from the file's text, which is kept compressed.

use std::hash::{Hash, Hasher};
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use flate2::read::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::binary::BinaryRule;
use super::decision_tree::DecisionTree;
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::cold_storage::ColdBytes;

/// A tree of at most this many entries is always kept in memory with its rule.
const ALWAYS_KEPT_ENTRIES: usize = 400;
/// A tree of at most this many entries is quicker to step as Boolean logic on bit planes than by walking it for each
/// cell.
const MOST_LOGIC_ENTRIES: usize = 400;
/// The most entries that the cache of recently compiled trees holds, not counting those of the newest tree.
const RECENT_ENTRIES: usize = 1 << 19;

/// The definition of a rule that is a decision tree. Two definitions are equal if their names and digests are.
pub(crate) struct TreeRule {
    pub(super) name: String,
    /// The SHA-256 of the rule's file, or zeros if it has no file.
    pub(super) digest: [u8; 32],
    pub(super) states: usize,
    /// The size of the tree: its nodes times its states.
    entries: usize,
    /// The rule reduced to two states. For each neighbourhood whose cells are all in state 0 or 1, the table says
    /// whether the centre's next state is other than 0.
    pub(super) two_state_table: BinaryRule,
    pub(super) display: StateDisplay,
    /// The rule's file. Von Neumann's and Wolfram's rules have none, because their names define them.
    file: Option<RuleFile>,
    /// A strong reference that keeps the tree alive, if the tree is small or has no file to be compiled from again.
    _kept: Option<Arc<DecisionTree>>,
    /// The tree, for as long as an engine, `_kept` or the cache of recent trees holds it.
    tree: Mutex<Weak<DecisionTree>>,
}

/// How a rule's cells are shown.
pub(super) struct StateDisplay {
    /// The colour of each state, as 0xRRGGBB.
    pub(super) colours: Vec<u32>,
    /// The states that have a name, each with that name.
    pub(super) names: Vec<(u8, Box<str>)>,
    pub(super) is_hexagonal: bool,
    pub(super) has_icons: bool,
    /// What is wrong with the file's icons, if anything is.
    pub(super) icon_fault: Option<String>,
}

/// The compressed text of a rule file, which a saved pattern carries with it, and the means to compile it again.
pub(super) struct RuleFile {
    packed: ColdBytes,
    /// The compiler of rule files. It is passed in because its module imports this one.
    compile: fn(&str, Budget) -> Result<DecisionTree>,
    /// The memory budget of the first compile, against which any later compile is also counted.
    budget: Budget,
}

impl RuleFile {
    pub(super) fn new(text: &str, compile: fn(&str, Budget) -> Result<DecisionTree>, budget: Budget) -> Result<Self> {
        let mut encoder = DeflateEncoder::new(Vec::new(), flate2::Compression::new(3));
        encoder.write_all(text.as_bytes())?;
        Ok(Self { packed: ColdBytes::new(encoder.finish()?), compile, budget })
    }

    fn text(&self) -> String {
        let text = self.packed.read().and_then(|packed| io::read_to_string(DeflateDecoder::new(&*packed)));
        text.expect("the process can read what it has stored for itself")
    }
}

impl TreeRule {
    pub(super) fn new(
        name: &str,
        tree: DecisionTree,
        display: StateDisplay,
        file: Option<(RuleFile, [u8; 32])>,
    ) -> Self {
        let (tree, (file, digest)) = (Arc::new(tree), file.unzip());
        let is_kept = file.is_none() || tree.entries() <= ALWAYS_KEPT_ENTRIES;
        if !is_kept {
            remember(&tree);
        }
        Self {
            name: name.into(),
            digest: digest.unwrap_or_default(),
            states: tree.states,
            entries: tree.entries(),
            two_state_table: tree.two_state_table(),
            display,
            file,
            tree: Mutex::new(Arc::downgrade(&tree)),
            _kept: is_kept.then_some(tree),
        }
    }

    /// Returns the tree for an engine to run. The tree has fitted in memory before, so its memory is counted but never
    /// refused.
    pub(crate) fn tree(&self) -> Arc<DecisionTree> {
        let budget = self.file.as_ref().map_or(Budget::UNLIMITED, |file| file.budget.unlimited());
        self.tree_within(budget).expect("a rule file that has compiled once compiles again")
    }

    /// Returns the tree, and compiles it again within `budget` if it has been freed.
    pub(super) fn tree_within(&self, budget: Budget) -> Result<Arc<DecisionTree>> {
        let known = || self.tree.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(tree) = known().upgrade() {
            return Ok(tree);
        }
        let file = self.file.as_ref().expect("a tree that has no file is kept");
        forget_large_trees();
        let tree = Arc::new((file.compile)(&file.text(), budget)?);
        *known() = Arc::downgrade(&tree);
        remember(&tree);
        Ok(tree)
    }

    /// Whether the tree is small enough to be turned into Boolean logic on bit planes, instead of being walked for each
    /// cell.
    pub(super) fn is_small(&self) -> bool {
        self.entries <= MOST_LOGIC_ENTRIES
    }

    pub(super) fn has_file(&self) -> bool {
        self.file.is_some()
    }

    pub(super) fn is_wolfram(&self) -> bool {
        !self.has_file() && self.name.starts_with('W')
    }

    pub(super) fn file_text(&self) -> Option<String> {
        self.file.as_ref().map(RuleFile::text)
    }
}

impl PartialEq for TreeRule {
    fn eq(&self, other: &Self) -> bool {
        (&self.name, self.digest) == (&other.name, other.digest)
    }
}

impl Eq for TreeRule {}

impl Hash for TreeRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (&self.name, self.digest).hash(state);
    }
}

/// The cache of the trees that were compiled last, oldest first. It saves a second compile between reading a rule and
/// running it, or between two engines.
fn recent_trees() -> MutexGuard<'static, Vec<Arc<DecisionTree>>> {
    static RECENT: Mutex<Vec<Arc<DecisionTree>>> = Mutex::new(Vec::new());
    RECENT.lock().unwrap_or_else(PoisonError::into_inner)
}

fn remember(tree: &Arc<DecisionTree>) {
    forget_large_trees();
    recent_trees().push(tree.clone());
}

/// Makes room for a compile, by dropping recent trees until the cache is within [`RECENT_ENTRIES`].
pub(super) fn forget_large_trees() {
    let mut recent = recent_trees();
    recent.retain(|tree| tree.entries() <= RECENT_ENTRIES);
    while recent.iter().map(|tree| tree.entries()).sum::<usize>() > RECENT_ENTRIES {
        recent.remove(0);
    }
}
