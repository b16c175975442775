//! Set operations on two trees, square by square.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{Frame, Id, LEAF_LEVEL, Quadtree, TreeBuilder};
use crate::error::Result;
use crate::memory::Budget;

impl Quadtree {
    pub(crate) fn without(self: &Arc<Self>, other: &Arc<Self>, budget: Budget) -> Result<Arc<Self>> {
        self.combined(other, &self.frame, |ours, theirs| ours & !theirs, budget)
    }

    /// Reads no more of this tree than lies under `mask`.
    pub(crate) fn under(self: &Arc<Self>, mask: &Arc<Self>, budget: Budget) -> Result<Arc<Self>> {
        self.combined(mask, &self.frame, |ours, theirs| ours & theirs, budget)
    }

    pub(crate) fn union(self: &Arc<Self>, other: &Arc<Self>, budget: Budget) -> Result<Arc<Self>> {
        self.combined(other, &Frame::shared_by(self, other)?, |ours, theirs| ours | theirs, budget)
    }

    /// The cells that are in one tree and not in both.
    pub(crate) fn difference(self: &Arc<Self>, other: &Arc<Self>, budget: Budget) -> Result<Arc<Self>> {
        self.combined(other, &Frame::shared_by(self, other)?, |ours, theirs| ours ^ theirs, budget)
    }

    fn combined(
        self: &Arc<Self>,
        other: &Arc<Self>,
        frame: &Frame,
        rows: fn(u32, u32) -> u32,
        budget: Budget,
    ) -> Result<Arc<Self>> {
        let (ours, theirs) = (self.reframed(frame, budget)?, other.reframed(frame, budget)?);
        let keeps = [rows(1, 0) != 0, rows(0, 1) != 0];
        if theirs.is_empty() && keeps[0] {
            return Ok(ours);
        }
        let builder = TreeBuilder::new(budget);
        let mut combine = Combine { trees: [&ours, &theirs], rows, keeps, builder, memo: FxHashMap::default() };
        let root = combine.square(ours.root, theirs.root, frame.level)?;
        Ok(Arc::new(combine.builder.finish(root, frame.clone())))
    }
}

struct Combine<'a> {
    trees: [&'a Quadtree; 2],
    rows: fn(u32, u32) -> u32,
    /// Whether a cell that is in that tree alone is in the result.
    keeps: [bool; 2],
    builder: TreeBuilder,
    memo: FxHashMap<(Id, Id), Id>,
}

impl Combine<'_> {
    fn square(&mut self, ours: Id, theirs: Id, level: u32) -> Result<Id> {
        if (theirs.is_empty() && (ours.is_empty() || !self.keeps[0])) || (ours.is_empty() && !self.keeps[1]) {
            return Ok(Id::EMPTY);
        }
        if let Some(&known) = self.memo.get(&(ours, theirs)) {
            return Ok(known);
        }
        let id = if level == LEAF_LEVEL {
            let (ours, theirs) = (self.trees[0].leaf(ours), self.trees[1].leaf(theirs));
            self.builder.leaf(&std::array::from_fn(|y| (self.rows)(ours[y], theirs[y])))?
        } else {
            let mut quarters = self.trees[0].quarters(ours);
            for (ours, theirs) in quarters.iter_mut().zip(self.trees[1].quarters(theirs)) {
                *ours = self.square(*ours, theirs, level - 1)?;
            }
            self.builder.node(quarters)?
        };
        self.builder.check_memory(self.memo.len() * 16)?;
        self.memo.insert((ours, theirs), id);
        Ok(id)
    }
}
