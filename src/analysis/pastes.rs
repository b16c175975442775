//! Runs a world past its last paste, because only from then on does the rule alone decide what becomes of it.

use num_bigint::BigUint;

use super::runner::{Runner, saturated};
use crate::engine::{Purpose, Setup, Simulation};
use crate::error::{Error, Result};
use crate::numbers::abridged;
use crate::world::World;

/// Returns the world in the generation of its last paste, or as it is if none is to come. Fails if the pastes do not
/// end within `most` generations.
pub(super) fn after_last_paste(runner: &Runner, world: &World, most: u64) -> Result<World> {
    if world.next_paste().is_none() {
        return Ok(world.clone());
    }
    let last = world.pastes().last().ok_or_else(|| {
        Error::unsupported("its script never stops pasting cells, so there is no telling what becomes of it")
    })?;
    let generations: BigUint = &last - world.generation();
    if saturated(&generations) > most {
        let (last, most) = (abridged(last), abridged(most));
        return Err(Error::too_large(format!(
            "its script pastes cells until generation {last}, which is past the limit of {most} generations"
        )));
    }
    let mut simulation = Simulation::with_setup(world, &Setup { purpose: Purpose::Run, ..runner.setup.clone() })?;
    runner.advance_reporting(&mut simulation, &generations)?;
    simulation.into_world()
}
