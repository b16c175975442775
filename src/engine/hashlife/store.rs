//! The store of every square that Hashlife knows: a table of leaves and a table of nodes, which share a memory limit.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::items::ItemView;
use super::leaf::LeafFormat;
use super::node::{Future, Nodes, key_of, quarters_in};
use super::table::{Full, Table};
use crate::cells::tree::Id;
use crate::memory::Budget;

pub(super) struct Store {
    pub(super) format: LeafFormat,
    pub(super) leaves: Table<LeafFormat>,
    pub(super) nodes: Table<Nodes>,
    /// The bytes that the two tables may take together.
    bytes: u64,
}

impl Store {
    pub(super) fn new(format: LeafFormat, budget: Budget) -> Self {
        let mut store = Self { format, leaves: Table::new(format), nodes: Table::new(Nodes), bytes: 0 };
        store.set_budget(budget);
        store
    }

    /// Returns the bytes of all the pages that the tables have touched. A collection does not give those back to the
    /// system.
    pub(super) fn bytes_in_use(&self) -> u64 {
        self.leaves.touched_bytes() + self.nodes.touched_bytes()
    }

    pub(super) fn shrink(&mut self) {
        self.leaves.shrink();
        self.nodes.shrink();
    }

    pub(super) fn set_budget(&mut self, budget: Budget) {
        // Leave 4% of the limit for the mark bits of a garbage collection.
        self.bytes = budget.limit() / 100 * 96;
        self.rebalance();
    }

    /// Divides the memory between the two tables in proportion to what they use, because some patterns are nearly all
    /// leaves and others nearly all nodes. Returns whether that changed their limits and left both room to grow by an
    /// eighth.
    pub(super) fn rebalance(&mut self) -> bool {
        // Each table is counted as a little larger than it is, so that the smaller one can still grow.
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

    /// Grows whichever tables are full. Fails if one of those has already reached its share of the memory.
    pub(super) fn grow(&mut self) -> Result<(), Full> {
        if self.leaves.is_full() {
            self.leaves.grow()?;
        }
        if self.nodes.is_full() { self.nodes.grow() } else { Ok(()) }
    }

    pub(super) fn admit_threads(&mut self, count: usize) {
        self.leaves.admit_threads(count);
        self.nodes.admit_threads(count);
    }

    #[inline(always)]
    pub(super) fn squares(&self) -> StoreView<'_> {
        StoreView {
            nodes: self.nodes.items.view(),
            leaves: self.leaves.items.view(),
            base_level: self.format.level + 1,
        }
    }

    /// Resets to unknown every future that a thread has marked as in progress. No thread may be working on a leap.
    pub(super) fn release_claims(&self) {
        let futures = (0..self.nodes.len()).map(|index| self.squares().future(Id::node(index)));
        let claimed = futures.filter(|future| Future(future.load(Relaxed)).is_claim());
        claimed.for_each(|future| future.store(Future::UNKNOWN.0, Relaxed));
    }

    /// Returns the node that has these quarters, and adds it if it is new.
    pub(super) fn join(&mut self, quarters: [Id; 4]) -> Result<Id, Full> {
        self.nodes.intern(&key_of(quarters))
    }
}

/// A read-only view of a store's squares, which is cheap to copy into a loop.
#[derive(Clone, Copy)]
pub(super) struct StoreView<'a> {
    pub(super) nodes: ItemView<'a, Nodes>,
    pub(super) leaves: ItemView<'a, LeafFormat>,
    /// The level of a node whose quarters are leaves. Such a node is the base case, and is stepped directly.
    pub(super) base_level: u32,
}

impl<'a> StoreView<'a> {
    #[inline(always)]
    pub(super) fn quarters(self, id: Id) -> [Id; 4] {
        let words = self.nodes.item(id.index());
        quarters_in(&[words[0].load(Relaxed), words[1].load(Relaxed)])
    }

    #[inline(always)]
    pub(super) fn quarters_of_all(self, [nw, ne, sw, se]: [Id; 4]) -> [[Id; 4]; 4] {
        [self.quarters(nw), self.quarters(ne), self.quarters(sw), self.quarters(se)]
    }

    /// The word of a node that holds its [`Future`](super::node::Future).
    #[inline(always)]
    pub(super) fn future(self, id: Id) -> &'a AtomicU64 {
        &self.nodes.item(id.index())[2]
    }

    /// Yields the words of a leaf, with an atomic load for each. The base case uses [`LeafQuads`], which is quicker.
    #[inline(always)]
    pub(super) fn leaf_words(self, id: Id) -> impl Iterator<Item = u64> {
        self.leaves.key_loads(id.index())
    }

    /// Loads the quarters of some squares of `level` into the cache. This stands in for [`Self::prefetch`] in a
    /// browser, and does nothing elsewhere.
    #[inline(always)]
    pub(super) fn touch(self, quads: &[[Id; 4]], level: u32) {
        if level == self.base_level {
            self.leaves.touch(quads.as_flattened(), |id| id.index());
        } else {
            self.nodes.touch(quads.as_flattened(), |id| id.index());
        }
    }

    /// Prefetches `ids`, which are the four quarters of a square of `level`.
    #[inline(always)]
    pub(super) fn prefetch(self, ids: [Id; 4], level: u32) {
        if level == self.base_level {
            ids.iter().for_each(|id| self.leaves.prefetch(id.index()));
        } else {
            ids.iter().for_each(|id| self.nodes.prefetch(id.index()));
        }
    }
}

/// Groups of four leaves that no thread will write again, and so can be read as plain words without atomic loads.
#[derive(Clone, Copy)]
pub(super) struct LeafQuads<'a> {
    leaves: ItemView<'a, LeafFormat>,
    quads: &'a [[Id; 4]],
}

#[allow(unsafe_code)]
impl<'a> LeafQuads<'a> {
    /// # Safety
    ///
    /// Each id must meet the condition of [`ItemView::key`] in the leaves of `squares`.
    #[inline(always)]
    pub(super) unsafe fn new(squares: StoreView<'a>, quads: &'a [[Id; 4]]) -> Self {
        Self { leaves: squares.leaves, quads }
    }

    #[inline(always)]
    pub(super) fn len(self) -> usize {
        self.quads.len()
    }

    #[inline(always)]
    pub(super) fn chunks(self, length: usize) -> impl Iterator<Item = Self> {
        self.quads.chunks(length).map(move |quads| Self { quads, ..self })
    }

    /// The words of one leaf of a quad.
    #[inline(always)]
    pub(super) fn leaf(self, quad: usize, quarter: usize) -> &'a [u64] {
        // SAFETY: the caller of `new` has vouched for every id.
        unsafe { self.leaves.key(self.quads[quad][quarter].index()) }
    }
}
