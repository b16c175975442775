//! Whole worlds and edits into the store and back out, with their edges and History's layers. `exchange.rs` copies
//! the squares.

use std::sync::Arc;

use super::edges::{is_framed, with_edges};
use super::root::Root;
use super::table::Full;
use super::{Hashlife, history};
use crate::cells::patch::Patch;
use crate::cells::tree::{Id, Quadtree, check_level};
use crate::cells::{Planes, Rect};
use crate::error::Result;

impl Hashlife {
    /// One plane of the state. Whatever a leap has left outside a framed world is cut off.
    pub(super) fn plane(&self, plane: usize) -> Result<Arc<Quadtree>> {
        let (Root { ids: [id, ..], root_square }, budget) = (&self.root, self.budget.unlimited());
        let tree = self.store.export(([*id], root_square), |[id]| self.store.plane_of(id, plane), budget)?;
        let extent = self.topology.extent().filter(|_| is_framed(self.topology));
        extent.map_or(Ok(tree.clone()), |extent| tree.clipped(&extent, budget))
    }

    pub(super) fn states(&self) -> Result<Vec<Arc<Quadtree>>> {
        if self.store.format.has_changes {
            let higher = history::higher_planes(&self.store, &self.root, self.budget.unlimited())?;
            return Ok([self.plane(0)?].into_iter().chain(higher).collect());
        }
        (0..self.store.format.state_planes).map(|plane| self.plane(plane)).collect()
    }

    /// For each square of a root, the planes that its leaves are to hold. Absent if the store cannot hold these cells.
    pub(super) fn layers_of(&self, trees: Planes<Arc<Quadtree>>) -> Result<Option<Vec<Planes<Arc<Quadtree>>>>> {
        let trees = with_edges(trees, self.topology, self.budget)?;
        match self.store.format.has_changes {
            true => history::layers_of(trees, self.budget),
            false => Ok(Some(vec![trees])),
        }
    }

    /// Puts a world in the store, beside the present one.
    pub(super) fn root_of(&mut self, layers: &[Planes<Arc<Quadtree>>]) -> std::result::Result<Root, Full> {
        let mut root = Root::of_cells(Id::EMPTY, layers[0].live.root_square().clone());
        for (id, trees) in root.ids.iter_mut().zip(layers) {
            *id = self.store.toggled(Id::EMPTY, trees)?;
        }
        Ok(root)
    }

    /// The world after an edit, unless that does not fit in the store.
    pub(super) fn edited(&mut self, patch: &Patch, area: &Rect) -> Result<Option<Root>> {
        // What a flip does to a touched cell depends on its state.
        if self.store.format.has_changes {
            let trees = Planes::from_states(self.states()?, self.obstacles.clone());
            let trees = trees.zip(patch.flips.as_ref()).try_map(|(tree, flips)| tree.xor(flips, self.budget))?;
            let layers = self.layers_of(trees.into_planes().to_trees(self.budget)?)?;
            return Ok(layers.and_then(|layers| self.root_of(&layers).ok()));
        }
        let mut root = self.root.clone();
        while !root.root_square.rect().contains(area) {
            check_level(root.root_square.level + 1)?;
            let Ok(padded) = root.padded(&mut self.store) else { return Ok(None) };
            root = padded;
        }
        let flips = patch.flips.as_ref().try_map(|flips| flips.aligned_to(&root.root_square, self.budget))?;
        let toggled = self.store.toggled(root.ids[0], &flips);
        Ok(toggled.ok().map(|id| Root::of_cells(id, root.root_square)))
    }
}
