//! Steps a rectangle of cells while it is in the cache, under the rules that have no sweeps: long ranges, and tables
//! too large to be logic. `cpu` and `tiles` copy cells into a subgrid with a halo, step it, and keep the middle.

mod cells;
mod lines;
mod outline;
mod range;
mod running_sums;
mod sliced;
mod spread;
mod stepper;
mod tree;

pub(crate) use self::cells::Subgrid;
pub(crate) use self::stepper::SubgridStepper;
