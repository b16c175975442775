//! Plain data: a rule, a topology, a generation, live cells and obstacles. No devices and no I/O.

pub(crate) mod bitmap;
pub(crate) mod clip;
pub(crate) mod geometry;
mod layer;
pub(crate) mod patch;
pub(crate) mod rule;
pub(crate) mod soup;
pub(crate) mod stroke;
mod topology;
pub(crate) mod tree;

use std::sync::Arc;

use num_bigint::BigUint;

pub use self::geometry::Rect;
pub(crate) use self::layer::Layer;
pub use self::rule::Rule;
use self::soup::{Soup, Stream};
pub use self::topology::{Grid, Topology};
use self::tree::{Frame, Quadtree, ScatterBuilder};
use crate::error::Result;
use crate::memory::Budget;

/// What a file says about its pattern.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Metadata {
    /// The pattern's name.
    pub name: Option<String>,
    /// Who found or built it.
    pub author: Option<String>,
    /// Lines of comment.
    pub comments: Vec<String>,
}

/// Exact counts for one generation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The number of live cells.
    pub population: BigUint,
    /// The number of obstacles.
    pub obstacles: BigUint,
    /// The smallest rectangle around the live cells, if there are any.
    pub bounds: Option<Rect>,
}

/// Live cells and obstacles, in that order.
pub(crate) type Trees = [Arc<Quadtree>; 2];

/// The two sets of cells in a world. Where a cell is in both, the obstacle wins.
#[derive(Clone, Default)]
pub(crate) struct Layers {
    pub(crate) live: Layer,
    pub(crate) obstacles: Layer,
}

impl From<Trees> for Layers {
    fn from([live, obstacles]: Trees) -> Self {
        Self { live: Layer::Tree(live), obstacles: Layer::Tree(obstacles) }
    }
}

impl Layers {
    /// Live cells and obstacles as disjoint trees in one frame.
    pub(crate) fn to_trees(&self, budget: Budget) -> Result<Trees> {
        let (live, obstacles) = (self.live.to_tree(budget)?, self.obstacles.to_tree(budget)?);
        if obstacles.is_empty() {
            let none = Quadtree::empty(live.frame().clone());
            return Ok([live, Arc::new(none)]);
        }
        let frame = Frame::shared_by(&live, &obstacles)?;
        let obstacles = obstacles.reframed(&frame, budget)?;
        Ok([live.reframed(&frame, budget)?.without(&obstacles, budget)?, obstacles])
    }

    /// Counts layers that are known to be disjoint, as those of an engine are.
    pub(crate) fn census(&self, budget: Budget) -> Result<Census> {
        let (population, bounds) = self.live.measure(budget)?;
        Ok(Census { population, bounds, obstacles: self.obstacles.measure(budget)?.0 })
    }
}

/// One generation of a universe. Cloning is cheap, because the cells are shared.
///
/// An obstacle is a cell that is never alive and counts as a dead neighbour.
///
/// ```
/// use lifescope::{Grid, Rule, Topology, World};
///
/// let grid = Grid::new(256, 256)?;
/// let world = World::new(Rule::default(), Topology::Torus(grid)).with_soup(grid, 1.0, 7)?;
/// assert_eq!(world.census()?.population, 65_536u32.into());
/// # Ok::<(), lifescope::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct World {
    pub(crate) rule: Rule,
    pub(crate) topology: Topology,
    pub(crate) generation: BigUint,
    /// In a finite world they lie within the grid, and a bitmap or a soup covers it exactly.
    pub(crate) layers: Layers,
    pub(crate) metadata: Metadata,
}

impl World {
    /// An empty world at generation 0.
    pub fn new(rule: Rule, topology: Topology) -> Self {
        Self { rule, topology, ..Self::default() }
    }

    /// Replaces the live cells with those at the given (x, y). Any outside a finite grid are left out.
    pub fn with_cells(mut self, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        self.layers.live = self.scattered(cells)?;
        Ok(self)
    }

    /// Replaces the obstacles with those at the given (x, y). Any outside a finite grid are left out.
    pub fn with_obstacles(mut self, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        self.layers.obstacles = self.scattered(cells)?;
        Ok(self)
    }

    /// Replaces the live cells: each free cell of `area` is live with the chance `density`.
    /// A seed gives the same soup on every engine and machine.
    pub fn with_soup(mut self, area: Grid, density: f64, seed: u64) -> Result<Self> {
        self.layers.live =
            self.fitted(Layer::Soup(Soup::new(area, density, seed, Stream::Live)?), Budget::default())?;
        Ok(self)
    }

    /// Replaces the obstacles: each cell of `area` is one with the chance `density`.
    pub fn with_random_obstacles(mut self, area: Grid, density: f64, seed: u64) -> Result<Self> {
        let soup = Layer::Soup(Soup::new(area, density, seed, Stream::Obstacles)?);
        self.layers.obstacles = self.fitted(soup, Budget::default())?;
        Ok(self)
    }

    /// The same cells under another rule.
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule, ..self }
    }

    /// The same world with another name, author and comments.
    pub fn with_metadata(self, metadata: Metadata) -> Self {
        Self { metadata, ..self }
    }

    /// The rule that it follows.
    pub fn rule(&self) -> Rule {
        self.rule
    }

    /// Its shape and size.
    pub fn topology(&self) -> Topology {
        self.topology
    }

    /// The generation counter.
    pub fn generation(&self) -> &BigUint {
        &self.generation
    }

    /// Its name, author and comments.
    pub fn metadata(&self) -> &Metadata {
        &self.metadata
    }

    /// Counts the cells.
    pub fn census(&self) -> Result<Census> {
        Layers::from(self.layers.to_trees(Budget::default())?).census(Budget::default())
    }

    /// The same cells in the same places, as far as they lie in the new shape.
    pub(crate) fn reshaped(&self, topology: Topology, budget: Budget) -> Result<Self> {
        let mut world = Self { topology, ..self.clone() };
        world.layers.live = world.fitted(self.layers.live.clone(), budget)?;
        world.layers.obstacles = world.fitted(self.layers.obstacles.clone(), budget)?;
        Ok(world)
    }

    /// The part of a layer that lies in this world.
    pub(crate) fn fitted(&self, layer: Layer, budget: Budget) -> Result<Layer> {
        match self.topology.grid() {
            Some(grid) if layer.area() != Some(grid) => {
                Ok(Layer::Tree(layer.to_tree(budget)?.clipped(&grid.rect(), budget)?))
            }
            _ => Ok(layer),
        }
    }

    fn scattered(&self, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Layer> {
        let mut builder = ScatterBuilder::new(Budget::default());
        cells.into_iter().try_for_each(|(x, y)| builder.add(x, y, 1))?;
        self.fitted(builder.finish(&geometry::Point::default())?.into(), Budget::default())
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "World({}, {}, generation {})", self.rule, self.topology, self.generation)
    }
}
