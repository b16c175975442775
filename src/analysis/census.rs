//! Runs a world until it settles, and counts its objects.

use super::identify::{describe, saturated, search, separate_by_trails};
#[cfg(feature = "window")]
use super::objects::ObjectCount;
use super::objects::{Ash, Classifier, ObjectCensus, Separation};
use super::regularity::Regularity;
use super::runner::Runner;
#[cfg(feature = "window")]
use crate::cells::geometry::Point;
use crate::engine::Setup;
use crate::error::{Error, Result};
use crate::world::World;

/// Generations between counts of the population. Most periods of ash divide it, and so does a step of `tiles`.
const STRIDE: u64 = 24;
/// On a grid a count costs as much as many generations, and the engine itself notices when all of it repeats.
const GRID_STRIDE: u64 = 720;
/// From here on, at each doubling, a population that is regular but has not been proved ash is given a full search.
const FIRST_SEARCH: u64 = 1024;
/// Before a grid is given up, it is searched for a period this long. Engines notice some only after many laps.
const LAST_SEARCH: u64 = 4096;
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
        counter.count(&world)
    }

    #[cfg(feature = "window")]
    pub(super) fn object_at(&mut self, world: &World, cell: &Point) -> Result<Option<ObjectCount>> {
        let (world, mut counter) = self.prepare(world)?;
        ObjectCount::at(&counter.resolve(&world)?.0, counter.classifier, cell)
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
        let plain = self.runner.with_dead_background(&self.runner.without_marks(world)?)?;
        let kept = self.classifier.take().filter(|classifier| classifier.rule() == plain.rule());
        let classifier = kept.or_else(|| Classifier::new(plain.rule(), &self.runner.setup)).ok_or_else(|| {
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

    fn count(&mut self, world: &World) -> Result<ObjectCensus> {
        Ok(self.resolve(&self.runner.with_dead_background(world)?)?.1)
    }

    /// The best separation that can be found, and its census.
    fn resolve(&mut self, world: &World) -> Result<(Separation<'a>, ObjectCensus)> {
        let mut separation = self.separate(world)?;
        let mut census = ObjectCensus::of(&separation, self.classifier, world.generation())?;
        // A ship that does not escape may be part of an oscillator.
        let has_ships = census.total() > 1 && census.objects().any(|object| object.apgcode.starts_with("xq"));
        let is_in_doubt = census.unresolved > 0
            || (has_ships
                && (world.topology().grid().is_some() || Ash::prove(&separation, self.classifier)?.is_none()));
        if is_in_doubt && let Some(joined) = separate_by_trails(self.runner, self.classifier, world, &separation)? {
            separation = joined;
            census = ObjectCensus::of(&separation, self.classifier, world.generation())?;
        }
        if census.unresolved > 0 && separation.drop_chaotic_envelopes(self.classifier)? {
            census = ObjectCensus::of(&separation, self.classifier, world.generation())?;
        }
        Ok((separation, census))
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
                return self.count(&simulation.into_world()?);
            }
            let population = saturated(&simulation.census()?.population);
            populations.push(population);
            if !is_finite && (now >= most || (now >= next_proof && Regularity::ends_repeating(&populations, 2))) {
                let present = simulation.world()?;
                let separation = self.separate(&present)?;
                if Ash::prove(&separation, self.classifier)?.is_some() {
                    return ObjectCensus::of(&separation, self.classifier, present.generation());
                }
                next_proof = now + now / 8;
            }
            let is_over = now >= most || population > largest;
            if now >= next_search || is_over {
                next_search = 2 * now;
                let is_regular = Regularity::of(&populations).is_some();
                let census = match is_finite {
                    // On a grid, the way into the cycle is of no interest.
                    true if is_regular => self.search(&simulation.world()?, now)?,
                    true if is_over => self.search(&simulation.world()?, now.min(LAST_SEARCH))?,
                    false if is_regular => self.search(world, now)?,
                    _ => None,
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

    /// For what is regular in some way that separation alone does not show.
    fn search(&mut self, world: &World, most: u64) -> Result<Option<ObjectCensus>> {
        let runner = self.runner;
        let found = search(runner, world, most, Some(self.classifier))?;
        let Some(fate) = &found.fate else { return Ok(None) };
        let settled = found.ash.clone().map_or_else(|| runner.after(world, fate.settles_after), Ok)?;
        let (settled, rule) = (runner.with_dead_background(&settled)?, world.rule());
        if let Some(growth) = &found.growth {
            // The unresolved clusters are the source of the growth, which is counted by its own code.
            let mut census = ObjectCensus::of(&self.separate(&settled)?, self.classifier, settled.generation())?;
            census.unresolved = 0;
            census.insert(growth.apgcode(runner, self.classifier)?, rule, 1, Vec::new());
            return Ok(Some(census));
        }
        let mut census = self.count(&settled)?;
        if census.unresolved > 0 && found.cycle.is_some() {
            // It is too large, or takes too long, to be pulled apart.
            let whole = describe(runner, world, most, Some(self.classifier), found)?;
            if let Some(apgcode) = whole.apgcode {
                census = ObjectCensus::empty(settled.generation());
                census.insert(apgcode, rule, 1, settled.census()?.bounds.into_iter().collect());
            }
        }
        Ok(Some(census))
    }
}
