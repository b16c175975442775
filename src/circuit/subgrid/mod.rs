//! Steps a *subgrid*, a rectangle of cells that fits in the cache, under the rules that have no bit-sliced logic: long
//! ranges and large rule tables. The `cpu` and `tiles` engines copy cells into a subgrid with a margin (a halo) around
//! them, step it, and keep the middle.

mod cells;
mod line_sums;
mod outline;
mod range_kernel;
mod running_sums;
mod subgrid_stepper;
mod sweep_kernel;
mod tree_kernel;

pub(crate) use self::cells::Subgrid;
pub(crate) use self::subgrid_stepper::SubgridStepper;
