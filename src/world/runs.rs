//! A world's cells as horizontal runs.

use std::fmt;
use std::iter::FusedIterator;

use num_bigint::BigInt;

use super::state::World;
use crate::cells::tree::LazyRuns;
use crate::error::Result;
use crate::memory::Budget;
use crate::rule::Rule;

/// Cells of one state side by side in a row. See [`World::runs`].
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The column of the leftmost.
    pub x: BigInt,
    /// The row.
    pub y: BigInt,
    /// The number of cells, which is at least 1.
    pub length: BigInt,
    /// Their state, which is not 0.
    pub state: u8,
}

/// The iterator that [`World::runs`] gives.
pub struct Runs {
    runs: LazyRuns,
    rule: Rule,
}

impl World {
    /// The runs of each state but 0, in reading order, each as long as can be. They are found as they are asked for,
    /// so the world may be of any size.
    ///
    /// ```
    /// use lifescope::{Rect, Run, World};
    ///
    /// let slab = World::default().filled(&Rect::try_new(-3, 7, 1u128 << 90, 1u128 << 90)?, 1)?;
    /// let Run { x, y, length, state, .. } = slab.runs()?.nth(1).expect("it has many rows");
    /// assert_eq!((x, y, length, state), ((-3).into(), 8.into(), (1u128 << 90).into(), 1));
    /// # Ok::<(), lifescope::Error>(())
    /// ```
    pub fn runs(&self) -> Result<Runs> {
        let (trees, rule) = (self.cells().to_trees(Budget::default())?, self.rule());
        let obstacles = (rule.obstacle_state() != 0).then_some(&trees.obstacles);
        Ok(Runs { runs: LazyRuns::new(trees.states().chain(obstacles).cloned().collect()), rule })
    }
}

impl Iterator for Runs {
    type Item = Run;

    fn next(&mut self) -> Option<Run> {
        let (first, length, code) = self.runs.next()?;
        let is_obstacle = code >> self.rule.planes() != 0;
        let state = if is_obstacle { self.rule.obstacle_state() } else { self.rule.state_code().decode(code) };
        Some(Run { x: first.x, y: first.y, length, state })
    }
}

impl FusedIterator for Runs {}

impl fmt::Debug for Runs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Runs").finish_non_exhaustive()
    }
}
