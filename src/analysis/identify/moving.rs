//! Tells a puffer from a rake, and finds the period of its engine.

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::{BigInt, Sign};
use num_traits::ToPrimitive;

use super::phase::diameter;
use crate::analysis::identity::FateKind;
use crate::analysis::objects::{Classifier, Separation, Span, SparseBitmap};
use crate::analysis::regularity::{candidate_periods, least_period};
use crate::analysis::runner::Runner;
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::tree::{Quadtree, ScatterBuilder};
use crate::cells::{Plane, Rect};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::world::World;

/// Returns the cells of the clusters that `is_wanted` accepts, given each cluster's bounds and whether it is a ship.
pub(super) fn cells_where(
    runner: &Runner,
    classifier: &mut Classifier,
    world: &World,
    is_wanted: impl Fn(&Rect, bool) -> bool,
) -> Result<Arc<Quadtree>> {
    let separation = Separation::new(world, classifier, runner.budget(), runner.cancel)?;
    let mut cells = ScatterBuilder::new(runner.budget());
    separation.for_each(classifier, |found| {
        let is_wanted = is_wanted(&found.extent.to_rect(&separation.origin), found.is_ship());
        found.spans.iter().filter(|_| is_wanted).try_for_each(|&Span { x, y, bits }| cells.add(x, y, bits))
    })?;
    cells.finish(&separation.origin).map(Arc::new)
}

/// A world that may be a puffer or a rake. With its ships removed, such a world is an *engine* at the front, which
/// repeats as it moves, and whatever the engine has left behind.
pub(super) struct MovingSource<'a> {
    runner: &'a Runner<'a>,
    classifier: &'a mut Classifier,
    /// A generation so late that the engine is far from where it began.
    pub(super) world: World,
    /// The number of generations for which the engine is known to have been moving.
    travelled: u64,
}

impl<'a> MovingSource<'a> {
    /// Steps the world on until an engine would be far from its start. Returns `None` if that would take too long.
    pub(super) fn new(
        runner: &'a Runner<'a>,
        classifier: &'a mut Classifier,
        first: &World,
        present: &World,
    ) -> Result<Option<Self>> {
        const MOST_GENERATIONS: u64 = 1 << 18;
        let now = (present.generation() - first.generation()).to_u64().unwrap_or(u64::MAX);
        let travelled = diameter(runner, first)?.saturating_mul(32).max(now.saturating_mul(3));
        if travelled > MOST_GENERATIONS {
            return Ok(None);
        }
        let mut simulation = runner.start_preferring(EngineKind::Hashlife, present)?;
        runner.advance(&mut simulation, travelled)?;
        let world = runner.in_even_generation(&simulation.world()?)?;
        Ok(Some(Self { runner, classifier, world, travelled }))
    }

    fn without_ships(&mut self, world: &World) -> Result<Arc<Quadtree>> {
        cells_where(self.runner, self.classifier, world, |_, is_ship| !is_ship)
    }

    /// Finds the engine, and returns the kind of growth, the engine's period, and an area that holds the engine but
    /// nothing from where it began. `period` is the period of the population.
    pub(super) fn find_engine(&mut self, period: u64) -> Result<Option<(FateKind, u64, Rect)>> {
        let (runner, world, budget) = (self.runner, self.world.clone(), self.runner.budget());
        let (cadence, cells) = (1 + u64::from(world.rule().alternates()), self.without_ships(&world)?);
        let mut simulation = runner.start(&world)?;
        for multiple in candidate_periods(period) {
            runner.advance(&mut simulation, period)?;
            if multiple % cadence != 0 {
                continue;
            }
            let later = self.without_ships(&simulation.world()?)?;
            let Some((bounds, later_bounds)) = cells.bounds().zip(later.bounds()) else { continue };
            let Some(shift) = advance_of_edges(&bounds, &later_bounds) else { continue };
            let (axis, depth, area) = front(&bounds, &shift, self.travelled / 2 / multiple);
            let ahead = cells.clipped(&area, budget)?;
            let is_moved = |later: &Arc<Quadtree>, shift: &Point| -> Result<bool> {
                let back = Arc::unwrap_or_clone(later.clipped(&area.moved_by(shift), budget)?);
                Ok(ahead.xor(&Arc::new(back.moved_by(&Point::default().minus(shift))), budget)?.is_empty())
            };
            if ahead.is_empty() || !is_moved(&later, &shift)? {
                continue;
            }
            let period = least_period(multiple, |divisor| {
                let part = Point::new(&shift.x * divisor / multiple, &shift.y * divisor / multiple);
                Ok(divisor % cadence == 0 && is_moved(&self.without_ships(&runner.after(&world, divisor)?)?, &part)?)
            })?;
            let kind = if later.clipped(&area, budget)?.population() == ahead.population() {
                FateKind::Rake
            } else if BigInt::from(2 * self.longest_piece(&area, axis)?) > depth {
                // The trail is one connected wick, which counts as part of the pattern and not as a puffer's ash.
                FateKind::Growth
            } else {
                FateKind::Puffer
            };
            return Ok(Some((kind, period, area)));
        }
        Ok(None)
    }

    /// Returns the length along `axis` of the longest connected piece in `area`, with four generations laid over each
    /// other and ships left out.
    fn longest_piece(&mut self, area: &Rect, axis: usize) -> Result<i64> {
        let (runner, budget) = (self.runner, self.runner.budget());
        let (mut bitmap, mut queue, mut longest) = (SparseBitmap::new([None; 2], budget), VecDeque::new(), 0);
        for generations in 0..4 {
            let world = runner.in_even_generation(&runner.after(&self.world, generations)?)?;
            bitmap.load(&Plane::Tree(self.without_ships(&world)?.clipped(area, budget)?), &area.first())?;
        }
        for seeds in bitmap.try_clone()?.spans() {
            while let Some(extent) = bitmap.take_joined(seeds, 1, &mut queue, |_| Ok(()))? {
                longest = longest.max(extent.length(axis));
            }
        }
        Ok(longest)
    }
}

/// Returns how far the leading edges of a rectangle have moved outward. Returns `None` if no edge has, or if the
/// rectangle has grown in opposite directions.
fn advance_of_edges(before: &Rect, after: &Rect) -> Option<Point> {
    let (first, last) = (after.first().minus(&before.first()), after.last().minus(&before.last()));
    let along = |axis: usize| match (first.along(axis).sign(), last.along(axis).sign()) {
        (Sign::Minus, Sign::Plus) => None,
        (Sign::Minus, _) => Some(first.along(axis).clone()),
        (_, Sign::Plus) => Some(last.along(axis).clone()),
        _ => Some(BigInt::ZERO),
    };
    Some(Point::new(along(0)?, along(1)?)).filter(|shift| *shift != Point::default())
}

/// Finds the front part of a pattern that has these `bounds` and moves by `shift` at a time. Returns the axis along
/// which it mainly moves, the distance that `shifts` moves cover along that axis, and the area that is at most that far
/// behind the leading edge.
fn front(bounds: &Rect, shift: &Point, shifts: u64) -> (usize, BigInt, Rect) {
    let axis = usize::from(shift.y.magnitude() > shift.x.magnitude());
    let (depth, beyond) = (BigInt::from(shift.along(axis).magnitude() * shifts.max(1)), power_of_two(32));
    let start = match shift.along(axis).sign() {
        Sign::Plus => bounds.last().along(axis) - &depth,
        _ => bounds.first().along(axis) - &beyond,
    };
    let area = bounds.widened(&beyond).with_span(axis, start, &depth + beyond);
    (axis, depth, area)
}
