//! Runs a world until it settles, and counts its objects.

use super::identify::{Trails, describe, population_period, repeating_phase, search, widest_gap};
use super::identity::PatternKind;
use super::marks::{rule_of_objects, walls, without_marks};
use super::objects::ObjectCount;
use super::objects::{Ash, Classifier, ObjectCensus, Separation};
use super::regularity::Regularity;
use super::runner::{Runner, saturated};
use crate::cells::geometry::Point;
use crate::engine::Setup;
use crate::error::{Error, Result};
use crate::world::{Topology, World};

/// Generations between counts of the population. Most periods of ash divide it, and so does a step of `tiles`.
const STRIDE: u64 = 24;
/// On a grid a count costs as much as many generations, and the engine itself notices when all of it repeats.
const GRID_STRIDE: u64 = 720;
/// From here on, at each doubling, a population that is regular but has not been proved ash is given a full search.
const FIRST_SEARCH: u64 = 1024;
/// An infinite world is taken to be exploding once its population is past this, and has grown by this factor.
const EXPLOSION_CELLS: u64 = 1 << 17;
const EXPLOSION_FACTOR: u64 = 16;

pub(super) struct CensusTaker<'a> {
    runner: Runner<'a>,
    /// Kept from one world to the next, as long as their rule is the same.
    classifier: Option<Classifier>,
}

impl<'a> CensusTaker<'a> {
    pub(super) fn new(runner: Runner<'a>) -> Self {
        Self { runner, classifier: None }
    }

    /// The objects that a world has now.
    pub(super) fn as_it_is(&mut self, world: &World) -> Result<ObjectCensus> {
        let (world, mut counter) = self.prepare(world)?;
        counter.count(&world, None)
    }

    pub(super) fn object_at(&mut self, world: &World, cell: &Point) -> Result<Option<ObjectCount>> {
        let (world, mut counter) = self.prepare(world)?;
        ObjectCount::at(&counter.separate_quickly(&world)?, counter.classifier, cell)
    }

    /// Fails if there can be no census of a world's later generations.
    pub(super) fn check_rule(&mut self, world: &World) -> Result<()> {
        self.prepare(world).map(drop)
    }

    /// The objects that a world settles into, if it does so within `most` generations.
    pub(super) fn once_settled(&mut self, world: &World, most: u64) -> Result<ObjectCensus> {
        let (world, mut counter) = self.prepare(world)?;
        counter.settle(&world, most)
    }

    fn prepare(&mut self, world: &World) -> Result<(World, ObjectCounter<'_>)> {
        let plain = self.runner.with_dead_background(&without_marks(&self.runner, world)?)?;
        let rule = rule_of_objects(&plain);
        let kept = self.classifier.take().filter(|classifier| classifier.rule() == rule);
        let classifier = kept.or_else(|| Classifier::new(rule, &self.runner.setup)).ok_or_else(|| {
            let needs = "two states, square or hexagonal cells, and empty space that stays empty";
            Error::unsupported(format!("there is no census under {}: it needs {needs}", world.rule()))
        })?;
        Ok((plain, ObjectCounter { runner: &self.runner, classifier: self.classifier.insert(classifier) }))
    }
}

struct ObjectCounter<'a> {
    runner: &'a Runner<'a>,
    classifier: &'a mut Classifier,
}

