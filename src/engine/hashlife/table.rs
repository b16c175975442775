//! Items stored once each and named by a small index: an append-only list under an open-addressed hash table.
//!
//! A slot holds an index in its low bits and more of the item's hash in the rest. So a lookup of a new item reads
//! one cache line, and that of a known one two. Library tables cannot be asked to prefetch, which is half the gain.

use bytemuck::Zeroable;

use crate::cells::tree::Id;
use crate::memory::{self, prefetch};

pub(super) trait TableItem: Copy + Zeroable {
    fn id(index: usize) -> Id;
    fn is_empty(&self) -> bool;
    fn hash(&self) -> u64;
    fn is_same(&self, other: &Self) -> bool;
}

/// The table has reached its share of memory.
pub(super) struct Full;

pub(super) struct Table<T> {
    /// The first is the empty square, which is not in `slots`; so a slot of 0 is free.
    items: Vec<T>,
    slots: Vec<u32>,
    /// At this many items the list or the slots must grow.
    grow_at: usize,
    most_items: usize,
    /// The most items that the list held before a collection. Their pages are still ours.
    former_items: usize,
    /// Room for the position and the hash of each item that [`Self::intern_all`] looks up.
    pending: Vec<(usize, u64)>,
}

const FIRST_SLOTS: usize = 1 << 10;

impl<T: TableItem> Table<T> {
    /// It has no room until it is given a limit.
    pub(super) fn new() -> Self {
        Self {
            items: vec![T::zeroed()],
            slots: vec![0; FIRST_SLOTS],
            grow_at: 0,
            most_items: 0,
            former_items: 0,
            pending: Vec::new(),
        }
    }

    /// Keeps the table, slots included, from growing past `bytes`, and gives back what it has used beyond them.
    pub(super) fn limit_to(&mut self, bytes: u64) {
        let fitting =
            |slot_bits: u32| (bytes.saturating_sub(4 << slot_bits) / size_of::<T>() as u64).min(1 << (slot_bits - 1));
        self.most_items = (self.slots.len().ilog2()..=31).map(fitting).max().unwrap_or(0) as usize;
        self.items.shrink_to(self.most_items);
        self.former_items = self.former_items.min(self.most_items);
        self.grow_at = 0;
    }

    /// What the items and the slots take now.
    pub(super) fn bytes(&self) -> u64 {
        (size_of_val(&self.items[..]) + size_of_val(&self.slots[..])) as u64
    }

    pub(super) fn touched_bytes(&self) -> u64 {
        self.bytes() + (self.former_items.saturating_sub(self.items.len()) * size_of::<T>()) as u64
    }

    /// Gives back all the memory that the items do not need.
    pub(super) fn shrink(&mut self) {
        self.slots = vec![0; (2 * self.items.len()).next_power_of_two().clamp(FIRST_SLOTS, self.slots.len())];
        self.items.shrink_to_fit();
        (self.former_items, self.grow_at) = (0, 0);
        self.fill_slots();
    }

    pub(super) fn len(&self) -> usize {
        self.items.len()
    }

    pub(super) fn most_items(&self) -> usize {
        self.most_items
    }

    #[inline(always)]
    pub(super) fn get(&self, index: usize) -> &T {
        &self.items[index]
    }

    #[inline(always)]
    pub(super) fn get_mut(&mut self, index: usize) -> &mut T {
        &mut self.items[index]
    }

    #[inline(always)]
    pub(super) fn prefetch_item(&self, index: usize) {
        const CACHE_LINE: usize = 64;
        let start = self.items.as_ptr().wrapping_add(index).cast::<u8>();
        for line in 0..size_of::<T>().div_ceil(CACHE_LINE) {
            prefetch(start.wrapping_add(line * CACHE_LINE));
        }
        if align_of::<T>() < CACHE_LINE {
            prefetch(start.wrapping_add(size_of::<T>() - 1));
        }
    }

