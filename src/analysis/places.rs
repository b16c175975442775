//! A tour of the places where a world is active.

use num_bigint::BigInt;

use super::activity::Activity;
use crate::cells::Rect;
use crate::cells::geometry::{Point, power_of_two};
use crate::cells::tree::{Id, Quadtree};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::Topology;

/// A place is a square of this level.
const PLACE_LEVEL: u32 = 7;

impl Activity {
    /// The active cells of the first place after `visited` in Z order, which keeps most flights short. After the last
    /// comes the first. Places that touch `visited` are passed over, unless there are no others.
    pub(crate) fn next_place(&self, visited: &Rect, topology: Topology, budget: Budget) -> Result<Option<Rect>> {
        let (summary, grid) = (&self.changes.summary, topology.grid());
        let tree = summary.blocks.to_tree(budget)?;
        let root = (tree.root(), tree.root_square().rect(), tree.root_square().level);
        let tour = Tour { tree: &tree, level: PLACE_LEVEL.saturating_sub(summary.level) };
        let visited = summary.blocks_of(visited, grid);
        let found = [(Some(&visited.middle()), Some(&visited)), (None, Some(&visited)), (None, None)]
            .into_iter()
            .find_map(|(after, avoided)| tour.first(root.clone(), after, avoided));
        let Some(square) = found else { return Ok(None) };
        Ok(tree.clipped(&square, budget)?.bounds().map(|blocks| summary.cells_of(&blocks, grid)))
    }
}

struct Tour<'a> {
    tree: &'a Quadtree,
    level: u32,
}

impl Tour<'_> {
    /// The first occupied place in a square, of those that come after the point `after` and do not touch `avoided`.
    fn first(&self, (id, area, level): (Id, Rect, u32), after: Option<&Point>, avoided: Option<&Rect>) -> Option<Rect> {
        if id.is_empty() || avoided.is_some_and(|avoided| avoided.contains(&area)) {
            return None;
        }
        if id.is_leaf() || level <= self.level {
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
