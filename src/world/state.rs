//! [`World`] itself: one generation, and the ways to make and count it.

use std::collections::BTreeMap;

use num_bigint::BigUint;

use super::census::{Census, state_counts};
use super::conversion::{converted, recoded};
use super::metadata::Metadata;
use super::spec::Spec;
use super::topology::Topology;
use crate::cells::geometry::Point;
use crate::cells::soup::{Soup, SoupStream};
use crate::cells::tree::ScatterBuilder;
use crate::cells::{Grid, Plane, Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;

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
    spec: Spec,
    generation: BigUint,
    /// As many planes as the rule has. In a finite world they lie within the grid, and a bitmap or a soup covers it exactly.
    cells: Planes<Plane>,
    metadata: Metadata,
}

impl World {
    /// An empty world at generation 0.
    pub fn new(rule: Rule, topology: Topology) -> Self {
        Self { spec: Spec { rule, topology }, cells: Planes::default().resized(rule.planes()), ..Self::default() }
    }

    /// Replaces the cells with ones of state 1 at the given (x, y). Any outside a finite grid are left out.
    pub fn with_cells(self, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        self.scattered(cells).map(|live| self.with_only(live))
    }

    /// Replaces the obstacles with those at the given (x, y). Any outside a finite grid are left out.
    pub fn with_obstacles(mut self, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        self.cells.obstacles = self.scattered(cells)?;
        Ok(self)
    }

    /// Replaces the cells: each free cell of `area` has state 1 with the chance `density`.
    /// A seed gives the same soup on every engine and machine.
    pub fn with_soup(self, area: Grid, density: f64, seed: u64) -> Result<Self> {
        let soup = Plane::Soup(Soup::new(area, density, seed, SoupStream::Live)?);
        self.fitted(&soup, Budget::default()).map(|live| self.with_only(live))
    }

    /// Replaces the obstacles: each cell of `area` is one with the chance `density`.
    pub fn with_random_obstacles(mut self, area: Grid, density: f64, seed: u64) -> Result<Self> {
        let soup = Plane::Soup(Soup::new(area, density, seed, SoupStream::Obstacles)?);
        self.cells.obstacles = self.fitted(&soup, Budget::default())?;
        Ok(self)
    }

    /// The same cells under another rule. A state that it lacks becomes the nearest that it has, or live or dead.
    pub fn with_rule(self, rule: Rule) -> Self {
        let spec = Spec { rule, ..self.spec };
        // Without a limit on memory, only planes that lie further apart than a tree can reach would fail.
        let converted = self.with_spec(spec, Budget::UNLIMITED).map(|(world, _)| world);
        converted.unwrap_or_else(|_| Self { spec, ..self.clone() }.with_only(self.cells.live))
    }

