//! A set of cells as a quadtree in which equal squares are stored once.
//!
//! A square of level k is 2^k cells wide. A leaf is 32 by 32 cells. Every larger square is a node, which holds the ids
//! of its quarters in the order NW, NE, SW, SE. One id stands for an empty square of any level, so blank space costs
//! nothing.

mod builder;
mod combine;
mod eager_runs;
mod joint;
mod lazy_runs;
mod measure;
mod quadtree;
mod reshape;
mod row_builder;
mod scatter_builder;
mod shifted;
mod square;
mod strip_builder;
#[cfg(test)]
mod tests;
mod toggle;
mod turn;
mod visit;

pub(crate) use self::builder::TreeBuilder;
pub(crate) use self::eager_runs::{CellRun, RunJoiner, for_each_run};
pub(crate) use self::joint::{JointTree, for_each_code};
pub(crate) use self::lazy_runs::LazyRuns;
pub(crate) use self::quadtree::{PerSquare, Quadtree};
pub(crate) use self::row_builder::RowBuilder;
pub(crate) use self::scatter_builder::ScatterBuilder;
pub(crate) use self::shifted::{Quad, ShiftedTree};
pub(crate) use self::square::{
    BLANK_LEAF, Id, LEAF_LEVEL, LEAF_SIDE, Leaf, RootSquare, check_level, leaf_population, quad_at, sixteenths,
};
pub(crate) use self::strip_builder::StripBuilder;
pub use self::turn::Turn;
pub(crate) use self::visit::VisitArea;