    #[inline(always)]
    fn prefetch_slot(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(hash as usize & (self.slots.len() - 1)));
    }

    /// Prefetches the item that a lookup will probably compare with, without a branch to mispredict.
    #[inline(always)]
    fn prefetch_match(&self, hash: u64) {
        let mask = self.slots.len() - 1;
        let tag = (hash >> 32) as u32 & !(mask as u32);
        let candidate = |step: usize| (self.slots[(hash as usize).wrapping_add(step) & mask] ^ tag) as usize;
        let index = candidate(0).min(candidate(1));
        self.prefetch_item(std::hint::select_unpredictable(index <= mask, index, 0));
    }

    /// The id of an item, which is added if it is new.
    pub(super) fn intern(&mut self, item: &T) -> Result<Id, Full> {
        if item.is_empty() { Ok(Id::EMPTY) } else { self.find_or_add(item, item.hash()).map(T::id) }
    }

    /// Like [`Self::intern`] for many items, in three sweeps so that the cache misses of each overlap.
    pub(super) fn intern_all(&mut self, items: &[T], ids: &mut Vec<Id>) -> Result<(), Full> {
        ids.clear();
        ids.resize(items.len(), Id::EMPTY);
        let mut pending = std::mem::take(&mut self.pending);
        pending.resize(pending.len().max(items.len()), (0, 0));
        let mut count = 0;
        for (at, item) in items.iter().enumerate() {
            let hash = item.hash();
            self.prefetch_slot(hash);
            pending[count] = (at, hash);
            count += usize::from(!item.is_empty());
        }
        pending[..count].iter().for_each(|&(_, hash)| self.prefetch_match(hash));
        for &(at, hash) in &pending[..count] {
            ids[at] = T::id(self.find_or_add(&items[at], hash)?);
        }
        self.pending = pending;
        Ok(())
    }

    #[inline(always)]
    fn find_or_add(&mut self, item: &T, hash: u64) -> Result<usize, Full> {
        let mask = self.slots.len() - 1;
        let tag = (hash >> 32) as u32 & !(mask as u32);
        let mut at = hash as usize & mask;
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                break;
            }
            let index = (slot ^ tag) as usize;
            if index <= mask && self.items[index].is_same(item) {
                return Ok(index);
            }
            at = (at + 1) & mask;
        }
        let index = self.items.len();
        if index >= self.grow_at {
            return self.grow_and_add(item, hash);
        }
        self.slots[at] = tag | index as u32;
        self.items.push(*item);
        Ok(index)
    }

    #[cold]
    fn grow_and_add(&mut self, item: &T, hash: u64) -> Result<usize, Full> {
        const SMALL_BYTES: usize = 1 << 20;
        let length = self.items.len();
        if length >= self.most_items {
            return Err(Full);
        }
        if length == self.items.capacity() {
            // Reserving everything costs only address space, and spares the copies.
            let is_small = length * size_of::<T>() < SMALL_BYTES;
            if is_small || memory::reserve(&mut self.items, self.most_items).is_err() {
                memory::reserve(&mut self.items, (2 * length).max(FIRST_SLOTS / 2).min(self.most_items))
                    .map_err(|_| Full)?;
            }
        }
        if length >= self.slots.len() / 2 {
            // In place, because pages that are new to the process cost more than clearing old ones.
            let doubled = 2 * self.slots.len();
            memory::reserve(&mut self.slots, doubled).map_err(|_| Full)?;
            self.slots.clear();
            self.slots.resize(doubled, 0);
            self.fill_slots();
        }
        self.grow_at = self.most_items.min(self.items.capacity()).min(self.slots.len() / 2);
        self.items.push(*item);
        self.place(length, hash);
        Ok(length)
    }

    #[inline(always)]
    fn place(&mut self, index: usize, hash: u64) {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at] != 0 {
            at = (at + 1) & mask;
        }
        self.slots[at] = (hash >> 32) as u32 & !(mask as u32) | index as u32;
    }

    fn fill_slots(&mut self) {
        const BATCH: usize = 128;
        for first in (1..self.items.len()).step_by(BATCH) {
            let mut hashes = [0; BATCH];
            for (hash, item) in hashes.iter_mut().zip(&self.items[first..]) {
                *hash = item.hash();
                self.prefetch_slot(*hash);
            }
            (first..self.items.len()).zip(hashes).for_each(|(index, hash)| self.place(index, hash));
        }
    }

    /// Keeps, in order, the items that `keep` accepts by index, as it leaves them.
    pub(super) fn retain(&mut self, mut keep: impl FnMut(usize, &mut T) -> bool) {
        self.former_items = self.former_items.max(self.items.len());
        let mut indices = 0..;
        self.items.retain_mut(|item| indices.next().is_some_and(|index| keep(index, item)));
        self.slots.fill(0);
        self.fill_slots();
    }
}

/// Mixes two words by a full multiplication whose halves are folded together.
#[inline(always)]
pub(super) fn mix(first: u64, second: u64, round: usize) -> u64 {
    let salt = (round as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let product = u128::from(first ^ salt ^ 0x243f_6a88_85a3_08d3) * u128::from(second ^ salt ^ 0xa409_3822_299f_31d1);
    product as u64 ^ (product >> 64) as u64
}
