//! What a run does at set generations: where it stops, pauses and changes its speed. A LifeViewer script gives these.

use std::time::Duration;

use num_bigint::BigUint;

use super::speed::Speed;
use crate::platform::Instant;

/// A generation at which a run waits, or from which it goes at another speed.
#[derive(Debug, Clone)]
pub(crate) struct RunCue {
    pub(crate) generation: BigUint,
    pub(crate) pause: Duration,
    /// The speed from this generation until the next cue, or `None` to keep the speed.
    pub(crate) speed: Option<Speed>,
}

/// The generations that a run lands on exactly, whatever its speed. A seek passes them all.
#[derive(Debug, Clone, Default)]
pub(crate) struct RunSchedule {
    pub(crate) stop: Option<BigUint>,
    /// The cues in order of their generations, with at most one for each.
    pub(crate) cues: Vec<RunCue>,
}

impl RunSchedule {
    /// The number of cues up to and including `generation`.
    fn cues_until(&self, generation: &BigUint) -> usize {
        self.cues.partition_point(|cue| cue.generation <= *generation)
    }

    /// The last cue that is not after `generation`.
    pub(super) fn cue_in_force(&self, generation: &BigUint) -> Option<&RunCue> {
        self.cues[..self.cues_until(generation)].last()
    }

    pub(super) fn cue_at(&self, generation: &BigUint) -> Option<&RunCue> {
        self.cue_in_force(generation).filter(|cue| cue.generation == *generation)
    }

    /// The first generation after `present` that a tick must not pass.
    pub(super) fn next_landing(&self, present: &BigUint) -> Option<&BigUint> {
        let cue = self.cues.get(self.cues_until(present)).map(|cue| &cue.generation);
        cue.into_iter().chain(self.stop.as_ref().filter(|&stop| stop > present)).min()
    }
}

/// A stopwatch of the time for which a run has stayed at the generation that is shown. It stands still while the world
/// is stopped. A script's camera uses it to move during a pause, and between two slow generations.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Dwell {
    counted: Duration,
    /// The time at which the stopwatch was last started, or `None` if it is stopped.
    since: Option<Instant>,
}

impl Dwell {
    pub(crate) fn at(self, now: Instant) -> Duration {
        self.counted + self.since.map_or(Duration::ZERO, |since| now.saturating_duration_since(since))
    }

    /// Starts or stops the stopwatch.
    pub(super) fn set_running(&mut self, is_running: bool, now: Instant) {
        *self = Self { counted: self.at(now), since: is_running.then_some(now) };
    }
}
