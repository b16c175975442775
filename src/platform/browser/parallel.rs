//! Sequential stand-ins for rayon's parallel loops, under the same method names.
//!
//! A loop that is long enough to share among cores is long enough to freeze the page, so these loops give way to other
//! threads between items. Rayon's own loops could not do that, because its job queue would then refer to the stack of a
//! suspended thread.

use std::slice::{Chunks, ChunksMut};
use std::time::Duration;

use super::threads;
use crate::platform::clock::Instant;

/// The intended time between two readings of the clock. A reading costs as much as a small item of a loop, so the clock
/// is not read for every item.
const CLOCK_INTERVAL: Duration = Duration::from_micros(500);

pub(crate) fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

/// An iterator adapter that lets other threads run from time to time, by calling [`threads::give_way`] between items.
pub(crate) struct Yielding<I> {
    items: I,
    /// The number of items between two readings of the clock.
    stride: u32,
    /// The number of items left before the next reading.
    left: u32,
    last_check: Option<Instant>,
}

impl<I> Yielding<I> {
    fn new(items: I) -> Self {
        Self { items, stride: 1, left: 1, last_check: None }
    }

    /// Gives way if the thread's time slice is over, and doubles or halves the stride to approach [`CLOCK_INTERVAL`].
    #[cold]
    fn check_clock(&mut self) {
        const LONGEST_STRIDE: u32 = 256;
        let was_quick = self.last_check.is_some_and(|last| last.elapsed() < CLOCK_INTERVAL);
        self.stride = if was_quick { LONGEST_STRIDE.min(2 * self.stride) } else { self.stride.div_ceil(2) };
        threads::give_way();
        (self.left, self.last_check) = (self.stride, Some(Instant::now()));
    }
}

impl<I: Iterator> Iterator for Yielding<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        let item = self.items.next()?;
        if self.left == 0 {
            self.check_clock();
        }
        self.left -= 1;
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Yielding<I> {}

pub(crate) trait IntoParallelIterator: IntoIterator + Sized {
    fn into_par_iter(self) -> Yielding<Self::IntoIter> {
        Yielding::new(self.into_iter())
    }
}

impl<I: IntoIterator> IntoParallelIterator for I {}

pub(crate) trait ParallelSlice<T> {
    fn par_chunks(&self, length: usize) -> Yielding<Chunks<'_, T>>;
    fn par_chunks_mut(&mut self, length: usize) -> Yielding<ChunksMut<'_, T>>;
}

impl<T> ParallelSlice<T> for [T] {
    fn par_chunks(&self, length: usize) -> Yielding<Chunks<'_, T>> {
        Yielding::new(self.chunks(length))
    }

    fn par_chunks_mut(&mut self, length: usize) -> Yielding<ChunksMut<'_, T>> {
        Yielding::new(self.chunks_mut(length))
    }
}

pub(crate) trait ParallelExtend<T>: Extend<T> {
    fn par_extend(&mut self, items: impl Iterator<Item = T>) {
        self.extend(items);
    }
}

impl<T> ParallelExtend<T> for Vec<T> {}

/// The methods of rayon's `ParallelIterator` that this crate uses and a standard `Iterator` lacks.
pub(crate) trait ParallelIterator: Iterator + Sized {
    fn with_min_len(self, _: usize) -> Self {
        self
    }

    fn with_max_len(self, _: usize) -> Self {
        self
    }

    fn for_each_init<T>(self, start: impl FnOnce() -> T, mut work: impl FnMut(&mut T, Self::Item)) {
        let mut state = start();
        self.for_each(|item| work(&mut state, item));
    }

    fn fold_with<T>(self, start: T, add: impl FnMut(T, Self::Item) -> T) -> std::iter::Once<T> {
        std::iter::once(self.fold(start, add))
    }

    fn reduce_with(self, combine: impl FnMut(Self::Item, Self::Item) -> Self::Item) -> Option<Self::Item> {
        self.reduce(combine)
    }
}

impl<I: Iterator> ParallelIterator for I {}
