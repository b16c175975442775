//! Keeps downloaded files on the disk, so that they are downloaded only once.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use tempfile::NamedTempFile;

pub(crate) fn open(path: &Path) -> Option<impl Read + use<>> {
    File::open(path).ok()
}

/// Stores a file. It appears whole or not at all, so several programs may store and open it at once.
pub(crate) fn store(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().ok_or(io::ErrorKind::InvalidInput)?;
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(bytes)?;
    file.persist(path)?;
    Ok(())
}
