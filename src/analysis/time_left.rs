//! Estimates how long a step will still take, but only when its progress so far gives grounds for that.
//!
//! Hashlife may crawl while it learns a pattern and then leap to the end, and a growing pattern slows any engine down.
//! So the time so far is cut into quarters, and there is an estimate only while the last three ran at nearly one rate.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// The seconds of work before the first estimate.
const LEAST_SECONDS: f64 = 2.0;
/// An estimate may be at most this many times the time so far, because a short start says little about a long run.
const FURTHEST_REACH: f64 = 30.0;
/// The largest ratio between the rates of two quarters at which an estimate appears.
const STEADY_RATIO: f64 = 1.3;
/// The ratio at which an estimate is withdrawn again. It is higher, so that the estimate does not flicker.
const UNSTEADY_RATIO: f64 = 1.7;

#[derive(Default)]
pub(crate) struct TimeLeft {
    /// Moments at which work was finished. They get further apart as time passes, so there are never many.
    samples: Vec<WorkSample>,
    has_estimate: bool,
}

#[derive(Clone, Copy)]
struct WorkSample {
    seconds: f64,
    remaining: f64,
}

impl TimeLeft {
    /// Notes that `remaining` units of work are left after `elapsed`, and returns the time left if it can be told.
    pub(crate) fn estimate(&mut self, elapsed: Duration, remaining: &BigUint) -> Option<Duration> {
        let now = WorkSample { seconds: elapsed.as_secs_f64(), remaining: remaining.to_f64()? };
        if self.samples.last().is_none_or(|last| now.remaining < last.remaining && now.seconds > 1.02 * last.seconds) {
            self.samples.push(now);
        }
        let seconds = self.seconds_left(now.seconds);
        self.has_estimate = seconds.is_some();
        Duration::try_from_secs_f64(seconds?).ok()
    }

    fn seconds_left(&self, now: f64) -> Option<f64> {
        let at = |share: f64| self.samples.iter().rfind(|sample| sample.seconds <= share * now);
        let marks = [at(0.25)?, at(0.5)?, at(0.75)?, at(1.0)?];
        let rate = |from: &WorkSample, to: &WorkSample| (from.remaining - to.remaining) / (to.seconds - from.seconds);
        // A quarter in which nothing was finished has no rate, and fails every comparison.
        let rates = [0, 1, 2].map(|quarter| rate(marks[quarter], marks[quarter + 1]));
        let ratio = if self.has_estimate { UNSTEADY_RATIO } else { STEADY_RATIO };
        let is_steady = rates.iter().all(|one| rates.iter().all(|other| *one <= ratio * other));
        let left = marks[3].remaining / rate(marks[1], marks[3]) - (now - marks[3].seconds);
        (now >= LEAST_SECONDS && is_steady && left > 0.0 && left <= FURTHEST_REACH * now).then_some(left)
    }
}

/// Words an estimate, no more exactly than it deserves.
pub(crate) fn time_left_text(left: Duration) -> String {
    match left.as_secs_f64().ceil() as u64 {
        seconds @ ..=10 => format!("about {seconds} s left"),
        seconds @ ..=85 => format!("about {} s left", seconds.next_multiple_of(5)),
        seconds @ ..=5400 => format!("about {} min left", ((seconds + 30) / 60).max(2)),
        seconds => format!("about {} hours left", (seconds + 1800) / 3600),
    }
}

#[test]
fn only_steady_progress_gives_an_estimate() {
    // Each curve gives the generations that are done after some seconds, and is watched for ten seconds.
    let estimates = |total: f64, done: fn(f64) -> f64| -> Vec<(f64, f64)> {
        let mut time_left = TimeLeft::default();
        let at = |tick: u32| {
            let seconds = f64::from(tick) * 0.03;
            let remaining = BigUint::from((total - done(seconds)) as u128);
            Some((seconds, time_left.estimate(Duration::from_secs_f64(seconds), &remaining)?.as_secs_f64()))
        };
        (0..333).filter_map(at).collect()
    };
    let even: [fn(f64) -> f64; 2] = [|seconds| 1e3 * seconds, |seconds| 400.0 * (seconds / 0.4).floor()];
    for done in even {
        let shown = estimates(6e4, done);
        assert!(shown.len() > 250 && shown.iter().all(|(now, left)| (now + left - 60.0).abs() < 3.0), "{shown:?}");
    }
    assert_eq!(estimates(1e9, |seconds| (2.0 * seconds).exp2()), [], "speeding up");
    assert_eq!(estimates(1e4, |seconds| 1e3 * seconds.sqrt()), [], "slowing down");
    assert_eq!(estimates(1e12, |seconds| 1e3 * seconds), [], "too far to tell");
    assert!(estimates(6e4, |seconds| 1e3 * seconds.min(4.0)).last().is_some_and(|(now, _)| *now < 5.5), "stalled");
    let texts = [0.2, 42.0, 88.0, 1000.0, 9000.0].map(|seconds| time_left_text(Duration::from_secs_f64(seconds)));
    assert_eq!(texts, ["1 s", "45 s", "2 min", "17 min", "3 hours"].map(|time| format!("about {time} left")));
}
