//! The choice between the two ways to step cells on the processor, which an engine makes once for its rule.

use std::sync::Arc;

use fearless_simd::Level;

use super::subgrid::SubgridStepper;
use super::sweep::Sweeper;
use crate::rule::Rule;

pub(crate) enum RuleKernel {
    /// Bit-sliced logic, swept down the rows. It steps every rule of range 1 apart from large rule tables.
    Sweeps(Arc<Sweeper>),
    /// Kernels that hold a count or a byte for each cell of a small rectangle. They step long ranges and large rule
    /// tables.
    Subgrids(Box<SubgridStepper>),
}

impl RuleKernel {
    pub(crate) fn new(rule: Rule, level: Level) -> Self {
        Sweeper::of(rule, level)
            .map_or_else(|| Self::Subgrids(Box::new(SubgridStepper::new(rule, level))), Self::Sweeps)
    }
}
