//! How fast an engine runs a given world.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use crate::engine::{Setup, Simulation};
use crate::error::Result;
use crate::platform::Instant;
use crate::world::World;

/// Runs the world for about `time`, or until it is cancelled.
pub(crate) fn generations_a_second(world: &World, setup: &Setup, time: Duration, cancel: &AtomicBool) -> Result<f64> {
    let mut simulation =
        Simulation::with_setup(world, &Setup { budget: setup.budget.without_ledger(), ..setup.clone() })?;
    let endless = BigUint::from(1u32) << 1000;
    // A GPU compiles its kernel in the first step. On the plane the first steps are part of the work.
    if world.topology().grid().is_some() {
        simulation.advance_until(&endless, cancel, Instant::now())?;
    }
    let (first, started) = (simulation.generation().clone(), Instant::now());
    let goal = &first + endless;
    let is_over = |now: &BigUint| *now == goal || (*now > first && started.elapsed() >= time);
    while !is_over(simulation.generation()) && !cancel.load(Ordering::Relaxed) {
        simulation.advance_until(&(&goal - simulation.generation()), cancel, Instant::now() + time / 10)?;
    }
    Ok((simulation.generation() - first).to_f64().unwrap_or(f64::MAX) / started.elapsed().as_secs_f64().max(1e-6))
}
