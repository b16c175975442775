//! Questions about a world that take a run to answer.

mod activity;
#[cfg(any(feature = "window", feature = "cli"))]
mod comparison;
#[cfg_attr(not(any(feature = "window", feature = "cli")), expect(dead_code))]
mod identify;
mod identity;
mod phase;
#[cfg(feature = "window")]
mod places;
mod series;
#[cfg(feature = "window")]
mod stepped;

#[cfg(all(test, any(feature = "window", feature = "cli")))]
mod tests;
#[cfg(any(feature = "window", feature = "cli"))]
mod throughput;

#[cfg_attr(not(any(feature = "window", feature = "cli")), expect(unused_imports))]
pub(crate) use self::identify::{DEFAULT_GENERATIONS, identify};
#[cfg_attr(not(any(feature = "window", feature = "cli")), expect(unused_imports))]
pub(crate) use self::identity::{Identity, PatternKind};

pub(crate) use self::activity::{Activity, ActivityHistory};
#[cfg(any(feature = "window", feature = "cli"))]
pub(crate) use self::comparison::{Comparison, Machine, Measure, Timing};
pub(crate) use self::series::Series;
#[cfg(feature = "window")]
pub(crate) use self::stepped::stepped;
#[cfg(any(feature = "window", feature = "cli"))]
pub(crate) use self::throughput::TimedRun;
