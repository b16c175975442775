//! Finds when a generation comes back, while looking at only a few of the generations that follow it.
//!
//! This is Shanks's baby-step giant-step search. To find any period up to n, it takes a fingerprint (a hash of the
//! cells) of each of √n generations in a row, the *baby steps*, and then of every √n-th, the *giant steps*. In between,
//! the engine runs at its full speed. An equal fingerprint only suggests a period, which a replay then checks cell for
//! cell.

use super::phase::{Motion, Phase};
use crate::analysis::runner::Runner;
use crate::cells::geometry::Point;
use crate::engine::Simulation;
use crate::error::Result;
use crate::world::World;

/// A generation that comes back after `period` generations, moved by `displacement`.
pub(super) struct Recurrence {
    pub(super) phase: Phase,
    pub(super) period: u64,
    pub(super) displacement: Point,
}

/// Steps a copy of a kept generation forward, to compare the kept generation with later ones.
#[derive(Default)]
pub(super) struct PhaseReplay {
    /// The copy that is stepped. It is started when it is first needed.
    simulation: Option<Simulation>,
    stepped: u64,
}

impl PhaseReplay {
    /// Returns how far `phase` has moved if it is back after `lag` generations, and otherwise `None`. Every call on one
    /// replay must pass the same phase, and a longer lag than the call before.
    pub(super) fn displacement_after(
        &mut self,
        runner: &Runner,
        phase: &Phase,
        lag: u64,
        motion: Motion,
    ) -> Result<Option<Point>> {
        let simulation = match &mut self.simulation {
            Some(simulation) => simulation,
            none => none.insert(runner.start(&phase.world)?),
        };
        runner.advance_reporting(simulation, &(lag - std::mem::replace(&mut self.stepped, lag)).into())?;
        let census = simulation.census()?;
        if !phase.may_match(&census, motion) {
            return Ok(None);
        }
        phase.displacement_to(&Phase { world: simulation.world()?, census }, motion, runner)
    }
}

/// Finds a recurrence with the least period, and always succeeds if the simulation is in a cycle no longer than
/// `longest`. After a failure, the simulation is about `longest` generations further on.
pub(super) fn find_repeat(
    runner: &Runner,
    simulation: &mut Simulation,
    longest: u64,
    motion: Motion,
) -> Result<Option<Recurrence>> {
    match first_repeat(runner, simulation, longest, motion)? {
        // The period may be a multiple of the least one, if the first fingerprints were taken before the cycle began.
        // So the search is made again from a generation that is known to be in the cycle.
        Some((found, giant_steps)) if giant_steps > 0 => {
            *simulation = runner.start(&found.phase.world)?;
            Ok(Some(first_repeat(runner, simulation, found.period, motion)?.map_or(found, |(least, _)| least)))
        }
        found => Ok(found.map(|(found, _)| found)),
    }
}

/// Returns a generation soon after `world` that repeats, with its period. Returns `None` unless the world, a finite
/// grid, is in a cycle no longer than about `longest`.
pub(in crate::analysis) fn repeating_phase(
    runner: &Runner,
    world: &World,
    longest: u64,
) -> Result<Option<(World, u64)>> {
    let mut simulation = runner.start(world)?;
    let motion = Phase::of(&simulation)?.motion();
    Ok(find_repeat(runner, &mut simulation, longest, motion)?.map(|found| (found.phase.world, found.period)))
}

/// Finds a recurrence whose period may not be the least, and returns it with the number of giant steps taken.
fn first_repeat(
    runner: &Runner,
    simulation: &mut Simulation,
    longest: u64,
    motion: Motion,
) -> Result<Option<(Recurrence, u64)>> {
    /// The most fingerprints that are kept, however far the search may go.
    const MOST_BABY_STEPS: u64 = 1 << 16;
    // The giant step is a multiple of 8, because engines step several generations in one pass.
    let stride = (longest.isqrt() + 1).next_multiple_of(8).min(MOST_BABY_STEPS);
    let fingerprint = |simulation: &Simulation| Phase::of(simulation)?.fingerprint(motion, runner.budget());
    let (mut babies, mut has_tried_short) = (vec![fingerprint(simulation)?], false);
    for _ in 1..stride {
        runner.advance_reporting(simulation, &1u32.into())?;
        babies.push(fingerprint(simulation)?);
        // Most periods are far shorter than a giant step, so the first match among the baby steps is checked at once.
        if !has_tried_short && let Some(period) = lags_to(&babies, babies[babies.len() - 1]).find(|&lag| lag > 0) {
            let phase = Phase::of(simulation)?;
            simulation.free_spare_memory();
            if let Some(displacement) = PhaseReplay::default().displacement_after(runner, &phase, period, motion)? {
                return Ok(Some((Recurrence { phase, period, displacement }, 0)));
            }
            has_tried_short = true;
        }
    }
    let (phase, mut replay, mut giant) = (Phase::of(simulation)?, PhaseReplay::default(), babies[babies.len() - 1]);
    for giant_steps in 0..=longest / stride {
        if giant_steps > 0 {
            runner.advance_reporting(simulation, &stride.into())?;
            giant = fingerprint(simulation)?;
        }
        for period in lags_to(&babies, giant).map(|lag| giant_steps * stride + lag).filter(|&period| period > 0) {
            simulation.free_spare_memory();
            if let Some(displacement) = replay.displacement_after(runner, &phase, period, motion)? {
                return Ok(Some((Recurrence { phase, period, displacement }, giant_steps)));
            }
        }
    }
    Ok(None)
}

/// Finds `fingerprint` among `babies`, the fingerprints of consecutive generations. Lists how many generations each
/// match comes before the last of them, in rising order.
fn lags_to(babies: &[u64], fingerprint: u64) -> impl Iterator<Item = u64> {
    (0..).zip(babies.iter().rev()).filter(move |(_, baby)| **baby == fingerprint).map(|(lag, _)| lag)
}
