//! Where output goes: to a disk, or in a browser to its store or its downloads.

#[cfg(browser)]
mod browser;
#[cfg(not(browser))]
mod desktop;
mod paths;

#[cfg(browser)]
pub(crate) use self::browser::OutputFile;
#[cfg(not(browser))]
pub(crate) use self::desktop::OutputFile;
pub(crate) use self::desktop::abandon_unfinished_files;
pub(super) use self::paths::cannot_save;
pub(crate) use self::paths::folder_of;
