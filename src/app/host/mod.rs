//! The two places that the explorer runs in: a window on a desktop, and a page in a browser.
//!
//! Each host feeds input to the explorer and shows its frames. The rest of `app/` needs three services from a host:
//! fonts, a way to ask for a path, and a place for recovery copies. Both hosts give them under the same names.

#[cfg(browser)]
pub(crate) mod browser;
#[cfg(not(browser))]
pub(crate) mod desktop;

#[cfg(browser)]
pub(crate) use self::browser::{fonts, path_chooser::PathChooser, recovery_dir::RecoveryDir};
#[cfg(not(browser))]
pub(crate) use self::desktop::{fonts, path_chooser::PathChooser, recovery_dir::RecoveryDir};
