//! The squares that Hashlife knows, and their exchange with plain quadtrees.

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;

use super::table::{Full, Table, TableItem, mix};
use crate::cells::tree::{Id, LEAF_LEVEL, Leaf, Quadtree, TreeBuilder};
use crate::error::Result;
use crate::memory::Budget;

/// The planes of a leaf's state and then, if there is room, its obstacles. Any further planes are blank.
#[derive(Clone, Copy, Zeroable)]
#[repr(align(64))]
pub(super) struct PackedLeaf<const PLANES: usize>(pub(super) [Leaf; PLANES]);

impl<const PLANES: usize> PackedLeaf<PLANES> {
    #[inline(always)]
    fn words(&self) -> &[u64] {
        bytemuck::cast_slice(self.0.as_flattened())
    }
}

impl<const PLANES: usize> TableItem for PackedLeaf<PLANES> {
    #[inline(always)]
    fn id(index: usize) -> Id {
        Id::leaf(index)
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        self.words().iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let pairs = self.words().as_chunks().0.iter().enumerate();
        mix(pairs.fold(0, |sum: u64, (round, &[first, second])| sum.wrapping_add(mix(first, second, round))), 0, 0)
    }

    #[inline(always)]
    fn is_same(&self, other: &Self) -> bool {
        self.words().iter().zip(other.words()).fold(0, |all, (ours, theirs)| all | ours ^ theirs) == 0
    }
}

/// A number of generations: up to 16 as it is, and above that a power of two, in the same order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Zeroable)]
pub(super) struct Leap(u32);

impl Leap {
    /// The most generations that a base case makes.
    pub(super) const BASE: u32 = 16;
    pub(super) const UNKNOWN: Self = Self(0);

    pub(super) fn exactly(generations: u32) -> Self {
        debug_assert!(generations <= Self::BASE);
        Self(generations)
    }

    #[inline(always)]
    pub(super) fn power_of_two(exponent: u32) -> Self {
        if exponent < Self::BASE.ilog2() {
            Self(1 << exponent)
        } else {
            Self(Self::BASE + exponent - Self::BASE.ilog2())
        }
    }

    /// Tells apart the futures of an alternating rule. A leap is cut only into even parts, so they all start as it does.
    #[inline(always)]
    pub(super) fn starting(self, is_odd: bool) -> Self {
        Self(self.0 | u32::from(is_odd) << 31)
    }

    #[inline(always)]
    pub(super) fn within_base_case(self) -> u32 {
        self.0.min(Self::BASE)
    }
}

#[derive(Clone, Copy, Zeroable)]
pub(super) struct Node {
    pub(super) quarters: [Id; 4],
    /// The central square of half the width, `leap` generations later.
    pub(super) result: Id,
    pub(super) leap: Leap,
}

impl Node {
    #[inline(always)]
    pub(super) fn new(quarters: [Id; 4]) -> Self {
        Self { quarters, result: Id::EMPTY, leap: Leap::UNKNOWN }
    }
}

impl TableItem for Node {
    #[inline(always)]
    fn id(index: usize) -> Id {
        Id::node(index)
    }

    #[inline(always)]
    fn is_empty(&self) -> bool {
        bytemuck::cast::<_, u128>(self.quarters) == 0
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let [north, south]: [u64; 2] = bytemuck::cast(self.quarters);
        mix(mix(north, south, 0), 0, 0)
    }

    #[inline(always)]
    fn is_same(&self, other: &Self) -> bool {
        bytemuck::cast::<_, u128>(self.quarters) == bytemuck::cast::<_, u128>(other.quarters)
    }
}

pub(super) struct Store<const PLANES: usize> {
    pub(super) leaves: Table<PackedLeaf<PLANES>>,
    pub(super) nodes: Table<Node>,
    bytes: u64,
}

impl<const PLANES: usize> Store<PLANES> {
    pub(super) fn new(budget: Budget) -> Self {
        let mut store = Self { leaves: Table::new(), nodes: Table::new(), bytes: 0 };
        store.set_budget(budget);
        store
    }

    /// What the tables have touched. A collection does not give that back to the system.
    pub(super) fn bytes_in_use(&self) -> u64 {
        self.leaves.touched_bytes() + self.nodes.touched_bytes()
    }

    pub(super) fn shrink(&mut self) {
        self.leaves.shrink();
        self.nodes.shrink();
    }

    pub(super) fn set_budget(&mut self, budget: Budget) {
        // What is left over is for the marks of a collection.
        self.bytes = budget.limit() / 100 * 96;
        self.rebalance();
    }

