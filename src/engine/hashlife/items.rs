//! The list that holds a table's items, and the hash of their keys. An item is a fixed number of words, of which the
//! first few are its key.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::cells::tree::Id;
use crate::error::Result;
use crate::memory::{self, CacheLine, prefetch, touch};
use crate::platform::threads;

const LINE_WORDS: usize = size_of::<CacheLine>() / 8;

/// The shape of a table's items, which are either nodes or leaves.
pub(super) trait ItemKind: Copy + Sync {
    /// Returns the number of words in an item's key, which must be even.
    fn key_words(self) -> usize;
    fn words(self) -> usize;
    fn id(index: usize) -> Id;
}

pub(super) struct ItemList<K> {
    kind: K,
    words: Vec<AtomicU64>,
    /// The number of unused words before the first item, chosen so that the first item starts a cache line.
    padding: usize,
}

impl<K: ItemKind> ItemList<K> {
    /// Makes a list that holds only the blank item, which stands for the empty square.
    pub(super) fn new(kind: K) -> Self {
        Self { kind, words: (0..kind.words()).map(|_| AtomicU64::default()).collect(), padding: 0 }
    }

    #[inline(always)]
    pub(super) fn key_words(&self) -> usize {
        self.kind.key_words()
    }

    pub(super) fn item_bytes(&self) -> usize {
        8 * self.kind.words()
    }

    pub(super) fn capacity(&self) -> usize {
        (self.words.len() - self.padding) / self.kind.words()
    }

    #[inline(always)]
    pub(super) fn view(&self) -> ItemView<'_, K> {
        ItemView { kind: self.kind, words: &self.words[self.padding..] }
    }

    /// Makes room for more items, up to `most` in all. Returns the number of items whose pages have been touched, and
    /// so count as memory in use.
    pub(super) fn grow(&mut self, most: usize) -> Result<usize> {
        const SMALL_BYTES: usize = 1 << 20;
        const FIRST_ITEMS: usize = 512;
        let (length, words) = (self.capacity(), self.kind.words());
        let is_small = length * self.item_bytes() < SMALL_BYTES;
        if cfg!(browser) && !is_small {
            return self.grow_in_browser(most);
        }
        let moved = |capacity: usize| {
            let mut list = memory::zeroed::<AtomicU64>(capacity * words + LINE_WORDS)?;
            let padding = list.as_ptr().addr().wrapping_neg() / 8 % LINE_WORDS;
            list.truncate(padding + capacity * words);
            list[padding..]
                .iter()
                .zip(&self.words[self.padding..])
                .for_each(|(to, from)| to.store(from.load(Relaxed), Relaxed));
            Result::Ok((list, padding))
        };
        // Prefer to move the items to a new allocation, which for a large list has room for `most`. That costs only
        // address space, and spares later copies. But the items exist twice while they are copied, so a list that is
        // over half of its limit grows in place instead.
        let wanted = if is_small { most.min(FIRST_ITEMS.max(4 * length)) } else { most };
        if let Some(Ok(list)) = (2 * length <= most).then(|| moved(wanted)) {
            (self.words, self.padding) = list;
            return Ok(length);
        }
        let capacity = most.min(length + length / 4 + 1);
        memory::reserve(&mut self.words, self.padding + capacity * words)?;
        self.words.resize_with(self.padding + capacity * words, AtomicU64::default);
        Ok(capacity)
    }

    /// Grows a large list in a browser, where addresses are few and zeroing touches every page. It reserves four times
    /// the new size instead of the whole limit, and zeroes only the items that it adds.
    fn grow_in_browser(&mut self, most: usize) -> Result<usize> {
        const PART: usize = 1 << 16;
        let (length, words) = (self.capacity(), self.kind.words());
        let capacity = most.min(length + length / 2);
        if self.padding + capacity * words > self.words.capacity() {
            let mut list = Vec::<AtomicU64>::new();
            let mut make_room = |items: usize| memory::reserve(&mut list, items * words + LINE_WORDS);
            make_room(most.min(4 * capacity)).or_else(|_| make_room(capacity))?;
            let padding = list.as_ptr().addr().wrapping_neg() / 8 % LINE_WORDS;
            list.resize_with(padding, AtomicU64::default);
            for part in self.words[self.padding..].chunks(PART) {
                list.extend(part.iter().map(|word| AtomicU64::new(word.load(Relaxed))));
                threads::give_way();
            }
            (self.words, self.padding) = (list, padding);
        }
        memory::extend_with_zeros(&mut self.words, self.padding + capacity * words);
        Ok(capacity)
    }

    pub(super) fn shrink_to(&mut self, capacity: usize) {
        self.words.truncate(self.padding + capacity * self.kind.words());
        self.words.shrink_to_fit();
    }

    /// Slides the items at `indices`, which must ascend, to the front of the list, and returns how many there are.
    /// `change` may rewrite the words of each item on the way.
    pub(super) fn compact(&mut self, indices: impl Iterator<Item = usize>, change: impl Fn(&mut [u64])) -> usize {
        let (mut words, mut count) = (vec![0; self.kind.words()], 0);
        for index in indices {
            threads::give_way_now_and_then();
            words.iter_mut().zip(self.view().item(index)).for_each(|(word, held)| *word = held.load(Relaxed));
            change(&mut words);
            self.view().item(count).iter().zip(&words).for_each(|(held, &word)| held.store(word, Relaxed));
            count += 1;
        }
        count
    }
}

