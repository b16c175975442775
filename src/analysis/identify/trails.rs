//! Separates a world by where its cells are about to go, for objects whose parts lie far apart in some phases. The
//! *trails* are all the cells that are alive at any time in the coming generations.
//!
//! A ship's dying sparks touch nothing again, and a shuttled glider flies free for a while. But each came from the rest
//! of its object, so in a later generation the trails join it to that object. The objects that are found in that
//! generation are then moved back to the present.
//!
//! Making trails means stepping up to about a thousand generations under a History rule. So a census makes them only
//! where a cluster is unresolved or a ship does not escape, and an ordinary soup does not need them.

use super::trace::Trace;
use crate::analysis::marks::without_marks;
use crate::analysis::objects::{Classifier, DisturbanceTest, Patience, Separation, SparseBitmap};
use crate::analysis::regularity::Regularity;
use crate::analysis::runner::{Runner, saturated};
use crate::cells::Planes;
use crate::cells::geometry::Point;
use crate::error::Result;
use crate::rule::Suffix;
use crate::world::{Spec, World};

/// The generations for which a world that is still changing is followed, under a rule of range 1.
const HORIZON: u64 = 1024;
/// The length of a trail, in periods of the population. Debris within a ship can last for several.
const TRAIL_PERIODS: u64 = 16;

/// The cells that are alive at any time in the next generations of a world, and the last of those generations.
pub(in crate::analysis) struct Trails {
    /// The union of the live cells of all those generations.
    cells: SparseBitmap,
    /// The point from which positions in `cells` count, which is also the origin of the world's separation.
    origin: Point,
    /// The length of the trails. It is even, so that a rule that alternates ends in the phase that it began
    /// in.
    generations: u64,
    /// The world after `generations`.
    later: World,
    patience: Patience,
}

impl Trails {
    /// Follows a world for a time that suits `period`, the period of its cells or its population if either has one.
    /// `plain` is the world's ordinary separation.
    pub(in crate::analysis) fn new(
        runner: &Runner,
        world: &World,
        plain: &Separation,
        period: Option<u64>,
    ) -> Result<Self> {
        let horizon = horizon(world);
        let generations =
            period.map_or(horizon, |period| period.saturating_mul(TRAIL_PERIODS).min(horizon).max(period));
        Self::of_length(runner, world, plain, generations, Patience::for_period(period))
    }

    fn of_length(
        runner: &Runner,
        world: &World,
        plain: &Separation,
        generations: u64,
        patience: Patience,
    ) -> Result<Self> {
        let (generations, mut cells) = (generations.next_multiple_of(2), plain.blank());
        let later = follow(runner, world, generations, &mut cells, &plain.origin)?;
        Ok(Self { cells, origin: plain.origin.clone(), generations, later, patience })
    }

    /// Makes shorter trails of the same world, for ships whose long trails run into something else. The length is
    /// divided by `4^times`. `plain` is the world's separation so far. Returns `None` if they would be too short to be
    /// of use.
    pub(in crate::analysis) fn shorter(
        &self,
        runner: &Runner,
        world: &World,
        plain: &Separation,
        times: u32,
    ) -> Result<Option<Self>> {
        const SHORTEST: u64 = 64;
        let generations =
            Some(self.generations.min(HORIZON) >> (2 * times)).filter(|&generations| generations >= SHORTEST);
        generations.map(|generations| Self::of_length(runner, world, plain, generations, self.patience)).transpose()
    }

    /// Separates `world`, where the trails start, so that parts which the trails join are one cluster. Also returns
    /// whether the trails join everything into one cluster. Parts that `known` has joined stay joined.
    pub(in crate::analysis) fn separate<'a>(
        &self,
        runner: &Runner<'a>,
        classifier: &mut Classifier,
        world: &World,
        known: Option<&Separation>,
    ) -> Result<(Separation<'a>, bool)> {
        let (budget, cancel) = (runner.budget(), runner.cancel);
        let later = Separation::without_envelopes(&self.later, classifier, budget, cancel)?;
        let later = later.linked(&self.cells, &self.origin, self.patience, classifier)?;
        let ((links, clusters), origin) = (later.earlier_trails(classifier, self.generations)?, later.origin.clone());
        drop(later);
        let mut present = Separation::without_envelopes(world, classifier, budget, cancel)?;
        known.into_iter().try_for_each(|known| present.link_as(known))?;
        Ok((present.linked(&links, &origin, self.patience, classifier)?, clusters == 1))
    }

    /// Turns the trails into a test of which clusters are disturbed, in the world where the trails start.
    pub(in crate::analysis) fn disturbance(
        self,
        separation: &Separation,
        classifier: &mut Classifier,
    ) -> Result<DisturbanceTest> {
        DisturbanceTest::new(separation, classifier, self.cells, &self.later, self.generations)
    }
}

