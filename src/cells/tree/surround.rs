//! What stands for the edges of a grid when its cells are stepped on the plane.

use std::sync::Arc;

use super::quadtree::Quadtree;
use super::root_square::RootSquare;
use crate::cells::geometry::{Point, Rect};
use crate::error::Result;
use crate::memory::Budget;

impl Quadtree {
    /// A wall round an area. One cell thick is enough: nothing is born beyond it, because empty space stays empty.
    pub(crate) fn ring_around(area: &Rect, near: &RootSquare, budget: Budget) -> Result<Arc<Self>> {
        let outer = area.widened(&1.into());
        let root_square = near.grown_over(&outer)?;
        Self::filled(&outer, &root_square, budget)?.difference(&Self::filled(area, &root_square, budget)?, budget)
    }

    /// The cells of `period`, with copies of them beside it until `wanted` is covered. `wanted` reaches equally far
    /// beyond opposite sides of `period`.
    pub(crate) fn repeated(self: &Arc<Self>, period: &Rect, wanted: &Rect, budget: Budget) -> Result<Arc<Self>> {
        let (mut tree, mut covered) = (self.clipped(period, budget)?, period.clone());
        // Each round triples what is covered along one axis, so a narrow grid needs few.
        while covered != *wanted {
            let shift = if covered.width < wanted.width {
                Point::new(covered.width.clone(), 0)
            } else {
                Point::new(0, covered.height.clone())
            };
            let (original, area, back) = (tree.clone(), covered.clone(), Point::default().minus(&shift));
            for (there, back) in [(&shift, &back), (&back, &shift)] {
                let Some(copy) = area.moved_by(there).intersection(wanted) else { continue };
                let part = Arc::unwrap_or_clone(original.clipped(&copy.moved_by(back), budget)?);
                tree = tree.union(&Arc::new(part.moved_by(there)), budget)?;
                covered = Rect::union(&covered, &copy);
            }
        }
        Ok(tree)
    }
}
