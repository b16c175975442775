//! What a world is, and what becomes of it.
//!
//! In an infinite world, one run counts the population of every generation. Only where those counts suggest an answer are
//! cells looked at: for a cycle of the whole, for ash and escaping ships, or for regular growth. A finite grid is only
//! searched for a cycle.

mod cycle;
mod growth;
mod growth_check;
mod gun;
mod moving;
mod multiples;
mod period;
mod phase;
mod projection;
mod repeat;
mod search;
mod size;
mod trace;
mod trails;

pub(super) use self::period::describe;
pub(super) use self::repeat::repeating_phase;
pub(super) use self::search::search;
pub(super) use self::size::widest_gap;
pub(super) use self::trails::{Trails, population_period};
