//! The services that a desktop and a browser provide differently: the clock, threads, parallel loops, the size of
//! memory, files, folders, downloads and signals.
//!
//! Only one of `desktop` and `browser` is compiled. Each module of `browser` has a twin of the same name in `desktop`,
//! so other code uses paths such as `platform::threads` without a `cfg`.

#[cfg(browser)]
mod browser;
mod clock;
#[cfg(not(browser))]
mod desktop;
mod http_reply;

#[cfg(browser)]
pub(crate) use self::browser::*;
pub(crate) use self::clock::{Clock, Instant};
#[cfg(not(browser))]
pub(crate) use self::desktop::*;
