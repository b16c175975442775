//! What a world holds, in numbers.

use num_bigint::BigUint;

use crate::cells::{Layer, Planes, Rect};
use crate::error::Result;
use crate::memory::Budget;

/// Exact counts for one generation.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Census {
    /// The number of live cells: those of any state but 0, or under History and Super of an odd state, or under
    /// Investigator of state 1.
    pub population: BigUint,
    /// The number of obstacles.
    pub obstacles: BigUint,
    /// The smallest rectangle around the live cells, if there are any.
    pub bounds: Option<Rect>,
}

impl Census {
    /// Counts planes that are known to be disjoint, as those of an engine are.
    pub(crate) fn of(cells: &Planes<Layer>, budget: Budget) -> Result<Self> {
        let (population, bounds) = cells.live.measure(budget)?;
        Ok(Self { population, bounds, obstacles: cells.obstacles.measure(budget)?.0 })
    }
}
