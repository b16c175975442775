//! Cells that have been lifted out of a world, to be turned, moved and put back.

use std::sync::Arc;

use super::geometry::{Point, Rect};
use super::tree::{Frame, Quadtree, Turn};
use super::{Topology, Trees};
use crate::error::Result;
use crate::memory::Budget;

#[derive(Clone)]
pub(crate) struct Clip {
    /// Disjoint, and within the area.
    pub(crate) trees: Trees,
    /// On a torus it may lie across a seam.
    pub(crate) area: Rect,
}

impl Clip {
    /// The rectangle around these cells, if there are any.
    pub(crate) fn around(trees: Trees) -> Option<Self> {
        Some(Self { area: Rect::around(trees.iter().map(|tree| tree.bounds()))?, trees })
    }

    /// Every cell of an area, live.
    pub(crate) fn filled(area: &Rect, budget: Budget) -> Result<Self> {
        Ok(Self { trees: [Quadtree::filled(area, &Frame::around(area), budget)?, Arc::default()], area: area.clone() })
    }

    /// The part of a world in `area`. `under` gives the world's cells that are in a mask.
    pub(crate) fn lifted(
        area: &Rect,
        topology: Topology,
        budget: Budget,
        mut under: impl FnMut(&Arc<Quadtree>) -> Result<Trees>,
    ) -> Result<Self> {
        let mut trees = Trees::default();
        for (part, offset) in topology.parts_of(area) {
            let found = under(&Self::filled(&part.moved_by(&offset), budget)?.trees[0])?;
            for (all, found) in trees.iter_mut().zip(found) {
                *all = moved(found, &Point::default().minus(&offset)).union(all, budget)?;
            }
        }
        Ok(Self { trees, area: area.clone() })
    }

    /// Its cells where they fall in a world: wrapped round a torus, and cut off at an edge.
    pub(crate) fn placed(&self, topology: Topology, budget: Budget) -> Result<Trees> {
        let mut trees = Trees::default();
        for (part, offset) in topology.parts_of(&self.area) {
            for (all, ours) in trees.iter_mut().zip(&self.trees) {
                *all = moved(ours.clipped(&part, budget)?, &offset).union(all, budget)?;
            }
        }
        Ok(trees)
    }

    /// With the corner of its area at `corner`.
    pub(crate) fn at(self, corner: &Point) -> Self {
        let offset = corner.minus(&self.area.first());
        Self { trees: self.trees.map(|tree| moved(tree, &offset)), area: self.area.moved_by(&offset) }
    }

    /// Turned about its middle.
    pub(crate) fn turned(&self, turn: Turn) -> Self {
        let trees = self.trees.each_ref().map(|tree| Arc::new(tree.turned(turn)));
        Self { trees, area: turn.of(&self.area) }.at(&turned_area(&self.area, turn).first())
    }
}

/// Where an area lies once it is turned about its middle. Four turns bring it back.
pub(crate) fn turned_area(area: &Rect, turn: Turn) -> Rect {
    turn.of(area).centred_on(&area.middle())
}

fn moved(tree: Arc<Quadtree>, offset: &Point) -> Arc<Quadtree> {
    if *offset == Point::default() { tree } else { Arc::new(Arc::unwrap_or_clone(tree).moved_by(offset)) }
}
