//! [`Selection`], the part of a world that an edit or a copy acts on.

use std::sync::Arc;

use super::clip::{Clip, all_of};
use super::snapping::turned_area;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::patch::CellReader;
use crate::cells::tree::{Quadtree, Turn};
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Spec, Topology, moved, placed};

/// A rectangle of a world, or only some of the cells in it, such as those of one object.
#[derive(Clone)]
pub(crate) struct Selection {
    /// The rectangle. On a torus it may lie across a seam.
    pub(crate) area: Rect,
    /// The selected cells, counted from the top-left cell of `area`. If this is `None`, all of the area is selected.
    pub(crate) mask: Option<Arc<Quadtree>>,
}

impl From<Rect> for Selection {
    fn from(area: Rect) -> Self {
        Self { area, mask: None }
    }
}

impl Selection {
    /// Returns the selected cells as they lie in a world: wrapped round a torus or a tube, and cut off at any other
    /// edge.
    pub(super) fn cells(&self, topology: Topology, budget: Budget) -> Result<Arc<Quadtree>> {
        match &self.mask {
            Some(mask) => placed(&moved(mask.clone(), &self.area.first()), &self.area, topology, budget),
            None => all_of(&self.area, topology, budget),
        }
    }

    /// Copies the selected cells out of a world, which is read through `read`.
    pub(crate) fn lifted(&self, spec: Spec, budget: Budget, read: CellReader) -> Result<Clip> {
        let clip = Clip::lifted(&self.area, spec, budget, read)?;
        let Some(mask) = &self.mask else { return Ok(clip) };
        let mask = moved(mask.clone(), &self.area.first());
        Ok(Clip { trees: clip.trees.try_map(|tree| tree.intersection(&mask, budget))?, ..clip })
    }

    /// Returns the selection that holds these cells once they have been turned about the middle of the area.
    pub(crate) fn turned(&self, turn: Turn, rule: Rule) -> Self {
        let corner = turn.of(&Rect::new(Point::default(), self.area.width.clone(), self.area.height.clone())).first();
        let turned = |mask: &Arc<Quadtree>| Arc::new(mask.turned(turn).moved_by(&Point::default().minus(&corner)));
        Self { area: turned_area(&self.area, turn, rule), mask: self.mask.as_ref().map(turned) }
    }
}
