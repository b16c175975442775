//! Set operations on two trees, square by square.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::builder::TreeBuilder;
use super::quadtree::Quadtree;
use super::shifted::{Quad, ShiftedTree};
use super::square::{Id, LEAF_LEVEL, RootSquare};
use crate::error::Result;
use crate::memory::{Budget, table_bytes};

impl Quadtree {
    /// Returns the cells of this tree that are not in `other`.
    pub(crate) fn difference(self: &Arc<Self>, other: &Arc<Self>, budget: Budget) -> Result<Arc<Self>> {
        if other.is_empty() {
            return Ok(self.clone());
        }
        self.combined(other, &self.root_square, |ours, theirs| ours & !theirs, budget).map(Arc::new)
    }

    /// Returns the cells that are in both trees. Only the part of this tree that lies under `mask` is read.
    pub(crate) fn intersection(&self, mask: &Self, budget: Budget) -> Result<Arc<Self>> {
        self.combined(mask, &self.root_square, |ours, theirs| ours & theirs, budget).map(Arc::new)
    }

    pub(crate) fn union(self: &Arc<Self>, other: &Arc<Self>, budget: Budget) -> Result<Arc<Self>> {
        self.merged(other, |ours, theirs| ours | theirs, budget)
    }

    /// Returns the cells that are in exactly one of the two trees.
    pub(crate) fn xor(self: &Arc<Self>, other: &Arc<Self>, budget: Budget) -> Result<Arc<Self>> {
        self.merged(other, |ours, theirs| ours ^ theirs, budget)
    }

    /// Computes a union or an XOR, according to the bitwise operation `rows`. Both keep a cell that is in only one
    /// tree, so the result needs a root square that holds both trees.
    fn merged(self: &Arc<Self>, other: &Arc<Self>, rows: fn(u32, u32) -> u32, budget: Budget) -> Result<Arc<Self>> {
        match (self.is_empty(), other.is_empty()) {
            (_, true) => Ok(self.clone()),
            (true, _) => Ok(other.clone()),
            _ => self.combined(other, &RootSquare::shared_by([&**self, other])?, rows, budget).map(Arc::new),
        }
    }

    /// Builds a tree within `root_square` by applying the bitwise operation `rows` to each pair of leaf rows. The
    /// operation must give 0 for two blank rows.
    pub(super) fn combined(
        &self,
        other: &Self,
        root_square: &RootSquare,
        rows: fn(u32, u32) -> u32,
        budget: Budget,
    ) -> Result<Self> {
        let mut combiner = Combiner {
            ours: ShiftedTree::new(self, root_square),
            theirs: ShiftedTree::new(other, root_square),
            rows,
            keeps_ours: rows(1, 0) != 0,
            keeps_theirs: rows(0, 1) != 0,
            builder: TreeBuilder::new(budget),
            memo: FxHashMap::default(),
        };
        let root = combiner.square(combiner.ours.root(), combiner.theirs.root(), root_square.level)?;
        Ok(combiner.builder.finish(root, root_square.clone()))
    }
}

/// The state of one set operation, which walks two trees together and remembers the result for each pair of squares.
struct Combiner<'a> {
    ours: ShiftedTree<'a>,
    theirs: ShiftedTree<'a>,
    rows: fn(u32, u32) -> u32,
    /// Whether the operation keeps a cell that is set only in the first tree, `ours`.
    keeps_ours: bool,
    /// Whether the operation keeps a cell that is set only in the second tree, `theirs`.
    keeps_theirs: bool,
    builder: TreeBuilder,
    memo: FxHashMap<(Quad, Quad, u32), Id>,
}

impl Combiner<'_> {
    fn square(&mut self, ours: Quad, theirs: Quad, level: u32) -> Result<Id> {
        if (theirs.is_blank() && (ours.is_blank() || !self.keeps_ours)) || (ours.is_blank() && !self.keeps_theirs) {
            return Ok(Id::EMPTY);
        }
        if level == LEAF_LEVEL {
            return self.leaf(ours, theirs);
        }
        if let Some(&known) = self.memo.get(&(ours, theirs, level)) {
            return Ok(known);
        }
        let (our_quarters, their_quarters) = (self.ours.quarters(ours, level), self.theirs.quarters(theirs, level));
        let mut quarters = [Id::EMPTY; 4];
        for (at, quarter) in quarters.iter_mut().enumerate() {
            *quarter = self.square(our_quarters[at], their_quarters[at], level - 1)?;
        }
        let id = self.builder.node(quarters)?;
        self.builder.check_memory(table_bytes::<(Quad, Quad, u32, Id)>(self.memo.capacity()))?;
        self.memo.insert((ours, theirs, level), id);
        Ok(id)
    }

    /// Combines two leaves. It is never inlined, to keep the stack frames of the recursion small.
    #[inline(never)]
    fn leaf(&mut self, ours: Quad, theirs: Quad) -> Result<Id> {
        let (ours, theirs) = (self.ours.leaf(ours), self.theirs.leaf(theirs));
        self.builder.leaf(&std::array::from_fn(|y| (self.rows)(ours[y], theirs[y])))
    }
}
