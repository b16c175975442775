//! The four engines behind one trait, and the choice among them.

mod auto;
mod cpu;
mod drawable;
mod editable;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod hashlife;
mod interface;
mod options;
mod parked;
mod ping_pong;
pub(crate) mod plan;
mod run;
mod simulation;
#[cfg(test)]
mod tests;
mod tiles;

pub(crate) use self::drawable::{Drawable, Version};
pub(crate) use self::editable::EditableSimulation;
pub use self::options::Options;
pub(crate) use self::options::{Purpose, Setup};
pub(crate) use self::plan::Plan;
pub use self::simulation::Simulation;
