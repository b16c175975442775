//! Makes a tree from its leaves up, storing equal squares once.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{BLANK_LEAF, Frame, Id, Leaf, Quadtree};
use crate::error::Result;
use crate::memory::Budget;

pub(crate) struct TreeBuilder {
    leaves: IndexSet<Leaf, FxBuildHasher>,
    nodes: IndexSet<[Id; 4], FxBuildHasher>,
    budget: Budget,
}

impl TreeBuilder {
    pub(crate) fn new(budget: Budget) -> Self {
        Self { leaves: IndexSet::from_iter([BLANK_LEAF]), nodes: IndexSet::from_iter([[Id::EMPTY; 4]]), budget }
    }

    pub(crate) fn leaf(&mut self, leaf: &Leaf) -> Result<Id> {
        self.check_memory(0)?;
        Ok(Id::leaf(self.leaves.insert_full(*leaf).0))
    }

    pub(crate) fn node(&mut self, quarters: [Id; 4]) -> Result<Id> {
        if quarters == [Id::EMPTY; 4] {
            return Ok(Id::EMPTY);
        }
        self.check_memory(0)?;
        Ok(Id::node(self.nodes.insert_full(quarters).0))
    }

    /// Fails once the squares, with `beside` bytes that the caller holds, pass the budget.
    pub(crate) fn check_memory(&self, beside: usize) -> Result<()> {
        // A stored hash, a table slot with its slack, and an entry in the caller's memo.
        const OVERHEAD: usize = 48;
        if self.leaves.len().max(self.nodes.len()) >= Id::INDEX_LIMIT {
            return Err(self.budget.exhausted());
        }
        let leaves = self.leaves.len() * (size_of::<Leaf>() + OVERHEAD);
        self.budget.check(leaves + self.nodes.len() * (size_of::<[Id; 4]>() + OVERHEAD) + beside)
    }

    pub(crate) fn finish(self, root: Id, frame: Frame) -> Quadtree {
        let (leaves, nodes) = (self.leaves.into_iter().collect(), self.nodes.into_iter().collect());
        Quadtree { leaves, nodes, root, frame, densities: Default::default() }
    }
}
