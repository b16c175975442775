//! Sorts work on a dense grid into classes, so that a speed that was measured on one job can be reused for similar
//! jobs.

use crate::cells::Grid;
use crate::world::{Spec, Topology};

/// Returns the name of a job's class, which is used as a key for remembered timings. It gives the rule's family and
/// number of planes, the kind of edges, and the grid's size within a factor of four. Jobs of one class are best served
/// by the same engine and kernel.
pub(super) fn job_class(Spec { rule, topology }: Spec, grid: Grid) -> String {
    let family = &rule.capabilities().speed_class;
    let edges = match topology {
        Topology::Torus(_) => "torus",
        Topology::Glued(_) => "glued",
        _ => "bounded",
    };
    format!("{family} planes {} {edges} size {}", rule.planes(), grid.cells().ilog2() / 2)
}
