//! How fast a world is asked to run.

use std::fmt;
use std::time::Duration;

use num_bigint::BigUint;

use crate::limits::STEP_EXPONENT;
use crate::numbers::grouped;

/// The speeds that are slower than one generation a frame, in generations a second.
const SLOW: [u32; 6] = [1, 2, 4, 8, 15, 30];
const FRAMES_A_SECOND: u32 = 60;

/// A step in a series of speeds that each about double the last: from one generation a second to one a frame, and then
/// 2^k a frame.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Speed(u32);

impl Default for Speed {
    fn default() -> Self {
        Self(SLOW.len() as u32 - 1)
    }
}

impl Speed {
    /// A big step makes `2^BIG_STEP` times the generations of one tick, which at 60 ticks a second is about a second's
    /// worth.
    const BIG_STEP: u32 = 6;

    /// Returns the speed that is nearest to `rate` generations a second.
    pub(crate) fn nearest(rate: f64) -> Self {
        let doublings = (rate / f64::from(FRAMES_A_SECOND)).log2().round() + SLOW.len() as f64;
        Self((doublings as u32).min(STEP_EXPONENT))
    }

    /// Returns the speed in generations a second.
    pub(crate) fn rate(self) -> f64 {
        f64::from(self.ticks_a_second()) * f64::from(self.exponent()).exp2()
    }

    pub(crate) fn faster(self) -> Self {
        Self((self.0 + 1).min(STEP_EXPONENT))
    }

    pub(crate) fn slower(self) -> Self {
        Self(self.0.saturating_sub(1))
    }

    /// A tick makes 2 to the power of this many generations.
    fn exponent(self) -> u32 {
        self.0.saturating_sub(SLOW.len() as u32)
    }

    fn ticks_a_second(self) -> u32 {
        SLOW.get(self.0 as usize).copied().unwrap_or(FRAMES_A_SECOND)
    }

    /// The time between two ticks.
    pub(super) fn interval(self) -> Duration {
        Duration::from_secs(1) / self.ticks_a_second()
    }

    pub(super) fn generations_a_tick(self) -> BigUint {
        BigUint::from(1u32) << self.exponent()
    }

    pub(crate) fn big_step(self) -> BigUint {
        self.generations_a_tick() << Self::BIG_STEP
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.exponent() {
            0 => write!(f, "{} a second", self.ticks_a_second()),
            1..=13 => write!(f, "{} a frame", grouped(self.generations_a_tick())),
            exponent => write!(f, "2^{exponent} a frame"),
        }
    }
}
