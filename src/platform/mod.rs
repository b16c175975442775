//! What a browser provides differently: the clock, threads, the size of memory, files and folders, and signals.
//!
//! One of `desktop` and `browser` is compiled. Each module of `browser` has a twin in `desktop`.

#[cfg(browser)]
mod browser;
mod clock;
#[cfg(not(browser))]
mod desktop;

#[cfg(browser)]
pub(crate) use self::browser::*;
pub(crate) use self::clock::{Clock, Instant};
#[cfg(not(browser))]
pub(crate) use self::desktop::*;