/// Returns the number of generations for which trails are recorded. A long-range rule gets fewer, because its patterns
/// move faster and each generation costs more.
fn horizon(world: &World) -> u64 {
    (HORIZON / u64::from(world.rule().reach()).isqrt()).next_multiple_of(2)
}

/// Steps a world, adds the live cells of all its generations to `trails`, and returns the last generation.
fn follow(
    runner: &Runner,
    world: &World,
    generations: u64,
    trails: &mut SparseBitmap,
    origin: &Point,
) -> Result<World> {
    /// Limits the work of recording trails under a rule that has no History form. If copying every generation would
    /// take more than this many cells, or words of a grid, only every few generations are copied.
    const MOST_WORK: u64 = 1 << 26;
    let (world, budget) = (without_marks(runner, world)?, runner.budget());
    if let Ok(rule) = world.rule().with_suffix(Suffix::History) {
        let traced = runner.after(&world.with_spec(Spec { rule, ..world.spec() }, budget)?.0, generations)?;
        let cells = traced.cells().to_disjoint(budget)?;
        cells.states().take(2).try_for_each(|plane| trails.load(plane, origin))?;
        let later = world.with_planes(&Planes { live: cells.live, ..world.cells().clone() }, budget)?;
        return Ok(later.with_generation(traced.generation().clone()));
    }
    let (mut simulation, mut left) = (runner.start(&world)?, generations);
    let words = world.topology().grid().map_or(0, |grid| grid.cells() / 64);
    while left > 0 {
        trails.load(&simulation.world()?.cells().to_disjoint(budget)?.live, origin)?;
        let work = saturated(&simulation.census()?.population).max(words).saturating_mul(generations);
        let stride = (work / MOST_WORK).clamp(1, left);
        runner.advance(&mut simulation, stride)?;
        left -= stride;
    }
    simulation.world()
}

/// Returns the period of a world's population, if the population repeats from the start and within the horizon.
pub(in crate::analysis) fn population_period(runner: &Runner, world: &World) -> Result<Option<u64>> {
    const STRIDE: u64 = 64;
    /// A population that grows by more than this factor is taken not to be an oscillator's.
    const MOST_SWELLING: u64 = 16;
    /// Limits the time spent watching a large world. Once `generations stepped * first population` reaches this, a
    /// period that fits the populations so far is accepted without stepping further.
    const MOST_WORK: u64 = 1 << 24;
    /// A population this large that has halved or doubled is taken to have no period.
    const MANY_CELLS: u64 = 1 << 20;
    let (mut trace, horizon) = (Trace::start(runner, world)?, horizon(world));
    let first = trace.populations[0];
    loop {
        trace.extend_to(runner, trace.now() + STRIDE)?;
        let (now, populations) = (trace.now(), &trace.populations);
        if populations[now as usize] > first.saturating_mul(MOST_SWELLING)
            || (now >= horizon && !populations[1..].contains(&first))
        {
            return Ok(None);
        }
        if now >= 2 * horizon || now.saturating_mul(first) >= MOST_WORK {
            let period = Regularity::of_degree(0, populations).map(|found| found.period as u64);
            // A very large world is costly to watch, so it is given up if its population has halved or doubled. If it
            // were periodic, the swings of its many parts would mostly cancel out.
            let has_swung = first >= MANY_CELLS && !(first / 2..2 * first).contains(&populations[now as usize]);
            if period.is_some() || has_swung || now >= 2 * horizon {
                return Ok(period);
            }
        }
    }
}
