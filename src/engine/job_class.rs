//! The classes of dense jobs under which measured speeds are remembered.

use crate::cells::Grid;
use crate::world::{Spec, Topology};

/// Words for a rule's family and planes, the kind of edges, and the size within a factor of four. Jobs with the same
/// words are best served by the same engine and kernel.
pub(super) fn job_class(Spec { rule, topology }: Spec, grid: Grid) -> String {
    let family = &rule.capabilities().speed_class;
    let edges = match topology {
        Topology::Torus(_) => "torus",
        Topology::Glued(_) => "glued",
        _ => "bounded",
    };
    format!("{family} planes {} {edges} size {}", rule.planes(), grid.cells().ilog2() / 2)
}
