//! Steps a rectangle of cells under a rule of any family, while it is in the cache.
//!
//! `cpu`, `tiles` and `hashlife` all copy cells into a subgrid with a halo, step it, and keep the middle. So each
//! family is written once for the processor. Plain two-state rules have quicker kernels of their own.

mod cells;
mod lines;
mod range;
mod sliced;
mod stepper;
mod sweeps;
mod tree;

pub(crate) use self::cells::Subgrid;
pub(crate) use self::stepper::SubgridStepper;
