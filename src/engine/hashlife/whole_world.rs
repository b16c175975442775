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
    /// Exports one plane of the state as a quadtree. Cells outside a `mask` may be left out. On a torus, a tube or a
    /// strip, a leap may leave remains of the surrounding copies outside the world, and those are cut off.
    pub(super) fn plane(&self, plane: usize, mask: Option<&Arc<Quadtree>>) -> Result<Arc<Quadtree>> {
        let tree = self.export(self.root.ids[0], plane, mask)?;
        let extent = self.spec.topology.extent().filter(|_| is_framed(self.spec.topology));
        extent.map_or(Ok(tree.clone()), |extent| tree.clipped(&extent, self.budget.unlimited()))
    }

    /// Exports one plane of `id`, which is one of the root's squares.
    fn export(&self, id: Id, plane: usize, mask: Option<&Arc<Quadtree>>) -> Result<Arc<Quadtree>> {
        let leaf_of = |[id]: [Id; 1]| self.store.plane_of(id, plane);
        self.store.export([id], &self.root.root_square, mask, leaf_of, self.budget.unlimited())
    }

    /// Exports every plane of the state. Cells outside a `mask` may be left out.
    pub(super) fn states(&self, mask: Option<&Arc<Quadtree>>) -> Result<Vec<Arc<Quadtree>>> {
        if self.store.format.has_changes {
            let higher = history::higher_planes(&self.store, &self.root, mask, self.budget.unlimited())?;
            return Ok([self.plane(0, mask)?].into_iter().chain(higher).collect());
        }
        (0..self.store.format.state_planes).map(|plane| self.plane(plane, mask)).collect()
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
        let mut root = self.root.clone();
        while !root.root_square.rect().contains(area) {
            check_level(root.root_square.level + 1)?;
            let Ok(padded) = root.padded(&mut self.store) else { return Ok(None) };
            root = padded;
        }
        let flips = patch.flips.as_ref().try_map(|flips| flips.aligned_to(&root.root_square, self.budget))?;
        let flips = if self.store.format.has_changes { self.history_flips(flips)? } else { Some(vec![flips]) };
        let Some(flips) = flips else { return Ok(None) };
        for (id, flips) in root.ids.iter_mut().zip(flips) {
            let flips = flips.try_map(|flips| flips.aligned_to(&root.root_square, self.budget))?;
            let Ok(toggled) = self.store.toggled(*id, &flips) else { return Ok(None) };
            *id = toggled;
        }
        Ok(Some(root))
    }

    /// When a History rule is run as two states, the root's squares are not the bit planes of the seven states. This
    /// turns `flips` of those planes, which share a root square, into the flips of each square. Returns `None` if they
    /// put a cell in state 6.
    fn history_flips(&self, flips: Planes<Arc<Quadtree>>) -> Result<Option<Vec<Planes<Arc<Quadtree>>>>> {
        let (budget, root_square) = (self.budget, flips.live.root_square());
        let changed = flips.states().try_fold(Arc::<Quadtree>::default(), |all, more| all.union(more, budget))?;
        let old = Planes::from_states(self.states(Some(&changed))?, Arc::default());
        let new = old.zip(flips.as_ref()).try_map(|(old, flips)| {
            old.intersection(&changed, budget)?.xor(flips, budget)?.aligned_to(root_square, budget)
        })?;
        let Some(mut squares) = history::root_contents(new, budget)? else { return Ok(None) };
        for (square, id) in squares.iter_mut().zip(self.root.ids) {
            let held = self.export(id, 0, Some(&changed))?.intersection(&changed, budget)?;
            square.live = square.live.xor(&held, budget)?;
        }
        Ok(Some(squares))
    }
}
