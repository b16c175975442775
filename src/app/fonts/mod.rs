//! Where the fonts come from.

#[cfg(browser)]
mod browser;
#[cfg(not(browser))]
mod desktop;

#[cfg(browser)]
pub(super) use self::browser::*;
#[cfg(not(browser))]
pub(super) use self::desktop::*;