    /// The same cells in the same places, less any that lie outside the new topology.
    ///
    /// ```
    /// let world = lifescope::World::default().with_cells([(0, 0), (9, 0)])?.with_topology("T8,8".parse()?)?;
    /// assert_eq!(world.census()?.population, 1u32.into());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn with_topology(self, topology: Topology) -> Result<Self> {
        Ok(self.with_spec(Spec { topology, ..self.spec }, Budget::default())?.0)
    }

    /// The same cells with another generation counter. Under most B0 rules, its parity says what the background is.
    ///
    /// ```
    /// let world = lifescope::World::default().with_generation(30u32.into());
    /// assert_eq!(world.generation().to_string(), "30");
    /// ```
    pub fn with_generation(self, generation: BigUint) -> Self {
        Self { generation, ..self }
    }

    /// The same world with another name, author and comments.
    pub fn with_metadata(self, metadata: Metadata) -> Self {
        Self { metadata, ..self }
    }

    /// The rule that it follows.
    pub fn rule(&self) -> Rule {
        self.spec.rule
    }

    /// Its shape and size.
    pub fn topology(&self) -> Topology {
        self.spec.topology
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
        Census::of(&self.cells.to_disjoint(Budget::default())?, Budget::default())
    }

    /// How many cells have each state but 0. Obstacles are not counted.
    ///
    /// ```
    /// let wires = lifescope::World::default().with_rule("WireWorld".parse()?).with_state(0, 0, 3)?;
    /// assert_eq!(wires.count_states()?, [(3, 1u32.into())].into());
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn count_states(&self) -> Result<BTreeMap<u8, BigUint>> {
        self.state_counts(Budget::default())
    }

    /// The whole of a finite grid, or else the rectangle around the obstacles and the cells of any state but 0, across
    /// the whole breadth of a tube or a strip. Absent if there is nothing to go around.
    ///
    /// ```
    /// use lifescope::{Rect, World};
    ///
    /// let world = World::default().with_cells([(1, 1)])?.with_obstacles([(3, 2)])?;
    /// assert_eq!(world.area()?, Some(Rect::try_new(1, 1, 3, 2)?));
    /// assert_eq!(world.with_topology("T8,8".parse()?)?.area()?, Some(Rect::try_new(-4, -4, 8, 8)?));
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn area(&self) -> Result<Option<Rect>> {
        if let Some(grid) = self.topology().grid() {
            return Ok(Some(grid.rect()));
        }
        let bounds = self.cells.iter().map(|layer| layer.bounds(Budget::default())).collect::<Result<Vec<_>>>()?;
        Ok(Rect::around(bounds).map(|area| self.topology().spanned(area)))
    }

    pub(crate) fn state_counts(&self, budget: Budget) -> Result<BTreeMap<u8, BigUint>> {
        state_counts(&self.cells.to_disjoint(budget)?, self.rule().state_code(), budget)
    }

    /// A world of these cells, less any that lie outside its grid.
    pub(crate) fn from_cells(spec: Spec, cells: &Planes<Plane>, budget: Budget) -> Result<Self> {
        Self { spec, ..Self::default() }.with_planes(cells, budget)
    }

    /// With other cells, less any that lie outside the grid.
    pub(crate) fn with_planes(&self, cells: &Planes<Plane>, budget: Budget) -> Result<Self> {
        let cells = cells.as_ref().try_map(|layer| self.fitted(layer, budget))?;
        Ok(Self { cells: cells.resized(self.rule().planes()), ..self.clone() })
    }

    /// The same cells in the same places, as far as they lie in the new topology. Also says if any states were lost.
    pub(crate) fn with_spec(&self, spec: Spec, budget: Budget) -> Result<(Self, Option<String>)> {
        let (cells, loss) = converted(&self.cells, self.rule(), spec.rule, budget)?;
        Ok((Self { spec, ..self.clone() }.with_planes(&cells, budget)?, loss))
    }

    /// The same cells under another rule, each in the state that `convert` gives. State 1 has to stay 1.
    pub(crate) fn recoded(&self, rule: Rule, convert: impl Fn(u8) -> u8, budget: Budget) -> Result<Self> {
        let (cells, _) = recoded(&self.cells, self.rule().state_code(), rule, convert, budget)?;
        Self { spec: Spec { rule, ..self.spec }, ..self.clone() }.with_planes(&cells, budget)
    }

    pub(crate) fn spec(&self) -> Spec {
        self.spec
    }

    pub(crate) fn cells(&self) -> &Planes<Plane> {
        &self.cells
    }

    /// Whether it may have any, as far as is known without reading cells.
    pub(crate) fn has_obstacles(&self) -> bool {
        !self.cells.obstacles.is_blank()
    }

    /// The part of a layer that lies in this world.
    fn fitted(&self, layer: &Plane, budget: Budget) -> Result<Plane> {
        let covers_grid = layer.area().is_some() && layer.area() == self.topology().grid();
        match self.topology().extent() {
            Some(extent) if !covers_grid => Ok(Plane::Tree(layer.to_tree(budget)?.clipped(&extent, budget)?)),
            // A bitmap has no room for an edit beyond its grid.
            None if layer.as_bitmap().is_some() => layer.to_tree(budget).map(Plane::Tree),
            _ => Ok(layer.clone()),
        }
    }

    /// With `live` as the cells of state 1, and none of a higher state. The obstacles stay.
    fn with_only(self, live: Plane) -> Self {
        Self { cells: Planes::new(live, self.cells.obstacles).resized(self.spec.rule.planes()), ..self }
    }

    fn scattered(&self, cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Plane> {
        let mut builder = ScatterBuilder::new(Budget::default());
        cells.into_iter().try_for_each(|(x, y)| builder.add(x, y, 1))?;
        self.fitted(&builder.finish(&Point::default())?.into(), Budget::default())
    }
}

impl std::fmt::Debug for World {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "World({}, {}, generation {})", self.rule(), self.topology(), self.generation)
    }
}
