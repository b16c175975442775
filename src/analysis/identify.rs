//! Whether a world dies, stands still, oscillates or travels.
//!
//! This is Brent's search for a cycle. One generation is kept, and each later one is compared with it, until as many
//! again have passed and a newer one takes its place. Counts rule out nearly every generation, and the rest are
//! compared cell for cell: no hash is trusted. A bisection then finds where the cycle begins.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use num_bigint::{BigInt, Sign};

use super::identity::{Identity, PatternKind};
use super::phase::Phase;
use crate::cells::geometry::Point;
use crate::cells::{Layer, Rect};
use crate::engine::{Purpose, Setup, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::threads;
use crate::rule::StateCode;
use crate::world::{Boundary, Census, Spec, Topology, World};

pub(crate) const DEFAULT_GENERATIONS: u64 = 20_000;

/// Finds what a world becomes, if it is empty or has repeated itself within `most` generations.
/// `progress` is kept at the number of generations searched. A cancelled search finds nothing.
pub(crate) fn identify(
    world: &World,
    most: u64,
    setup: &Setup,
    cancel: &AtomicBool,
    progress: &AtomicU64,
) -> Result<Option<Identity>> {
    // Steps of one generation are too short to hand to other threads each time.
    let pool = threads::pool(setup.threads)?;
    let setup =
        Setup { threads: None, purpose: Purpose::Search, budget: setup.budget.without_ledger(), ..setup.clone() };
    let search = Search { setup, cancel, progress };
    let found = pool.install(|| search.run(&without_marks(world, search.setup.budget)?, most))?;
    Ok(found.filter(|_| !search.is_cancelled()))
}

/// History and Super reduced to their live cells, unless there are cells of state 6, which kill.
fn without_marks(world: &World, budget: Budget) -> Result<World> {
    if world.rule().state_code() != StateCode::Odd || world.state_counts(budget)?.contains_key(&6) {
        return Ok(world.clone());
    }
    Ok(world.with_spec(Spec { rule: world.rule().without_suffix(), ..world.spec() }, budget)?.0)
}

/// What stays where it is in an infinite world, and may be in a ship's way.
fn fixed_area(world: &World, budget: Budget) -> Result<Option<Rect>> {
    let marks = world.cells().higher.iter().filter(|_| world.rule().state_code() == StateCode::Odd);
    let layers = marks.chain([&world.cells().obstacles]).filter(|_| world.topology().grid().is_none());
    layers.map(|layer| layer.bounds(budget)).collect::<Result<Vec<_>>>().map(Rect::around)
}

struct Search<'a> {
    setup: Setup,
    cancel: &'a AtomicBool,
    progress: &'a AtomicU64,
}

