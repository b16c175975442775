//! A world's cells as horizontal runs.

use std::fmt;
use std::iter::FusedIterator;
use std::sync::Arc;

use num_bigint::BigInt;

use crate::cells::Planes;
use crate::cells::tree::{LazyRuns, Quadtree};
use crate::rule::Rule;

/// A horizontal run of cells that all have one state. See [`World::runs`](crate::World::runs).
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Run {
    /// The column of the run's leftmost cell.
    pub x: BigInt,
    /// The row that the run lies in.
    pub y: BigInt,
    /// The number of cells, which is at least 1.
    pub length: BigInt,
    /// The state of the cells, which is never 0.
    pub state: u8,
}

/// The iterator that [`World::runs`](crate::World::runs) gives.
pub struct Runs {
    runs: LazyRuns,
    rule: Rule,
}

impl Runs {
    /// Starts to list the runs of `trees`, which must share one root square and have no state under an obstacle.
    pub(super) fn new(trees: &Planes<Arc<Quadtree>>, rule: Rule) -> Self {
        let obstacles = (rule.obstacle_state() != 0).then_some(&trees.obstacles);
        Self { runs: LazyRuns::new(trees.states().chain(obstacles).cloned().collect()), rule }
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
