//! Files.

pub(crate) use std::fs::File;
pub(crate) use std::fs::{create_dir_all, rename};
use std::path::Path;

pub(crate) fn is_file(path: &Path) -> bool {
    path.is_file()
}

/// 0 if it is not known.
pub(crate) fn length_of(file: &File) -> u64 {
    file.metadata().map_or(0, |file| file.len())
}

/// Empty if the folder cannot be read.
pub(crate) fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().into_string().ok())
}
