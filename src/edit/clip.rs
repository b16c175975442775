//! Cells that have been lifted out of a world, to be turned, moved and put back.

use std::sync::Arc;

use crate::cells::geometry::Point;
use crate::cells::tree::{Quadtree, RootSquare, Turn};
use crate::cells::{Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::{Spec, Topology, converted};

/// Gives the cells of a world that are in a mask.
pub(crate) type CellReader<'a> = &'a mut dyn FnMut(&Arc<Quadtree>) -> Result<Planes<Arc<Quadtree>>>;

#[derive(Clone)]
pub(crate) struct Clip {
    /// Disjoint, and within the area.
    pub(crate) trees: Planes<Arc<Quadtree>>,
    /// On a torus it may lie across a seam.
    pub(crate) area: Rect,
    /// The rule whose states it holds.
    pub(crate) rule: Rule,
}

impl Clip {
    /// The rectangle around these cells, if there are any.
    pub(crate) fn around(trees: Planes<Arc<Quadtree>>, rule: Rule) -> Option<Self> {
        Some(Self { area: Rect::around(trees.iter().map(|tree| tree.bounds()))?, trees, rule })
    }

    /// The part of a world in `area`.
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

    /// With its states converted.
    pub(crate) fn under(&self, rule: Rule, budget: Budget) -> Result<Self> {
        let (cells, _) = converted(&self.trees.clone().into_planes(), self.rule, rule, budget)?;
        Ok(Self { trees: cells.try_map(|plane| plane.to_tree(budget))?, area: self.area.clone(), rule })
    }

    /// Its cells where they fall in a world: wrapped round a torus, and cut off at an edge.
    pub(super) fn placed(&self, topology: Topology, budget: Budget) -> Result<Planes<Arc<Quadtree>>> {
        self.trees.as_ref().try_map(|tree| placed(tree, &self.area, topology, budget))
    }

    /// With the corner of its area at `corner`.
    pub(crate) fn at(self, corner: &Point) -> Self {
        let offset = corner.minus(&self.area.first());
        Self { trees: self.trees.map(|tree| moved(tree, &offset)), area: self.area.moved_by(&offset), ..self }
    }

    pub(crate) fn moved_by(self, offset: &Point) -> Self {
        let corner = self.area.first().plus(offset);
        self.at(&corner)
    }

    /// Turned about its middle.
    pub(crate) fn turned(&self, turn: Turn) -> Self {
        let trees = self.trees.as_ref().map(|tree| Arc::new(tree.turned(turn)));
        Self { trees, area: turn.of(&self.area), rule: self.rule }.at(&turned_area(&self.area, turn).first())
    }
}

/// Where an area lies once it is turned about its middle. Four turns bring it back.
pub(crate) fn turned_area(area: &Rect, turn: Turn) -> Rect {
    turn.of(area).centred_on(&area.middle())
}

/// Every cell of `area`, where they fall in a world.
pub(crate) fn all_of(area: &Rect, topology: Topology, budget: Budget) -> Result<Arc<Quadtree>> {
    placed(&Quadtree::filled(area, &RootSquare::around(area), budget)?, area, topology, budget)
}

/// The cells of a tree that lie in `area`, where they fall in a world.
pub(crate) fn placed(tree: &Arc<Quadtree>, area: &Rect, topology: Topology, budget: Budget) -> Result<Arc<Quadtree>> {
    let mut parts = topology.parts_of(area).into_iter();
    parts.try_fold(Arc::default(), |all, (part, offset)| {
        moved(tree.clipped(&part, budget)?, &offset).union(&all, budget)
    })
}

pub(crate) fn moved(tree: Arc<Quadtree>, offset: &Point) -> Arc<Quadtree> {
    if *offset == Point::default() { tree } else { Arc::new(Arc::unwrap_or_clone(tree).moved_by(offset)) }
}
