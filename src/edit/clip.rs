//! [`Clip`], a rectangle of cells copied out of a world to be turned, moved and put back.

use std::sync::Arc;

use super::snapping::turned_area;
use crate::cells::geometry::Point;
use crate::cells::patch::CellReader;
use crate::cells::tree::{Quadtree, RootSquare, Turn};
use crate::cells::{Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Spec, Topology, converted, moved, placed};

/// A rectangle of cells that has been copied out of a world, such as a selection or a pattern to paste.
#[derive(Clone)]
pub(crate) struct Clip {
    /// The states and obstacles. All lie within `area`, and no cell has a state under an obstacle.
    pub(crate) trees: Planes<Arc<Quadtree>>,
    /// The rectangle that the clip covers. On a torus it may lie across a seam.
    pub(crate) area: Rect,
    /// The rule under which the clip's states are encoded.
    pub(crate) rule: Rule,
}

impl Clip {
    /// Makes a clip whose area is the smallest rectangle around the cells. Returns `None` if there are no cells.
    pub(crate) fn around(trees: Planes<Arc<Quadtree>>, rule: Rule) -> Option<Self> {
        Some(Self { area: Rect::around(trees.iter().map(|tree| tree.bounds()))?, trees, rule })
    }

    /// Copies the cells in `area` out of a world, which is read through `read`.
    pub(crate) fn lifted(area: &Rect, Spec { rule, topology }: Spec, budget: Budget, read: CellReader) -> Result<Self> {
        let mut trees = Planes::<Arc<Quadtree>>::default().resized(rule.planes());
        for (part, offset) in topology.parts_of(area) {
            let part = part.moved_by(&offset);
            let found = read(&Quadtree::filled(&part, &RootSquare::around(&part), budget)?)?;
            let back = Point::default().minus(&offset);
            trees = found.zip(trees).try_map(|(found, all)| moved(found, &back).union(&all, budget))?;
        }
        Ok(Self { trees, area: area.clone(), rule })
    }

    /// Returns the clip with its states converted to those of another rule.
    pub(crate) fn under(&self, rule: Rule, budget: Budget) -> Result<Self> {
        let (cells, _) = converted(&self.trees.clone().into_planes(), self.rule, rule, budget)?;
        Ok(Self { trees: cells.try_map(|plane| plane.to_tree(budget))?, area: self.area.clone(), rule })
    }

    /// Returns the clip's cells as they land in a world: wrapped round a torus or a tube, and cut off at any other
    /// edge.
    pub(super) fn placed(&self, topology: Topology, budget: Budget) -> Result<Planes<Arc<Quadtree>>> {
        self.trees.as_ref().try_map(|tree| placed(tree, &self.area, topology, budget))
    }

    /// Moves the clip so that its top-left cell is at `corner`.
    pub(crate) fn at(self, corner: &Point) -> Self {
        let offset = corner.minus(&self.area.first());
        Self { trees: self.trees.map(|tree| moved(tree, &offset)), area: self.area.moved_by(&offset), ..self }
    }

    pub(crate) fn moved_by(self, offset: &Point) -> Self {
        let corner = self.area.first().plus(offset);
        self.at(&corner)
    }

    /// Returns the clip rotated or reflected about the middle of its area.
    pub(crate) fn turned(&self, turn: Turn) -> Self {
        let trees = self.trees.as_ref().map(|tree| Arc::new(tree.turned(turn)));
        Self { trees, area: turn.of(&self.area), rule: self.rule }.at(&turned_area(&self.area, turn, self.rule).first())
    }
}

/// Returns a tree in which every cell of `area` is set, wrapped round or cut off as the topology demands.
pub(crate) fn all_of(area: &Rect, topology: Topology, budget: Budget) -> Result<Arc<Quadtree>> {
    placed(&Quadtree::filled(area, &RootSquare::around(area), budget)?, area, topology, budget)
}