    /// Shares the memory out as the tables are using it, and says whether that has made much room in both.
    /// Some patterns are nearly all leaves, and others nearly all nodes.
    pub(super) fn rebalance(&mut self) -> bool {
        // Each gets a little more than it uses, so that the smaller table can still grow.
        let [leaves, nodes] = [self.leaves.bytes(), self.nodes.bytes()].map(|used| used + self.bytes / 32);
        if leaves + nodes > self.bytes {
            return false;
        }
        let for_leaves = (u128::from(self.bytes) * u128::from(leaves) / u128::from(leaves + nodes)) as u64;
        let before = [self.leaves.most_items(), self.nodes.most_items()];
        self.leaves.limit_to(for_leaves);
        self.nodes.limit_to(self.bytes - for_leaves);
        let after = [(self.leaves.len(), self.leaves.most_items()), (self.nodes.len(), self.nodes.most_items())];
        after.iter().all(|&(used, most)| most > used + used / 8) && after.map(|(_, most)| most) != before
    }

    #[inline(always)]
    pub(super) fn quarters(&self, id: Id) -> [Id; 4] {
        self.nodes.get(id.index()).quarters
    }

    #[inline(always)]
    pub(super) fn quarters_of_all(&self, [nw, ne, sw, se]: [Id; 4]) -> [[Id; 4]; 4] {
        [self.quarters(nw), self.quarters(ne), self.quarters(sw), self.quarters(se)]
    }

    /// Squares of one level.
    #[inline(always)]
    pub(super) fn prefetch(&self, ids: [Id; 4]) {
        if ids[0].is_leaf() | ids[1].is_leaf() | ids[2].is_leaf() | ids[3].is_leaf() {
            ids.iter().for_each(|id| self.leaves.prefetch_item(id.index()));
        } else {
            ids.iter().for_each(|id| self.nodes.prefetch_item(id.index()));
        }
    }

    pub(super) fn join(&mut self, quarters: [Id; 4]) -> std::result::Result<Id, Full> {
        self.nodes.intern(&Node::new(quarters))
    }

    /// The square `id` with the cells of one tree flipped in each plane. The trees share the square's frame.
    pub(super) fn toggled(&mut self, id: Id, trees: [&Quadtree; PLANES]) -> std::result::Result<Id, Full> {
        self.toggled_square(
            trees,
            (id, trees.map(Quadtree::root)),
            trees[0].root_square().level,
            &mut FxHashMap::default(),
        )
    }

    fn toggled_square(
        &mut self,
        trees: [&Quadtree; PLANES],
        (ours, theirs): (Id, [Id; PLANES]),
        level: u32,
        memo: &mut FxHashMap<(Id, [Id; PLANES]), Id>,
    ) -> std::result::Result<Id, Full> {
        if theirs == [Id::EMPTY; PLANES] {
            return Ok(ours);
        }
        if let Some(&known) = memo.get(&(ours, theirs)) {
            return Ok(known);
        }
        let id = if level == LEAF_LEVEL {
            self.toggled_leaf(trees, ours, theirs)?
        } else {
            let mut quarters = self.quarters(ours);
            for (at, quarter) in quarters.iter_mut().enumerate() {
                let theirs = std::array::from_fn(|plane| trees[plane].quarters(theirs[plane])[at]);
                *quarter = self.toggled_square(trees, (*quarter, theirs), level - 1, memo)?;
            }
            self.join(quarters)?
        };
        memo.insert((ours, theirs), id);
        Ok(id)
    }

    /// Out of line, to keep the frames of the recursion small.
    #[inline(never)]
    fn toggled_leaf(
        &mut self,
        trees: [&Quadtree; PLANES],
        ours: Id,
        theirs: [Id; PLANES],
    ) -> std::result::Result<Id, Full> {
        let mut planes = *self.leaves.get(ours.index());
        for (plane, rows) in planes.0.iter_mut().enumerate() {
            rows.iter_mut().zip(trees[plane].leaf(theirs[plane])).for_each(|(row, flips)| *row ^= flips);
        }
        self.leaves.intern(&planes)
    }

    /// Copies one plane of a square into `builder`.
    pub(super) fn export(
        &self,
        id: Id,
        plane: usize,
        builder: &mut TreeBuilder,
        memo: &mut FxHashMap<Id, Id>,
    ) -> Result<Id> {
        if id.is_empty() {
            return Ok(id);
        }
        if let Some(&known) = memo.get(&id) {
            return Ok(known);
        }
        let copy = if id.is_leaf() {
            builder.leaf(&self.leaves.get(id.index()).0[plane])?
        } else {
            let mut quarters = self.quarters(id);
            for quarter in &mut quarters {
                *quarter = self.export(*quarter, plane, builder, memo)?;
            }
            builder.node(quarters)?
        };
        memo.insert(id, copy);
        Ok(copy)
    }
}
