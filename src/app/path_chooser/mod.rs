//! Gets a path from the user.

#[cfg(browser)]
mod browser;
#[cfg(not(browser))]
mod desktop;

#[cfg(browser)]
pub(super) use self::browser::PathChooser;
#[cfg(not(browser))]
pub(super) use self::desktop::PathChooser;
