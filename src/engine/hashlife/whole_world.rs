//! Loads whole worlds and edits into Hashlife's store and reads them back, allowing for the world's edges and for
//! History's extra squares. `quadtrees.rs` copies the squares themselves.

use std::sync::Arc;

use super::framing::{for_store, is_framed};
use super::root::Root;
use super::table::Full;
use super::{Hashlife, history};
use crate::cells::patch::Patch;
use crate::cells::tree::{Id, Quadtree, check_level};
use crate::cells::{Planes, Rect};
use crate::error::Result;

impl Hashlife {
    /// Exports one plane of the state as a quadtree. On a torus, a tube or a strip, a leap may leave remains of the
    /// surrounding copies outside the world, and those are cut off.
    pub(super) fn plane(&self, plane: usize) -> Result<Arc<Quadtree>> {
        let (Root { ids: [id, ..], root_square }, budget) = (&self.root, self.budget.unlimited());
        let tree = self.store.export([*id], root_square, |[id]| self.store.plane_of(id, plane), budget)?;
        let extent = self.spec.topology.extent().filter(|_| is_framed(self.spec.topology));
        extent.map_or(Ok(tree.clone()), |extent| tree.clipped(&extent, budget))
    }

    pub(super) fn states(&self) -> Result<Vec<Arc<Quadtree>>> {
        if self.store.format.has_changes {
            let higher = history::higher_planes(&self.store, &self.root, self.budget.unlimited())?;
            return Ok([self.plane(0)?].into_iter().chain(higher).collect());
        }
        (0..self.store.format.state_planes).map(|plane| self.plane(plane)).collect()
    }

    /// Returns the planes that each square of a [`Root`] must hold for the world `trees`. Returns `None` if the store
    /// runs a History rule as two states and a cell is in state 6, which that method cannot represent.
    pub(super) fn root_contents(&self, trees: Planes<Arc<Quadtree>>) -> Result<Option<Vec<Planes<Arc<Quadtree>>>>> {
        let trees = for_store(trees, self.spec, self.budget)?;
        match self.store.format.has_changes {
            true => history::root_contents(trees, self.budget),
            false => Ok(Some(vec![trees])),
        }
    }

    /// Adds the result of [`Self::root_contents`] to the store, and returns its root. The present root is unchanged.
    pub(super) fn root_of(&mut self, contents: &[Planes<Arc<Quadtree>>]) -> std::result::Result<Root, Full> {
        let mut root = Root::of_cells(Id::EMPTY, contents[0].live.root_square().clone());
        for (id, trees) in root.ids.iter_mut().zip(contents) {
            *id = self.store.toggled(Id::EMPTY, trees)?;
        }
        Ok(root)
    }

    /// Returns the root of the world after a patch, whose bounds are `area`. Returns `None` if the store cannot hold
    /// that world.
    pub(super) fn edited(&mut self, patch: &Patch, area: &Rect) -> Result<Option<Root>> {
        // When a History rule is run as two states, the root's squares are not the bit planes of the seven states, so a
        // patch cannot be applied to them. Export the states, edit those, and load them again.
        if self.store.format.has_changes {
            let trees = Planes::from_states(self.states()?, self.obstacles.clone());
            let trees = trees.zip(patch.flips.as_ref()).try_map(|(tree, flips)| tree.xor(flips, self.budget))?;
            let contents = self.root_contents(trees.into_planes().to_trees(self.budget)?)?;
            return Ok(contents.and_then(|contents| self.root_of(&contents).ok()));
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
