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
/// The amount of work to put in a submission until the device's speed has been measured, in texels times generations.
/// It is small enough that even a software driver finishes it quickly. An adapter reports nothing that tells how fast
/// it is.
const FIRST_PACE: f64 = (1 << 20) as f64;
/// Reading and writing a texel costs about as much as stepping it for this many generations.
const ACCESS_COST: f64 = 3.0;

/// A description of the work in one submission.
#[derive(Clone, Copy)]
pub(super) struct PassBatch {
    pub(super) variant: KernelVariant,
    /// The number of generations in each pass.
    pub(super) generations: u32,
    pub(super) passes: u32,
    /// The fraction of the grid that each pass covers, including any settled tiles that it skips.
    pub(super) coverage: f64,
    pub(super) is_listed: bool,
    /// Whether the submission advances the world. It does not if it only looks ahead to find the active cells.
    pub(super) advances: bool,
    pub(super) ends_pass: bool,
}

/// The outcome of a submission that the device has finished.
pub(super) struct FinishedBatch {
    pub(super) batch: PassBatch,
    /// The area that was really stepped, summed over the passes, as a multiple of the whole grid.
    pub(super) stepped: f64,
    /// The fraction of the grid's tiles that were at or near a change in the submission's last pass. It is 0 for a pass
    /// over the whole grid, which does not look for changes.
    pub(super) disturbed: f64,
    /// The time that the device took, or `None` if there are no valid timestamps and the host did not see it end.
    pub(super) measured_time: Option<Duration>,
    /// The measured time, or else an estimate from the device's recent speed.
    pub(super) time: Duration,
}

pub(super) struct PassQueue {
    in_flight: VecDeque<(Arc<Submission>, PassBatch, Instant)>,
    texels: f64,
    tiles: f64,
    /// The amount of work that the device can do in [`SUBMISSION_TIME`], in texels times generations, as last measured.
    pace: f64,
    most_pace: f64,
    /// How many times more it costs to step an area as a list of separate tiles than as part of the whole grid.
    pub(super) listed_cost: f64,
    /// When the oldest submission in flight was last seen unfinished.
    seen_busy: Option<Instant>,
    /// The time at which the host noticed that the previous submission had finished.
    last_end: Instant,
    /// The timestamps of the last submission to finish.
    last_timestamps: Range<Duration>,
}

impl PassQueue {
    /// Makes an empty queue for a grid of `tiles` tiles. `texels` is the grid's number of texels, multiplied by the
    /// rule's cost relative to Life.
    pub(super) fn new(device: &Device, texels: f64, tiles: u64) -> Self {
        // On a software driver, cap the work in a submission. Lavapipe's timestamps can make work seem far quicker than
        // it was, which would make submissions ever longer.
        let most_pace = if device.is_software() { 4.0 * FIRST_PACE } else { f64::MAX };
        Self {
            in_flight: VecDeque::new(),
            texels,
            tiles: tiles as f64,
            pace: FIRST_PACE,
            most_pace,
            listed_cost: 1.0,
            seen_busy: None,
            last_end: Instant::now(),
            last_timestamps: Range::default(),
        }
    }

    /// Returns how many passes of `depth` generations fit in a submission, which may be less than one. `awake` is the
    /// fraction of the tiles that a pass steps if it skips settled ones, and `None` if it steps the whole grid.
    pub(super) fn fitting_passes(&self, depth: u32, awake: Option<f64>) -> f64 {
        self.pace / self.cost(depth, awake.map_or(1.0, |share| self.listed_cost * share))
    }

    fn cost(&self, depth: u32, passes: f64) -> f64 {
        self.texels * (f64::from(depth) + ACCESS_COST) * passes
    }

    pub(super) fn push(&mut self, submission: Submission, batch: PassBatch) {
        self.in_flight.push_back((Arc::new(submission), batch, Instant::now()));
    }

    /// Returns `Ready` if another submission may be made. Call it after taking those that have finished.
    pub(super) fn poll_room(&self) -> Polled<()> {
        self.poll_fewer_than(MOST_IN_FLIGHT)
    }

    /// Returns `Ready` if nothing is in flight. Call it after taking the submissions that have finished.
    pub(super) fn poll_idle(&self) -> Polled<()> {
        self.poll_fewer_than(1)
    }

    /// Returns `Ready` if fewer than `count` submissions are in flight, and otherwise names the oldest to wait for. A
    /// caller thus waits for one submission at a time, and sees when each one ends.
    fn poll_fewer_than(&self, count: usize) -> Polled<()> {
        let oldest = self.in_flight.front().filter(|_| self.in_flight.len() >= count);
        oldest.map_or(Polled::Ready(()), |(submission, ..)| Polled::Pending(Blocker::Device(submission.clone())))
    }

    /// Removes the oldest submission if it has finished, and returns its outcome. The time that it took is used to size
    /// later submissions.
    pub(super) fn take_finished(&mut self) -> Result<Option<FinishedBatch>> {
        /// Without valid timestamps, the host times a submission by its own clock. That is accurate enough only if the
        /// host saw the submission still running at most this long before it saw it finished.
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
        let cost = self.cost(batch.generations, stepped * if batch.is_listed { self.listed_cost } else { 1.0 });
        let time = measured_time.unwrap_or(SUBMISSION_TIME.mul_f64(cost / self.pace));
        // Learn the device's speed only from a large or a slow submission. A small one is mostly overhead, and says
        // nothing about how long a full one would take.
        if measured_time.is_some() && (cost > self.pace / 4.0 || time > SUBMISSION_TIME) {
            self.pace = (cost * SUBMISSION_TIME.div_duration_f64(time))
                .clamp(self.pace / 2.0, 4.0 * self.pace)
                .clamp(1e4, self.most_pace);
        }
        Ok(Some(FinishedBatch { batch, stepped, disturbed, measured_time, time }))
    }
}

/// Returns how long a submission took by its timestamps, or `None` if they cannot be trusted. Time that overlaps the
/// previous submission is left out. `last` holds that submission's timestamps, and is updated.
///
/// All submissions share one pair of timestamp queries, and a driver may leave an old value in either. So each
/// timestamp must be later than its value in `last`, and the result must not exceed `waited`, the time since the work
/// was submitted.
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
    // In turn: both timestamps are stale, the start is stale, the end is stale, and the start is that of another
    // engine's pass.
    assert_eq!([read(107, 110), read(107, 120), read(125, 120), read(130, 900)], [None; 4]);
    assert_eq!(read(905, 910), Some(5));
}