impl Search<'_> {
    fn run(&self, world: &World, most: u64) -> Result<Option<Identity>> {
        let mut simulation = self.start(world)?;
        let (obstacles, rule) = (fixed_area(world, self.setup.budget)?, world.rule());
        // Some of Investigator's other states give birth, as empty space does under a few rules.
        let has_sources = rule.state_code() == StateCode::First && !world.cells().higher.iter().all(Layer::is_blank);
        let stays_dead = !has_sources && !rule.fills_empty_space();
        let (mut kept, mut kept_at) = (Phase::of(&simulation)?, 0);
        let (mut census, mut records) = (kept.census.clone(), SizeRecords::default());
        // A cycle that closed by `most` has no longer period than that, so it shows within as many again.
        for generation in 0..=most.saturating_mul(2) {
            if census.bounds.is_none() && stays_dead {
                let identity = Identity {
                    kind: PatternKind::Dies,
                    period: 1,
                    displacement: Point::default(),
                    settles_after: generation,
                };
                return Ok((generation <= most).then_some(identity));
            }
            if generation > kept_at
                && kept.may_match(&census)
                && let Some(displacement) = kept.displacement_to(&Phase::of(&simulation)?, self.setup.budget)?
            {
                let period = generation - kept_at;
                if keeps_repeating(&displacement, period * u64::from(rule.reach()), &kept.census, obstacles.as_ref()) {
                    let identity = self.describe(world, kept_at, period, displacement, obstacles.is_some())?;
                    return Ok((identity.settles_after + period <= most).then_some(identity));
                }
            }
            // A pattern that sets a record of size after `most` cannot be in a cycle that closed by then.
            if (records.is_broken_by(&census) && generation >= most && world.topology().boundary() == Boundary::Dead)
                || self.is_cancelled()
            {
                break;
            }
            if generation == most || (generation.is_power_of_two() && generation < most) {
                (kept, kept_at) = (Phase::of(&simulation)?, generation);
            }
            self.advance(&mut simulation, 1)?;
            self.progress.store(generation, Ordering::Relaxed);
            census = simulation.census()?;
        }
        Ok(None)
    }

    fn describe(
        &self,
        world: &World,
        in_cycle: u64,
        period: u64,
        displacement: Point,
        has_obstacles: bool,
    ) -> Result<Identity> {
        let kind = match period {
            _ if displacement != Point::default() => PatternKind::Spaceship,
            1 => PatternKind::StillLife,
            _ => PatternKind::Oscillator,
        };
        let repeats = |early: &Simulation, late: &Simulation| -> Result<bool> {
            let moved = Phase::of(early)?.displacement_to(&Phase::of(late)?, self.setup.budget)?;
            Ok(moved.as_ref() == Some(&displacement))
        };
        let (mut first, mut last) = (0, in_cycle);
        if kind == PatternKind::Spaceship && has_obstacles {
            // It may have flown for a while before an obstacle changed it, so every generation has to be tried.
            let (mut early, mut late) = (self.start(world)?, self.after(world, period)?);
            for generation in (0..in_cycle).take_while(|_| !self.is_cancelled()) {
                first = if repeats(&early, &late)? { first } else { generation + 1 };
                [&mut early, &mut late].into_iter().try_for_each(|simulation| self.advance(simulation, 1))?;
            }
            last = first;
        }
        let mut before = (world.clone(), 0);
        while first < last && !self.is_cancelled() {
            // Most patterns are in their cycle from the start.
            let middle = if first == 0 { 0 } else { first.midpoint(last) };
            let early = self.after(&before.0, middle - before.1)?;
            let cells = early.world()?;
            if repeats(&early, &self.after(&cells, period)?)? {
                last = middle;
            } else {
                (first, before) = (middle + 1, (cells, middle));
            }
        }
        Ok(Identity { kind, period, displacement, settles_after: first })
    }

    /// Tiles count their cells without making a tree, so they suit single steps wherever the pattern fits them.
    fn start(&self, world: &World) -> Result<Simulation> {
        if (self.setup.engine, world.topology()) == (EngineKind::Auto, Topology::Unbounded)
            && let Ok(tiles) = Simulation::with_setup(world, &Setup { engine: EngineKind::Tiles, ..self.setup.clone() })
        {
            return Ok(tiles);
        }
        Simulation::with_setup(world, &self.setup)
    }

    fn after(&self, world: &World, generations: u64) -> Result<Simulation> {
        let mut simulation = self.start(world)?;
        self.advance(&mut simulation, generations).map(|()| simulation)
    }

    fn advance(&self, simulation: &mut Simulation, generations: u64) -> Result<()> {
        simulation.advance_with(generations, self.cancel, |_| {})
    }

    fn is_cancelled(&self) -> bool {
        self.cancel.load(Ordering::Relaxed)
    }
}

/// The largest population, width and height so far.
#[derive(Default)]
struct SizeRecords([BigInt; 3]);

impl SizeRecords {
    fn is_broken_by(&mut self, census: &Census) -> bool {
        let (width, height) = census.bounds.clone().map(|bounds| (bounds.width, bounds.height)).unwrap_or_default();
        let before = self.0.clone();
        for (record, figure) in self.0.iter_mut().zip([census.population.clone().into(), width, height]) {
            *record = figure.max(record.clone());
        }
        before != self.0
    }
}

/// Whether a pattern that has repeated itself will go on doing so, which a ship does only once it is leaving the
/// obstacles behind and is too far to touch them: it is felt `reach` cells away within a period.
fn keeps_repeating(displacement: &Point, reach: u64, census: &Census, obstacles: Option<&Rect>) -> bool {
    let (Some(bounds), Some(obstacles), false) = (&census.bounds, obstacles, *displacement == Point::default()) else {
        return true;
    };
    let reach = bounds.widened(&reach.into());
    let (before, beyond) = (obstacles.first().minus(&reach.last()), reach.first().minus(&obstacles.last()));
    let is_clear = |moves: &BigInt, before: &BigInt, beyond: &BigInt| {
        (before.sign() == Sign::Plus && moves.sign() != Sign::Plus)
            || (beyond.sign() == Sign::Plus && moves.sign() != Sign::Minus)
    };
    is_clear(&displacement.x, &before.x, &beyond.x) || is_clear(&displacement.y, &before.y, &beyond.y)
}