/// A view of an [`ItemList`] that a loop can keep in registers. With the list itself, the compiler reads its fields
/// again after each atomic access.
#[derive(Clone, Copy)]
pub(super) struct ItemView<'a, K> {
    kind: K,
    words: &'a [AtomicU64],
}

impl<'a, K: ItemKind> ItemView<'a, K> {
    #[inline(always)]
    pub(super) fn item(self, index: usize) -> &'a [AtomicU64] {
        &self.words[index * self.kind.words()..(index + 1) * self.kind.words()]
    }

    /// Yields the words of an item's key, with an atomic load for each.
    #[inline(always)]
    pub(super) fn key_loads(self, index: usize) -> impl Iterator<Item = u64> {
        self.item(index)[..self.kind.key_words()].iter().map(|word| word.load(Relaxed))
    }

    /// An item's key as plain words, which can be copied and compared as vectors where atomic loads cannot.
    ///
    /// # Safety
    ///
    /// No thread may write the item while the slice lives. That holds in these cases: the item is the blank one; its
    /// index was loaded with `Acquire` from a slot of the hash table or from a node's future; its index is in the key
    /// of a node that was found in one of these ways; or no thread is adding items.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub(super) unsafe fn key(self, index: usize) -> &'a [u64] {
        let key = &self.item(index)[..self.kind.key_words()];
        // SAFETY: the two types have one layout, and the caller rules out a write.
        unsafe { std::slice::from_raw_parts(key.as_ptr().cast(), key.len()) }
    }

    /// Writes an item's key, and sets its other words to 0. No slot of the hash table may refer to the item yet,
    /// because other threads could then be reading it.
    #[inline(always)]
    pub(super) fn write(self, index: usize, key: &[u64]) {
        let (own, rest) = self.item(index).split_at(self.kind.key_words());
        own.iter().zip(key).for_each(|(word, &value)| word.store(value, Relaxed));
        rest.iter().for_each(|word| word.store(0, Relaxed));
    }

    pub(super) fn clear(self, index: usize) {
        self.item(index).iter().for_each(|word| word.store(0, Relaxed));
    }

    /// Loads the first and the last word of the item that each of `places` names, to bring it into the cache. Like
    /// [`touch`], this does nothing outside a browser.
    #[inline(always)]
    pub(super) fn touch<T>(self, places: &[T], index_of: impl Fn(&T) -> usize) {
        let words = self.kind.words();
        touch(
            places,
            #[inline(always)]
            |place| {
                let start = index_of(place) * words;
                self.words[start + words - 1].load(Relaxed) ^ self.words[start].load(Relaxed)
            },
        );
    }

    #[inline(always)]
    pub(super) fn prefetch(self, index: usize) {
        let (start, words) = (self.words.as_ptr().wrapping_add(index * self.kind.words()), self.kind.words());
        let mut word = 0;
        while word < words {
            prefetch(start.wrapping_add(word));
            word += LINE_WORDS;
        }
        if words % 2 == 1 {
            prefetch(start.wrapping_add(words - 1));
        }
    }
}

#[inline(always)]
pub(super) fn is_blank(key: &[u64]) -> bool {
    key.iter().fold(0, |all, word| all | word) == 0
}

#[inline(always)]
pub(super) fn is_same(first: &[u64], second: &[u64]) -> bool {
    first.iter().zip(second).fold(0, |all, (ours, theirs)| all | ours ^ theirs) == 0
}

#[inline(always)]
pub(super) fn hash_of(key: &[u64]) -> u64 {
    if let [first, second] = *key {
        return mix(first, second, 0);
    }
    let pairs = key.as_chunks().0.iter().enumerate();
    mix(pairs.fold(0, |sum: u64, (round, &[first, second])| sum.wrapping_add(mix(first, second, round))), 0, 0)
}

/// Mixes two words by a full multiplication whose halves are folded together.
#[cfg(not(browser))]
#[inline(always)]
fn mix(first: u64, second: u64, round: usize) -> u64 {
    let salt = (round as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let product = u128::from(first ^ salt ^ 0x243f_6a88_85a3_08d3) * u128::from(second ^ salt ^ 0xa409_3822_299f_31d1);
    product as u64 ^ (product >> 64) as u64
}

/// Mixes two words with 64-bit multiplications, because WebAssembly has no 128-bit product.
#[cfg(browser)]
#[inline(always)]
fn mix(first: u64, second: u64, round: usize) -> u64 {
    let folded = |word: u64, factor: u64| (word ^ word >> 32).wrapping_mul(factor);
    let salt = (round as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let sum =
        folded(first ^ salt, 0x243f_6a88_85a3_08d3) ^ folded(second ^ salt, 0xa409_3822_299f_31d1).rotate_left(29);
    let mixed = folded(sum, 0xd6e8_feb8_6659_fd93);
    mixed ^ mixed >> 32
}
