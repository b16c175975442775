//! All that a browser does differently: the clock, threads, the size of memory, files and folders, encodings, and signals.
//!
//! `desktop` and `browser` have the same modules, and one of them is compiled.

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
