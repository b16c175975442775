//! The double buffering of a dense engine's planes, which lets it lend a finished generation to the window, or to code
//! that saves it, without copying.

use std::sync::Arc;

use crate::error::Result;

/// Spare planes, which may be written again once nobody else holds them. A spare that still holds an earlier generation
/// is stored with its *event*: the number that [`SleepSchedule`](super::sleep::SleepSchedule) gave to the last pass or
/// edit that it includes. Blocks that have not changed since then need not be written again.
pub(super) struct Spares<T>(Vec<(Arc<T>, Option<u64>)>);

impl<T> Spares<T> {
    pub(super) fn new(blank: impl IntoIterator<Item = T>) -> Self {
        Self(blank.into_iter().map(|plane| (Arc::new(plane), None)).collect())
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Takes the newest spare that nobody else holds, with its event, or makes a new plane if all are on loan.
    pub(super) fn take(&mut self, make: impl FnOnce() -> Result<T>) -> Result<(T, Option<u64>)> {
        let free = self.0.iter().rposition(|(spare, _)| Arc::strong_count(spare) == 1).map(|at| self.0.remove(at));
        match free.and_then(|(spare, event)| Some((Arc::into_inner(spare)?, event))) {
            Some(found) => Ok(found),
            None => Ok((make()?, None)),
        }
    }

    /// Adds a spare. `event` numbers the last pass or edit that its contents include, and is `None` if they are not a
    /// whole generation. Only the newest two spares are kept.
    pub(super) fn put(&mut self, plane: Arc<T>, event: Option<u64>) {
        const MOST: usize = 2;
        self.0.push((plane, event));
        if self.0.len() > MOST {
            self.0.remove(0);
        }
    }
}

/// The buffers of a dense engine. Each plane of the state has a *front*, which a pass reads, and spares, which it
/// writes.
pub(super) struct PingPong<T> {
    /// The last finished generation, one buffer for each plane of the state. The live cells come first.
    pub(super) fronts: Vec<Arc<T>>,
    spares: Vec<Spares<T>>,
}

impl<T> PingPong<T> {
    /// Creates the buffers from one pair for each plane of the state: its present contents, and its blank spares.
    pub(super) fn new(planes: impl IntoIterator<Item = (T, Vec<T>)>) -> Self {
        let (fronts, spares) = planes.into_iter().map(|(front, blank)| (Arc::new(front), Spares::new(blank))).unzip();
        Self { fronts, spares }
    }

    #[cfg(feature = "gpu")]
    pub(super) fn live(&self) -> &Arc<T> {
        &self.fronts[0]
    }

    pub(super) fn sources(&self) -> Vec<&T> {
        self.fronts.iter().map(|front| &**front).collect()
    }

    /// Takes a spare for each plane of the state, for a pass to write. Also returns the number of the last pass or edit
    /// that all of them include, or `None` if any does not hold a whole generation.
    pub(super) fn take(&mut self, make: impl Fn() -> Result<T>) -> Result<(Vec<T>, Option<u64>)> {
        let (planes, events): (_, Vec<_>) =
            self.spares.iter_mut().map(|spares| spares.take(&make)).collect::<Result<_>>()?;
        Ok((planes, events.into_iter().min().flatten()))
    }

    /// Returns planes to the spares after a pass that did not finish writing them.
    pub(super) fn put_back(&mut self, planes: Vec<T>) {
        self.spares.iter_mut().zip(planes).for_each(|(spares, plane)| spares.put(Arc::new(plane), None));
    }

    /// Makes the planes that a pass has just written the current generation. The planes that they replace become
    /// spares, and `event` numbers the last pass or edit that those include.
    pub(super) fn flip(&mut self, finished: Vec<T>, event: u64) {
        for ((front, spares), plane) in self.fronts.iter_mut().zip(&mut self.spares).zip(finished) {
            spares.put(std::mem::replace(front, Arc::new(plane)), Some(event));
        }
    }

    pub(super) fn free_spares(&mut self) {
        self.spares.iter_mut().for_each(Spares::clear);
    }
}
