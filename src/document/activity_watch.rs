//! Keeps a document's activity up to date, as far as that takes only a small share of the time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::BigUint;

use super::history::Moment;
use super::timeline::Timeline;
use crate::analysis::{Activity, ActivityHistory, Series};
use crate::engine::{Blocker, Polled};
use crate::error::Result;
use crate::platform::{Clock, Instant};
use crate::world::Spec;

/// Between two renewals, other work gets this many times as long as one takes, less the grace.
const OTHER_PARTS: u32 = 4;
/// Taken off that time, so that a quick renewal can be made on every frame.
const GRACE: Duration = Duration::from_millis(20);
/// After an edit, a renewal waits this long in case another edit follows.
const PAUSE_IN_EDITING: Duration = Duration::from_millis(120);
/// A renewal that takes no longer than this does not wait.
const NEGLIGIBLE_COST: Duration = Duration::from_micros(200);
/// During a long stroke it is renewed all the same, this many times less often.
const EDITING_PARTS: u32 = 8;

pub(super) struct ActivityWatch {
    /// It may be of an earlier generation than the frame. Absent if there is no room for it.
    pub(super) latest: Option<Arc<Activity>>,
    pub(super) shares: Arc<Series>,
    history: ActivityHistory,
    /// The revision that was last worked out.
    known: Option<(Moment, u64)>,
    spec: Spec,
    /// When the renewal in progress began. A graphics device may need several polls for one.
    started: Option<Instant>,
    /// The time of the first edit that it has not caught up with.
    edited_since: Option<Instant>,
    /// What the last renewal took.
    cost: Duration,
    /// The least time between renewals.
    rest: Duration,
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

    /// When the present is to be worked out, unless it has been.
    pub(super) fn due(&self, timeline: &Timeline) -> Option<Instant> {
        (self.known != Some(timeline.revision())).then_some(self.due)
    }

    /// Whether nothing was active at some moment, and there has been no edit between that and the present.
    pub(super) fn is_still(&self, timeline: &Timeline) -> bool {
        let (now, edition) = timeline.revision();
        let holds = |(moment, known_edition): &(Moment, u64)| {
            *moment <= now && (moment.edits, *known_edition) == (now.edits, edition)
        };
        self.known.as_ref().is_some_and(holds) && self.latest.as_ref().is_some_and(|activity| activity.share == 0.0)
    }

    pub(super) fn is_renewing(&self) -> bool {
        self.started.is_some()
    }

    /// Forgets what an edit has made untrue. An edit costs only what it touches, so the renewal waits for a pause.
    pub(super) fn forget_from(&mut self, generation: &BigUint, clock: &Clock) {
        self.history.cut_from(generation);
        Arc::make_mut(&mut self.shares).cut_after(generation);
        let was_interrupted = self.started.take().is_some();
        self.edited_since.take_if(|_| was_interrupted);
        if self.cost > NEGLIGIBLE_COST || was_interrupted || self.edited_since.is_some() {
            let first_edit = *self.edited_since.get_or_insert_with(|| clock.now());
            self.due =
                (clock.now() + PAUSE_IN_EDITING).min(first_edit + (self.rest + PAUSE_IN_EDITING) * EDITING_PARTS);
        }
    }

    /// Drops the latest activity, whose plane went with a graphics device.
    pub(super) fn forget_latest(&mut self) {
        (self.latest, self.known, self.started) = (None, None, None);
    }

    /// Drops all that was of another rule or grid.
    pub(super) fn follow_spec(&mut self, spec: Spec) {
        if std::mem::replace(&mut self.spec, spec) != spec {
            (self.latest, self.history, self.known) = Default::default();
        }
    }

    /// Works out the activity of the present. After an error it is not tried again until the present changes.
    pub(super) fn renew(&mut self, timeline: &mut Timeline, clock: &Clock, cancel: &AtomicBool) -> Result<Polled<()>> {
        let started = self.started.take().unwrap_or_else(|| clock.now());
        let outcome = match timeline.active_cells(cancel) {
            Ok(Polled::Pending(blocker)) => {
                // Stepping waits for a renewal that has started, and must not wait for its kernel to compile.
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
        // One that is slow by chance, or because a shader had to be compiled, does not hold up the next.
        let cost = std::mem::replace(&mut self.cost, clock.since(started)).min(self.cost);
        self.rest = (cost * OTHER_PARTS).saturating_sub(GRACE);
        (self.latest, self.due, self.edited_since) = (Some(Arc::new(activity)), clock.now() + self.rest, None);
        Ok(Polled::Ready(()))
    }
}
