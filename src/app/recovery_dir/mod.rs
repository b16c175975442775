//! The place in which one tab keeps its recovery copy.

#[cfg(browser)]
mod browser;
#[cfg(not(browser))]
mod desktop;

#[cfg(browser)]
pub(super) use self::browser::RecoveryDir;
#[cfg(not(browser))]
pub(super) use self::desktop::RecoveryDir;
