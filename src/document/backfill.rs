//! Works out the population and the active share of generations that a run passed without showing them, by making that
//! part of the run again on a second engine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::FromPrimitive;

use super::replay::Replay;
use super::timeline::Timeline;
use crate::analysis::{Activity, ActivityHistory, Series, plotted};
use crate::engine::Polled;
use crate::error::Result;
use crate::platform::{Clock, Instant};

/// How long the work goes on after each request. A plot asks again for as long as it is on screen.
const TIME_GRANTED: Duration = Duration::from_millis(500);

/// The two series of a document whose gaps are filled in.
pub(super) struct SeriesToFill<'a> {
    pub(super) populations: &'a mut Arc<Series>,
    pub(super) shares: &'a mut Arc<Series>,
}

/// The state of the work on one missing generation.
enum SampleProgress {
    Stepping,
    WaitingForDevice,
    Recorded,
}

#[derive(Default)]
pub(super) struct Backfill {
    /// The second engine, which is kept from one sample to the next.
    replay: Option<Replay>,
    /// The generation up to which the gaps have been dealt with, either by filling them in or by failing to.
    reached: f64,
    /// The time at which the work stops, unless it is requested again.
    granted_until: Option<Instant>,
}

impl Backfill {
    /// Allows the work to go on for [`TIME_GRANTED`] from now.
    pub(super) fn request(&mut self, clock: &Clock) {
        self.granted_until = Some(clock.now() + TIME_GRANTED);
    }

    pub(super) fn is_requested(&self) -> bool {
        self.granted_until.is_some()
    }

    /// Frees the second engine, whose memory and time the world itself needs.
    pub(super) fn suspend(&mut self) {
        (self.replay, self.granted_until) = (None, None);
    }

    /// Starts filling in gaps from the first generation again. An edit cuts the plotted series short, and a shorter
    /// series needs its points closer together, so it may have new gaps.
    pub(super) fn start_again(&mut self) {
        *self = Self::default();
    }

    /// Returns the next generation that either series lacks, if there is one.
    pub(super) fn next_missing(&self, timeline: &Timeline, series: [&Series; 2]) -> Option<f64> {
        let after = self.reached.max(plotted(timeline.start()));
        series.into_iter().filter_map(|series| series.next_missing(after)).min_by(f64::total_cmp)
    }

    /// Works until about `deadline`. Returns whether it is waiting for a graphics device. A failure, such as a lack of
    /// room for a second engine, only leaves the gaps open.
    pub(super) fn work(
        &mut self,
        timeline: &Timeline,
        series: &mut SeriesToFill,
        deadline: Instant,
        cancel: &AtomicBool,
    ) -> bool {
        let clock = &timeline.present().setup().clock;
        self.granted_until.take_if(|until| *until <= clock.now());
        while self.is_requested() && clock.now() < deadline && !cancel.load(Ordering::Relaxed) {
            let Some(goal) = self.next_missing(timeline, [series.populations, series.shares]) else {
                self.suspend();
                break;
            };
            match self.sample(timeline, &BigUint::from_f64(goal).unwrap_or_default(), series, deadline, cancel) {
                Ok(SampleProgress::Recorded) => self.reached = goal,
                Ok(SampleProgress::Stepping) => {}
                Ok(SampleProgress::WaitingForDevice) => return true,
                Err(_) => (self.replay, self.reached) = (None, plotted(timeline.history().end())),
            }
        }
        false
    }

    /// Steps the second engine toward `generation`, and records the population and the active share once it is there.
    fn sample(
        &mut self,
        timeline: &Timeline,
        generation: &BigUint,
        series: &mut SeriesToFill,
        deadline: Instant,
        cancel: &AtomicBool,
    ) -> Result<SampleProgress> {
        let replay = timeline.second_replay(self.replay.take(), generation)?;
        let replay = self.replay.insert(replay);
        if replay.advance_toward(generation, timeline.history().edits(), cancel, deadline)?.is_pending() {
            return Ok(SampleProgress::WaitingForDevice);
        }
        if replay.generation() < generation {
            return Ok(SampleProgress::Stepping);
        }
        let (topology, budget) = (replay.present.simulation().spec().topology, replay.present.setup().budget);
        let latest = &replay.present.drawables()?.1;
        if !latest.is_current {
            return Ok(SampleProgress::WaitingForDevice);
        }
        Arc::make_mut(series.populations).record_count(generation, &latest.census.population);
        let Polled::Ready(active) = replay.present.active_cells(cancel)? else {
            return Ok(SampleProgress::WaitingForDevice);
        };
        if let Some(active) = active {
            let cells = &replay.present.drawables()?.0;
            let activity = Activity::new(generation, active, cells, topology, &mut ActivityHistory::default(), budget)?;
            Arc::make_mut(series.shares).record(generation, activity.share);
        }
        Ok(if cancel.load(Ordering::Relaxed) { SampleProgress::Stepping } else { SampleProgress::Recorded })
    }
}
