//! Writing that never leaves a half-written file in place of a whole one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::paths::{cannot_save, folder_of};
use crate::error::{Error, ErrorKind, Result};

/// Where output goes.
pub(crate) struct OutputFile {
    shown: PathBuf,
    target: OutputTarget,
}

enum OutputTarget {
    /// A file, which is replaced whole. Links have been followed, so that they stay links.
    File(PathBuf),
    /// A device, a pipe or an open file such as `/dev/fd/3`. It cannot be replaced, so it is added to.
    Stream,
    /// `/dev/stdout` and `/dev/stderr` are not opened again, because writes would then lose their order.
    Stdout,
    Stderr,
}

impl OutputFile {
    /// Fails at once if the path cannot be written.
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let checked = || {
            let file = Self::unchecked(path)?;
            file.replaced_file().map(scratch_file).transpose()?;
            Ok(file)
        };
        checked().map_err(|error| cannot_save(path, error))
    }

    /// Does not check that the folder takes a new file. This is for a file that is written in place.
    pub(crate) fn unchecked(path: &Path) -> Result<Self> {
        Ok(Self { shown: path.to_owned(), target: OutputTarget::of(path)? })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.shown
    }

    pub(crate) fn is_stdout(&self) -> bool {
        matches!(self.target, OutputTarget::Stdout)
    }

    /// The file that a write would replace, unless it is a stream. It may not exist yet.
    pub(crate) fn replaced_file(&self) -> Option<&Path> {
        if let OutputTarget::File(path) = &self.target { Some(path) } else { None }
    }

    /// Opens it to be written in place, for output that is read while it grows.
    pub(crate) fn open(&self) -> io::Result<File> {
        match &self.target {
            OutputTarget::File(path) => File::create(path),
            OutputTarget::Stream => File::options().append(true).open(&self.shown),
            OutputTarget::Stdout => same_file::Handle::stdout()?.as_file().try_clone(),
            OutputTarget::Stderr => same_file::Handle::stderr()?.as_file().try_clone(),
        }
    }

    /// Puts what `write` writes in place of the file, unless that fails. It is given an empty file and its path.
    pub(crate) fn replace<T>(&self, write: impl FnOnce(&File, &Path) -> Result<T>) -> Result<T> {
        let replace = || {
            let Some(target) = self.replaced_file() else { return write(&self.open()?, &self.shown) };
            let (scratch, _listed) = scratch_file(target)?;
            let outcome = write(scratch.as_file(), scratch.path())?;
            if let Ok(existing) = fs::metadata(target) {
                where_supported(scratch.as_file().set_permissions(existing.permissions()))?;
            }
            where_supported(scratch.as_file().sync_all())?;
            scratch.persist(target).map_err(|error| error.error)?;
            Ok(outcome)
        };
        replace().map_err(|error| cannot_save(&self.shown, error))
    }
}

impl OutputTarget {
    fn of(path: &Path) -> Result<Self> {
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if existing.as_ref().is_some_and(fs::Metadata::is_dir)
            || path.to_string_lossy().ends_with(std::path::is_separator)
        {
            return Err(Error::new(ErrorKind::Io, "it is a folder"));
        }
        let target = followed(path)?;
        if existing.is_some() && is_descriptor(&target) {
            return Ok(match target.file_name().and_then(|number| number.to_str()) {
                Some("1") => Self::Stdout,
                Some("2") => Self::Stderr,
                _ => Self::Stream,
            });
        }
        match existing {
            Some(existing) if !existing.is_file() => return Ok(Self::Stream),
            Some(_) => drop(File::options().append(true).open(path)?),
            None => {}
        }

        Ok(Self::File(target))
    }
}

/// Network shares and some other file systems cannot flush a file or set its permissions, and still store it.
fn where_supported(outcome: io::Result<()>) -> io::Result<()> {
    /// The codes for that which have no `ErrorKind`: ENOTTY and ENOTSUP, or ERROR_INVALID_FUNCTION and
    /// ERROR_NOT_SUPPORTED.
    const CODES: &[i32] = cfg_select! { target_os = "macos" => { &[25, 45] } windows => { &[1, 50] } _ => { &[] } };
    let is_unsupported = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
    };
    outcome.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// The scratch files that are being written.
fn unfinished_files() -> MutexGuard<'static, Vec<PathBuf>> {
    static FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    FILES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps a path among the [`unfinished_files`] until it is dropped.
struct UnfinishedFile(PathBuf);

impl Drop for UnfinishedFile {
    fn drop(&mut self) {
        unfinished_files().retain(|path| *path != self.0);
    }
}

/// Removes what every save has written so far, for a process that is about to exit. No further save can start.
pub(crate) fn abandon_unfinished_files() {
    let files = unfinished_files();
    // One that has just been renamed is no longer there.
    files.iter().for_each(|path| drop(fs::remove_file(path)));
    std::mem::forget(files);
}

/// Beside the target, because only a rename within one file system is atomic.
fn scratch_file(target: &Path) -> io::Result<(NamedTempFile, UnfinishedFile)> {
    let mut unfinished = unfinished_files();
    // Made by `create_new` so that it has the permissions of any new file, not a temporary file's private ones.
    let create = |path: &Path| File::create_new(path);
    let scratch = tempfile::Builder::new().prefix(".lifescope-").suffix(".part").make_in(folder_of(target), create)?;
    let path = scratch.path().to_owned();
    unfinished.push(path.clone());
    Ok((scratch, UnfinishedFile(path)))
}

/// Whether a path names one of a process's open files by its number.
fn is_descriptor(path: &Path) -> bool {
    let is_table =
        |folder: PathBuf| folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"));
    folder_of(path).canonicalize().is_ok_and(is_table)
}

/// Follows links up to a descriptor, also one whose target does not exist yet, which `canonicalize` cannot.
fn followed(path: &Path) -> Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if !path.is_symlink() || is_descriptor(&path) {
            return Ok(path);
        }
        path = folder_of(&path).join(fs::read_link(&path)?);
    }
    Err(Error::new(ErrorKind::Io, "its links go round in a circle"))
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_that_cannot_be_flushed_is_no_error_but_a_full_disk_is() {
    let unflushable = File::options().write(true).open("/dev/null").unwrap().sync_all();
    assert!(unflushable.is_err() && where_supported(unflushable).is_ok());
    assert!(where_supported(Err(io::Error::from_raw_os_error(libc::EOPNOTSUPP))).is_ok());
    assert!(where_supported(Err(io::Error::from_raw_os_error(libc::ENOSPC))).is_err());
}
