//! The submissions of passes that the device has yet to finish, and how much work to put into the next.
//!
//! Two are kept in flight, so that the device starts one as it ends the other. Each is short, so that a frame of the
//! window, which joins the same queue, is never far behind.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use super::sources::SleepControl;
use super::variant::KernelVariant;
use crate::engine::wait::{Blocker, Polled};
use crate::error::Result;
use crate::gpu::{Device, Submission};
use crate::platform::Instant;

const MOST_IN_FLIGHT: usize = 2;
const SUBMISSION_TIME: Duration = Duration::from_millis(8);
/// The generations of a texel in the first submission, which even software finishes soon. Nothing that an adapter says
/// of itself tells how fast it is, so the rest is measured.
const FIRST_PACE: f64 = (1 << 20) as f64;
/// Reading and writing a texel costs about as much as this many generations of it.
const ACCESS_COST: f64 = 3.0;
/// A tile's halo, its listing and its comparison about treble its cost.
const LISTED_COST: f64 = 3.0;

/// What a submission does.
#[derive(Clone, Copy)]
pub(super) struct Batch {
    pub(super) variant: KernelVariant,
    /// In each pass.
    pub(super) generations: u32,
    pub(super) passes: u32,
    /// The share of the grid that each pass covers, asleep or awake.
    pub(super) coverage: f64,
    pub(super) is_listed: bool,
    /// Whether it moves the world on, which a look ahead does not.
    pub(super) advances: bool,
    pub(super) ends_pass: bool,
}

/// What a submission did.
pub(super) struct Finished {
    pub(super) batch: Batch,
    /// In passes over the whole grid.
    pub(super) stepped: f64,
    /// The share of the grid that its last pass disturbed.
    pub(super) disturbed: f64,
    /// Absent if there are no timestamps and nobody saw it end.
    pub(super) measured_time: Option<Duration>,
    pub(super) time: Duration,
}

pub(super) struct PassQueue {
    in_flight: VecDeque<(Arc<Submission>, Batch, Instant)>,
    texels: f64,
    tiles: f64,
    /// The generations of a texel that fit in a submission, as last measured.
    pace: f64,
    most_pace: f64,
    /// When the oldest in flight was last seen unfinished, and when the one before it was seen finished.
    seen_busy: Option<Instant>,
    last_end: Instant,
    /// Those of the last submission to finish.
    last_timestamps: Range<Duration>,
}

impl PassQueue {
    /// `texels` are weighed by what the rule costs.
    pub(super) fn new(device: &Device, texels: f64, tiles: u64) -> Self {
        // Lavapipe's timestamps can be far too short, which would make submissions ever longer.
        let most_pace = if device.is_software() { 4.0 * FIRST_PACE } else { f64::MAX };
        Self {
            in_flight: VecDeque::new(),
            texels,
            tiles: tiles as f64,
            pace: FIRST_PACE,
            most_pace,
            seen_busy: None,
            last_end: Instant::now(),
            last_timestamps: Range::default(),
        }
    }

    /// How many passes fit in a submission, or what part of one. `awake` is the share of tiles, if they are listed.
    pub(super) fn fitting_passes(&self, depth: u32, awake: Option<f64>) -> f64 {
        self.pace / self.cost(depth, awake.map_or(1.0, |share| LISTED_COST * share))
    }

    fn cost(&self, depth: u32, passes: f64) -> f64 {
        self.texels * (f64::from(depth) + ACCESS_COST) * passes
    }

    pub(super) fn push(&mut self, submission: Submission, batch: Batch) {
        self.in_flight.push_back((Arc::new(submission), batch, Instant::now()));
    }

    /// Is ready if another submission may be made. Call it after taking those that have finished.
    pub(super) fn poll_room(&self) -> Polled<()> {
        self.poll_fewer_than(MOST_IN_FLIGHT)
    }

    /// Is ready if nothing is in flight. Call it after taking the submissions that have finished.
    pub(super) fn poll_idle(&self) -> Polled<()> {
        self.poll_fewer_than(1)
    }

    /// A caller that waits does so for one submission at a time, and so sees when each one ends.
    fn poll_fewer_than(&self, count: usize) -> Polled<()> {
        let oldest = self.in_flight.front().filter(|_| self.in_flight.len() >= count);
        oldest.map_or(Polled::Ready(()), |(submission, ..)| Polled::Pending(Blocker::Device(submission.clone())))
    }

    /// The oldest submission, if it is over.
    pub(super) fn take_finished(&mut self) -> Result<Option<Finished>> {
        /// One that is seen to have ended within this time of being seen busy can be timed from the host.
        const SHARP: Duration = Duration::from_millis(3);
        let Some(&(ref submission, batch, submitted)) = self.in_flight.front() else { return Ok(None) };
        if !submission.is_done()? {
            self.seen_busy = Some(Instant::now());
            return Ok(None);
        }
        let started = submitted.max(std::mem::replace(&mut self.last_end, Instant::now()));
        let seen_busy = self.seen_busy.take().max(submission.watched_end());
        let watched = seen_busy.filter(|seen| seen.elapsed() < SHARP).map(|_| started.elapsed());
        let measured_time =
            fresh_time(submission.timestamps()?, &mut self.last_timestamps, submitted.elapsed()).or(watched);
        let (stepped, disturbed) = if batch.is_listed {
            let counts: SleepControl = submission.read(bytemuck::pod_read_unaligned)?;
            (f64::from(counts.stepped) / self.tiles, f64::from(counts.disturbed) / self.tiles)
        } else {
            (batch.coverage * f64::from(batch.passes), 0.0)
        };
        self.in_flight.pop_front();
        let cost = self.cost(batch.generations, stepped * if batch.is_listed { LISTED_COST } else { 1.0 });
        let time = measured_time.unwrap_or(SUBMISSION_TIME.mul_f64(cost / self.pace));
        // A small submission is mostly overhead, and says nothing about a full one.
        if measured_time.is_some() && (cost > self.pace / 4.0 || time > SUBMISSION_TIME) {
            self.pace = (cost * SUBMISSION_TIME.div_duration_f64(time))
                .clamp(self.pace / 2.0, 4.0 * self.pace)
                .clamp(1e4, self.most_pace);
        }
        Ok(Some(Finished { batch, stepped, disturbed, measured_time, time }))
    }
}

/// The time of a pass by its timestamps, if they can be its own. All passes share one pair, and a driver may leave an
/// earlier value in either. So each must be later than it was the last time, and they must be no further apart than the
/// host has waited. Any overlap with the last pass is left out.
fn fresh_time(timestamps: Range<Duration>, last: &mut Range<Duration>, waited: Duration) -> Option<Duration> {
    let last = std::mem::replace(last, timestamps.clone());
    let time = timestamps.end.checked_sub(timestamps.start.max(last.end));
    time.filter(|time| timestamps.start > last.start && !time.is_zero() && *time <= waited)
}

#[test]
fn stale_timestamps_are_not_trusted() {
    let mut last = Range::default();
    let mut read = |start, end| {
        let [start, end, waited] = [start, end, 20].map(Duration::from_millis);
        fresh_time(start..end, &mut last, waited).map(|time| time.as_millis())
    };
    assert_eq!([read(0, 0), read(100, 108), read(107, 110)], [None, Some(8), Some(2)]);
    // Both are stale, then the start, then the end, and then the start is that of another engine's pass.
    assert_eq!([read(107, 110), read(107, 120), read(125, 120), read(130, 900)], [None; 4]);
    assert_eq!(read(905, 910), Some(5));
}
