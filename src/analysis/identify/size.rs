//! How much room a world takes up.

use num_traits::ToPrimitive;

use crate::analysis::runner::Runner;
use crate::cells::Rect;
use crate::error::Result;
use crate::world::World;

/// Around every state and obstacle.
pub(super) fn occupied_area(runner: &Runner, world: &World) -> Result<Option<Rect>> {
    world.cells().iter().map(|layer| layer.bounds(runner.budget())).collect::<Result<Vec<_>>>().map(Rect::around)
}

/// The longer side of that area.
pub(super) fn diameter(runner: &Runner, world: &World) -> Result<u64> {
    Ok(occupied_area(runner, world)?.map_or(0, |area| area.width.max(area.height).to_u64().unwrap_or(u64::MAX)))
}
