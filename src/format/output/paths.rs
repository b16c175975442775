//! A file's folder, and its path in an error.

use std::path::Path;

use crate::error::Error;

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

pub(in crate::format) fn cannot_save(path: &Path, error: Error) -> Error {
    error.at(format_args!("cannot save to {}", path.display()))
}
