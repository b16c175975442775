//! A simulation that is looked at and edited as well as stepped.
//!
//! Getting a generation ready to draw and counting it cost as much as the world is large. So the last result is kept,
//! and an edit is applied to it and to its counts as well as to the engine.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use num_bigint::BigUint;

use super::drawable::{Drawable, Version};
use super::options::Setup;
use super::simulation::Simulation;
use crate::cells::patch::Patch;
use crate::cells::tree::Quadtree;
use crate::cells::{Layer, Planes, Rect};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::Instant;
use crate::world::{Census, Spec, World};

pub(crate) struct EditableSimulation {
    simulation: Simulation,
    setup: Setup,
    /// The current generation, once it has been asked for.
    shown: Option<(Planes<Drawable>, Census)>,
    versions: Planes<Version>,
    has_obstacles: bool,
}

impl EditableSimulation {
    pub(crate) fn new(world: &World, setup: Setup) -> Result<Self> {
        let (simulation, has_obstacles) = (Simulation::with_setup(world, &setup)?, !world.cells().obstacles.is_blank());
        Ok(Self { simulation, setup, shown: None, versions: Planes::default(), has_obstacles })
    }

    pub(crate) fn simulation(&self) -> &Simulation {
        &self.simulation
    }

    /// Its `engine` is the one that was chosen, which may be `auto`.
    pub(crate) fn setup(&self) -> &Setup {
        &self.setup
    }

    pub(crate) fn versions(&self) -> &Planes<Version> {
        &self.versions
    }

    /// Whether the engine has a plane for obstacles, which it keeps even if they are all erased.
    pub(crate) fn has_obstacles(&self) -> bool {
        self.has_obstacles
    }

    pub(crate) fn advance_until(
        &mut self,
        generations: &BigUint,
        cancel: &AtomicBool,
        deadline: Instant,
    ) -> Result<()> {
        self.unpark()?;
        let obstacles = self.versions.obstacles.clone();
        (self.shown, self.versions) = (None, Planes::default());
        self.versions.obstacles = obstacles;
        self.simulation.advance_until(generations, cancel, deadline)
    }

    pub(crate) fn drawables(&mut self) -> Result<&(Planes<Drawable>, Census)> {
        let shown = self.shown.take().map_or_else(|| self.simulation.drawables(), Ok)?;
        Ok(self.shown.insert(shown))
    }

    /// The current generation. It shares the cells that are being shown, where it can.
    pub(crate) fn world(&self) -> Result<World> {
        let shown = self.shown.as_ref().and_then(|(drawables, _)| drawables.on_host());
        shown.map_or_else(|| self.simulation.world(), |cells| self.simulation.world_of(&cells))
    }

    /// What keeping [`Self::world`] would take.
    pub(crate) fn world_bytes(&mut self) -> Result<u64> {
        Ok(self.drawables()?.0.iter().map(Drawable::bytes).sum())
    }

    /// The cells that are in `mask`.
    pub(crate) fn intersection(&mut self, mask: &Arc<Quadtree>) -> Result<Planes<Arc<Quadtree>>> {
        let budget = self.setup.budget;
        self.drawables()?.0.as_ref().try_map(|plane| plane.intersection(mask, budget))
    }

    pub(crate) fn free_spare_memory(&mut self) {
        self.simulation.free_spare_memory();
    }

    /// Flips cells. This is cheap only if nobody else still holds the drawables.
    pub(crate) fn toggle(&mut self, patch: &Patch) -> Result<()> {
        self.unpark()?;
        // While edits are being replayed nobody is looking, and there is nothing to keep up to date.
        let Some((drawables, census)) = self.shown.take() else { return self.toggle_in_engine(patch) };
        let (mut census, has_shrunk) = self.recounted(&drawables, census, patch)?;
        // A sparse engine's trees are copies, to be edited too. A dense engine's planes are its own, and must be let go.
        let copies = drawables.on_host().filter(|cells| matches!(cells.live, Layer::Tree(_)));
        drop(drawables);
        let copies = copies.map(|cells| cells.try_map(|layer| layer.to_tree(Budget::UNLIMITED))).transpose()?;
        self.toggle_in_engine(patch)?;
        let drawables = match copies {
            Some(mut trees) => patch.apply_to(&mut trees).map(|()| trees.into_layers().map(Drawable::Host))?,
            None => self.simulation.engine_mut().drawables()?,
        };
        if has_shrunk {
            census.bounds = match drawables.live.on_host() {
                Some(layer) => layer.bounds(Budget::UNLIMITED)?,
                None => self.simulation.census()?.bounds,
            };
        }
        self.shown = Some((drawables, census));
        Ok(())
    }

