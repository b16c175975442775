//! What every engine does.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::active_cells::ActiveCells;
use super::drawable::Drawable;
use super::options::Setup;
use super::run::RunControl;
use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Plane, Planes};
use crate::engine_kind::EngineKind;
use crate::error::Result;
#[cfg(feature = "gpu")]
use crate::gpu::Device;
use crate::memory::Budget;
use crate::world::Census;

/// The newest counts that there are, which on a graphics device may be a little old.
#[derive(Clone)]
pub(crate) struct LatestCensus {
    pub(crate) census: Census,
    /// The one that was counted.
    pub(crate) generation: BigUint,
    pub(crate) is_current: bool,
}

/// Holds the cells of a world and steps them. The simulation keeps the generation count.
///
/// In a document, `advance`, `changes` and `intersection` do not wait for a graphics device. They fail with an error
/// that [is pending](crate::Error::is_pending), and carry on when they are called again.
pub(super) trait Engine: Send + Sync {
    fn kind(&self) -> EngineKind;

    /// Works on `run`, which is not finished, until it should return. Whatever happens, the cells are left at the
    /// generation that `run` records.
    fn advance(&mut self, run: &mut RunControl) -> Result<()>;

    /// The cells, in main memory. They are never refused for lack of memory, which would lose the world.
    fn cells(&self) -> Result<Planes<Plane>>;

    fn census(&self) -> Result<Census> {
        Census::of(&self.cells()?, Budget::UNLIMITED)
    }

    /// Asks for the counts of the present, which is `generation`, without waiting for them.
    /// Absent if the engine has nothing to wait for.
    fn poll_census(&mut self, _generation: &BigUint) -> Result<Option<LatestCensus>> {
        Ok(None)
    }

    /// The cells wherever they are cheapest to draw from.
    fn drawables(&self) -> Result<Planes<Drawable>> {
        Ok(self.cells()?.map(Drawable::Host))
    }

    /// The cells that are in `mask`. Absent if they are in main memory, where the drawables give them.
    fn intersection(&mut self, _mask: &Quadtree) -> Result<Option<Planes<Arc<Quadtree>>>> {
        Ok(None)
    }

    /// The active cells of a dense engine, given [`RunControl::is_odd`]. Absent if it is cancelled.
    fn changes(&mut self, _is_odd: bool, _cancel: &AtomicBool) -> Result<Option<ActiveCells>> {
        Ok(None)
    }

    /// Whether `advance` can fill in [`RunControl::populations`].
    fn counts_generations(&self) -> bool {
        false
    }

    /// Whether its last step was too small to be worth a second thread.
    fn leaves_cores_idle(&self) -> bool {
        false
    }

    /// Whether the whole of a finite world has been proved to repeat.
    fn is_periodic(&self) -> bool {
        false
    }

    /// Flips cells, at a cost that follows the patch. The patch lies within the world, and leaves no cell both live
    /// and an obstacle. Returns false, with nothing changed, if the engine would have to be made anew for it.
    fn toggle(&mut self, patch: &Patch) -> Result<bool>;

    /// Replaces the world with one that has the same obstacles, in disjoint trees with one root square. Returns false
    /// if the engine would have to be made anew. After an error it is of no further use.
    fn load(&mut self, _trees: &Planes<Arc<Quadtree>>) -> Result<bool> {
        Ok(false)
    }

    /// Whether lack of memory is slowing it down.
    fn is_short_of_memory(&self) -> bool {
        false
    }

    /// For an engine that grows.
    fn raise_budget(&mut self, _budget: Budget) {}

    /// Gives back the memory that it needs only for stepping. A later step takes it again.
    fn free_spare_memory(&mut self) {}

    /// Whether it only holds the cells, for lack of room for a real engine.
    fn is_parked(&self) -> bool {
        false
    }

    /// The graphics device that holds the cells, if one does.
    #[cfg(feature = "gpu")]
    fn device(&self) -> Option<Arc<Device>> {
        None
    }
}

/// Makes an engine for some cells.
pub(super) type EngineStarter =
    Box<dyn Fn(EngineKind, &Planes<Plane>, &Setup) -> Result<Box<dyn Engine>> + Send + Sync>;
