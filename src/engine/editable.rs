//! A simulation that is looked at and edited as well as stepped.
//!
//! Making a scene and counting it costs as much as the world is large. So the last one is kept, and an edit is
//! applied to it and to its counts as well as to the engine.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use num_bigint::BigUint;

use super::{Drawable, EngineKind, Scene, Setup, Simulation};
use crate::error::Result;
use crate::world::patch::Patch;
use crate::world::tree::Quadtree;
use crate::world::{Census, Layer, Layers, Rect, Trees, World};

/// Tells whoever keeps a picture of a layer how much of it is out of date.
#[derive(Debug, Clone)]
pub(crate) struct Version {
    /// Changes when any cell may have. No two layers share one.
    pub(crate) epoch: u64,
    /// What has been edited within the epoch, in order.
    pub(crate) touched: Vec<Rect>,
}

impl Default for Version {
    fn default() -> Self {
        static EPOCHS: AtomicU64 = AtomicU64::new(0);
        Self { epoch: EPOCHS.fetch_add(1, Ordering::Relaxed), touched: Vec::new() }
    }
}

impl Version {
    fn touch(&mut self, cells: &Quadtree) {
        const MOST: usize = 512;
        self.touched.extend(cells.bounds());
        if self.touched.len() > MOST {
            *self = Self::default();
        }
    }
}

pub(crate) struct Editable {
    simulation: Simulation,
    setup: Setup,
    /// The current generation, once it has been asked for.
    shown: Option<(Scene, Census)>,
    versions: [Version; 2],
}

impl Editable {
    pub(crate) fn new(world: &World, setup: &Setup) -> Result<Self> {
        let simulation = Simulation::with_setup(world, setup)?;
        Ok(Self { simulation, setup: setup.clone(), shown: None, versions: Default::default() })
    }

    pub(crate) fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// The world without its cells.
    pub(crate) fn outline(&self) -> &World {
        &self.simulation.world
    }

    /// Of the live cells and of the obstacles.
    pub(crate) fn versions(&self) -> &[Version; 2] {
        &self.versions
    }

    pub(crate) fn advance_for(&mut self, generations: &BigUint, cancel: &AtomicBool, time: Duration) -> Result<()> {
        (self.shown, self.versions[0]) = (None, Version::default());
        self.simulation.advance_for(generations, cancel, time)
    }

    pub(crate) fn scene(&mut self) -> Result<&(Scene, Census)> {
        let shown = self.take_scene()?;
        Ok(self.shown.insert(shown))
    }

    fn take_scene(&mut self) -> Result<(Scene, Census)> {
        self.shown.take().map_or_else(|| self.simulation.scene(), Ok)
    }

    /// The live cells and the obstacles that are in `mask`.
    pub(crate) fn under(&mut self, mask: &Arc<Quadtree>) -> Result<Trees> {
        let budget = self.setup.budget;
        let (scene, _) = self.scene()?;
        Ok([scene.live.under(mask, budget)?, scene.obstacles.under(mask, budget)?])
    }

    /// Flips cells. This is cheap only if nobody else still holds the scene.
    pub(crate) fn toggle(&mut self, patch: &Patch) -> Result<()> {
        // While edits are being replayed nobody is looking, and there is no scene to keep up.
        let Some((scene, census)) = self.shown.take() else { return self.toggle_in_engine(patch) };
        let census = self.recounted(&scene, census, patch)?;
        let trees = match scene {
            Scene { live: Drawable::Host(Layer::Tree(live)), obstacles: Drawable::Host(Layer::Tree(obstacles)) } => {
                Some([live, obstacles])
            }
            planes => {
                drop(planes);
                None
            }
        };
        self.toggle_in_engine(patch)?;
        let scene = match trees {
            Some([mut live, mut obstacles]) => {
                live.toggle(&patch.live)?;
                obstacles.toggle(&patch.obstacles)?;
                Layers::from([live, obstacles]).into()
            }
            None => self.simulation.engine.scene()?,
        };
        let (mut census, has_shrunk) = census;
        if has_shrunk {
            census.bounds = match &scene.live {
                Drawable::Host(Layer::Tree(tree)) => tree.bounds(),
                Drawable::Host(Layer::Bitmap(bitmap)) => bitmap.bounds(),
                _ => self.simulation.census()?.bounds,
            };
        }
        self.shown = Some((scene, census));
        Ok(())
    }

    /// The counts after a patch, and whether the bounds may be too large, because a cell at their edge has gone.
    fn recounted(&self, scene: &Scene, before: Census, patch: &Patch) -> Result<(Census, bool)> {
        let budget = self.setup.budget;
        let (died, cleared) =
            (scene.live.under(&patch.live, budget)?, scene.obstacles.under(&patch.obstacles, budget)?);
        let has_shrunk = died
            .bounds()
            .zip(before.bounds.as_ref())
            .is_some_and(|(died, bounds)| !bounds.contains(&died.widened(&1.into())));
        let census = Census {
            population: before.population + patch.live.population() - 2u32 * died.population(),
            obstacles: before.obstacles + patch.obstacles.population() - 2u32 * cleared.population(),
            bounds: Rect::around([before.bounds, patch.live.bounds()]),
        };
        Ok((census, has_shrunk))
    }

    fn toggle_in_engine(&mut self, patch: &Patch) -> Result<()> {
        if !self.simulation.engine.toggle(patch)? {
            let mut world = self.simulation.world()?;
            let [mut live, mut obstacles] = world.layers.to_trees(self.setup.budget)?;
            live.toggle(&patch.live)?;
            obstacles.toggle(&patch.obstacles)?;
            world.layers = [live, obstacles].into();
            self.simulation = Simulation::with_setup(&world, &self.setup)?;
        }
        self.versions[0].touch(&patch.live);
        self.versions[1].touch(&patch.obstacles);
        Ok(())
    }

    /// Becomes another generation of the same kind of world by editing, if that keeps something worth having,
    /// which is all that Hashlife has learnt. Returns whether it did.
    pub(crate) fn turn_into(&mut self, world: &World) -> Result<bool> {
        let (ours, budget) = (self.outline(), self.setup.budget);
        if self.simulation.engine() != EngineKind::Hashlife
            || (ours.rule, ours.topology) != (world.rule, world.topology)
        {
            return Ok(false);
        }
        let old = self.simulation.world()?.layers.to_trees(budget)?;
        let patch = Patch::between(&old, &world.layers.to_trees(budget)?, budget)?;
        self.shown = None;
        self.toggle_in_engine(&patch)?;
        (self.simulation.world.generation, self.versions) = (world.generation.clone(), Default::default());
        Ok(true)
    }
}
