//! [`Patch`], the form in which every edit is applied to a world and undone.

use std::sync::Arc;

use super::planes::Planes;
use super::tree::Quadtree;
use crate::error::Result;
use crate::memory::Budget;

/// A callback that returns the states and obstacles of a world that lie within a mask.
pub(crate) type CellReader<'a> = &'a mut dyn FnMut(&Arc<Quadtree>) -> Result<Planes<Arc<Quadtree>>>;

/// A change to a world, as the cells to flip in each of its bit planes. Applying a patch a second time undoes it.
#[derive(Clone, Default)]
pub(crate) struct Patch {
    pub(crate) flips: Planes<Arc<Quadtree>>,
}

impl Patch {
    /// Makes the patch that turns `old` into `new`.
    pub(crate) fn between(old: &Planes<Arc<Quadtree>>, new: &Planes<Arc<Quadtree>>, budget: Budget) -> Result<Self> {
        Ok(Self { flips: old.as_ref().zip(new.as_ref()).try_map(|(old, new)| old.xor(new, budget))? })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.flips.iter().all(|tree| tree.is_empty())
    }

    pub(crate) fn apply_to(&self, trees: &mut Planes<Arc<Quadtree>>) -> Result<()> {
        trees.iter_mut().zip(self.flips.iter()).try_for_each(|(tree, flips)| tree.toggle(flips))
    }
}
