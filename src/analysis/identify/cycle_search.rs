//! Finds whether a world comes back to an earlier generation, in the same place or another.
//!
//! This is Brent's cycle search. One generation is kept as an *anchor*, and each later generation is compared with it.
//! When the run has doubled in length, a newer anchor takes its place.
//!
//! In an infinite world, the populations rule out nearly every generation, and a copy of the anchor is stepped to each
//! of the rest. Where populations rule out too few, and on a grid, where each count is costly, [`find_repeat`] looks at
//! only a few generations. Either way the cells themselves are compared: no hash is trusted. A bisection then finds
//! where the cycle begins.

use num_bigint::{BigInt, Sign};

use super::phase::{Motion, Phase};
use super::repeat::{PhaseReplay, Recurrence, find_repeat};
use crate::analysis::identity::{Cycle, PatternKind};
use crate::analysis::marks::walls;
use crate::analysis::runner::{Runner, saturated};
use crate::cells::geometry::Point;
use crate::cells::{Plane, Rect};
use crate::engine::Simulation;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::StateCode;
use crate::world::World;

/// The number of consecutive populations that must agree before two generations' cells are compared.
pub(super) const COMPARED_POPULATIONS: usize = 4;
/// Stepping a copy to check each generation whose populations match is slow if most are false alarms. After this many
/// of them for one kept generation, the search compares hashes of the cells instead.
const MOST_MISSES: u32 = 32;
/// The longest period that is looked for at the start of a search on a grid.
const FIRST_WINDOW: u64 = 256;

/// A generation that is kept so that later generations can be compared with it.
pub(super) struct AnchorPhase {
    phase: Phase,
    generation: u64,
    /// The last generation that has been compared with this anchor.
    compared: u64,
    replay: PhaseReplay,
    /// The number of generations that matched this anchor's populations without giving a cycle.
    misses: u32,
}

impl AnchorPhase {
    pub(super) fn new(phase: Phase, generation: u64) -> Self {
        Self { phase, generation, compared: generation, replay: PhaseReplay::default(), misses: 0 }
    }
}

/// A search for a cycle that closes within `most` generations of `world`.
pub(super) struct RepeatSearch<'a> {
    runner: &'a Runner<'a>,
    world: &'a World,
    most: u64,
    /// The rectangle around an infinite world's obstacles and walls, which may lie in a ship's way. `None` on a grid.
    fixed_area: Option<Rect>,
    /// Whether the world stays empty once its population is 0.
    pub(super) stays_dead: bool,
}

impl<'a> RepeatSearch<'a> {
    pub(super) fn new(runner: &'a Runner<'a>, world: &'a World, most: u64) -> Result<Self> {
        let (rule, budget) = (world.rule(), runner.budget());
        // A population of 0 is not always final. Under Investigator (`StateCode::First`), states above 1 are not
        // counted but can cause births. Under a few other rules, empty space itself causes births.
        let has_sources =
            rule.state_code() == StateCode::First && world.state_counts(budget)?.keys().any(|&state| state > 1);
        let stays_dead = !has_sources && !rule.fills_empty_space();
        Ok(Self { runner, world, most, fixed_area: fixed_area(world, budget)?, stays_dead })
    }

    /// Runs the whole search on a finite grid, looking for ever longer periods as the run grows.
    pub(super) fn on_grid(&self) -> Result<Option<Cycle>> {
        let mut simulation = self.runner.start(self.world)?;
        let motion = Phase::of(&simulation)?.motion();
        loop {
            let now = self.since_start(&simulation.world()?);
            let longest = if now < self.most { now.max(FIRST_WINDOW).min(self.most - now) } else { self.most };
            if let Some(repeat) = find_repeat(self.runner, &mut simulation, longest, motion)? {
                drop(simulation);
                return self.cycle_of(repeat).map(Some);
            }
            if now >= self.most {
                return Ok(None);
            }
        }
    }

