//! The recipe for a new world: a soup, random obstacles, both or neither.

use crate::cells::{Grid, Symmetry};
use crate::document::WorldConfig;
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::system;
use crate::rule::SoupSettings;
use crate::world::{Soups, Topology, World};

/// Everything that determines a new world, so that the same world can be made again.
#[derive(Clone, Copy)]
pub(crate) struct SoupRecipe {
    pub(crate) config: WorldConfig,
    /// The width and height of the area to fill.
    pub(crate) area: Grid,
    /// The density of live cells, or `None` for a world with no live cells.
    pub(crate) density: Option<f64>,
    pub(crate) obstacle_density: f64,
    pub(crate) symmetry: Symmetry,
    pub(crate) seed: u64,
}

/// A random seed of at most six digits, so that it is easy to note down.
pub(crate) fn fresh_seed() -> u64 {
    system::random_number() % 1_000_000
}

/// The area that a soup fills in a world of this topology.
pub(crate) fn soup_area(soup: SoupSettings, topology: Topology) -> Grid {
    let fitted = |edge: u32| if soup.is_patch { edge.min(soup.side) } else { edge };
    let [width, height] = topology.sides().map(|side| side.map_or(soup.side, fitted));
    Grid { width, height }
}

impl SoupRecipe {
    pub(crate) fn empty(config: WorldConfig) -> Self {
        let area = Grid { width: 1, height: 1 };
        Self { config, area, density: None, obstacle_density: 0.0, symmetry: Symmetry::NONE, seed: 0 }
    }

    pub(crate) fn name(&self) -> String {
        match self.density {
            None => "Untitled".into(),
            Some(_) if self.symmetry == Symmetry::NONE => format!("Soup {}", self.seed),
            Some(_) => format!("Soup {} {}", self.seed, self.symmetry),
        }
    }

    /// The world without its symmetry, for estimating memory. This is cheap, because a soup with no symmetry is only
    /// generated when an engine loads it.
    pub(super) fn plain_world(&self) -> Result<World> {
        self.plain_soups()?.world(self.seed)
    }

    pub(crate) fn world(&self, budget: Budget) -> Result<World> {
        self.plain_soups()?.with_symmetry(self.symmetry).with_budget(budget).world(self.seed)
    }

    fn plain_soups(&self) -> Result<Soups> {
        let base = World::new(self.config.spec.rule, self.config.spec.topology);
        let soups = Soups::new(base, self.area, self.density.unwrap_or(0.0))?;
        if self.obstacle_density > 0.0 { soups.with_random_obstacles(self.obstacle_density) } else { Ok(soups) }
    }

    /// Whether a command's flags can give this world. They describe only soups, and on a grid only
    /// soups that fill it.
    fn has_short_form(&self) -> bool {
        self.density.is_some() && self.config.spec.topology.grid().is_none_or(|grid| grid == self.area)
    }

    /// The command-line arguments that make the same world. Returns `None` if it has no short form.
    pub(crate) fn arguments(&self) -> Option<Vec<String>> {
        let (spec, Grid { width, height }) = (self.config.spec, self.area);
        let density = self.density.filter(|_| self.has_short_form())?;
        let area = match spec.topology {
            Topology::Unbounded => format!("--grid {width}x{height} --edges unbounded"),
            Topology::Tube(_) | Topology::Strip(_) => format!("--grid {width}x{height}"),
            _ => String::new(),
        };
        let obstacles =
            if self.obstacle_density > 0.0 { format!("--obstacles {}", self.obstacle_density) } else { String::new() };
        let symmetry =
            if self.symmetry == Symmetry::NONE { String::new() } else { format!("--symmetry {}", self.symmetry) };
        let others = format!("{area} --soup {density} {obstacles} {symmetry} --seed {}", self.seed);
        let rule = ["--rule".into(), spec.to_string()];
        Some(rule.into_iter().chain(others.split_whitespace().map(String::from)).collect())
    }
}
