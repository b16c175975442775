//! Writes output files: to the disk on a desktop, and to storage or downloads in a browser.

#[cfg(browser)]
mod browser;
#[cfg(not(browser))]
mod desktop;

use std::path::Path;

#[cfg(browser)]
pub(crate) use self::browser::OutputFile;
#[cfg(not(browser))]
pub(crate) use self::desktop::{OutputFile, abandon_unfinished_files};
use crate::error::Error;

/// The folder that holds a file, which is `.` for a bare file name.
pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Puts "cannot save to" and the path before an error's message.
pub(super) fn cannot_save(path: &Path, error: Error) -> Error {
    error.at(format_args!("cannot save to {}", path.display()))
}
