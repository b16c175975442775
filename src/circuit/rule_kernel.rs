//! The choice between sweeps and subgrids, which an engine on the processor makes once for its rule.

use std::sync::Arc;

use fearless_simd::Level;

use super::subgrid::SubgridStepper;
use super::sweep::Sweeper;
use crate::rule::Rule;

pub(crate) enum RuleKernel {
    /// Sweeps of bit-sliced logic, which step every rule that is logic.
    Sweeps(Arc<Sweeper>),
    /// Subgrids, which step long ranges and large tables.
    Subgrids(Box<SubgridStepper>),
}

impl RuleKernel {
    pub(crate) fn new(rule: Rule, level: Level) -> Self {
        Sweeper::of(rule, level)
            .map_or_else(|| Self::Subgrids(Box::new(SubgridStepper::new(rule, level))), Self::Sweeps)
    }
}
