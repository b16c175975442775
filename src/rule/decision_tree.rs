//! Any rule on the 3 by 3 neighbourhood, as a tree that asks for the state of one cell at each level.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::binary::BinaryRule;
use crate::error::{Error, Remedy, Result};
use crate::limits::TREE_ENTRIES;
use crate::memory::{Budget, Lease};

/// The indices of the nine cells of a neighbourhood, in reading order.
pub(super) mod place {
    pub(in crate::rule) const NW: usize = 0;
    pub(in crate::rule) const N: usize = 1;
    pub(in crate::rule) const NE: usize = 2;
    pub(in crate::rule) const W: usize = 3;
    pub(in crate::rule) const CENTRE: usize = 4;
    pub(in crate::rule) const E: usize = 5;
    pub(in crate::rule) const SW: usize = 6;
    pub(in crate::rule) const S: usize = 7;
    pub(in crate::rule) const SE: usize = 8;
}

/// A rule as a tree with one level for each cell that it reads. Equal nodes are stored once.
pub(crate) struct DecisionTree {
    pub(crate) states: usize,
    /// The levels, from the root down. The first level holds only the root.
    pub(crate) levels: Vec<TreeLevel>,
    _lease: Lease,
}

/// All the nodes of a decision tree that branch on the state of one cell.
pub(crate) struct TreeLevel {
    /// The cell whose state this level branches on, as an index in reading order.
    pub(crate) place: usize,
    /// The nodes, end to end, each with one entry for each state. An entry is the offset of a node in the next level's
    /// entries, or in the last level the cell's new state.
    pub(crate) entries: Vec<u32>,
}

impl DecisionTree {
    /// The next state of the centre of a neighbourhood, whose states are given in reading order.
    pub(crate) fn next(&self, cells: [u8; 9]) -> u8 {
        self.levels.iter().fold(0, |node, level| level.entries[node as usize + usize::from(cells[level.place])]) as u8
    }

    /// The size of the tree: its nodes times its states.
    pub(super) fn entries(&self) -> usize {
        self.levels.iter().map(|level| level.entries.len()).sum()
    }

    /// The rule reduced to two states. For each neighbourhood whose cells are all in state 0 or 1, the table says
    /// whether the centre's next state is other than 0.
    pub(super) fn two_state_table(&self) -> BinaryRule {
        BinaryRule::from_fn(|cells| self.next(std::array::from_fn(|place| (cells >> (8 - place) & 1) as u8)) != 0)
    }
}

/// Counts the memory that is held while a rule is compiled to a decision tree, against the memory limit. The count is
/// an upper bound, because it allows for hash tables that are doubling in size.
pub(super) struct CompileMemory {
    lease: Lease,
    bytes: usize,
}

impl CompileMemory {
    /// The most bytes of overhead that an `IndexSet` or a map has for each item. The peak comes while it doubles in
    /// size.
    pub(super) const PER_ITEM: usize = 40;

    pub(super) fn new(budget: Budget) -> Self {
        /// Compiling may take this much memory under any limit, as part of the program's fixed overhead.
        const LEAST_BYTES: u64 = 8 << 20;
        Self { lease: budget.with_limit(budget.limit().max(LEAST_BYTES)).lease(), bytes: 0 }
    }

    /// Counts bytes that are held until the tree is finished.
    pub(super) fn add(&mut self, bytes: usize) -> Result<()> {
        self.bytes += bytes;
        self.require(0)
    }

    /// Checks that the limit also leaves room for `bytes` that are held only briefly.
    pub(super) fn require(&mut self, bytes: usize) -> Result<()> {
        self.lease.grow_to((self.bytes + bytes) as u64).map_err(|_| {
            Error::out_of_memory("compiling the rule takes more memory than the limit leaves")
                .with_remedy(Remedy::RaiseMemoryLimit)
        })
    }
}

/// Builds a decision tree from its last level up, and stores equal nodes once.
pub(super) struct DecisionTreeBuilder {
    states: usize,
    /// For each level, the cell that it branches on and its distinct nodes.
    levels: Vec<(usize, IndexSet<Vec<u32>, FxBuildHasher>)>,
    entries: usize,
    pub(super) memory: CompileMemory,
}

impl DecisionTreeBuilder {
    pub(super) fn new(states: usize, places: &[usize], memory: CompileMemory) -> Self {
        Self { states, levels: places.iter().map(|&place| (place, IndexSet::default())).collect(), entries: 0, memory }
    }

    /// Adds a node to a level, unless an equal one is there. Returns the entry by which a parent refers to the node.
    pub(super) fn node(&mut self, level: usize, mut entries: Vec<u32>) -> Result<u32> {
        entries.shrink_to_fit();
        let (index, is_new) = self.levels[level].1.insert_full(entries);
        if is_new {
            self.entries += self.states;
            if self.entries > TREE_ENTRIES {
                return Err(Error::too_large(format!(
                    "the rule is too large: its tree has over {TREE_ENTRIES} entries"
                )));
            }
            // The entries are copied once more when the tree is finished.
            self.memory.add(2 * (size_of::<u32>() * self.states + size_of::<Vec<u32>>()) + CompileMemory::PER_ITEM)?;
        }
        Ok((index * self.states) as u32)
    }

    pub(super) fn finish(self, root: u32) -> DecisionTree {
        let level = |(place, nodes): (usize, IndexSet<Vec<u32>, _>)| {
            let mut entries = Vec::with_capacity(nodes.len() * self.states);
            entries.extend(nodes.into_iter().flatten());
            TreeLevel { place, entries }
        };
        let mut levels: Vec<_> = self.levels.into_iter().map(level).collect();
        levels[0].entries = levels[0].entries[root as usize..][..self.states].to_vec();
        let mut lease = self.memory.lease;
        lease.set((size_of::<u32>() * self.entries) as u64);
        DecisionTree { states: self.states, levels, _lease: lease }
    }
}
