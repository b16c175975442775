//! The four engines behind one trait, the choice among them, and the rule logic that they share.

mod choose;
mod cpu;
mod editable;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod hashlife;
pub(crate) mod logic;
mod options;
mod ping_pong;
mod race;
mod run;
mod simulation;
#[cfg(test)]
mod tests;
mod tiles;

use std::sync::Arc;

pub(crate) use self::choose::{dense_bytes, engines_for};
pub(crate) use self::editable::{Editable, Version};
pub(crate) use self::options::Setup;
pub use self::options::{EngineKind, Options};
use self::run::Run;
pub use self::simulation::Simulation;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::patch::Patch;
use crate::world::tree::Quadtree;
use crate::world::{Census, Layer, Layers, Rect, Topology, Trees};

/// Holds the cells of a world and steps them. [`Simulation`] keeps the generation count.
trait Engine: Send + Sync {
    fn kind(&self) -> EngineKind;

    /// Works on `run`, which is not finished, until it should return. Whatever happens, the cells are left at the
    /// generation that `run` records.
    fn advance(&mut self, run: &mut Run) -> Result<()>;

    /// The cells, in main memory.
    fn layers(&self) -> Result<Layers>;

    fn census(&self) -> Result<Census> {
        self.layers()?.census(Budget::UNLIMITED)
    }

    /// The cells wherever they are cheapest to draw from.
    fn scene(&self) -> Result<Scene> {
        self.layers().map(Scene::from)
    }

    /// Flips cells, at a cost that follows the patch. The patch lies within the world, and leaves no cell both live
    /// and an obstacle. Returns false, with nothing changed, if the engine would have to be made anew for it.
    fn toggle(&mut self, patch: &Patch) -> Result<bool>;

    fn adapter(&self) -> Option<String> {
        None
    }
}

/// An engine that takes its world as quadtrees, disjoint and in one frame.
trait Sparse: Engine {
    /// Replaces the world with one that has the same obstacles. After an error the engine is of no further use.
    fn load(&mut self, trees: &Trees) -> Result<()>;

    /// Whether lack of memory is slowing it down.
    fn is_crowded(&self) -> bool;

    fn raise_budget(&mut self, budget: Budget);
}

/// A finished generation that another thread can draw while the engine goes on.
#[derive(Clone)]
pub(crate) struct Scene {
    pub(crate) live: Drawable,
    pub(crate) obstacles: Drawable,
}

impl From<Layers> for Scene {
    fn from(Layers { live, obstacles }: Layers) -> Self {
        Self { live: Drawable::Host(live), obstacles: Drawable::Host(obstacles) }
    }
}

#[derive(Clone)]
pub(crate) enum Drawable {
    Host(Layer),
    #[cfg(feature = "gpu")]
    Device(Arc<gpu::Plane>),
}

impl Scene {
    /// What stays where it is: the grid, or on the plane the obstacles.
    pub(crate) fn fixed_area(&self, topology: Topology) -> Option<Rect> {
        match (&self.obstacles, topology.grid()) {
            (Drawable::Host(Layer::Tree(obstacles)), None) => obstacles.bounds(),
            (_, grid) => grid.map(|grid| grid.rect()),
        }
    }
}

impl Drawable {
    /// The part of the plane that it is stored for.
    pub(crate) fn area(&self) -> Rect {
        match self {
            Self::Host(Layer::Tree(tree)) => tree.frame().rect(),
            Self::Host(Layer::Bitmap(bitmap)) => bitmap.grid().rect(),
            Self::Host(Layer::Soup(soup)) => soup.area.rect(),
            #[cfg(feature = "gpu")]
            Self::Device(plane) => plane.layout.grid().rect(),
        }
    }

    /// The cells that are also in `mask`.
    fn under(&self, mask: &Arc<Quadtree>, budget: Budget) -> Result<Arc<Quadtree>> {
        match self {
            Self::Host(layer) => layer.under(mask, budget),
            #[cfg(feature = "gpu")]
            Self::Device(plane) => {
                crate::world::patch::gather(mask, plane.layout.grid(), budget, |piece| plane.read(piece))
            }
        }
    }
}
