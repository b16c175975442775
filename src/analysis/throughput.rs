//! Times an engine as it runs a given world.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::comparison::Timing;
use crate::engine::{Effort, Purpose, Setup, Simulation};
use crate::error::Result;
use crate::memory::Lease;
use crate::platform::Instant;
use crate::world::World;

/// The longest that an engine steps between two checks of the time limit.
const SLICE: Duration = Duration::from_millis(100);
/// The generations between two checks of whether a grid has settled.
const ASH_STRIDE: u64 = 720;

/// A simulation whose stepping is timed.
pub(crate) struct TimedRun {
    pub(crate) simulation: Simulation,
    /// Whether a graphics device runs the simulation and can report the time for which it was busy.
    has_timestamps: bool,
    /// The generation and the engine's effort at which the timing began.
    start: (BigUint, Effort),
    /// The time spent stepping since the timing began.
    time: Duration,
    _lease: Lease,
}

impl TimedRun {
    pub(crate) fn new(world: &World, setup: &Setup) -> Result<Self> {
        // An engine allocates its memory only as it steps, and other engines may have started by then. So all that it
        // will need is reserved here.
        let (mut lease, room) = (setup.budget.lease(), setup.budget.available());
        let setup = Setup {
            budget: setup.budget.without_ledger().with_limit(room),
            purpose: Purpose::Run,
            survives_loss: false,
            ..setup.clone()
        };
        let simulation = Simulation::with_setup(world, &setup)?;
        // The extra half is for a copy of the cells, with which engines are checked against each other.
        lease.set(simulation.plan().dense_bytes(world.has_obstacles()).map_or(room, |bytes| bytes + bytes / 2));
        #[cfg(feature = "gpu")]
        let has_timestamps =
            simulation.adapter().is_some() && setup.gpu.device.is_some_and(|device| device.has_timestamps());
        #[cfg(not(feature = "gpu"))]
        let has_timestamps = false;
        Ok(Self {
            start: (simulation.generation().clone(), Effort::default()),
            simulation,
            has_timestamps,
            time: Duration::ZERO,
            _lease: lease,
        })
    }

    /// Restarts the timing, so that the generations stepped so far, such as a warm-up, are left out of it.
    pub(crate) fn restart_clock(&mut self) {
        (self.start, self.time) = ((self.simulation.generation().clone(), self.simulation.effort()), Duration::ZERO);
    }

    pub(crate) fn generations(&self) -> BigUint {
        self.simulation.generation() - &self.start.0
    }

    pub(crate) fn elapsed(&self) -> Duration {
        self.time
    }

    pub(crate) fn timing(&self) -> Timing {
        let seconds = self.time.as_secs_f64().max(1e-9);
        let busy = self.simulation.effort().since(self.start.1).device_time.as_secs_f64() / seconds;
        Timing {
            rate: self.generations().to_f64().unwrap_or(f64::MAX) / seconds,
            busy_share: self.has_timestamps.then_some(busy.min(1.0)),
        }
    }

    /// Steps this many generations. Returns false if it stopped short, because it was cancelled or the total timed
    /// stepping reached `most_time`.
    pub(crate) fn advance(&mut self, generations: BigUint, most_time: Duration, cancel: &AtomicBool) -> Result<bool> {
        let goal = self.simulation.generation() + generations;
        while *self.simulation.generation() < goal && self.time < most_time && !cancel.load(Ordering::Relaxed) {
            let started = Instant::now();
            self.simulation.advance_until(&(&goal - self.simulation.generation()), cancel, started + SLICE)?;
            self.time += started.elapsed();
        }
        Ok(*self.simulation.generation() == goal)
    }

    /// Runs a grid until it is proved to repeat, and returns whether that came within the limits.
    pub(crate) fn advance_to_ash(
        &mut self,
        most_generations: u64,
        most_time: Duration,
        cancel: &AtomicBool,
    ) -> Result<bool> {
        while !self.simulation.is_periodic() {
            if self.generations() >= most_generations.into() || !self.advance(ASH_STRIDE.into(), most_time, cancel)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
