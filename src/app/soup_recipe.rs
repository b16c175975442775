//! All that decides a new world of random cells or obstacles, or an empty one.

use crate::cells::{Grid, Layer, Planes};
use crate::document::WorldConfig;
use crate::edit::SoupSymmetry;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::{Topology, World};

#[derive(Clone, Copy)]
pub(super) struct SoupRecipe {
    pub(super) config: WorldConfig,
    pub(super) area: Grid,
    /// Absent for a world with no live cells.
    pub(super) density: Option<f64>,
    pub(super) obstacle_density: f64,
    pub(super) symmetry: SoupSymmetry,
    pub(super) seed: u64,
}

/// A random seed of at most six digits, so that it is easy to note down.
pub(super) fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(()) % 1_000_000
}

impl SoupRecipe {
    pub(super) fn empty(config: WorldConfig) -> Self {
        let area = Grid { width: 1, height: 1 };
        Self { config, area, density: None, obstacle_density: 0.0, symmetry: SoupSymmetry::NONE, seed: 0 }
    }

    pub(super) fn name(&self) -> String {
        match self.density {
            None => "Untitled".into(),
            Some(_) if self.symmetry == SoupSymmetry::NONE => format!("Soup {}", self.seed),
            Some(_) => format!("Soup {} {}", self.seed, self.symmetry.name),
        }
    }

    /// Without its symmetry. That is cheap, because such a soup is only made when an engine loads it.
    pub(super) fn plain_world(&self) -> Result<World> {
        let mut world = World::new(self.config.spec.rule, self.config.spec.topology);
        if let Some(density) = self.density {
            world = world.with_soup(self.area, density, self.seed)?;
        }
        if self.obstacle_density > 0.0 {
            world = world.with_random_obstacles(self.area, self.obstacle_density, self.seed)?;
        }
        Ok(world)
    }

    pub(super) fn world(&self, budget: Budget) -> Result<World> {
        let world = self.plain_world()?;
        if self.symmetry == SoupSymmetry::NONE {
            return Ok(world);
        }
        let symmetric = |layer: &Layer| match layer.is_blank() {
            true => Ok(Layer::default()),
            false => self.symmetry.imposed_on(&*layer.to_tree(budget)?, self.area, budget).map(Layer::Tree),
        };
        world.with_planes(&Planes::as_ref(world.cells()).try_map(symmetric)?, budget)
    }

    /// Those that make it on the command line, if any do.
    pub(super) fn arguments(&self) -> Option<Vec<String>> {
        let (spec, Grid { width, height }) = (self.config.spec, self.area);
        let density = self.density.filter(|_| self.symmetry == SoupSymmetry::NONE)?;
        let area = match spec.topology {
            Topology::Unbounded => format!("--grid {width}x{height} --edges unbounded"),
            Topology::Tube(_) | Topology::Strip(_) => format!("--grid {width}x{height}"),
            _ => String::new(),
        };
        let obstacles =
            if self.obstacle_density > 0.0 { format!("--obstacles {}", self.obstacle_density) } else { String::new() };
        let others = format!("{area} --soup {density} {obstacles} --seed {}", self.seed);
        let rule = ["--rule".into(), format!("{}{}", spec.rule, spec.topology.suffix())];
        Some(rule.into_iter().chain(others.split_whitespace().map(String::from)).collect())
    }
}
