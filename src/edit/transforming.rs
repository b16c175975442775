//! A whole world moved, turned or mirrored.

use std::sync::Arc;

use num_bigint::BigInt;

use super::clip::Clip;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::tree::Turn;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::{Spec, World};

impl World {
    /// With its cells and obstacles moved `x` to the right and `y` down. They wrap round a plain torus or a tube, and
    /// are cut off at any other edge.
    ///
    /// ```
    /// let world = lifescope::World::default().with_cells([(0, 0)])?.moved(1u128 << 100, -1)?;
    /// assert_eq!(world.state(1u128 << 100, -1)?, 1);
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn moved(&self, x: impl Into<BigInt>, y: impl Into<BigInt>) -> Result<Self> {
        let budget = Budget::default();
        let Some(clip) = Clip::around(self.cells().to_disjoint_trees(budget)?, self.rule()) else {
            return Ok(self.clone());
        };
        let clip = clip.moved_by(&Point::new(x, y));
        clip.area.check()?;
        self.with_planes(&clip.placed(self.topology(), budget)?.into_layers(), budget)
    }

    /// Turned or mirrored about the cell (0, 0), or along a finite side about its middle.
    ///
    /// A quarter turn exchanges the sides of the topology. The rule and any shift of an edge stay as they are, so the
    /// result evolves alike only if those have the symmetry.
    ///
    /// ```
    /// use lifescope::{Turn, World};
    ///
    /// let top_left = World::default().with_cells([(-3, -2)])?.with_topology("P6,4".parse()?)?;
    /// let top_right = top_left.turned(Turn::Clockwise)?;
    /// assert_eq!((top_right.topology(), top_right.state(1, -3)?), ("P4,6".parse()?, 1));
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn turned(&self, turn: Turn) -> Result<Self> {
        let (before, budget) = (self.topology(), Budget::default());
        let topology = if matches!(turn, Turn::Clockwise | Turn::Anticlockwise) { before.transposed() } else { before };
        // The middle of an even side is not on a cell.
        let centre = Rect::new(Point::default(), 1, 1);
        let offset = topology.spanned(centre.clone()).first().minus(&turn.of(&before.spanned(centre)).first());
        let trees = self.cells().to_disjoint_trees(budget)?;
        let cells = trees.map(|tree| Arc::new(tree.turned(turn).moved_by(&offset))).into_layers();
        let world = World::from_cells(Spec { rule: self.rule(), topology }, &cells, budget)?;
        Ok(world.with_generation(self.generation().clone()).with_metadata(self.metadata().clone()))
    }
}
