//! What the edges of a grid come to for Hashlife, which knows only the plane.

use std::sync::Arc;

use crate::cells::geometry::power_of_two;
use crate::cells::tree::{LEAF_LEVEL, Quadtree, RootSquare};
use crate::cells::{Grid, Planes};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::Topology;

/// A smaller torus is repeated many times over for leaps of this exponent, in a root that is large enough for them.
const LEAST_EXPONENT: u32 = LEAF_LEVEL + 1;

/// The exponent of the longest leap on a torus: about half of its shorter side, so that few copies are needed.
pub(super) fn torus_exponent(grid: Grid) -> u32 {
    grid.width.min(grid.height).ilog2().saturating_sub(1).max(LEAST_EXPONENT)
}

/// The root of a torus, and the square twice as wide whose future it is. Outside the grid, the root holds whatever the
/// last leap left there.
pub(super) fn torus_squares(grid: Grid) -> [RootSquare; 2] {
    let RootSquare { origin, level } = RootSquare::around(&grid.rect());
    let level = level.max(LEAST_EXPONENT + 1);
    let outer = RootSquare { origin: origin.diagonal(&-power_of_two(level - 1)), level: level + 1 };
    [RootSquare { origin, level }, outer]
}

/// A world's trees as the leaves are to hold them.
pub(super) fn with_edges(
    mut trees: Planes<Arc<Quadtree>>,
    topology: Topology,
    budget: Budget,
) -> Result<Planes<Arc<Quadtree>>> {
    let root_square = match topology {
        Topology::Unbounded => return Ok(trees),
        Topology::Torus(grid) => torus_squares(grid)[0].clone(),
        Topology::Bounded(grid) => {
            let ring = Quadtree::ring_around(grid, trees.live.root_square(), budget)?;
            trees.obstacles = ring.union(&trees.obstacles, budget)?;
            trees.obstacles.root_square().clone()
        }
    };
    trees.try_map(|tree| tree.aligned_to(&root_square, budget))
}
