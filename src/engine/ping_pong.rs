//! The planes of a dense engine, which it lends to the window and to savers without copying them.

use std::sync::Arc;

use crate::error::Result;

pub(super) struct PingPong<T> {
    front: Arc<T>,
    /// Earlier fronts, which may be written again once nobody else holds them.
    spares: Vec<Arc<T>>,
}

impl<T> PingPong<T> {
    pub(super) fn new(front: T, back: Option<T>) -> Self {
        Self { front: Arc::new(front), spares: back.into_iter().map(Arc::new).collect() }
    }

    pub(super) fn drop_spares(&mut self) {
        self.spares.clear();
    }

    /// The last finished generation.
    pub(super) fn front(&self) -> &Arc<T> {
        &self.front
    }

    pub(super) fn front_mut(&mut self) -> &mut Arc<T> {
        &mut self.front
    }

    /// A plane to write to, which is new only if every spare is on loan.
    pub(super) fn take_back(&mut self, make: impl FnOnce() -> Result<T>) -> Result<T> {
        let free = self.spares.iter().rposition(|spare| Arc::strong_count(spare) == 1);
        free.and_then(|at| Arc::into_inner(self.spares.remove(at))).map_or_else(make, Ok)
    }

    /// Makes a finished plane the front.
    pub(super) fn flip(&mut self, finished: T) {
        const MOST_SPARES: usize = 2;
        self.spares.push(std::mem::replace(&mut self.front, Arc::new(finished)));
        if self.spares.len() > MOST_SPARES {
            self.spares.remove(0);
        }
    }

    /// Returns a plane whose pass was cancelled.
    pub(super) fn give_back(&mut self, unfinished: T) {
        self.spares.push(Arc::new(unfinished));
    }
}
