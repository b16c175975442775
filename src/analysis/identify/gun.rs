//! Tests whether linear growth is a gun.
//!
//! A gun repeats in its *home*, the area that the world took up when its population became regular. So does the stream
//! of a rake that has left, and so does a wick, so those have to be ruled out.

use super::phase::{diameter, occupied_area};
use crate::analysis::marks::without_marks;
use crate::analysis::regularity::{candidate_periods, least_period};
use crate::analysis::runner::Runner;
use crate::cells::Rect;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::world::World;

pub(super) struct GunTest<'a> {
    runner: &'a Runner<'a>,
    /// A generation so late that stray ships have left `home`, the area that the world took up when its population
    /// became regular. Only a gun and its streams would still be there.
    far: &'a World,
    home: Rect,
}

impl<'a> GunTest<'a> {
    /// Returns the gun's period, or `None` if the world is not a gun. `period` is the period of the population, which
    /// has become regular by generation `present`.
    pub(super) fn period(runner: &'a Runner<'a>, present: &World, far: &'a World, period: u64) -> Result<Option<u64>> {
        let Some(home) = occupied_area(runner, present)? else { return Ok(None) };
        let (test, mut simulation) = (Self { runner, far, home }, runner.start_preferring(EngineKind::Hashlife, far)?);
        let at_home = test.within(far, &test.home)?;
        if at_home.census()?.bounds.is_none() {
            return Ok(None);
        }
        let repeats = |later: &World| test.are_same(&at_home, &test.within(later, &test.home)?);
        for multiple in candidate_periods(period) {
            runner.advance(&mut simulation, period)?;
            if repeats(&simulation.world()?)? {
                let diameter = diameter(runner, present)?;
                let is_gun = test.adds_only_ships(multiple)?
                    || (!test.has_built(multiple, diameter)? && test.goes_on_alone(multiple, diameter)?);
                return is_gun
                    .then(|| least_period(multiple, |divisor| repeats(&test.after(far, divisor)?)))
                    .transpose();
            }
        }
        Ok(None)
    }

    /// Whether all that the world adds is ships. The cells that it gains in some whole periods are stepped alone for as
    /// long again. If they are ships, they become exactly the cells that the world gains in that further time.
    fn adds_only_ships(&self, period: u64) -> Result<bool> {
        /// The least lag in generations, which is enough for a stray ship to move clear of where it was.
        const LEAST_LAG: u64 = 256;
        let (lag, budget) = (LEAST_LAG.next_multiple_of(period), self.runner.budget());
        let added = |earlier: &World, later: &World| {
            let (old, mut cells) =
                (earlier.cells().to_trees(budget)?.occupied(budget)?, later.cells().to_trees(budget)?);
            cells.states_mut().try_for_each(|plane| plane.difference(&old, budget).map(|new| *plane = new))?;
            later.with_planes(&cells.into_planes(), budget)
        };
        let later = self.after(self.far, lag)?;
        let (first, second) = (added(self.far, &later)?, added(&later, &self.after(&later, lag)?)?);
        Ok(first.census()?.population == second.census()?.population
            && self.are_same(&self.after(&first, lag)?, &second)?)
    }

    /// Whether the world has built something that stays, such as a wick or a wire, as opposed to a stream of ships. It
    /// has if some cell just outside `home`, the area of the supposed gun, is occupied for a whole period.
    fn has_built(&self, period: u64, diameter: u64) -> Result<bool> {
        let (budget, near) = (self.runner.budget(), self.home.widened(&diameter.into()));
        let occupied = |world: &World, area| self.within(world, area)?.cells().to_trees(budget)?.occupied(budget);
        let mut kept = occupied(self.far, &near)?.difference(&occupied(self.far, &self.home)?, budget)?;
        let mut simulation = self.runner.start_preferring(EngineKind::Hashlife, self.far)?;
        for _ in 1..period.max(2) {
            if kept.is_empty() {
                break;
            }
            self.runner.advance(&mut simulation, 1)?;
            kept = kept.intersection(&*occupied(&simulation.world()?, &near)?, budget)?;
        }
        Ok(!kept.is_empty())
    }

    /// Whether the supposed gun goes on repeating, and the world goes on growing, after the distant parts of its
    /// streams have been erased. This recognises guns whose streams have heads unlike the rest. A ship that is cut in
    /// two may wreck its stream, so several cuts are tried.
    fn goes_on_alone(&self, period: u64, diameter: u64) -> Result<bool> {
        const CUTS: u64 = 3;
        /// The generations to watch, for each cell of the home's diameter. A stream at c/4 crosses the cut area twice
        /// in that time.
        const WAIT: u64 = 24;
        let (at_home, wait) = (self.within(self.far, &self.home)?, diameter.saturating_mul(WAIT).min(1 << 16));
        'cuts: for margin in (0..CUTS).map(|nth| diameter + nth) {
            let cut = self.within(self.far, &self.home.widened(&margin.into()))?;
            let (population, mut simulation) =
                (cut.census()?.population, self.runner.start_preferring(EngineKind::Hashlife, &cut)?);
            let mut generations = 0;
            while generations < wait {
                let more = (generations / 2).max(1).next_multiple_of(period);
                self.runner.advance(&mut simulation, more)?;
                generations += more;
                // No stream of ships grows this fast. Stopping here saves waiting for an explosion to reach the home.
                let is_exploding = simulation.census()?.population > &population * (2 + generations / diameter);
                if is_exploding || !self.are_same(&at_home, &self.within(&simulation.world()?, &self.home)?)? {
                    continue 'cuts;
                }
            }
            return Ok(simulation.census()?.population > 2u32 * population);
        }
        Ok(false)
    }

    fn after(&self, world: &World, generations: u64) -> Result<World> {
        let mut simulation = self.runner.start_preferring(EngineKind::Hashlife, world)?;
        self.runner.advance(&mut simulation, generations)?;
        without_marks(self.runner, &simulation.world()?)
    }

    /// Returns a world that has only the cells inside `area`, without History's marks.
    fn within(&self, world: &World, area: &Rect) -> Result<World> {
        let (world, budget) = (without_marks(self.runner, world)?, self.runner.budget());
        world.with_planes(
            &world.cells().to_trees(budget)?.try_map(|tree| tree.clipped(area, budget))?.into_planes(),
            budget,
        )
    }

    fn are_same(&self, one: &World, other: &World) -> Result<bool> {
        let mut pairs = one.cells().states().zip(other.cells().states());
        pairs.try_fold(true, |all, (ours, theirs)| Ok(all && ours.is_same(theirs, self.runner.budget())?))
    }
}
