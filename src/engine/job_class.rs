//! The classes of dense jobs under which measured speeds are remembered.

use crate::cells::Grid;
use crate::circuit::block_logic::BlockLogic;
use crate::rule::{Family, Rule};
use crate::world::{Spec, Topology};

/// Words for a rule's family and planes, the kind of edges, and the size within a factor of four. Jobs with the same
/// words are best served by the same engine and kernel.
pub(super) fn job_class(Spec { rule, topology }: Spec, grid: Grid) -> String {
    let family = match rule.family() {
        _ if rule == Rule::default() => "life".into(),
        Family::Binary(base) if base.counts().is_some() => "totalistic".into(),
        Family::Binary(_) => "isotropic".into(),
        Family::Generations { .. } => "generations".into(),
        Family::Extended { suffix, .. } => format!("{suffix:?}").to_lowercase(),
        Family::Range(range) => format!("range {}", range.reach().next_power_of_two()),
        Family::Tree(_) if BlockLogic::exists_for(rule) => "small table".into(),
        Family::Tree(_) => "large table".into(),
    };
    let edges = match topology {
        Topology::Torus(_) => "torus",
        Topology::Glued(_) => "glued",
        _ => "bounded",
    };
    format!("{family} planes {} {edges} size {}", rule.planes(), grid.cells().ilog2() / 2)
}
