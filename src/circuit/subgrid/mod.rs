//! Steps a rectangle of cells while it is in the cache, under the rules that have no sweeps: long ranges, and tables
//! too large to be logic. `cpu` and `tiles` copy cells into a subgrid with a halo, step it, and keep the middle.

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