    /// The counts after a patch, and whether the bounds may be too large, because a cell at their edge has gone.
    fn recounted(&self, drawables: &Planes<Drawable>, before: Census, patch: &Patch) -> Result<(Census, bool)> {
        let flips = &patch.flips;
        let removed = drawables.as_ref().zip(flips.as_ref());
        let removed = removed.try_map(|(plane, flips)| plane.intersection(flips, self.setup.budget.unlimited()))?;
        let reaches_edge = |(died, bounds): (Rect, &Rect)| !bounds.contains(&died.widened(&1.into()));
        let has_shrunk = removed.live.bounds().zip(before.bounds.as_ref()).is_some_and(reaches_edge);
        let census = Census {
            population: before.population + flips.live.population() - 2u32 * removed.live.population(),
            obstacles: before.obstacles + flips.obstacles.population() - 2u32 * removed.obstacles.population(),
            bounds: Rect::around([before.bounds, flips.live.bounds()]),
        };
        Ok((census, has_shrunk))
    }

    fn toggle_in_engine(&mut self, patch: &Patch) -> Result<()> {
        if !self.simulation.engine_mut().toggle(patch)? {
            self.free_spare_memory();
            let (before, budget) = (self.simulation.world()?, self.setup.budget);
            let mut trees = before.cells().to_trees(budget)?;
            patch.apply_to(&mut trees)?;
            self.restart_or_keep(&before.with_planes(&trees.into_layers(), budget)?, self.setup.engine, &before)?;
        }
        self.has_obstacles |= !patch.flips.obstacles.is_empty();
        self.versions.iter_mut().zip(patch.flips.iter()).for_each(|(version, flips)| version.touch(flips));
        Ok(())
    }

    /// Takes another rule, topology or engine. If the engine cannot run the result, nothing changes.
    pub(crate) fn reconfigure(&mut self, spec: Spec, engine: EngineKind) -> Result<()> {
        let before = self.world()?;
        self.restart_or_keep(&before.with_spec(spec, self.setup.budget)?, engine, &before)
    }

    /// Becomes another generation of the run. If there is no room for its engine, it has that generation parked.
    pub(crate) fn restore(&mut self, world: &World, engine: EngineKind) -> Result<()> {
        // Editing the cells into place keeps all that Hashlife has learnt.
        if self.simulation.engine() == EngineKind::Hashlife
            && self.simulation.spec() == world.spec()
            && let Ok(patch) = self.patch_to(world)
        {
            self.shown = None;
            if self.simulation.engine_mut().toggle(&patch).unwrap_or(false) {
                self.simulation.set_generation(world.generation().clone());
                self.versions = Planes::default();
                return Ok(());
            }
        }
        self.restart(world, engine)
    }

    fn patch_to(&self, world: &World) -> Result<Patch> {
        let budget = self.setup.budget;
        let old = self.world()?.cells().as_ref().try_map(|layer| layer.to_tree(budget))?;
        Patch::between(&old, &world.cells().to_trees(budget)?, budget)
    }

    /// Tries again to start an engine that there was no room for.
    fn unpark(&mut self) -> Result<()> {
        if self.simulation.is_parked() { self.restart(&self.world()?, self.setup.engine) } else { Ok(()) }
    }

    fn restart_or_keep(&mut self, world: &World, engine: EngineKind, before: &World) -> Result<()> {
        let old_engine = self.setup.engine;
        self.restart(world, engine).or_else(|error| self.restart(before, old_engine).and(Err(error)))
    }

    fn restart(&mut self, world: &World, engine: EngineKind) -> Result<()> {
        (self.shown, self.versions, self.setup.engine) = (None, Planes::default(), engine);
        self.has_obstacles = !world.cells().obstacles.is_blank();
        self.simulation.restart(world, &self.setup)
    }
}
