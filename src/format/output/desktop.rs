//! Writes files on a desktop, without ever leaving a half-written file in place of a complete one.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::{cannot_save, folder_of};
use crate::error::{Error, ErrorKind, Result};

/// A path to write to, which may be a regular file or a stream such as a pipe.
pub(crate) struct OutputFile {
    /// The path as the user gave it, for messages.
    shown: PathBuf,
    target: OutputTarget,
}

enum OutputTarget {
    /// A regular file, which is replaced as a whole. Symbolic links in the path have been followed, so that saving does
    /// not replace a link with a file.
    File(PathBuf),
    /// A device, a pipe or an open descriptor such as `/dev/fd/3`. It cannot be replaced, so output is appended to it.
    Stream,
    /// The process's standard output. It and standard error are duplicated instead of being opened again by path,
    /// because writes would otherwise lose their order.
    Stdout,
    Stderr,
}

impl OutputFile {
    /// Prepares to write to `path`. Returns an error at once if the path cannot be written, so that no work is wasted.
    pub(crate) fn new(path: &Path) -> Result<Self> {
        let checked = || {
            let file = Self::unchecked(path)?;
            file.replaced_file().map(scratch_file).transpose()?;
            Ok(file)
        };
        checked().map_err(|error| cannot_save(path, error))
    }

    /// Like [`Self::new`], but does not check that a new file can be created in the folder. This is for a file that is
    /// written in place.
    pub(crate) fn unchecked(path: &Path) -> Result<Self> {
        Ok(Self { shown: path.to_owned(), target: OutputTarget::of(path)? })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.shown
    }

    pub(crate) fn is_stdout(&self) -> bool {
        matches!(self.target, OutputTarget::Stdout)
    }

    /// The regular file that a write would replace, which may not exist yet. Returns `None` for a stream.
    pub(crate) fn replaced_file(&self) -> Option<&Path> {
        if let OutputTarget::File(path) = &self.target { Some(path) } else { None }
    }

    /// Opens the output to be written in place, for output that others read while it grows.
    pub(crate) fn open(&self) -> io::Result<File> {
        match &self.target {
            OutputTarget::File(path) => File::create(path),
            OutputTarget::Stream => File::options().append(true).open(&self.shown),
            OutputTarget::Stdout => same_file::Handle::stdout()?.as_file().try_clone(),
            OutputTarget::Stderr => same_file::Handle::stderr()?.as_file().try_clone(),
        }
    }

    /// Calls `write` with an empty scratch file and its path, and then renames that over the output file. If anything
    /// fails, the old file stays. A stream is written directly.
    pub(crate) fn replace<T>(&self, write: impl FnOnce(&File, &Path) -> Result<T>) -> Result<T> {
        let replace = || {
            let Some(target) = self.replaced_file() else { return write(&self.open()?, &self.shown) };
            let (scratch, _listed) = scratch_file(target)?;
            let outcome = write(scratch.as_file(), scratch.path())?;
            if let Ok(existing) = fs::metadata(target) {
                ignore_unsupported(scratch.as_file().set_permissions(existing.permissions()))?;
            }
            ignore_unsupported(scratch.as_file().sync_all())?;
            scratch.persist(target).map_err(|error| error.error)?;
            Ok(outcome)
        };
        replace().map_err(|error| cannot_save(&self.shown, error))
    }
}

impl OutputTarget {
    fn of(path: &Path) -> Result<Self> {
        // Windows gives no metadata for a device, so it is known by its path.
        if cfg!(windows) && std::path::absolute(path).is_ok_and(|path| is_windows_device(&path.to_string_lossy())) {
            return Ok(Self::Stream);
        }
        let existing = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            found => Some(found?),
        };
        if existing.as_ref().is_some_and(fs::Metadata::is_dir)
            || path.to_string_lossy().ends_with(std::path::is_separator)
        {
            return Err(Error::new(ErrorKind::Io, "it is a folder"));
        }
        let target = resolve_links(path)?;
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

/// Turns an "operation not supported" error into success. Network shares and some other file systems cannot flush a
/// file or set its permissions, but still store it.
fn ignore_unsupported(outcome: io::Result<()>) -> io::Result<()> {
    /// The error codes for an unsupported operation that have no `ErrorKind`: ENOTTY and ENOTSUP on macOS, and
    /// ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED on Windows.
    const CODES: &[i32] = cfg_select! { target_os = "macos" => { &[25, 45] } windows => { &[1, 50] } _ => { &[] } };
    let is_unsupported = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput)
            || error.raw_os_error().is_some_and(|code| CODES.contains(&code))
    };
    outcome.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Locks the list of the scratch files that are being written.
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

/// Deletes the scratch file of every save in progress, for a process that is about to exit. The list stays locked, so
/// no further save can start.
pub(crate) fn abandon_unfinished_files() {
    let files = unfinished_files();
    // Errors are ignored, because a scratch file that has just been renamed into place does not exist any more.
    files.iter().for_each(|path| drop(fs::remove_file(path)));
    std::mem::forget(files);
}

/// Creates a scratch file in the target's own folder, because only a rename within one file system is atomic.
fn scratch_file(target: &Path) -> io::Result<(NamedTempFile, UnfinishedFile)> {
    let mut unfinished = unfinished_files();
    // `create_new` gives the file the permissions of any new file, instead of a temporary file's private ones.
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

/// Whether an absolute Windows path is that of a device or a named pipe. `NUL` and `CON` become such paths when they
/// are made absolute.
fn is_windows_device(path: &str) -> bool {
    let is_device = |name: &str| name.split_once('\\').is_none_or(|(device, _)| device.eq_ignore_ascii_case("pipe"));
    path.strip_prefix(r"\\.\").is_some_and(is_device)
}

/// Follows symbolic links until it reaches a file or a descriptor. Unlike `canonicalize`, it also follows a link whose
/// target does not exist yet.
fn resolve_links(path: &Path) -> Result<PathBuf> {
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
    assert!(unflushable.is_err() && ignore_unsupported(unflushable).is_ok());
    assert!(ignore_unsupported(Err(io::Error::from_raw_os_error(libc::EOPNOTSUPP))).is_ok());
    assert!(ignore_unsupported(Err(io::Error::from_raw_os_error(libc::ENOSPC))).is_err());
}

#[test]
fn windows_devices_and_pipes_are_told_from_files_that_are_reached_through_a_device() {
    assert!([r"\\.\NUL", r"\\.\CON", r"\\.\pipe\cells"].into_iter().all(is_windows_device));
    assert!(![r"C:\NULL.rle", r"\\.\C:\a.rle", r"\\?\C:\a.rle", r"\\server\a.rle"].into_iter().any(is_windows_device));
}
