//! Separates a settled world by where its cells have been, for objects whose parts lie far apart in some phases.
//!
//! A ship's dying sparks touch nothing again, and a shuttled glider flies free for a while. But each came from the rest
//! of its object, so in a later generation the trails of the cells join them. The objects that are found there are
//! then taken back to the present.

use super::trace::{Trace, saturated};
use crate::analysis::objects::{Classifier, Separation};
use crate::analysis::regularity::Regularity;
use crate::analysis::runner::Runner;
use crate::error::Result;
use crate::world::World;

/// Generations in which the population has to repeat.
const MOST_WATCHED: u64 = 2048;
const STRIDE: u64 = 64;
/// The limit on generations times cells, or on a grid times words if those are more.
const MOST_WORK: u64 = 1 << 24;
/// The length of a trail, in periods of the population. Debris within a ship can last for several.
const TRAIL_PERIODS: u64 = 16;
/// No oscillator's population is expected to swell by more.
const MOST_SWELLING: u64 = 16;

/// Absent unless the population repeats from the start, and the world is small. `plain` is its usual separation.
pub(in crate::analysis) fn separate_by_trails<'a>(
    runner: &Runner<'a>,
    classifier: &mut Classifier,
    world: &World,
    plain: &Separation,
) -> Result<Option<Separation<'a>>> {
    let Some(generations) = trail_length(runner, world)? else { return Ok(None) };
    let (mut simulation, mut trails, budget) = (runner.start(world)?, plain.blank(), runner.budget());
    for _ in 0..generations {
        trails.load(&simulation.world()?.cells().to_disjoint(budget)?.live, &plain.origin)?;
        runner.advance(&mut simulation, 1)?;
    }
    let later = Separation::linked(&simulation.world()?, &trails, &plain.origin, classifier, budget, runner.cancel)?;
    let links = later.earlier_trails(classifier, generations)?;
    Separation::linked(world, &links, &later.origin, classifier, budget, runner.cancel).map(Some)
}

/// It is even, for the sake of rules that alternate.
fn trail_length(runner: &Runner, world: &World) -> Result<Option<u64>> {
    let population = saturated(&world.census()?.population);
    let words = world.topology().grid().map_or(0, |grid| u64::from(grid.width) * u64::from(grid.height) / 64);
    let watched = MOST_WATCHED.min(MOST_WORK / population.max(words).max(1) / STRIDE * STRIDE);
    if watched == 0 {
        return Ok(None);
    }
    let mut trace = Trace::start(runner, world)?;
    while trace.now() < watched {
        trace.extend_to(runner, trace.now() + STRIDE)?;
        if trace.populations.last() > Some(&(MOST_SWELLING * population)) {
            return Ok(None);
        }
    }
    let regularity = Regularity::of_degree(0, &trace.populations);
    Ok(regularity.map(|regularity| (TRAIL_PERIODS * regularity.period as u64).min(watched / 2)))
}
