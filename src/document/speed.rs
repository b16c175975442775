//! How fast a world is asked to run.

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::FromPrimitive;

use crate::limits::{SLOWEST_RATE, STEP_EXPONENT};
use crate::numbers::{briefly, grouped};

const FRAMES_A_SECOND: f64 = 60.0;
/// The rungs of the ladder that are slower than one generation a frame, in generations a second.
const SLOW: [f64; 6] = [1.0, 2.0, 4.0, 8.0, 15.0, 30.0];
/// A big step makes `2^BIG_STEP` times the generations of one tick, which at 60 ticks a second is about a second's
/// worth.
const BIG_STEP: u32 = 6;
/// The fastest speed makes 2 to this power of generations a frame, so that its big step is the longest step allowed.
const FASTEST_EXPONENT: i32 = (STEP_EXPONENT - BIG_STEP) as i32;

/// Any number of generations a second, made in *ticks* of a whole number of generations.
///
/// Faster and Slower move along a *ladder* of speeds that each about double the last: from one generation a second to
/// one a frame, and then 2^k a frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) struct Speed {
    ticks_a_second: f64,
    /// The generations of one tick, which is a whole number.
    step: f64,
}

impl Default for Speed {
    fn default() -> Self {
        Self::new(30.0)
    }
}

impl Speed {
    /// Returns the speed of exactly `rate` generations a second, or the slowest or fastest one if it is beyond them.
    /// Its step is a power of two, which suits Hashlife, and is the one that comes nearest to one tick a frame.
    pub(crate) fn new(rate: f64) -> Self {
        let rate = if rate >= SLOWEST_RATE { rate.min(Self::fastest_rate()) } else { SLOWEST_RATE };
        let step = 2f64.powi((rate / FRAMES_A_SECOND).log2().round().max(0.0) as i32);
        Self { ticks_a_second: rate / step, step }
    }

    /// Returns the speed of `steps_a_second` steps of `step` generations each, as a script's `GPS` and `STEP` ask for.
    /// A run at this speed shows only every `step`th generation. Steps that would come faster than frames are merged.
    pub(crate) fn in_steps(steps_a_second: f64, step: f64) -> Self {
        let (steps, step) = (Self::new(steps_a_second), step.round().max(1.0));
        let speed = Self { step: steps.step * step, ..steps };
        if speed.step <= 2f64.powi(FASTEST_EXPONENT) { speed } else { Self::new(speed.rate()) }
    }

    fn fastest_rate() -> f64 {
        FRAMES_A_SECOND * 2f64.powi(FASTEST_EXPONENT)
    }

    /// Returns the speed in generations a second.
    pub(crate) fn rate(self) -> f64 {
        (self.ticks_a_second * self.step).min(f64::MAX)
    }

    /// Returns the generations of one tick.
    pub(crate) fn step(self) -> f64 {
        self.step
    }

    /// Returns the rates of the ladder, from the slowest.
    fn ladder() -> impl Iterator<Item = f64> {
        SLOW.into_iter().chain((0..=FASTEST_EXPONENT).map(|exponent| FRAMES_A_SECOND * 2f64.powi(exponent)))
    }

    pub(crate) fn faster(self) -> Self {
        Self::ladder().find(|&rung| rung > self.rate()).map_or(self, Self::new)
    }

    pub(crate) fn slower(self) -> Self {
        Self::ladder().take_while(|&rung| rung < self.rate()).last().map_or(self, Self::new)
    }

    /// The time between two ticks.
    pub(super) fn interval(self) -> Duration {
        Duration::from_secs_f64(self.ticks_a_second.recip())
    }

    pub(super) fn generations_a_tick(self) -> BigUint {
        BigUint::from_f64(self.step).unwrap_or_default()
    }

    pub(crate) fn big_step(self) -> BigUint {
        self.generations_a_tick() << BIG_STEP
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (step, rate) = (self.generations_a_tick(), self.rate());
        if self.ticks_a_second != FRAMES_A_SECOND || self.step == 1.0 {
            match rate < 1000.0 {
                true => write!(f, "{} a second", (rate * 1000.0).round() / 1000.0),
                false => write!(f, "{} a second", briefly(BigUint::from_f64(rate.round()).unwrap_or_default())),
            }
        } else if self.step < 10_000.0 {
            write!(f, "{} a frame", grouped(step))
        } else if step.count_ones() == 1 {
            write!(f, "2^{} a frame", step.bits() - 1)
        } else {
            write!(f, "{} a frame", briefly(step))
        }
    }
}
