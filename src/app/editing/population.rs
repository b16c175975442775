//! Counts the live cells in the selection, and counts again whenever they may have changed.

use std::time::Duration;

use num_bigint::{BigInt, BigUint};

use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::cells::Rect;
use crate::document::{SnapshotScope, Status};
use crate::edit::Selection;
use crate::platform::Instant;
use crate::playback::Playback;
use crate::world::Census;

/// Limits the share of time spent counting, because a count holds up the thread that steps the world. The wait before
/// the next count is the last count's duration times this factor, but at most a second.
const WAIT_FACTOR: u32 = 8;
/// On a dense engine, a selection with a larger area than this is counted only while the world is paused and nothing is
/// being dragged.
const QUICK_CELLS: u32 = 1 << 24;

#[derive(PartialEq)]
struct CountSubject {
    area: Rect,
    /// Whether only the cells of an object are selected.
    is_object: bool,
    generation: BigUint,
    edition: u64,
}

#[derive(Default)]
pub(crate) struct SelectionPopulation {
    count: Option<BigUint>,
    /// The area, generation and edition (the number that identifies the edits so far) that the last count was started
    /// for.
    subject: Option<CountSubject>,
    counting: Option<Job<BigUint>>,
    next_count: Option<Instant>,
}

impl SelectionPopulation {
    pub(crate) fn count(&self) -> Option<&BigUint> {
        self.count.as_ref()
    }

    /// Collects a finished count, and starts another if one is needed. Returns how soon to call this again.
    /// `is_changing` is true while the pointer is dragging.
    pub(super) fn poll(
        &mut self,
        selection: Option<Selection>,
        is_changing: bool,
        playback: &Playback,
        status: &Status,
        environment: &Environment,
    ) -> Option<Duration> {
        let (frame, took) = (&status.frame, self.counting.as_ref().map(Job::elapsed));
        let Some(selection) = selection else {
            *self = Self::default();
            return None;
        };
        let (area, is_object) = (&selection.area, selection.mask.is_some());
        if frame.census.bounds.as_ref().is_none_or(|bounds| !is_object && area.contains(bounds)) {
            *self = Self { count: Some(frame.census.population.clone()), ..Self::default() };
            return None;
        }
        if let Some(outcome) = Job::finished(&mut self.counting) {
            (self.count, self.next_count) =
                (outcome.ok(), took.map(|took| Instant::now() + (took * WAIT_FACTOR).min(Duration::from_secs(1))));
        }
        let subject = Some(CountSubject {
            area: area.clone(),
            is_object,
            generation: frame.generation.clone(),
            edition: status.edition,
        });
        if subject == self.subject || self.counting.is_some() || status.seek.is_some() || status.pending_edits > 0 {
            return None;
        }
        if frame.engine.is_dense()
            && &area.width * &area.height > BigInt::from(QUICK_CELLS)
            && (is_changing || status.is_running)
        {
            (self.count, self.subject) = (None, None);
            return None;
        }
        if let Some(wait) = self.next_count.and_then(|due| due.checked_duration_since(Instant::now())) {
            return Some(wait);
        }
        let (pending, budget) = (playback.read(SnapshotScope::Selected(selection)), environment.setup.budget);
        let count = move |_: &_| Ok(Census::of(pending.wait()?.world.cells(), budget)?.population);
        (self.subject, self.counting) = (subject, Some(Job::start(&environment.waker, count)));
        None
    }
}
