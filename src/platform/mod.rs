//! All that a browser would do differently: the clock, threads, the size of memory, the user's folders and signals.

mod clock;
#[cfg(all(windows, feature = "window"))]
pub(crate) mod console;
pub(crate) mod folders;
#[cfg(feature = "cli")]
pub(crate) mod signals;
pub(crate) mod system;
pub(crate) mod threads;

pub(crate) use self::clock::{Clock, Instant};
