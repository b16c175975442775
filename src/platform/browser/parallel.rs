//! Rayon's loops on one core. What is long enough to share among cores is long enough to hold up the page, so these
//! give way between their items. Rayon's own could not: its queue would refer to the stack of a suspended thread.

use std::slice::{Chunks, ChunksMut};
use std::time::Duration;

use super::threads;
use crate::platform::clock::Instant;

/// Reading the clock takes as long as a small item, so it is read about this often.
const BETWEEN_LOOKS: Duration = Duration::from_micros(500);

pub(crate) fn join<A, B>(first: impl FnOnce() -> A, second: impl FnOnce() -> B) -> (A, B) {
    (first(), second())
}

/// An iterator that gives way now and then.
pub(crate) struct Paced<I> {
    items: I,
    /// The items between two looks at the clock, and those left before the next.
    stride: u32,
    left: u32,
    last_look: Option<Instant>,
}

impl<I> Paced<I> {
    fn new(items: I) -> Self {
        Self { items, stride: 1, left: 1, last_look: None }
    }

    #[cold]
    fn look_at_clock(&mut self) {
        const LONGEST_STRIDE: u32 = 256;
        let was_quick = self.last_look.is_some_and(|last| last.elapsed() < BETWEEN_LOOKS);
        self.stride = if was_quick { LONGEST_STRIDE.min(2 * self.stride) } else { self.stride.div_ceil(2) };
        threads::give_way();
        (self.left, self.last_look) = (self.stride, Some(Instant::now()));
    }
}

impl<I: Iterator> Iterator for Paced<I> {
    type Item = I::Item;

    #[inline]
    fn next(&mut self) -> Option<I::Item> {
        let item = self.items.next()?;
        if self.left == 0 {
            self.look_at_clock();
        }
        self.left -= 1;
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.items.size_hint()
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Paced<I> {}

pub(crate) trait IntoParallelIterator: IntoIterator + Sized {
    fn into_par_iter(self) -> Paced<Self::IntoIter> {
        Paced::new(self.into_iter())
    }
}

impl<I: IntoIterator> IntoParallelIterator for I {}

pub(crate) trait ParallelSlice<T> {
    fn par_chunks(&self, length: usize) -> Paced<Chunks<'_, T>>;
    fn par_chunks_mut(&mut self, length: usize) -> Paced<ChunksMut<'_, T>>;
}

impl<T> ParallelSlice<T> for [T] {
    fn par_chunks(&self, length: usize) -> Paced<Chunks<'_, T>> {
        Paced::new(self.chunks(length))
    }

    fn par_chunks_mut(&mut self, length: usize) -> Paced<ChunksMut<'_, T>> {
        Paced::new(self.chunks_mut(length))
    }
}

pub(crate) trait ParallelExtend<T>: Extend<T> {
    fn par_extend(&mut self, items: impl Iterator<Item = T>) {
        self.extend(items);
    }
}

impl<T> ParallelExtend<T> for Vec<T> {}

/// Those of rayon's methods that a standard iterator lacks.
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
