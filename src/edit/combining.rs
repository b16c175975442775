//! Set operations on two worlds.

use std::sync::Arc;

use crate::cells::Planes;
use crate::cells::tree::Quadtree;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::World;

type SetOperation = fn(&Arc<Quadtree>, &Arc<Quadtree>, Budget) -> Result<Arc<Quadtree>>;

impl World {
    /// The cells that are in either world.
    ///
    /// In all four set operations, `other` first takes this world's rule and topology. A cell is in a world if its
    /// state is not 0, and one that is in both keeps this world's state. The obstacles are combined with each other
    /// in the same way, and then win over any state.
    ///
    /// ```
    /// # use lifescope::World;
    /// let cells = |xs: &[i64]| World::default().with_cells(xs.iter().map(|&x| (x, 0)));
    /// assert!(cells(&[1, 2])?.union(&cells(&[2, 3])?)?.is_same_pattern(&cells(&[1, 2, 3])?)?);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn union(&self, other: &World) -> Result<Self> {
        self.combined(other, Quadtree::union)
    }

    /// The cells that are in both worlds. See [`Self::union`].
    ///
    /// ```
    /// # use lifescope::World;
    /// let cells = |xs: &[i64]| World::default().with_cells(xs.iter().map(|&x| (x, 0)));
    /// assert!(cells(&[1, 2])?.intersection(&cells(&[2, 3])?)?.is_same_pattern(&cells(&[2])?)?);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn intersection(&self, other: &World) -> Result<Self> {
        self.combined(other, |ours, theirs, budget| ours.intersection(theirs, budget))
    }

    /// The cells that are not in `other`. See [`Self::union`].
    ///
    /// ```
    /// # use lifescope::World;
    /// let cells = |xs: &[i64]| World::default().with_cells(xs.iter().map(|&x| (x, 0)));
    /// assert!(cells(&[1, 2])?.difference(&cells(&[2, 3])?)?.is_same_pattern(&cells(&[1])?)?);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn difference(&self, other: &World) -> Result<Self> {
        self.combined(other, Quadtree::difference)
    }

    /// The cells that are in just one of the worlds. See [`Self::union`].
    ///
    /// ```
    /// # use lifescope::World;
    /// let cells = |xs: &[i64]| World::default().with_cells(xs.iter().map(|&x| (x, 0)));
    /// assert!(cells(&[1, 2])?.xor(&cells(&[2, 3])?)?.is_same_pattern(&cells(&[1, 3])?)?);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn xor(&self, other: &World) -> Result<Self> {
        self.combined(other, Quadtree::xor)
    }

    fn combined(&self, other: &World, operation: SetOperation) -> Result<Self> {
        let budget = Budget::default();
        let ours = self.cells().to_disjoint_trees(budget)?;
        let theirs = other.with_spec(self.spec(), budget)?.0.cells().to_disjoint_trees(budget)?;
        let own = ours.occupied(budget)?;
        let kept = operation(&own, &theirs.occupied(budget)?, budget)?;
        let plane = |(ours, theirs): (&Arc<Quadtree>, &Arc<Quadtree>)| {
            ours.union(&theirs.difference(&own, budget)?, budget)?.intersection(&kept, budget)
        };
        let states = match ours.higher.is_empty() {
            true => vec![kept],
            false => ours.states().zip(theirs.states()).map(plane).collect::<Result<_>>()?,
        };
        let cells = Planes::from_states(states, operation(&ours.obstacles, &theirs.obstacles, budget)?);
        self.with_planes(&cells.into_layers().to_disjoint(budget)?, budget)
    }
}