    /// Compares an anchor with each generation whose population has been counted since the last call, and returns the
    /// cycle if one of them repeats the anchor.
    pub(super) fn compare(&self, anchor: &mut AnchorPhase, populations: &[u64]) -> Result<Option<Cycle>> {
        let from = |generation: u64| populations.get(generation as usize..generation as usize + COMPARED_POPULATIONS);
        while let Some(later) = from(anchor.compared + 1) {
            anchor.compared += 1;
            let lag = anchor.compared - anchor.generation;
            if lag > self.most || Some(later) != from(anchor.generation) {
                continue;
            }
            if anchor.misses == MOST_MISSES {
                (anchor.replay, anchor.compared) = (PhaseReplay::default(), anchor.compared + lag);
                if let Some(repeat) = self.lasting_repeat(&anchor.phase.world, self.most.min(2 * lag))? {
                    return self.cycle_of(repeat).map(Some);
                }
                continue;
            }
            anchor.misses += 1;
            if let Some(shift) = anchor.replay.displacement_after(self.runner, &anchor.phase, lag, Motion::Straight)? {
                if self.keeps_repeating(&anchor.phase, lag, &shift) {
                    anchor.replay = PhaseReplay::default();
                    return self.cycle(anchor.generation, lag, shift).map(Some);
                }
                anchor.compared += self.free_flight(&anchor.phase, lag, &shift).min(self.most);
            }
        }
        Ok(None)
    }

    /// Finds by fingerprints a repeat, of a period up to about `longest`, that no obstacle or wall will end.
    fn lasting_repeat(&self, world: &World, longest: u64) -> Result<Option<Recurrence>> {
        let find = |motion| find_repeat(self.runner, &mut self.runner.start(world)?, longest, motion);
        match find(Motion::Straight)? {
            // A ship that is heading for an obstacle may be sent back, as part of an oscillator. So the search is made
            // again for a repeat in the same place.
            Some(ship) if !self.keeps_repeating(&ship.phase, ship.period, &ship.displacement) => find(Motion::None),
            found => Ok(found),
        }
    }

    fn since_start(&self, later: &World) -> u64 {
        saturated(&(later.generation() - self.world.generation()))
    }

    /// Completes a recurrence into a cycle by finding the generation in which it begins.
    fn cycle_of(&self, Recurrence { phase, period, displacement }: Recurrence) -> Result<Cycle> {
        let (in_cycle, is_dead) = (self.since_start(&phase.world), self.stays_dead && phase.census.bounds.is_none());
        drop(phase);
        let cycle = self.cycle(in_cycle, period, displacement)?;
        Ok(if is_dead { Cycle::death_after(cycle.settles_after) } else { cycle })
    }

    /// Builds the cycle that generation `in_cycle` is known to be part of, by finding the generation in which it
    /// begins.
    fn cycle(&self, in_cycle: u64, period: u64, displacement: Point) -> Result<Cycle> {
        let (runner, budget, is_moving) = (self.runner, self.runner.budget(), displacement != Point::default());
        let settles_after = match &self.fixed_area {
            Some(fixed_area) if is_moving => self.last_departure(in_cycle, period, &displacement, fixed_area)?,
            _ => runner.first_generation(self.world, 0..in_cycle, |early, _| {
                let late = Phase::of_world(runner.after(early, period)?, budget)?;
                Phase::of_world(early.clone(), budget)?.is_moved_to(&late, &displacement, budget)
            })?,
        };
        let kind = if is_moving { PatternKind::Spaceship } else { PatternKind::stationary(period) };
        Ok(Cycle { kind, period, dx: displacement.x, dy: displacement.y, settles_after })
    }

