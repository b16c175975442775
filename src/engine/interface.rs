//! What every engine does.

use std::sync::Arc;

use super::drawable::Drawable;
use super::run::RunControl;
use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Layer, Planes};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::Census;

/// Holds the cells of a world and steps them. The simulation keeps the generation count.
pub(super) trait Engine: Send + Sync {
    fn kind(&self) -> EngineKind;

    /// Works on `run`, which is not finished, until it should return. Whatever happens, the cells are left at the
    /// generation that `run` records.
    fn advance(&mut self, run: &mut RunControl) -> Result<()>;

    /// The cells, in main memory. They are never refused for lack of memory, which would lose the world.
    fn cells(&self) -> Result<Planes<Layer>>;

    fn census(&self) -> Result<Census> {
        Census::of(&self.cells()?, Budget::UNLIMITED)
    }

    /// The cells wherever they are cheapest to draw from.
    fn drawables(&self) -> Result<Planes<Drawable>> {
        Ok(self.cells()?.map(Drawable::Host))
    }

    /// Flips cells, at a cost that follows the patch. The patch lies within the world, and leaves no cell both live
    /// and an obstacle. Returns false, with nothing changed, if the engine would have to be made anew for it.
    fn toggle(&mut self, patch: &Patch) -> Result<bool>;

    /// Gives back the memory that it needs only for stepping. A later step takes it again.
    fn free_spare_memory(&mut self) {}

    /// Whether it only holds the cells, for lack of room for a real engine.
    fn is_parked(&self) -> bool {
        false
    }

    fn adapter(&self) -> Option<String> {
        None
    }
}

/// An engine that takes its world as quadtrees, disjoint and with one root square.
pub(super) trait SparseEngine: Engine {
    /// Replaces the world with one that has the same obstacles. After an error the engine is of no further use.
    fn load(&mut self, trees: &Planes<Arc<Quadtree>>) -> Result<()>;

    /// Whether lack of memory is slowing it down.
    fn is_short_of_memory(&self) -> bool;

    fn raise_budget(&mut self, budget: Budget);
}
