//! [`PastePiece`], the rectangle of cells that a script pastes, and the patch that pasting it makes.

use std::sync::Arc;

use super::logic::PasteLogic;
use crate::cells::geometry::Point;
use crate::cells::patch::{CellReader, Patch};
use crate::cells::tree::{JointTree, Quadtree, RootSquare, Turn};
use crate::cells::{Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;
use crate::world::spec::Spec;

/// A rectangle of cells whose top-left one is (0, 0). Its dead cells count too, since some modes paste them.
pub(crate) struct PastePiece {
    /// Each state that occurs in the rectangle, 0 included, with the cells that are in it.
    layers: Vec<(u8, Arc<Quadtree>)>,
    area: Rect,
    /// The rule whose states these are. The world may have another by the time that the piece is pasted.
    rule: Rule,
}

impl PastePiece {
    /// Makes a piece of the cells of `trees` that lie in `area`.
    pub(crate) fn new(trees: &Planes<Arc<Quadtree>>, area: &Rect, rule: Rule, budget: Budget) -> Result<Self> {
        let mut by_code = vec![(0, Quadtree::filled(area, &RootSquare::around(area), budget)?)];
        let planes = trees.clone().resized(rule.planes());
        for (bit, plane) in planes.iter().enumerate().filter(|(_, plane)| !plane.is_empty()) {
            for (code, cells) in std::mem::take(&mut by_code) {
                by_code.push((code, cells.difference(plane, budget)?));
                by_code.push((code | 1 << bit, cells.intersection(plane, budget)?));
            }
            by_code.retain(|(_, cells)| !cells.is_empty());
        }
        let to_origin = Point::default().minus(&area.first());
        let layers = by_code.into_iter().map(|(code, cells)| (state_of(code, rule), moved(&cells, &to_origin)));
        Ok(Self { layers: layers.collect(), area: area.moved_by(&to_origin), rule })
    }

    pub(crate) fn area(&self) -> &Rect {
        &self.area
    }

    /// Returns the piece's cells as they are pasted under `rule`.
    pub(crate) fn trees(&self, rule: Rule, budget: Budget) -> Result<Planes<Arc<Quadtree>>> {
        let mut trees = Planes::<Arc<Quadtree>>::default().resized(rule.planes());
        for (state, cells) in &self.layers {
            let code = code_of(self.converted(*state, rule), rule);
            for (_, tree) in trees.iter_mut().enumerate().filter(|(bit, _)| code >> bit & 1 == 1) {
                *tree = tree.union(cells, budget)?;
            }
        }
        Ok(trees)
    }

    pub(super) fn turned(&self, turn: Turn, budget: Budget) -> Result<Self> {
        let trees = self.trees(self.rule, budget)?.map(|tree| Arc::new(tree.turned(turn)));
        Self::new(&trees, &turn.of(&self.area), self.rule, budget)
    }

    /// Works out which cells flip when the piece is pasted with its top-left cell at `corner`. As in LifeViewer, what
    /// lies beyond the edge of a grid is left out, even on a torus. Obstacles stay, unless the rule counts them as a
    /// state.
    pub(super) fn patch(
        &self,
        corner: &Point,
        logic: PasteLogic,
        Spec { rule, topology }: Spec,
        budget: Budget,
        read: CellReader,
    ) -> Result<Patch> {
        let mut flips = Planes::<Arc<Quadtree>>::default().resized(rule.planes());
        let area = self.area.moved_by(corner);
        let Some(area) = topology.extent().map_or(Some(area.clone()), |extent| extent.intersection(&area)) else {
            return Ok(Patch { flips });
        };
        let under = read(&Quadtree::filled(&area, &RootSquare::around(&area), budget)?)?;
        for (state, cells) in &self.layers {
            let result = |old: u8| logic.result(rule, self.converted(*state, rule), old);
            if (0..rule.states()).all(|old| result(old as u8) == old as u8) {
                continue;
            }
            let mut cells = moved(cells, corner).clipped(&area, budget)?;
            if rule.obstacle_state() == 0 {
                cells = cells.difference(&under.obstacles, budget)?;
            }
            // The layer is the first plane of the joint tree, which would otherwise skip the cells of state 0.
            let mut trees = vec![cells.clone()];
            for plane in under.iter() {
                trees.push(cells.intersection(plane, budget)?);
            }
            let flips_of = |joint: u16| (joint >> 1) ^ code_of(result(state_of(joint >> 1, rule)), rule);
            let layer_flips = JointTree::new(&trees, budget)?.recoded(rule.planes() + 1, flips_of)?;
            flips.iter_mut().zip(layer_flips).try_for_each(|(all, more)| all.toggle(&Arc::new(more)))?;
        }
        Ok(Patch { flips })
    }

    fn converted(&self, state: u8, rule: Rule) -> u8 {
        if rule == self.rule { state } else { self.rule.converted(state, rule) }
    }
}

/// The bits of a state in each of a rule's planes, followed by its bit in the plane of obstacles.
fn code_of(state: u8, rule: Rule) -> u16 {
    if state != 0 && state == rule.obstacle_state() { 1 << rule.planes() } else { rule.state_code().encode(state) }
}

/// The inverse of [`code_of`].
fn state_of(code: u16, rule: Rule) -> u8 {
    if code >> rule.planes() == 0 { rule.state_code().decode(code) } else { rule.obstacle_state() }
}

fn moved(tree: &Quadtree, offset: &Point) -> Arc<Quadtree> {
    Arc::new(tree.clone().moved_by(offset))
}
