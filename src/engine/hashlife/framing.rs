//! Gives Hashlife, which knows only the infinite plane, the edges of other topologies.
//!
//! A bounded grid gets a ring of obstacles once. A torus, a tube and a strip are *framed* anew for each leap: their
//! cells are put in a square with copies or walls beside them, as far out as anything could come from.

use std::sync::Arc;

use num_bigint::BigInt;

use crate::cells::geometry::{Parity, Point, power_of_two};
use crate::cells::tree::{LEAF_LEVEL, Quadtree, RootSquare, check_level};
use crate::cells::{Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::{Spec, Topology};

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
    spec: Spec,
    exponent: u32,
    budget: Budget,
) -> Result<Planes<Arc<Quadtree>>> {
    let (Spec { rule, topology }, exponent) = (spec, exponent + spec.rule.reach().next_power_of_two().ilog2());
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
    let start = if rule.reads_position() { with_even_corner(&area) } else { area.clone() };
    let level = RootSquare::around(&start).level.max(exponent.max(LEAST_EXPONENT) + 1);
    check_level(level + 1)?;
    let outer = RootSquare { origin: start.first().diagonal(&-power_of_two(level - 1)), level: level + 1 };
    let wanted = area.widened(&margin);
    // Find the rectangle that is repeated, or walled in. Along a finite axis it is the whole world. Along an infinite
    // one it is all of `wanted`, so that the obstacles are kept as far out as they can affect the cells.
    let period = topology.spanned(wanted.clone());
    let mut trees = match topology {
        Topology::Strip(_) => trees,
        _ => trees.try_map(|tree| tree.repeated(&period, &wanted, budget))?,
    };
    if let Topology::Strip(_) = topology {
        trees.obstacles =
            Quadtree::ring_around(&period, rule.reach(), &outer, budget)?.union(&trees.obstacles, budget)?;
    }
    trees.try_map(|tree| tree.aligned_to(&outer, budget))
}

/// Widens an area to the left and upward, so that its top-left cell has even coordinates.
fn with_even_corner(area: &Rect) -> Rect {
    Rect::spanning(area.first().rounded_down_to(Parity::default()), &area.last())
}

/// Prepares a world's trees for the store. A bounded grid gets a ring of obstacles around it. If the rule reads a
/// cell's position, the root is made to start at even coordinates.
pub(super) fn for_store(mut trees: Planes<Arc<Quadtree>>, spec: Spec, budget: Budget) -> Result<Planes<Arc<Quadtree>>> {
    let mut root_square = trees.live.root_square().clone();
    if let Topology::Bounded(grid) = spec.topology {
        let ring = Quadtree::ring_around(&grid.rect(), spec.rule.reach(), &root_square, budget)?;
        trees.obstacles = ring.union(&trees.obstacles, budget)?;
        root_square = trees.obstacles.root_square().clone();
    }
    if spec.rule.reads_position() && root_square.origin.parity() != Parity::default() {
        root_square = RootSquare::around(&with_even_corner(&root_square.rect()));
        check_level(root_square.level)?;
    }
    trees.try_map(|tree| tree.aligned_to(&root_square, budget))
}
