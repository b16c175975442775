//! How much room a world takes up.

use num_traits::ToPrimitive;

use super::projection::{ColumnDetail, Projection};
use crate::analysis::runner::Runner;
use crate::cells::{Plane, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::World;

/// Returns the rectangle around the cells of every state and the obstacles, or `None` if there are none.
pub(super) fn occupied_area(runner: &Runner, world: &World) -> Result<Option<Rect>> {
    Plane::bounds_of_all(world.cells().iter(), runner.budget())
}

/// Returns the longer side of the rectangle around a world's cells and obstacles.
pub(super) fn diameter(runner: &Runner, world: &World) -> Result<u64> {
    Ok(occupied_area(runner, world)?.map_or(0, |area| area.width.max(area.height).to_u64().unwrap_or(u64::MAX)))
}

/// Returns the longest run of empty columns or rows between the live cells of an infinite world, or `u64::MAX` if there
/// are too many lines to list.
pub(in crate::analysis) fn widest_gap(world: &World, budget: Budget) -> Result<u64> {
    let origin = world.cells().live.bounds(budget)?.map(|bounds| bounds.first()).unwrap_or_default();
    let projections = Projection::of(&world.cells().live, &origin, ColumnDetail::Count, budget)?;
    Ok(projections.iter().map(|lines| lines.as_ref().map_or(u64::MAX, Projection::widest_gap)).max().unwrap_or(0))
}
