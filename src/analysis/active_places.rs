//! Finds the next place where a world is active, so that the camera can tour those places in turn.

use num_bigint::BigInt;

use super::activity::Activity;
use crate::cells::Rect;
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::tree::{Id, LEAF_LEVEL, PerSquare, Quadtree, leaf_population};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::Topology;

/// The active cells that a leaf needs to count as busy. A lone glider has fewer.
const BUSY_CELLS: u32 = 24;
/// The quadtree level of one place, which is a square of 128 by 128 cells.
const PLACE_LEVEL: u32 = 7;

impl Activity {
    /// Returns the bounds of the active cells in the next place (a square of 128 by 128 cells) after `visited`. Places
    /// are taken in Z order, which keeps most moves of the camera short, and the order wraps round from the last to the
    /// first. Lone gliders, and places that touch `visited`, are skipped unless there is nothing else.
    pub(crate) fn next_place(&self, visited: &Rect, topology: Topology, budget: Budget) -> Result<Option<Rect>> {
        let (summary, grid) = (&self.active_cells.summary, topology.grid());
        let tree = summary.blocks.to_tree(budget)?;
        let root = tree.root_square();
        let level = PLACE_LEVEL.saturating_sub(summary.level).max(LEAF_LEVEL);
        // Each square records its busiest leaf, so that the search need not enter a square that has only gliders.
        let busiest =
            tree.fold(leaf_population, |quarters| quarters.into_iter().fold(0, |most: u32, count| most.max(*count)));
        let visited = summary.blocks_of(visited, grid);
        let (middle, busy) = (visited.middle(), (BUSY_CELLS >> summary.level.min(3)).max(5));
        let elsewhere =
            [busy, 1].into_iter().flat_map(|least| [Some(&middle), None].map(|after| (least, after, Some(&visited))));
        let found = elsewhere.chain([(1, None, None)]).find_map(|(least, after, avoided)| {
            PlaceSearch { tree: &tree, busiest: &busiest, least, level }.first(
                tree.root(),
                root.rect(),
                root.level,
                after,
                avoided,
            )
        });
        let Some(square) = found else { return Ok(None) };
        Ok(tree.clipped(&square, budget)?.bounds().map(|blocks| summary.cells_of(&blocks, grid)))
    }
}

/// A search, in Z order, of the quadtree of active cells for a place that is busy enough.
struct PlaceSearch<'a> {
    tree: &'a Quadtree,
    /// The most active cells in any one leaf of each square.
    busiest: &'a PerSquare<u32>,
    /// The active cells that the busiest leaf of a place must have.
    least: u32,
    /// The level in `tree` of the squares that count as places.
    level: u32,
}

impl PlaceSearch<'_> {
    /// Returns the first place in the square `id` that is not before the point `after` and does not touch `avoided`.
    fn first(&self, id: Id, area: Rect, level: u32, after: Option<&Point>, avoided: Option<&Rect>) -> Option<Rect> {
        if self.busiest[id] < self.least || avoided.is_some_and(|avoided| avoided.contains(&area)) {
            return None;
        }
        if level <= self.level {
            return avoided.and_then(|avoided| avoided.intersection(&area)).is_none().then_some(area);
        }
        let (half, middle) = (power_of_two(level - 1), area.middle());
        let start = after.map_or(0, |point| usize::from(point.x >= middle.x) + 2 * usize::from(point.y >= middle.y));
        (start..4).find_map(|at| {
            let corner = area.first().plus(&Point::new(&half * BigInt::from(at % 2), &half * BigInt::from(at / 2)));
            let quarter = Rect::new(corner, half.clone(), half.clone());
            self.first(self.tree.quarters(id)[at], quarter, level - 1, after.filter(|_| at == start), avoided)
        })
    }
}
