//! How much of the plane a pattern covers, and so what it would cost `tiles`.

use std::sync::Arc;

use crate::cells::Planes;
use crate::cells::tree::Quadtree;

/// A guess at the time to move one leaf of one plane into tiles and step it, which keeps hopeless trials from starting.
const SECONDS_PER_LEAF: f64 = 4e-7;

/// That of the state's widest plane, because a History trail can be far larger than its live cells.
pub(super) struct Footprint {
    pub(super) leaves: f64,
    pub(super) distinct_leaves: f64,
    planes: usize,
}

impl Footprint {
    pub(super) fn of(trees: &Planes<Arc<Quadtree>>) -> Self {
        let sizes = trees.states().map(|tree| (tree.occupied_leaves(), tree.stored_leaves() as f64));
        let (leaves, distinct_leaves) = sizes.max_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        Self { leaves, distinct_leaves, planes: trees.states().count() }
    }

    /// For so many of its leaves. A tile has every plane.
    pub(super) fn seconds_on_tiles(&self, leaves: f64) -> f64 {
        leaves * self.planes as f64 * SECONDS_PER_LEAF
    }
}
