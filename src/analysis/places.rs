//! A tour of the places where a world is active.

use num_bigint::BigInt;

use super::activity::Activity;
use crate::cells::Rect;
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::tree::{Id, LEAF_LEVEL, PerSquare, Quadtree, leaf_population};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::Topology;

/// More active cells than a glider has.
const BUSY_CELLS: u32 = 24;
/// A place is a square of this level.
const PLACE_LEVEL: u32 = 7;

impl Activity {
    /// The active cells of the first place after `visited` in Z order, which keeps most flights short. After the last
    /// comes the first. Lone gliders are passed over unless there is nothing else, and so are places that touch
    /// `visited`.
    pub(crate) fn next_place(&self, visited: &Rect, topology: Topology, budget: Budget) -> Result<Option<Rect>> {
        let (summary, grid) = (&self.changes.summary, topology.grid());
        let tree = summary.blocks.to_tree(budget)?;
        let root = (tree.root(), tree.root_square().rect(), tree.root_square().level);
        let level = PLACE_LEVEL.saturating_sub(summary.level).max(LEAF_LEVEL);
        // The busiest leaf stands for a square, so that a search need not enter one that has only gliders.
        let busiest =
            tree.fold(leaf_population, |quarters| quarters.into_iter().fold(0, |most: u32, count| most.max(*count)));
        let visited = summary.blocks_of(visited, grid);
        let (middle, busy) = (visited.middle(), (BUSY_CELLS >> summary.level.min(3)).max(5));
        let elsewhere =
            [busy, 1].into_iter().flat_map(|least| [Some(&middle), None].map(|after| (least, after, Some(&visited))));
        let found = elsewhere.chain([(1, None, None)]).find_map(|(least, after, avoided)| {
            Tour { tree: &tree, busiest: &busiest, least, level }.first(root.clone(), after, avoided)
        });
        let Some(square) = found else { return Ok(None) };
        Ok(tree.clipped(&square, budget)?.bounds().map(|blocks| summary.cells_of(&blocks, grid)))
    }
}

struct Tour<'a> {
    tree: &'a Quadtree,
    /// The most active cells in any leaf of each square, and how many a place needs.
    busiest: &'a PerSquare<u32>,
    least: u32,
    level: u32,
}

impl Tour<'_> {
    /// The first place in a square, of those that come after the point `after` and do not touch `avoided`.
    fn first(&self, (id, area, level): (Id, Rect, u32), after: Option<&Point>, avoided: Option<&Rect>) -> Option<Rect> {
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
            let quarter = (self.tree.quarters(id)[at], Rect::new(corner, half.clone(), half.clone()), level - 1);
            self.first(quarter, after.filter(|_| at == start), avoided)
        })
    }
}
