//! Decides when the next generations of a running world are due, and measures how fast they have really come.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

use super::speed::Speed;
use crate::engine::Effort;
use crate::platform::{Clock, Instant};

/// The time over which the rate is measured.
const RATE_PERIOD: Duration = Duration::from_millis(500);
/// At hyperspeed the step doubles this often, as long as a step takes less time than that.
const DOUBLING_TIME: Duration = Duration::from_millis(200);
/// Ticks that are late by up to this long are made up for, so that the speed is right however coarsely the document
/// is woken. Older ones are given up, so that a world which has fallen far behind does not race afterwards.
const LONGEST_LAG: Duration = Duration::from_millis(250);

/// The measured speed of a world. Each field is an amount per second.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Rate {
    pub(crate) generations: f64,
    /// The cells that a dense engine stepped, without those that it skipped.
    pub(crate) cell_updates: f64,
    /// The seconds for which a graphics device was stepping.
    pub(crate) busy_share: f64,
}

/// The timetable of a running world. It advances in *ticks*, each of one or more generations.
pub(super) struct Pace {
    clock: Clock,
    chosen: Speed,
    /// The speed that hyperspeed has reached, and the time at which it last doubled. It is `None` while hyperspeed is
    /// off.
    hyper: Option<(Speed, Instant)>,
    pub(super) next_tick: Instant,
    last_tick: Instant,
    /// The start of the stretch over which the rate is being measured, and the generations since.
    measure: (Instant, BigUint),
    effort: Effort,
}

impl Pace {
    pub(super) fn new(clock: Clock) -> Self {
        let now = clock.now();
        Self {
            clock,
            chosen: Speed::default(),
            hyper: None,
            next_tick: now,
            last_tick: now,
            measure: (now, BigUint::ZERO),
            effort: Effort::default(),
        }
    }

    pub(super) fn speed(&self) -> Speed {
        self.hyper.map_or(self.chosen, |(speed, _)| speed)
    }

    pub(super) fn is_hyper(&self) -> bool {
        self.hyper.is_some()
    }

    /// Sets the speed, and ends hyperspeed. The same share of the wait for the next tick is left as before, so that a
    /// speed which keeps changing is still followed.
    pub(super) fn choose(&mut self, speed: Speed) {
        let now = self.clock.now();
        let share = self.next_tick.saturating_duration_since(now).div_duration_f64(self.speed().interval());
        if share > 0.0 {
            self.next_tick = now + speed.interval().mul_f64(share.min(1.0));
        }
        (self.chosen, self.hyper) = (speed, None);
        self.restart_measurement();
    }

    /// Turns hyperspeed on or off. In both cases the speed goes back to the one that was chosen.
    pub(super) fn set_hyper(&mut self, is_on: bool) {
        self.hyper = is_on.then(|| (self.chosen, self.clock.now()));
    }

    /// Makes the next tick due at once.
    pub(super) fn restart(&mut self) {
        self.next_tick = self.clock.now();
        self.restart_measurement();
    }

    fn restart_measurement(&mut self) {
        (self.measure, self.effort) = ((self.clock.now(), BigUint::ZERO), Effort::default());
    }

    /// Returns the generations of the tick that is due now, and schedules the next tick.
    pub(super) fn tick(&mut self) -> BigUint {
        if let Some((speed, since)) = &mut self.hyper
            && self.clock.since(*since) >= DOUBLING_TIME
            && self.clock.since(self.last_tick) < DOUBLING_TIME + speed.interval()
        {
            (*speed, *since) = (speed.faster(), self.clock.now());
        }
        self.last_tick = self.clock.now();
        let given_up = self.clock.since(self.next_tick).saturating_sub(LONGEST_LAG);
        self.next_tick += given_up + self.speed().interval();
        self.speed().generations_a_tick()
    }

    pub(super) fn count(&mut self, generations: BigUint, effort: Effort) {
        self.measure.1 += generations;
        self.effort.add(effort);
    }

    /// Returns the speed that was measured up to `end`, and starts a new measurement. Returns `None` if there is too
    /// little to measure yet. `is_over` says that the stepping has ended, in which case even a short measurement is
    /// used.
    pub(super) fn take_rate(&mut self, end: Instant, is_over: bool) -> Option<Rate> {
        let elapsed = end.saturating_duration_since(self.measure.0);
        (!self.measure.1.is_zero() && (is_over || elapsed >= RATE_PERIOD)).then(|| {
            let (_, generations) = std::mem::replace(&mut self.measure, (end, BigUint::ZERO));
            let (effort, seconds) = (std::mem::take(&mut self.effort), elapsed.as_secs_f64());
            Rate {
                generations: generations.to_f64().unwrap_or(f64::MAX) / seconds,
                cell_updates: effort.cell_updates / seconds,
                busy_share: (effort.device_time.as_secs_f64() / seconds).min(1.0),
            }
        })
    }
}
