//! Gives Hashlife, which knows only the infinite plane, the edges of other topologies.
//!
//! A bounded grid gets a ring of obstacles once. A torus, a tube and a strip are *framed* anew for each leap: their
//! cells are put in a square with copies or walls beside them, as far out as anything could come from.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::cells::geometry::{Point, power_of_two};
use crate::cells::tree::{LEAF_LEVEL, Quadtree, RootSquare, check_level};
use crate::cells::{Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::Topology;

/// Leaps of up to 2 to this power are allowed however narrow the world is. A narrower world is repeated many times
/// over, in a root that is large enough for such a leap.
const LEAST_EXPONENT: u32 = LEAF_LEVEL + 1;

/// Returns the base-2 logarithm of the most generations in one leap, for a world that wraps round, or `None` if it does
/// not wrap. The leap is about half of the shorter side, so that few copies of the world need to be laid around it.
pub(super) fn longest_exponent(topology: Topology) -> Option<u32> {
    topology.periods().into_iter().flatten().min().map(|side| side.ilog2().saturating_sub(1).max(LEAST_EXPONENT))
}

pub(super) fn is_framed(topology: Topology) -> bool {
    matches!(topology, Topology::Torus(_) | Topology::Tube(_) | Topology::Strip(_))
}

/// Surrounds a torus or a tube with copies of itself, or a strip with walls, so that it can leap 2^`exponent`
/// generations as part of the infinite plane. The central half of the returned trees' root square will hold the world
/// after the leap.
pub(super) fn framed(
    trees: Planes<Arc<Quadtree>>,
    topology: Topology,
    exponent: u32,
    budget: Budget,
) -> Result<Planes<Arc<Quadtree>>> {
    let margin = power_of_two(exponent);
    let cells =
        Rect::around(trees.states().map(|tree| tree.bounds())).unwrap_or_else(|| Rect::new(Point::default(), 1, 1));
    // Find the area that the cells can reach. Round its start along an infinite axis, so that one leap's squares line
    // up with the next's and their futures can be reused.
    let (mut area, coarseness) = (topology.spanned(cells.widened(&margin)), exponent.max(LEAST_EXPONENT) + 2);
    for axis in (0..2).filter(|&axis| topology.sides()[axis].is_none()) {
        let start: BigInt = area.first().along(axis) >> coarseness << coarseness;
        let length = area.last().along(axis) - &start + 1;
        area = area.with_span(axis, start, length);
    }
    let level = RootSquare::around(&area).level.max(exponent.max(LEAST_EXPONENT) + 1);
    check_level(level + 1)?;
    let outer = RootSquare { origin: area.first().diagonal(&-power_of_two(level - 1)), level: level + 1 };
    let wanted = area.widened(&margin);
    // Find the rectangle that is repeated, or walled in. Along a finite axis it is the whole world. Along an infinite
    // one it is all of `wanted`, so that the obstacles are kept as far out as they can affect the cells.
    let period = topology.spanned(wanted.clone());
    let mut trees = match topology {
        Topology::Strip(_) => trees,
        _ => trees.try_map(|tree| tree.repeated(&period, &wanted, budget))?,
    };
    if let Topology::Strip(_) = topology {
        trees.obstacles = Quadtree::ring_around(&period, &outer, budget)?.union(&trees.obstacles, budget)?;
    }
    trees.try_map(|tree| tree.aligned_to(&outer, budget))
}

/// Adds the ring of obstacles around a bounded grid. The trees of any other topology are returned unchanged.
pub(super) fn with_edges(
    mut trees: Planes<Arc<Quadtree>>,
    topology: Topology,
    budget: Budget,
) -> Result<Planes<Arc<Quadtree>>> {
    let Topology::Bounded(grid) = topology else { return Ok(trees) };
    trees.obstacles =
        Quadtree::ring_around(&grid.rect(), trees.live.root_square(), budget)?.union(&trees.obstacles, budget)?;
    let root_square = trees.obstacles.root_square().clone();
    trees.try_map(|tree| tree.aligned_to(&root_square, budget))
}
