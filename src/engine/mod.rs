//! The four engines (`cpu`, `gpu`, `tiles` and `hashlife`) behind one trait, the choice among them, and the
//! [`Simulation`] that holds one.

mod active_cells;
mod auto;
mod cpu;
mod cycle;
mod drawable;
mod editable;
mod edits;
#[cfg(feature = "gpu")]
pub(crate) mod gpu;
mod hashlife;
mod interface;
#[cfg(feature = "gpu")]
mod job_class;
mod options;
mod parked;
mod pasting;
mod pending_world;
mod ping_pong;
pub(crate) mod plan;
#[cfg(feature = "gpu")]
mod recovering_engine;
mod reversing;
mod run;
mod simulation;
mod sleep;
mod start;
#[cfg(test)]
mod tests;
mod tiles;
mod wait;

pub(crate) use self::active_cells::{ActiveCells, LOOK_AHEAD};
pub(crate) use self::drawable::{Drawable, Version};
pub(crate) use self::editable::EditableSimulation;
pub(crate) use self::interface::LatestCensus;
pub use self::options::Options;
pub(crate) use self::options::{Purpose, Setup};
pub(crate) use self::pending_world::PendingWorld;
pub(crate) use self::plan::Plan;
pub(crate) use self::reversing::inverse_rule;
pub(crate) use self::run::Effort;
pub use self::simulation::Simulation;
pub(crate) use self::wait::{Blocker, Polled, ready, wait_for};