impl<'a> ObjectCounter<'a> {
    fn separate(&mut self, world: &World) -> Result<Separation<'a>> {
        Separation::new(world, self.classifier, self.runner.budget(), self.runner.cancel)
    }

    fn tally(&mut self, separation: &Separation, world: &World) -> Result<ObjectCensus> {
        ObjectCensus::of(separation, self.classifier, world.generation(), None)
    }

    /// Whether some clusters may be parts of one object. A ship that does not escape may be part of an oscillator.
    fn is_in_doubt(&mut self, separation: &Separation, census: &ObjectCensus, world: &World) -> Result<bool> {
        let has_ships = census.total() > 1 && census.objects().any(|object| object.apgcode.starts_with("xq"));
        Ok(census.unresolved > 0
            || (has_ships && (world.topology().grid().is_some() || Ash::prove(separation, self.classifier)?.is_none())))
    }

    /// The objects that a world has now. `period` is that of its cells or its population, if one is known.
    fn count(&mut self, world: &World, period: Option<u64>) -> Result<ObjectCensus> {
        let (runner, world) = (self.runner, &self.runner.with_dead_background(world)?);
        let mut separation = self.separate(world)?;
        let mut census = self.tally(&separation, world)?;
        let is_all_chaos = period.is_none() && separation.is_chaos() && census.total() == 0;
        if is_all_chaos || !self.is_in_doubt(&separation, &census, world)? {
            return Ok(census);
        }
        let period = period.max(population_period(runner, world)?);
        // Beside an edge or an obstacle, small clusters are unresolved too, and must not be counted as one vast object.
        let is_bare_plane = world.topology() == Topology::Unbounded && !world.has_obstacles() && walls(world).is_none();
        let trails = Trails::new(runner, world, &separation, period)?;
        if period.is_some() || !separation.is_chaos() {
            drop(separation);
            let is_one_piece;
            (separation, is_one_piece) = trails.separate(runner, self.classifier, world, None)?;
            census = self.tally(&separation, world)?;
            if let Some(period) = period.filter(|_| is_bare_plane && census.unresolved > 0)
                && let Some(whole) = self.count_as_one(world, period, is_one_piece)?
            {
                return Ok(whole);
            }
        }
        if census.unresolved > 0 && separation.drop_chaotic_envelopes(self.classifier)? {
            census = self.tally(&separation, world)?;
        }
        let mut times = 1;
        while census.unresolved > 0
            && !separation.is_chaos()
            && let Some(short) = trails.shorter(runner, world, &separation, times)?
        {
            let mut finer = short.separate(runner, self.classifier, world, Some(&separation))?.0;
            finer.drop_chaotic_envelopes(self.classifier)?;
            let recount = self.tally(&finer, world)?;
            if recount.unresolved < census.unresolved {
                (separation, census) = (finer, recount);
            }
            times += 1;
        }
        if census.unresolved == 0 || census.total() == 0 {
            return Ok(census);
        }
        let mut disturbance = trails.disturbance(&separation, self.classifier)?;
        // A ship that crosses a twisted seam only seems to be used up.
        if period.is_some() && !matches!(world.topology(), Topology::Glued(_)) {
            disturbance.doubt_all_within(&separation, self.classifier)?;
        }
        ObjectCensus::of(&separation, self.classifier, world.generation(), Some(&disturbance))
    }

    /// For a world that may be one object, too large to be stepped as a cluster. Absent unless it repeats and holds
    /// together. `is_one_piece` says whether its trails are joined, as those of a ship's long streams of gliders are not.
    fn count_as_one(&mut self, world: &World, period: u64, is_one_piece: bool) -> Result<Option<ObjectCensus>> {
        // The period of the cells can be a few times the population's.
        let (runner, most) = (self.runner, period.saturating_mul(4));
        let found = search(runner, world, most, None)?;
        let Some(cycle) = found.cycle.as_ref().filter(|cycle| cycle.settles_after == 0) else { return Ok(None) };
        // Nothing in a stream is further from the next than light and the ship together go in one period.
        let furthest = cycle.period.saturating_mul(2 * u64::from(world.rule().reach()));
        if !(is_one_piece || (cycle.kind == PatternKind::Spaceship && widest_gap(world, runner.budget())? <= furthest))
        {
            return Ok(None);
        }
        let Some(apgcode) = describe(runner, world, most, Some(self.classifier), found)?.apgcode else {
            return Ok(None);
        };
        let (mut census, place) =
            (ObjectCensus::empty(world.generation()), world.cells().live.bounds(runner.budget())?);
        census.insert(apgcode, self.classifier.rule(), 1, place.into_iter().collect());
        Ok(Some(census))
    }

    /// A separation for naming one object at once, which does not wait to see whether chaos disturbs it.
    fn separate_quickly(&mut self, world: &World) -> Result<Separation<'a>> {
        let (runner, mut separation) = (self.runner, self.separate(world)?);
        let census = self.tally(&separation, world)?;
        if self.is_in_doubt(&separation, &census, world)? {
            if let period @ Some(_) = population_period(runner, world)? {
                separation =
                    Trails::new(runner, world, &separation, period)?.separate(runner, self.classifier, world, None)?.0;
            }
            separation.drop_chaotic_envelopes(self.classifier)?;
        }
        Ok(separation)
    }

    /// For a grid that its engine has proved to repeat within `most` generations.
    fn count_periodic(&mut self, world: &World, most: u64) -> Result<ObjectCensus> {
        let world = self.runner.with_dead_background(world)?;
        let separation = self.separate(&world)?;
        let census = self.tally(&separation, &world)?;
        if !self.is_in_doubt(&separation, &census, &world)? {
            return Ok(census);
        }
        drop(separation);
        let period = repeating_phase(self.runner, &world, most)?.map(|(_, period)| period);
        self.count(&world, period)
    }

    fn settle(&mut self, world: &World, most: u64) -> Result<ObjectCensus> {
        let (runner, is_finite) = (self.runner, world.topology().grid().is_some());
        // An engine that skips nothing does not look for a period either.
        let skipping = Runner::new(&Setup { skips: true, ..runner.setup.clone() }, runner.cancel, None);
        let mut simulation = skipping.start(world)?;
        let mut populations = vec![saturated(&simulation.census()?.population)];
        let largest =
            if is_finite { u64::MAX } else { EXPLOSION_CELLS.max(populations[0].saturating_mul(EXPLOSION_FACTOR)) };
        let (stride, mut now) = (if is_finite { GRID_STRIDE } else { STRIDE }, 0);
        let (mut next_proof, mut next_search) = (0, if is_finite { 16 * GRID_STRIDE } else { FIRST_SEARCH });
        loop {
            runner.advance(&mut simulation, stride)?;
            now += stride;
            runner.report(stride);
            if simulation.is_periodic() {
                return self.count_periodic(&simulation.into_world()?, now);
            }
            let population = saturated(&simulation.census()?.population);
            populations.push(population);
            if !is_finite && (now >= most || (now >= next_proof && Regularity::ends_repeating(&populations, 2))) {
                let present = simulation.world()?;
                let separation = self.separate(&present)?;
                if Ash::prove(&separation, self.classifier)?.is_some() {
                    return self.tally(&separation, &present);
                }
                next_proof = now + now / 8;
            }
            let is_over = now >= most || population > largest;
            if now >= next_search || is_over {
                next_search = 2 * now;
                let is_regular = Regularity::of(&populations).is_some();
                // Counts this far apart do not show a long period, so whatever has not grown gets a last search.
                let is_worthwhile = is_regular || (now >= most && (is_finite || has_stopped_growing(&populations)));
                simulation.free_spare_memory();
                let census = match (is_worthwhile, is_finite) {
                    (false, _) => None,
                    // On a grid, the way into the cycle is of no interest.
                    (true, true) => self.count_if_periodic(&simulation.world()?, now)?,
                    (true, false) => self.search(world, now)?,
                };
                if let Some(census) = census {
                    return Ok(census);
                }
            }
            if is_over {
                return Ok(ObjectCensus::unsettled(simulation.generation()));
            }
        }
    }

    /// Absent unless a grid is in a cycle of at most `longest` generations.
    fn count_if_periodic(&mut self, world: &World, longest: u64) -> Result<Option<ObjectCensus>> {
        let found = repeating_phase(self.runner, world, longest)?;
        found.map(|(phase, period)| self.count(&phase, Some(period))).transpose()
    }

    /// For what is regular in some way that separation alone does not show.
    fn search(&mut self, world: &World, most: u64) -> Result<Option<ObjectCensus>> {
        let runner = self.runner;
        let found = search(runner, world, most, Some(self.classifier))?;
        let Some(fate) = &found.fate else { return Ok(None) };
        let settled = found.ash.clone().map_or_else(|| runner.after(world, fate.settles_after), Ok)?;
        let Some(growth) = &found.growth else { return self.count(&settled, Some(fate.period)).map(Some) };
        // The unresolved clusters are the source of the growth, which is counted by its own code.
        let settled = runner.with_dead_background(&settled)?;
        let separation = self.separate(&settled)?;
        let mut census = self.tally(&separation, &settled)?;
        census.unresolved = 0;
        census.insert(growth.apgcode(runner, self.classifier)?, self.classifier.rule(), 1, Vec::new());
        Ok(Some(census))
    }
}

/// Whether the later half of a series rises little above the earlier.
fn has_stopped_growing(populations: &[u64]) -> bool {
    let (earlier, later) = populations.split_at(populations.len() / 2);
    let [earlier, later] = [earlier, later].map(|half| half.iter().copied().max().unwrap_or(0));
    later <= earlier.saturating_add(earlier / 4)
}
