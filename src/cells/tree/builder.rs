//! Makes a tree from its leaves up, storing equal squares once.

use std::hash::{BuildHasher, Hash};

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::quadtree::Quadtree;
use super::square::{BLANK_LEAF, Id, Leaf, RootSquare};
use crate::error::Result;
use crate::memory::{Budget, Lease, table_bytes};
use crate::platform::threads;

/// A list in which each item is stored once. Unlike a hash set, it can become the finished tree's own list without
/// being copied.
struct UniqueList<T> {
    items: Vec<T>,
    /// A hash table for finding an item in `items`. Each entry has the item's index and 32 bits of its hash, so that
    /// growing the table does not read the items again.
    indices: HashTable<(u32, u32)>,
}

impl<T: Copy + Eq + Hash> UniqueList<T> {
    fn starting_with(empty: T) -> Self {
        let mut list = Self { items: Vec::new(), indices: HashTable::new() };
        list.index_of(&empty);
        list
    }

    /// Returns the index of `item`, adding it to the list if it is new.
    fn index_of(&mut self, item: &T) -> usize {
        let hash = FxBuildHasher.hash_one(item) as u32;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let is_item = |&(index, known): &(u32, u32)| known == hash && self.items[index as usize] == *item;
        let entry = self.indices.entry(spread(hash), is_item, |&(_, hash)| spread(hash));
        let inserted = entry.or_insert_with(|| {
            self.items.push(*item);
            (self.items.len() as u32 - 1, hash)
        });
        inserted.get().0 as usize
    }

    fn bytes(&self) -> usize {
        size_of_val(self.items.as_slice()) + table_bytes::<(u32, u32)>(self.indices.capacity())
    }
}

/// Builds a [`Quadtree`] from the bottom up. Adding a square that is already there returns its existing id.
pub(crate) struct TreeBuilder {
    leaves: UniqueList<Leaf>,
    nodes: UniqueList<[Id; 4]>,
    lease: Lease,
}

impl TreeBuilder {
    pub(crate) fn new(budget: Budget) -> Self {
        Self {
            leaves: UniqueList::starting_with(BLANK_LEAF),
            nodes: UniqueList::starting_with([Id::EMPTY; 4]),
            lease: budget.lease(),
        }
    }

    pub(crate) fn leaf(&mut self, leaf: &Leaf) -> Result<Id> {
        self.check_memory(0)?;
        Ok(Id::leaf(self.leaves.index_of(leaf)))
    }

    pub(crate) fn stored_leaf(&self, id: Id) -> &Leaf {
        &self.leaves.items[id.index()]
    }

    pub(crate) fn node(&mut self, quarters: [Id; 4]) -> Result<Id> {
        if quarters == [Id::EMPTY; 4] {
            return Ok(Id::EMPTY);
        }
        self.check_memory(0)?;
        Ok(Id::node(self.nodes.index_of(&quarters)))
    }

    /// Returns an out-of-memory error if the stored squares, plus `beside` bytes that the caller holds, exceed the
    /// budget.
    pub(crate) fn check_memory(&mut self, beside: usize) -> Result<()> {
        threads::give_way_now_and_then();
        if self.leaves.items.len().max(self.nodes.items.len()) >= Id::INDEX_LIMIT {
            return Err(self.lease.budget().exhausted());
        }
        self.lease.grow_to((self.leaves.bytes() + self.nodes.bytes() + beside) as u64)
    }

    pub(crate) fn finish(self, root: Id, root_square: RootSquare) -> Quadtree {
        Quadtree::new(self.leaves.items, self.nodes.items, root, root_square, self.lease)
    }
}
