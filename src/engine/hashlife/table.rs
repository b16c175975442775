//! Items stored once each and named by a small index: an append-only list under an open-addressed hash table.
//!
//! A slot of the hash table holds an item's index in its low bits, and part of the item's hash in the rest. So looking
//! up a new item usually reads only its slot's cache line, and looking up a known one reads the item's too. A library's
//! hash table is not used because it cannot be asked to prefetch, which gives half of this one's gain in speed.
//!
//! Threads add items without a lock. Each reserves a range of the list, its *allotment*, writes the item there, and
//! then *publishes* it by a compare-and-swap on a free slot. Only growing needs exclusive access, so a thread that
//! finds the table full stops all the threads.

use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicUsize};

use crossbeam_utils::CachePadded;

use super::items::{ItemKind, ItemList, ItemView, hash_of, is_blank, is_same};
use crate::cells::tree::Id;
use crate::memory::{self, prefetch, touch};
use crate::platform::parallel::*;
use crate::platform::threads;

/// The error when a table has no room for another item. It must grow, or it has reached its share of memory.
pub(super) struct Full;

pub(super) struct Table<K> {
    /// The items, by index. Item 0 is the empty square, which is never put in `slots`, so a slot of 0 is free.
    pub(super) items: ItemList<K>,
    slots: Vec<AtomicU32>,
    /// The number of items that have been allotted to threads, including those that they have not written yet.
    length: CachePadded<AtomicUsize>,
    /// For each thread, the range of `items` that it has reserved and not yet filled, as a start and an end index.
    allotments: Vec<CachePadded<[AtomicUsize; 2]>>,
    /// The number of items at which the table is full, because its list or its slots must grow or it is at its limit.
    grow_at: usize,
    most_items: usize,
    /// The greatest number of items whose pages have been touched. Those pages stay in memory after a collection.
    touched_items: usize,
}

/// One thread's state for adding batches of items to the tables.
#[derive(Default)]
pub(super) struct Interner {
    pub(super) thread: usize,
    /// Whether other threads may be adding items too.
    pub(super) is_shared: bool,
    pending: Vec<Lookup>,
}

/// The progress of one key through [`Table::intern_all`].
#[derive(Clone, Copy, Default)]
struct Lookup {
    hash: u64,
    /// The index of this lookup's key within the batch.
    at: u32,
    /// The index of the item that probably has the same key, or 0 if the first two slots hold no such item.
    candidate: u32,
}

#[derive(Clone, Copy)]
struct TableView<'a, K> {
    items: ItemView<'a, K>,
    /// The slots. The compiler can see that their number is a power of two, which spares a bounds check on each index.
    slots: &'a [AtomicU32],
}

impl<K> TableView<'_, K> {
    #[inline(always)]
    fn prefetch_slot(&self, hash: u64) {
        prefetch(self.slots.as_ptr().wrapping_add(hash as usize & (self.slots.len() - 1)));
    }

    #[inline(always)]
    fn touch_slots<T>(&self, places: &[T], hash_of: impl Fn(&T) -> u64) {
        touch(
            places,
            #[inline(always)]
            |place| self.slots[hash_of(place) as usize & (self.slots.len() - 1)].load(Relaxed).into(),
        );
    }

    #[inline(always)]
    fn candidate(&self, hash: u64) -> u32 {
        let mask = self.slots.len() - 1;
        let tag = tag_of(hash, mask);
        let at_step = |step: usize| self.slots[(hash as usize).wrapping_add(step) & mask].load(Acquire) ^ tag;
        let index = at_step(0).min(at_step(1));
        std::hint::select_unpredictable(index <= mask as u32, index, 0)
    }
}

const FIRST_SLOTS: usize = 1 << 10;

