//! The planes of a dense engine, which it lends to the window and to savers without copying them.

use std::sync::Arc;

use crate::error::Result;

/// Planes that may be written again once nobody else holds them. Each has the event of the
/// [`SleepSchedule`](super::sleep::SleepSchedule) that its contents date from, if they are whole.
pub(super) struct Spares<T>(Vec<(Arc<T>, Option<u64>)>);

impl<T> Spares<T> {
    pub(super) fn new(blank: impl IntoIterator<Item = T>) -> Self {
        Self(blank.into_iter().map(|plane| (Arc::new(plane), None)).collect())
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// The newest that is free, or a new one if all are on loan.
    pub(super) fn take(&mut self, make: impl FnOnce() -> Result<T>) -> Result<(T, Option<u64>)> {
        let free = self.0.iter().rposition(|(spare, _)| Arc::strong_count(spare) == 1).map(|at| self.0.remove(at));
        match free.and_then(|(spare, event)| Some((Arc::into_inner(spare)?, event))) {
            Some(found) => Ok(found),
            None => Ok((make()?, None)),
        }
    }

    pub(super) fn put(&mut self, plane: Arc<T>, event: Option<u64>) {
        const MOST: usize = 2;
        self.0.push((plane, event));
        if self.0.len() > MOST {
            self.0.remove(0);
        }
    }
}

pub(super) struct PingPong<T> {
    /// The last finished generation.
    pub(super) front: Arc<T>,
    pub(super) spares: Spares<T>,
}

impl<T> PingPong<T> {
    pub(super) fn new(front: T, spares: impl IntoIterator<Item = T>) -> Self {
        Self { front: Arc::new(front), spares: Spares::new(spares) }
    }

    /// Makes a finished plane the front. The old one holds the grid as it was after `event`.
    pub(super) fn flip(&mut self, finished: T, event: u64) {
        self.spares.put(std::mem::replace(&mut self.front, Arc::new(finished)), Some(event));
    }
}
