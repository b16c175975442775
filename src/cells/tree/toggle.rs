//! Edits a tree in place, in time that depends on the size of the edit and not of the tree.
//!
//! New squares are appended without looking for equal ones, and the squares that they replace stay behind unused. The
//! duplicates and the unused squares waste memory but do no other harm, and the tree is rebuilt once its size has
//! doubled.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::quadtree::Quadtree;
use super::square::{BLANK_LEAF, Id, LEAF_LEVEL, Leaf};
use crate::error::Result;

/// A tree counts as at least this many bytes when deciding whether to rebuild it, so that a small one is not rebuilt
/// often.
const LEAST_TO_COMPACT: u64 = 256 << 10;

impl Quadtree {
    /// Flips every cell of `cells`. A tree that is shared is copied first.
    pub(crate) fn toggle(self: &mut Arc<Self>, cells: &Arc<Self>) -> Result<()> {
        let Some(bounds) = cells.bounds() else { return Ok(()) };
        if self.is_empty() {
            *self = cells.clone();
            return Ok(());
        }
        let (root_square, budget) = (self.root_square.grown_over(&bounds)?, cells.lease.budget().unlimited());
        let cells = cells.aligned_to(&root_square, budget)?;
        let tree = Arc::make_mut(self);
        let inset = tree.root_square.origin.minus(&root_square.origin);
        for level in tree.root_square.level..root_square.level {
            let [column, row] = [&inset.x, &inset.y].map(|place| usize::from(place.bit(level.into())));
            let mut quarters = [Id::EMPTY; 4];
            quarters[2 * row + column] = tree.root;
            tree.root = tree.append_node(quarters);
        }
        tree.root = tree.toggled(tree.root, &cells, cells.root, root_square.level, &mut FxHashMap::default());
        tree.root_square = root_square;
        tree.extend_densities();
        tree.lease.set(tree.bytes());
        if tree.bytes() > 2 * tree.compact_bytes.max(LEAST_TO_COMPACT) {
            *tree = tree.rebuilt_in(&tree.root_square, budget)?;
        }
        Ok(())
    }

    /// Returns the id of this tree's square `id` XORed with the square `theirs` of `cells`, appending squares as
    /// needed.
    fn toggled(&mut self, id: Id, cells: &Self, theirs: Id, level: u32, memo: &mut FxHashMap<(Id, Id), Id>) -> Id {
        if theirs.is_empty() {
            return id;
        }
        if let Some(&known) = memo.get(&(id, theirs)) {
            return known;
        }
        let changed = if level == LEAF_LEVEL {
            self.append_leaf(std::array::from_fn(|y| self.leaf(id)[y] ^ cells.leaf(theirs)[y]))
        } else {
            let mut quarters = self.quarters(id);
            for (quarter, theirs) in quarters.iter_mut().zip(cells.quarters(theirs)) {
                *quarter = self.toggled(*quarter, cells, theirs, level - 1, memo);
            }
            self.append_node(quarters)
        };
        memo.insert((id, theirs), changed);
        changed
    }

    fn append_leaf(&mut self, leaf: Leaf) -> Id {
        if leaf == BLANK_LEAF {
            return Id::EMPTY;
        }
        self.leaves.push(leaf);
        Id::leaf(self.leaves.len() - 1)
    }

    fn append_node(&mut self, quarters: [Id; 4]) -> Id {
        if quarters == [Id::EMPTY; 4] {
            return Id::EMPTY;
        }
        self.nodes.push(quarters);
        Id::node(self.nodes.len() - 1)
    }
}
