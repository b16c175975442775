//! Times an engine over one turn of stepping, and works out its speed over several. This serves both automatic choices:
//! Hashlife or a direct engine, and `gpu` or `cpu`.

use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::engine::interface::{Engine, drive};
use crate::engine::run::{Effort, RunControl};
use crate::engine::wait::Polled;
use crate::error::Result;

/// The result of running an engine for one turn.
pub(super) struct EngineTurn {
    pub(super) generations: BigUint,
    pub(super) time: Duration,
    pub(super) effort: Effort,
    /// Whether the engine made all the generations that it was asked for.
    pub(super) is_finished: bool,
    pub(super) outcome: Result<Polled<()>>,
}

impl EngineTurn {
    pub(super) fn of(engine: &mut dyn Engine, mut run: RunControl) -> Self {
        let (wanted, started) = (run.remaining().clone(), run.clock.now());
        let outcome = drive(engine, &mut run);
        let (generations, time) = (wanted - run.remaining(), run.clock.since(started));
        Self { generations, time, effort: run.effort, is_finished: run.is_finished(), outcome }
    }
}

/// A number of generations, and the time that it took to make them.
#[derive(Default)]
pub(super) struct Throughput {
    pub(super) generations: BigUint,
    pub(super) time: Duration,
}

impl Throughput {
    pub(super) fn add(&mut self, generations: &BigUint, time: Duration) {
        self.generations += generations;
        self.time += time;
    }

    /// Returns the generations made in a second.
    pub(super) fn rate(&self) -> f64 {
        self.generations.to_f64().unwrap_or(f64::MAX) / self.time.as_secs_f64().max(1e-9)
    }
}
