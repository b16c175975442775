//! The choice that a sparse engine makes once: how its blocks are stepped.

use fearless_simd::Level;

use super::simd::CompiledRule;
use super::subgrid::SubgridStepper;
use crate::rule::Rule;

pub(crate) enum BlockKernel {
    /// In registers, for a plain two-state rule.
    Binary(CompiledRule),
    General(Box<SubgridStepper>),
}

impl BlockKernel {
    pub(crate) fn new(rule: Rule, level: Level) -> Self {
        match rule.binary() {
            Some(table) => Self::Binary(CompiledRule::new(&table, level)),
            None => Self::General(Box::new(SubgridStepper::new(rule, level))),
        }
    }
}