impl<K: ItemKind> Table<K> {
    /// Makes an empty table, which has no room until [`Self::limit_to`] is called.
    pub(super) fn new(kind: K) -> Self {
        Self {
            items: ItemList::new(kind),
            slots: (0..FIRST_SLOTS).map(|_| AtomicU32::default()).collect(),
            length: AtomicUsize::new(1).into(),
            allotments: vec![Default::default()],
            grow_at: 0,
            most_items: 0,
            touched_items: 0,
        }
    }

    pub(super) fn admit_threads(&mut self, count: usize) {
        self.allotments.resize_with(count.max(self.allotments.len()), Default::default);
    }

    /// Keeps the table, slots included, from growing past `bytes`, and gives back what it has used beyond them.
    pub(super) fn limit_to(&mut self, bytes: u64) {
        let item_bytes = self.items.item_bytes() as u64;
        let fitting = |slot_bits: u32| (bytes.saturating_sub(4 << slot_bits) / item_bytes).min(1 << (slot_bits - 1));
        self.most_items = (self.slots.len().ilog2()..=31).map(fitting).max().unwrap_or(0) as usize;
        self.items.shrink_to(self.most_items.max(self.len()));
        self.touched_items = self.touched_items.min(self.most_items);
        self.set_grow_at();
    }

    fn set_grow_at(&mut self) {
        self.grow_at = self.most_items.min(self.items.capacity()).min(self.slots.len() / 2);
    }

    /// Returns the bytes that the present items and the slots take.
    pub(super) fn bytes(&self) -> u64 {
        (self.len() * self.items.item_bytes() + size_of_val(&self.slots[..])) as u64
    }

    pub(super) fn touched_bytes(&self) -> u64 {
        self.bytes() + (self.touched_items.saturating_sub(self.len()) * self.items.item_bytes()) as u64
    }

    /// Gives back all the memory that the items do not need.
    pub(super) fn shrink(&mut self) {
        let slots = (2 * self.len()).next_power_of_two().clamp(FIRST_SLOTS, self.slots.len());
        self.slots.truncate(slots);
        self.slots.shrink_to_fit();
        self.items.shrink_to(self.len());
        self.touched_items = 0;
        self.fill_slots(slots);
    }

    pub(super) fn len(&self) -> usize {
        self.length.load(Relaxed)
    }

    pub(super) fn most_items(&self) -> usize {
        self.most_items
    }

    pub(super) fn is_full(&self) -> bool {
        self.len() >= self.grow_at
    }

    /// Makes room for more items. Fails if the table has reached its share of memory, or the system refuses more.
    pub(super) fn grow(&mut self) -> Result<(), Full> {
        /// A table with fewer slots than this grows fourfold instead of twofold, because each growth interrupts a leap.
        const FEW_SLOTS: usize = 1 << 18;
        let length = self.len();
        if length >= self.most_items {
            return Err(Full);
        }
        if length >= self.items.capacity() {
            self.touched_items = self.touched_items.max(self.items.grow(self.most_items).map_err(|_| Full)?);
        }
        if length >= self.slots.len() / 2 {
            let is_small = self.slots.len() < FEW_SLOTS && 2 * self.slots.len() <= self.most_items;
            let slots = self.slots.len() * if is_small { 4 } else { 2 };
            // Grow the slots in place, because pages that are new to the process cost more than clearing old ones.
            memory::reserve(&mut self.slots, slots).map_err(|_| Full)?;
            self.fill_slots(slots);
        }
        self.set_grow_at();
        Ok(())
    }

