//! Writing that never leaves a half-written file in place of a whole one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

use crate::error::{Error, ErrorKind, Result};

/// A path that was found to be writable.
pub(crate) struct AtomicFile {
    shown: PathBuf,
    /// With links followed, so that saving replaces their target and not them.
    target: PathBuf,
    /// A device or a pipe, which cannot be replaced and is written directly.
    is_stream: bool,
    /// The file that is being written.
    unfinished: Mutex<PathBuf>,
}

impl AtomicFile {
    pub(crate) fn new(path: &Path) -> Result<Self> {
        Self::checked(path).map_err(|error| cannot_save(path, error))
    }

    fn checked(path: &Path) -> Result<Self> {
        let existing = fs::metadata(path).ok();
        if existing.as_ref().is_some_and(fs::Metadata::is_dir)
            || path.to_string_lossy().ends_with(std::path::is_separator)
        {
            return Err(Error::new(ErrorKind::Io, "it is a folder"));
        }
        let is_stream = existing.as_ref().is_some_and(|existing| !existing.is_file());
        let target = if is_stream { path.to_owned() } else { followed(path)? };
        let file = Self { shown: path.to_owned(), target, is_stream, unfinished: Mutex::default() };
        if !is_stream {
            if existing.is_some() {
                File::options().append(true).open(path)?;
            }
            file.scratch_file()?;
        }
        Ok(file)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.shown
    }

    /// Puts what `write` writes in place of the file, unless that fails. It is given an empty file and its path.
    pub(crate) fn replace<T>(&self, write: impl FnOnce(&File, &Path) -> Result<T>) -> Result<T> {
        let replace = || {
            if self.is_stream {
                return write(&File::options().write(true).open(&self.target)?, &self.target);
            }
            let scratch = self.scratch_file()?;
            *self.unfinished.lock().unwrap_or_else(PoisonError::into_inner) = scratch.path().to_owned();
            let outcome = write(scratch.as_file(), scratch.path())?;
            if let Ok(existing) = fs::metadata(&self.target) {
                scratch.as_file().set_permissions(existing.permissions())?;
            }
            scratch.as_file().sync_all()?;
            scratch.persist(&self.target).map_err(|error| error.error)?;
            Ok(outcome)
        };
        replace().map_err(|error| cannot_save(&self.shown, error))
    }

    /// Removes what a save has written so far, for a process that is about to exit in the middle of it.
    pub(crate) fn abandon(&self) {
        // There is no such file unless a save is under way.
        let _ = fs::remove_file(&*self.unfinished.lock().unwrap_or_else(PoisonError::into_inner));
    }

    /// Beside the target, because only a rename within one file system is atomic.
    fn scratch_file(&self) -> io::Result<NamedTempFile> {
        let folder = self.target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Made by `create_new` so that it has the permissions of any new file, not a temporary file's private ones.
        tempfile::Builder::new().prefix(".lifescope-").suffix(".part").make_in(folder, |path| File::create_new(path))
    }
}

pub(super) fn cannot_save(path: &Path, error: Error) -> Error {
    error.at(format_args!("cannot save to {}", path.display()))
}

/// Follows links, also one whose target does not exist yet.
fn followed(path: &Path) -> Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        match fs::read_link(&path) {
            Ok(target) => path = path.parent().unwrap_or(Path::new("")).join(target),
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::InvalidInput) => {
                return Ok(path);
            }
            Err(_) if path.symlink_metadata().is_ok() => return Ok(path),
            Err(error) => return Err(error.into()),
        }
    }
    Err(Error::new(ErrorKind::Io, "its links go round in a circle"))
}
