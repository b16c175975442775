//! The macrocell writer's cache of the squares that it has written, so that a repeated square can refer to its earlier
//! line.
//!
//! Forgetting a square only means that it is written twice. So the cache stays within the memory that it is given, and
//! forgets the smallest squares first, which are the most numerous and the cheapest to write again.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::limits::TREE_LEVEL;
use crate::memory::{Budget, Lease, table_bytes};

pub(super) struct LineCache<Key> {
    /// The line number of each square that has been written, keyed by its level and its content.
    numbers: FxHashMap<(u32, Key), u32>,
    most_bytes: u64,
    lease: Lease,
}

impl<Key: Eq + Hash> LineCache<Key> {
    pub(super) fn new(most_bytes: u64, budget: Budget) -> Self {
        Self { numbers: FxHashMap::default(), most_bytes, lease: budget.lease() }
    }

    #[inline]
    pub(super) fn get(&self, level: u32, key: Key) -> Option<u32> {
        self.numbers.get(&(level, key)).copied()
    }

    pub(super) fn insert(&mut self, level: u32, key: Key, number: u32) {
        if self.numbers.len() == self.numbers.capacity() {
            match table_bytes::<(u32, Key, u32)>(2 * self.numbers.capacity()) as u64 {
                doubled if doubled <= self.most_bytes => self.lease.set(doubled),
                _ => self.forget_smallest(),
            }
        }
        self.numbers.insert((level, key), number);
    }

    /// Forgets the squares of the lowest levels, keeping as many of the highest levels as fit in an eighth of the
    /// table.
    fn forget_smallest(&mut self) {
        let mut counts = vec![0; TREE_LEVEL as usize + 1];
        self.numbers.keys().for_each(|&(level, _)| counts[level as usize] += 1);
        let mut kept_count = 0;
        let highest_forgotten = counts.iter().rposition(|count| {
            kept_count += count;
            kept_count > self.numbers.len() / 8
        });
        // Draining the table, unlike removing entries, leaves no tombstones that could make it grow.
        let kept: Vec<_> =
            self.numbers.drain().filter(|((level, _), _)| Some(*level as usize) > highest_forgotten).collect();
        self.numbers.extend(kept);
    }
}
