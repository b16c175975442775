//! Questions about a world that take a run to answer.

#[cfg(any(feature = "window", feature = "cli"))]
mod identify;
#[cfg(any(feature = "window", feature = "cli"))]
mod identity;
#[cfg(any(feature = "window", feature = "cli"))]
mod phase;
mod series;

#[cfg(all(test, any(feature = "window", feature = "cli")))]
mod tests;
#[cfg(feature = "window")]
mod throughput;

#[cfg(any(feature = "window", feature = "cli"))]
pub(crate) use self::identify::{DEFAULT_GENERATIONS, identify};
#[cfg(any(feature = "window", feature = "cli"))]
pub(crate) use self::identity::{Identity, PatternKind};

pub(crate) use self::series::Series;
#[cfg(feature = "window")]
pub(crate) use self::throughput::generations_a_second;
