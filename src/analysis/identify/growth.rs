//! Regular growth: checks a regular population against the far future, and tells a gun, a puffer and a rake from other
//! growth by what stays the same as it grows.

use num_bigint::BigInt;

use super::gun::GunTest;
use super::moving::{MovingSource, cells_where};
use super::phase::diameter;
use super::trace::Trace;
use crate::analysis::identity::FateKind;
use crate::analysis::marks::without_marks;
use crate::analysis::objects::{Classifier, linear_growth_code};
use crate::analysis::regularity::Regularity;
use crate::analysis::runner::Runner;
use crate::cells::{Plane, Rect};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::world::World;

/// Catagolue's catch-all codes for linear and quadratic growth that has no more exact code.
const LINEAR: &str = "zz_LINEAR";
const QUADRATIC: &str = "zz_QUADRATIC";

/// The kind and period of a world's regular growth.
pub(in crate::analysis) struct Growth {
    pub(super) kind: FateKind,
    pub(super) period: u64,
    /// A late generation of the world, from which its apgcode is worked out. For a puffer or a rake it comes with the
    /// area around the moving front. It is `None` unless the growth is linear.
    source: Option<(World, Option<Rect>)>,
}

impl Growth {
    /// Classifies the growth from three generations of a world: the `first`, the `present` one, by which the population
    /// is regular, and a `far` later one. Without a classifier, puffers and rakes are not recognised.
    pub(super) fn of(
        runner: &Runner,
        first: &World,
        present: &World,
        far: &World,
        regularity: Regularity,
        classifier: Option<&mut Classifier>,
    ) -> Result<Self> {
        let (period, source) = (regularity.period as u64, (regularity.degree == 1).then(|| (present.clone(), None)));
        let other = Self { kind: FateKind::Growth, period, source };
        if regularity.degree > 1 {
            return Ok(other);
        }
        if let Some(period) = GunTest::period(runner, present, &without_marks(runner, far)?, period)? {
            return Ok(Self { kind: FateKind::Gun, period, ..other });
        }
        let Some(classifier) = classifier else { return Ok(other) };
        let Some(mut source) = MovingSource::new(runner, classifier, first, present)? else { return Ok(other) };
        let engine = source.find_engine(period)?;
        Ok(engine.map_or(other, |(kind, period, front)| Self {
            kind,
            period,
            source: Some((source.world, Some(front))),
        }))
    }

    /// Returns Catagolue's code for this growth. The code of linear growth depends on the population, so any ash that a
    /// puffer has left behind, which may oscillate, is removed first.
    pub(in crate::analysis) fn apgcode(&self, runner: &Runner, classifier: &mut Classifier) -> Result<String> {
        let Some((world, front)) = &self.source else { return Ok(QUADRATIC.into()) };
        let mut world = without_marks(runner, world)?;
        if let Some(front) = front {
            let kept = cells_where(runner, classifier, &world, |area, _| front.intersection(area).is_some())?;
            let (mut cells, budget) = (world.cells().clone(), runner.budget());
            // The planes that the classifier's rule lacks hold walls, which stay.
            for plane in cells.states_mut().take(classifier.rule().planes()) {
                *plane = Plane::Tree(plane.to_tree(budget)?.intersection(&kept, budget)?);
            }
            world = world.with_planes(&cells, budget)?;
        }
        let mut trace = Trace::start(runner, &world)?;
        trace.extend_to(runner, 12 * self.period.max(32))?;
        let series = &trace.populations[trace.populations.len() / 2..];
        Ok(Regularity::of_degree(1, series).map_or(LINEAR.into(), |found| linear_growth_code(series, found.period)))
    }
}

/// The speed of the slowest ship that is allowed for, as the generations that it takes to move one cell. A prediction
/// of growth is checked far enough ahead for that ship to cross the whole pattern.
const SLOWEST_SHIP: u64 = 64;
/// Limits the cost of checking a prediction of growth without Hashlife. The check then looks ahead by only
/// `the generations searched so far * STEPPED_AHEAD`.
const STEPPED_AHEAD: u64 = 8;

/// The outcome of testing a regular population against the far future.
pub(super) enum GrowthCheck {
    /// The population is as predicted in this far-future world, and at each generation that was checked on the way.
    Holds(Box<World>),
    /// The population differs from the prediction in this generation, counted from the start of the search.
    FailsBy(u64),
}

/// Tests a regular population against the far future, which Hashlife reaches cheaply if the world really is regular.
/// `present` is the last generation of the trace. On Hashlife the test looks at least `most` generations ahead.
pub(super) fn check_growth(
    runner: &Runner,
    trace: &Trace,
    present: &World,
    regularity: Regularity,
    most: u64,
) -> Result<GrowthCheck> {
    let (mut simulation, period) = (runner.start_preferring(EngineKind::Hashlife, present)?, regularity.period as u64);
    let horizon = match simulation.engine() {
        EngineKind::Hashlife => most.max(diameter(runner, present)?.saturating_mul(SLOWEST_SHIP)),
        _ => 0,
    };
    let horizon = horizon.max(STEPPED_AHEAD * trace.now()).min(u64::MAX / 8);
    let mut periods = 0;
    while periods * period < horizon {
        let more = periods.max(trace.now() / period / 4).max(1);
        runner.advance(&mut simulation, more * period)?;
        periods += more;
        if BigInt::from(simulation.census()?.population) != regularity.predict(&trace.populations, periods) {
            return Ok(GrowthCheck::FailsBy(trace.now() + periods * period));
        }
    }
    simulation.world().map(Box::new).map(GrowthCheck::Holds)
}
