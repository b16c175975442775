//! [`Spec`], a world's rule and topology without its cells.

use std::fmt;

use num_bigint::BigUint;

use super::topology::Topology;
use crate::cells::geometry::Parity;
use crate::rule::Rule;

/// A rule and a topology, which together decide how a world's cells are stepped.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Spec {
    pub(crate) rule: Rule,
    pub(crate) topology: Topology,
}

impl Spec {
    /// The parity of the cells that are to the rule, in this generation, as (0, 0) is in generation 0. Those are the
    /// top-left cells of a Margolus rule's blocks, or triangles that point down. Returns `None` if all cells are alike.
    pub(crate) fn aligned_parity(self, generation: &BigUint) -> Option<Parity> {
        let is_odd = self.rule.has_blocks() && generation.bit(0);
        self.rule.reads_position().then_some(Parity { x: is_odd, y: is_odd })
    }

    /// Whether the cell (0, 0) is a triangle that points up. It can be only under Larger than Life, which counts its
    /// triangles from a grid's corner.
    pub(crate) fn origin_points_up(self) -> bool {
        let [left, top] = self.topology.sides().map(|side| side.unwrap_or(0) / 2);
        self.rule.is_triangular() && !self.rule.reads_position() && (left + top) % 2 == 1
    }

    /// The parity that the rule sees in the top-left cell of the grid. Only Margolus and triangular rules see its true
    /// position. Larger than Life counts from that cell, and no other rule asks.
    pub(crate) fn corner_parity(self) -> Parity {
        self.topology
            .grid()
            .filter(|_| self.rule.reads_position())
            .map(|grid| grid.corner().parity())
            .unwrap_or_default()
    }
}

/// Shows the rule with the suffix of its grid, as in `B3/S23:T64,64`.
impl fmt::Display for Spec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.rule, self.topology.suffix())
    }
}
