//! Whether a world comes back to an earlier generation, in the same place or another.
//!
//! This is Brent's search. One generation is kept as an *anchor*, and each later one is compared with it, until as many
//! again have passed and a newer one takes its place. Populations rule out nearly every generation. The anchor is
//! stepped to each of the rest and compared cell for cell: no hash is trusted. A bisection finds where the cycle begins.

use num_bigint::{BigInt, Sign};

use super::phase::Phase;
use crate::analysis::identity::{Cycle, PatternKind};
use crate::analysis::runner::Runner;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::engine::Simulation;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::StateCode;
use crate::world::{Census, World};

/// The populations in a row that have to agree before cells are compared.
pub(super) const COMPARED_POPULATIONS: usize = 4;

pub(super) struct AnchorPhase {
    phase: Phase,
    generation: u64,
    /// The last generation that has been compared with it.
    compared: u64,
    /// Started when it is first needed, with the generation that it has reached.
    replay: Option<(Simulation, u64)>,
}

/// The first generation of a search, and what stays where it is in it.
pub(super) struct RepeatSearch<'a> {
    runner: &'a Runner<'a>,
    world: &'a World,
    fixed_area: Option<Rect>,
}

impl AnchorPhase {
    pub(super) fn new(phase: Phase, generation: u64) -> Self {
        Self { phase, generation, compared: generation, replay: None }
    }
}

impl<'a> RepeatSearch<'a> {
    pub(super) fn new(runner: &'a Runner<'a>, world: &'a World) -> Result<Self> {
        Ok(Self { runner, world, fixed_area: fixed_area(world, runner.budget())? })
    }

    /// Compares an anchor with the generations whose populations have become known since the last time.
    pub(super) fn compare(&self, anchor: &mut AnchorPhase, populations: &[u64]) -> Result<Option<Cycle>> {
        let from = |generation: u64| populations.get(generation as usize..generation as usize + COMPARED_POPULATIONS);
        while let Some(later) = from(anchor.compared + 1) {
            anchor.compared += 1;
            let period = anchor.compared - anchor.generation;
            if Some(later) == from(anchor.generation)
                && let Some(displacement) = self.displacement(anchor)?
                && self.keeps_repeating(&displacement, period, &anchor.phase.census)
            {
                anchor.replay = None;
                return self.cycle(anchor.generation, period, displacement).map(Some);
            }
        }
        Ok(None)
    }

    fn displacement(&self, anchor: &mut AnchorPhase) -> Result<Option<Point>> {
        /// Between reports of progress.
        const STRIDE: u64 = 32;
        let (replay, reached) = match &mut anchor.replay {
            Some(replay) => replay,
            none => none.insert((self.runner.start(&anchor.phase.world)?, anchor.generation)),
        };
        while *reached < anchor.compared {
            let generations = STRIDE.min(anchor.compared - *reached);
            self.runner.advance(replay, generations)?;
            *reached += generations;
            self.runner.report(generations);
        }
        let census = replay.census()?;
        if !anchor.phase.may_match(&census) {
            return Ok(None);
        }
        anchor.phase.displacement_to(&Phase { world: replay.world()?, census }, self.runner.budget())
    }

    fn cycle(&self, in_cycle: u64, period: u64, displacement: Point) -> Result<Cycle> {
        let (runner, is_moving) = (self.runner, displacement != Point::default());
        let repeats = |early: &Simulation, late: &Simulation| -> Result<bool> {
            let moved = Phase::of(early)?.displacement_to(&Phase::of(late)?, runner.budget())?;
            Ok(moved.as_ref() == Some(&displacement))
        };
        let pair = |early: &World| -> Result<[Simulation; 2]> {
            let mut late = runner.start(early)?;
            runner.advance(&mut late, period)?;
            Ok([runner.start(early)?, late])
        };
        let mut settles_after = 0;
        if in_cycle > 0 && is_moving && self.fixed_area.is_some() {
            // It may have flown for a while before an obstacle changed it, so every generation has to be tried.
            let mut pair = pair(self.world)?;
            for generation in 0..in_cycle {
                settles_after = if repeats(&pair[0], &pair[1])? { settles_after } else { generation + 1 };
                pair.iter_mut().try_for_each(|simulation| runner.advance(simulation, 1))?;
            }
        } else {
            let is_in_cycle = |early: &World, _| pair(early).and_then(|[early, late]| repeats(&early, &late));
            settles_after = runner.first_generation(self.world, 0..in_cycle, is_in_cycle)?;
        }
        let kind = if is_moving { PatternKind::Spaceship } else { PatternKind::stationary(period) };
        Ok(Cycle { kind, period, dx: displacement.x, dy: displacement.y, settles_after })
    }

    /// Whether a pattern that has repeated itself will go on doing so, which a ship does only once it is leaving the
    /// obstacles behind and is too far to touch them within a period.
    fn keeps_repeating(&self, displacement: &Point, period: u64, census: &Census) -> bool {
        let (Some(bounds), Some(obstacles), false) =
            (&census.bounds, &self.fixed_area, *displacement == Point::default())
        else {
            return true;
        };
        let reach = bounds.widened(&(period * u64::from(self.world.rule().reach())).into());
        let (before, beyond) = (obstacles.first().minus(&reach.last()), reach.first().minus(&obstacles.last()));
        let is_clear = |moves: &BigInt, before: &BigInt, beyond: &BigInt| {
            (before.sign() == Sign::Plus && moves.sign() != Sign::Plus)
                || (beyond.sign() == Sign::Plus && moves.sign() != Sign::Minus)
        };
        is_clear(&displacement.x, &before.x, &beyond.x) || is_clear(&displacement.y, &before.y, &beyond.y)
    }
}

/// What stays where it is in an infinite world, and may be in a ship's way.
fn fixed_area(world: &World, budget: Budget) -> Result<Option<Rect>> {
    let marks = world.cells().higher.iter().filter(|_| world.rule().state_code() == StateCode::Odd);
    let layers = marks.chain([&world.cells().obstacles]).filter(|_| world.topology().grid().is_none());
    layers.map(|layer| layer.bounds(budget)).collect::<Result<Vec<_>>>().map(Rect::around)
}