    #[inline(always)]
    fn view(&self) -> TableView<'_, K> {
        TableView { items: self.items.view(), slots: &self.slots[..1 << self.slots.len().ilog2()] }
    }

    /// Returns the id of the item with this key, and adds the item if it is new. The table grows if it must.
    pub(super) fn intern(&mut self, key: &[u64]) -> Result<Id, Full> {
        if is_blank(key) {
            return Ok(Id::EMPTY);
        }
        loop {
            match self.with_allotment(0, |allotment| self.find_or_add(self.view(), key, hash_of(key), allotment, false))
            {
                Ok(index) => return Ok(K::id(index)),
                Err(Full) => self.grow()?,
            }
        }
    }

    /// Interns a batch of keys that lie end to end in `keys`, and writes their ids to `ids`. It loops over the batch
    /// several times, so that the cache misses within each loop overlap, and only the last loop has a branch that
    /// cannot be predicted.
    #[inline(never)]
    pub(super) fn intern_all(&self, interner: &mut Interner, keys: &[u64], ids: &mut Vec<Id>) -> Result<(), Full> {
        let (view, words, is_shared) = (self.view(), self.items.key_words(), interner.is_shared);
        let key_at = |at: u32| &keys[at as usize * words..(at as usize + 1) * words];
        ids.clear();
        ids.resize(keys.len() / words, Id::EMPTY);
        interner.pending.resize(interner.pending.len().max(ids.len()), Lookup::default());
        let (pending, ids, mut count) = (&mut interner.pending[..], &mut ids[..], 0);
        for (key, at) in keys.chunks_exact(words).zip(0..) {
            let hash = hash_of(key);
            view.prefetch_slot(hash);
            pending[count] = Lookup { hash, at, candidate: 0 };
            count += usize::from(!is_blank(key));
        }
        let (pending, mut missed) = (&mut pending[..count], 0);
        view.touch_slots(pending, |lookup| lookup.hash);
        for lookup in &mut *pending {
            lookup.candidate = view.candidate(lookup.hash);
            view.items.prefetch(lookup.candidate as usize);
        }
        view.items.touch(pending, |lookup| lookup.candidate as usize);
        for nth in 0..pending.len() {
            let lookup = pending[nth];
            (ids[lookup.at as usize], pending[missed]) = (K::id(lookup.candidate as usize), lookup);
            // SAFETY: a candidate is the blank item, or its index was loaded from a slot with `Acquire`. Either way the
            // item is completely written.
            #[allow(unsafe_code)]
            let held = unsafe { view.items.key(lookup.candidate as usize) };
            missed += usize::from(!is_same(held, key_at(lookup.at)));
        }
        self.with_allotment(
            interner.thread,
            #[inline(always)]
            |allotment| {
                for &Lookup { hash, at, .. } in &pending[..missed] {
                    ids[at as usize] = K::id(self.find_or_add(view, key_at(at), hash, allotment, is_shared)?);
                }
                Ok(())
            },
        )
    }

    #[inline(always)]
    fn with_allotment<T>(&self, thread: usize, work: impl FnOnce(&mut Range<usize>) -> T) -> T {
        let [start, end] = &*self.allotments[thread];
        let mut allotment = start.load(Relaxed)..end.load(Relaxed);
        let outcome = work(&mut allotment);
        start.store(allotment.start, Relaxed);
        end.store(allotment.end, Relaxed);
        outcome
    }

    #[inline(always)]
    fn find_or_add(
        &self,
        TableView { items, slots }: TableView<K>,
        key: &[u64],
        hash: u64,
        allotment: &mut Range<usize>,
        is_shared: bool,
    ) -> Result<usize, Full> {
        let mask = slots.len() - 1;
        let (tag, mut at) = (tag_of(hash, mask), hash as usize & mask);
        loop {
            let slot = slots[at].load(Acquire);
            if slot != 0 {
                let index = (slot ^ tag) as usize;
                // SAFETY: the index was loaded from a slot with `Acquire`, so the item is completely written.
                #[allow(unsafe_code)]
                if index <= mask && is_same(unsafe { items.key(index) }, key) {
                    return Ok(index);
                }
                at = (at + 1) & mask;
                continue;
            }
            if allotment.start == allotment.end {
                *allotment = self.allot()?;
            }
            items.write(allotment.start, key);
            if publish(&slots[at], tag | allotment.start as u32, is_shared) {
                allotment.start += 1;
                return Ok(allotment.start - 1);
            }
        }
    }

    /// Reserves a new range of the list for one thread to write items in.
    #[cold]
    fn allot(&self) -> Result<Range<usize>, Full> {
        const MOST: usize = 256;
        // Keep allotments small enough that what the threads leave unused is at most a 32nd of the table.
        let size = (self.grow_at / (32 * self.allotments.len())).clamp(1, MOST);
        let end_after = |start: usize| self.grow_at.min(start + size);
        let start = self.length.try_update(Relaxed, Relaxed, |start| (start < self.grow_at).then(|| end_after(start)));
        start.map(|start| start..end_after(start)).map_err(|_| Full)
    }

    /// Rebuilds the hash table with `count` slots, whose memory must already be reserved, and puts every item in one.
    fn fill_slots(&mut self, count: usize) {
        const BATCH: usize = 128;
        const LEAST_TO_SHARE: usize = 1 << 14;
        for [start, end] in self.allotments.iter().map(|allotment| &**allotment) {
            (start.load(Relaxed)..end.load(Relaxed)).for_each(|index| self.items.view().clear(index));
        }
        let length = self.len();
        let is_shared = length >= LEAST_TO_SHARE && self.allotments.len() > 1;
        self.slots.clear();
        if is_shared {
            self.slots.par_extend((0..count).into_par_iter().map(|_| AtomicU32::default()));
        } else {
            memory::extend_with_zeros(&mut self.slots, count);
        }
        let view = self.view();
        let place_batch = |nth: usize| {
            if nth % 32 == 31 {
                threads::give_way();
            }
            let (indices, mut hashes) = (nth * BATCH..length.min((nth + 1) * BATCH), [None; BATCH]);
            for (hash, index) in hashes.iter_mut().zip(indices.clone()) {
                // SAFETY: the table is borrowed mutably, so no thread adds items.
                #[allow(unsafe_code)]
                let key = unsafe { view.items.key(index) };
                *hash = Some(hash_of(key)).filter(|_| !is_blank(key)).inspect(|&hash| view.prefetch_slot(hash));
            }
            view.touch_slots(&hashes, |hash| hash.unwrap_or(0));
            for (index, hash) in indices.zip(hashes).filter_map(|(index, hash)| Some((index, hash?))) {
                let (slot, mut at) = (tag_of(hash, count - 1) | index as u32, hash as usize & (count - 1));
                while view.slots[at].load(Relaxed) != 0 || !publish(&view.slots[at], slot, is_shared) {
                    at = (at + 1) & (count - 1);
                }
            }
        };
        if is_shared {
            (0..length.div_ceil(BATCH)).into_par_iter().for_each(place_batch);
        } else {
            (0..length.div_ceil(BATCH)).for_each(place_batch);
        }
        self.set_grow_at();
    }

    /// Keeps only the items at `indices`, which must ascend, and renumbers them from 0. `change` may rewrite the words
    /// of each.
    pub(super) fn retain(&mut self, indices: impl Iterator<Item = usize>, change: impl Fn(&mut [u64])) {
        self.touched_items = self.touched_items.max(self.len());
        *self.length.get_mut() = self.items.compact(indices, change);
        self.allotments.fill_with(Default::default);
        self.fill_slots(self.slots.len());
    }
}

/// Returns the tag of a hash, which is the part of it that a slot holds in the bits above the item's index.
#[inline(always)]
fn tag_of(hash: u64, mask: usize) -> u32 {
    (hash >> 32) as u32 & !(mask as u32)
}

/// Fills a slot that was free. Returns false if another thread has filled it since. `is_shared` says whether other
/// threads may be adding items; if not, a plain store is enough.
#[inline(always)]
fn publish(slot: &AtomicU32, value: u32, is_shared: bool) -> bool {
    if is_shared {
        return slot.compare_exchange(0, value, Release, Relaxed).is_ok();
    }
    slot.store(value, Release);
    true
}
