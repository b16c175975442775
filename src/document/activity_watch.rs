//! Keeps a document's *activity*, the record of which cells are changing, as up to date as it can in a small share of
//! the time. Working it out once is called a *renewal*.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::BigUint;

use super::edit_history::Moment;
use super::timeline::Timeline;
use crate::analysis::{Activity, ActivityHistory, Series};
use crate::engine::{Blocker, Polled};
use crate::error::Result;
use crate::platform::{Clock, Instant};
use crate::world::Spec;

/// Keeps the work of finding the active cells from slowing the run. Each time that they are worked out, the next time
/// waits for `the time taken * REST_RATIO - GRACE`.
const REST_RATIO: u32 = 4;
/// The time that is taken off the wait before the active cells are worked out again, so that it can be done on every
/// frame if it is quick.
const GRACE: Duration = Duration::from_millis(20);
/// After an edit, working out the active cells waits this long in case another edit follows.
const PAUSE_IN_EDITING: Duration = Duration::from_millis(120);
/// If working out the active cells takes no longer than this, it does not wait for a pause in the editing.
const NEGLIGIBLE_COST: Duration = Duration::from_micros(200);
/// While edits come without a pause, as in a long brush stroke, the active cells are still worked out, but this many
/// times less often.
const EDITING_SLOWDOWN: u32 = 8;

pub(super) struct ActivityWatch {
    /// The newest activity, which may be of an earlier generation than the frame. It is `None` until it is first worked
    /// out, and if there is no room for it.
    pub(super) latest: Option<Arc<Activity>>,
    /// The share of the world that was active, in each generation whose activity has been worked out.
    pub(super) shares: Arc<Series>,
    history: ActivityHistory,
    /// The [revision](Timeline::revision) whose activity was last worked out.
    known: Option<(Moment, u64)>,
    spec: Spec,
    /// The time at which work on the active cells began, while it is unfinished. On a graphics device it may take
    /// several polls.
    started: Option<Instant>,
    /// The time of the first edit that the activity has not caught up with.
    edited_since: Option<Instant>,
    /// The time that it last took to work out the active cells.
    cost: Duration,
    /// The least time to wait before working out the active cells again.
    rest: Duration,
    /// The earliest time at which the active cells may next be worked out.
    due: Instant,
}

impl ActivityWatch {
    pub(super) fn new(spec: Spec, clock: &Clock) -> Self {
        let (latest, shares, history, known, started, edited_since) = Default::default();
        Self {
            latest,
            shares,
            history,
            known,
            spec,
            started,
            edited_since,
            cost: Duration::ZERO,
            rest: Duration::ZERO,
            due: clock.now(),
        }
    }

    /// Returns the time at which the present's activity is to be worked out, or `None` if it already has been.
    pub(super) fn due(&self, timeline: &Timeline) -> Option<Instant> {
        (self.known != Some(timeline.revision())).then_some(self.due)
    }

    /// Whether the world is known to have no active cells. It is if none were found now or at an earlier moment, and
    /// there has been no edit since.
    pub(super) fn is_still(&self, timeline: &Timeline) -> bool {
        let (now, edition) = timeline.revision();
        let holds = |(moment, known_edition): &(Moment, u64)| {
            *moment <= now
                && (moment.edits, *known_edition) == (now.edits, edition)
                && timeline.simulation().pastes().next_after(&moment.generation).is_none()
        };
        self.known.as_ref().is_some_and(holds) && self.latest.as_ref().is_some_and(|activity| activity.share == 0.0)
    }

    pub(super) fn is_renewing(&self) -> bool {
        self.started.is_some()
    }

    /// Forgets the activity that an edit at `generation` has made untrue. An edit costs only what it touches, whereas
    /// working out the activity costs the whole world, so that waits for a pause in the editing.
    pub(super) fn forget_from(&mut self, generation: &BigUint, clock: &Clock) {
        self.history.cut_from(generation);
        Arc::make_mut(&mut self.shares).cut_after(generation);
        let was_interrupted = self.started.take().is_some();
        self.edited_since.take_if(|_| was_interrupted);
        if self.cost > NEGLIGIBLE_COST || was_interrupted || self.edited_since.is_some() {
            let first_edit = *self.edited_since.get_or_insert_with(|| clock.now());
            self.due =
                (clock.now() + PAUSE_IN_EDITING).min(first_edit + (self.rest + PAUSE_IN_EDITING) * EDITING_SLOWDOWN);
        }
    }

    /// Drops the latest activity, because its plane was on a graphics device that has been lost.
    pub(super) fn forget_latest(&mut self) {
        (self.latest, self.known, self.started) = (None, None, None);
    }

    /// Drops the activity and its history, whose generations are those of another run.
    pub(super) fn forget_run(&mut self) {
        self.forget_latest();
        self.history.clear();
    }

    pub(super) fn keeps_cell_ages(&self) -> bool {
        self.history.keeps_cell_ages()
    }

    /// Starts or stops keeping the ages of single cells, from the present on.
    pub(super) fn keep_cell_ages(&mut self, is_wanted: bool) {
        self.history.keep_cell_ages(is_wanted);
        self.known = None;
    }

    /// Drops the activity and its history if the rule or the topology has changed.
    pub(super) fn follow_spec(&mut self, spec: Spec) {
        if std::mem::replace(&mut self.spec, spec) != spec {
            (self.latest, self.known) = (None, None);
            self.history.clear();
        }
    }

    /// Works out the activity of the present. After an error it is not tried again until the present changes.
    pub(super) fn renew(&mut self, timeline: &mut Timeline, clock: &Clock, cancel: &AtomicBool) -> Result<Polled<()>> {
        let started = self.started.take().unwrap_or_else(|| clock.now());
        let outcome = match timeline.active_cells(cancel) {
            Ok(Polled::Pending(blocker)) => {
                // Setting `started` holds up stepping until this work is finished. It is left unset while the kernel is
                // being compiled, because the run must not wait for that.
                self.started = (!matches!(blocker, Blocker::Compiler)).then_some(started);
                return Ok(Polled::Pending(blocker));
            }
            Ok(Polled::Ready(active)) => Ok(active),
            Err(error) => Err(error),
        };
        if outcome.is_err() || !cancel.load(Ordering::Relaxed) {
            (self.latest, self.known) = (None, Some(timeline.revision()));
        }
        let Some(active) = outcome? else { return Ok(Polled::Ready(())) };
        let (generation, budget) = (timeline.generation().clone(), timeline.present().setup().budget);
        let cells = &timeline.drawables()?.0;
        let activity = Activity::new(&generation, active, cells, self.spec.topology, &mut self.history, budget)?;
        Arc::make_mut(&mut self.shares).record(&generation, activity.share);
        // The wait is based on the shorter of the last two timings, so that one that was slow by chance, or because a
        // shader had to be compiled, does not delay the next.
        let cost = std::mem::replace(&mut self.cost, clock.since(started)).min(self.cost);
        self.rest = (cost * REST_RATIO).saturating_sub(GRACE);
        (self.latest, self.due, self.edited_since) = (Some(Arc::new(activity)), clock.now() + self.rest, None);
        Ok(Polled::Ready(()))
    }
}
