//! The four engines behind one trait, the choice among them, and the rule logic that they share.

mod choose;
mod cpu;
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

#[cfg(test)]
pub(crate) use self::choose::engines_for;
pub(crate) use self::options::Setup;
pub use self::options::{EngineKind, Options};
use self::run::Run;
pub use self::simulation::Simulation;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::tree::Quadtree;
use crate::world::{Census, Layer, Layers};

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

    /// The cells wherever they are cheapest to draw from, and their counts.
    fn scene(&self) -> Result<(Scene, Census)> {
        let layers = self.layers()?;
        let census = layers.census(Budget::UNLIMITED)?;
        Ok((Scene { live: Drawable::Host(layers.live), obstacles: Drawable::Host(layers.obstacles) }, census))
    }

    fn adapter(&self) -> Option<String> {
        None
    }
}

/// Live cells and obstacles, disjoint and in one frame.
type Trees = [Arc<Quadtree>; 2];

/// An engine that takes its world as quadtrees.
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

#[derive(Clone)]
pub(crate) enum Drawable {
    Host(Layer),
    #[cfg(feature = "gpu")]
    Device(Arc<gpu::Plane>),
}
