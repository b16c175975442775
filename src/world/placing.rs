//! Moves the cells of a tree, and places them on a topology.

use std::sync::Arc;

use super::topology::Topology;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::error::Result;
use crate::memory::Budget;

/// Returns the cells of `tree` that lie in `area`, wrapped round or cut off as the topology demands.
pub(crate) fn placed(tree: &Arc<Quadtree>, area: &Rect, topology: Topology, budget: Budget) -> Result<Arc<Quadtree>> {
    let mut parts = topology.parts_of(area).into_iter();
    parts.try_fold(Arc::default(), |all, (part, offset)| {
        moved(tree.clipped(&part, budget)?, &offset).union(&all, budget)
    })
}

/// Moves a tree by `offset`. A shared tree is copied, unless the offset is zero.
pub(crate) fn moved(tree: Arc<Quadtree>, offset: &Point) -> Arc<Quadtree> {
    if *offset == Point::default() { tree } else { Arc::new(Arc::unwrap_or_clone(tree).moved_by(offset)) }
}
