//! Questions about a world that take a run to answer.

mod identify;
mod identity;
mod phase;
mod series;
#[cfg(test)]
mod tests;
mod throughput;

pub(crate) use self::identify::{DEFAULT_GENERATIONS, identify};
pub(crate) use self::identity::{Identity, PatternKind};
pub(crate) use self::series::Series;
pub(crate) use self::throughput::generations_a_second;