    /// Finds the generation from which a ship keeps its course. The ship may have flown for a while before an obstacle
    /// changed it, so a bisection will not do. Every generation is checked, except while the ship is out of reach of
    /// the obstacles and walls.
    fn last_departure(&self, in_cycle: u64, period: u64, displacement: &Point, fixed_area: &Rect) -> Result<u64> {
        let (runner, mut settles_after, mut now) = (self.runner, 0, 0);
        if in_cycle == 0 {
            return Ok(0);
        }
        let mut pair: [Simulation; 2] = [runner.start(self.world)?, runner.start(self.world)?];
        runner.advance(&mut pair[1], period)?;
        while now < in_cycle {
            let early = Phase::of(&pair[0])?;
            let mut generations = 1;
            if !early.is_moved_to(&Phase::of(&pair[1])?, displacement, runner.budget())? {
                settles_after = now + 1;
            } else if let Some(bounds) = &early.census.bounds {
                let unfelt = self.distance(bounds, fixed_area) / u64::from(self.world.rule().reach());
                generations = unfelt.saturating_sub(period + 1).clamp(1, in_cycle - now);
            }
            pair.iter_mut().try_for_each(|simulation| runner.advance(simulation, generations))?;
            now += generations;
        }
        Ok(settles_after)
    }

    /// Whether a pattern that has repeated itself once will go on doing so. A ship does only if it is not flying
    /// towards the obstacles and walls, and is too far away to touch them within a period.
    fn keeps_repeating(&self, phase: &Phase, period: u64, displacement: &Point) -> bool {
        let (Some(reach), Some(fixed_area), false) =
            (self.reach_of(phase, period), &self.fixed_area, *displacement == Point::default())
        else {
            return true;
        };
        (0..2).any(|axis| {
            let ([before, beyond], moves) = (self.gaps(&reach, fixed_area, axis), displacement.along(axis).sign());
            (before.sign() == Sign::Plus && moves != Sign::Plus)
                || (beyond.sign() == Sign::Plus && moves != Sign::Minus)
        })
    }

    /// Returns the generations for which a ship is sure to fly on without meeting an obstacle or wall. It cannot come
    /// back to its place in that time, so the search skips them.
    fn free_flight(&self, phase: &Phase, period: u64, displacement: &Point) -> u64 {
        let Some((reach, fixed_area)) = self.reach_of(phase, period).zip(self.fixed_area.as_ref()) else { return 0 };
        let speed = displacement.x.magnitude().max(displacement.y.magnitude());
        self.distance(&reach, fixed_area).checked_div(saturated(speed)).unwrap_or(0).saturating_mul(period)
    }

    /// Returns the rectangle that holds every cell which a pattern can affect within this many generations.
    fn reach_of(&self, phase: &Phase, generations: u64) -> Option<Rect> {
        let distance = BigInt::from(generations) * self.world.rule().reach();
        phase.census.bounds.as_ref().map(|bounds| bounds.widened(&distance))
    }

    /// Returns the distance from `area` to `fixed` along the axis on which they are furthest apart, or 0 if they
    /// overlap.
    fn distance(&self, area: &Rect, fixed: &Rect) -> u64 {
        let gaps = (0..2).flat_map(|axis| self.gaps(area, fixed, axis));
        gaps.max().and_then(|gap| gap.to_biguint()).map_or(0, |gap| saturated(&gap))
    }

    /// Returns how far `area` lies before `fixed` along an axis, and how far beyond it. Round a tube, each distance is
    /// measured the shorter way.
    fn gaps(&self, area: &Rect, fixed: &Rect, axis: usize) -> [BigInt; 2] {
        let gap = |first: &Rect, second: &Rect| {
            let direct = second.first().along(axis) - first.last().along(axis);
            match self.world.topology().periods()[axis] {
                Some(side) => direct.min(first.first().along(axis) + side - second.last().along(axis)),
                None => direct,
            }
        };
        [gap(area, fixed), gap(fixed, area)]
    }
}

fn fixed_area(world: &World, budget: Budget) -> Result<Option<Rect>> {
    let fixed =
        walls(world).into_iter().chain([&world.cells().obstacles]).filter(|_| world.topology().grid().is_none());
    Plane::bounds_of_all(fixed, budget)
}
