//! Rescues a result that took long to make and cannot be written where the user asked.
//!
//! The result goes to a spare file in the first of several folders that takes it, because a job that nobody is watching
//! may be killed while it waits. Only if they are all full does the command wait for room.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::messages::tell;
use crate::cli::{interrupt, wording};
use crate::error::{Error, ErrorKind, Result};
use crate::format::folder_of;
use crate::platform::{Instant, folders};

/// A result is rescued only if the command has run this long or was interrupted. A quicker command simply fails,
/// because running it again is less trouble than looking for a spare file.
const WORTH_KEEPING: Duration = Duration::from_secs(5);
/// The least wait between two attempts to write while every folder is full.
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
static HAS_MOVED_A_RESULT: AtomicBool = AtomicBool::new(false);

/// Records the time at which the command started, from which [`WORTH_KEEPING`] is measured.
pub(in crate::cli) fn start_clock() {
    LazyLock::force(&STARTED);
}

/// Whether any result has gone to a spare file in place of its destination, which makes the command a failure.
pub(in crate::cli) fn has_moved_a_result() -> bool {
    HAS_MOVED_A_RESULT.load(Ordering::Relaxed)
}

/// The name of a spare file: `stem.extension`, or `stem.2.extension` and so on if that is taken.
#[derive(Clone, Copy)]
pub(in crate::cli) struct SpareName<'a> {
    /// The file's name without `extension`. The folder in this path is the first to be tried.
    pub(in crate::cli) stem: &'a Path,
    pub(in crate::cli) extension: &'a str,
}

impl<'a> SpareName<'a> {
    /// Returns the name `lifescope-result`, for a result that is not named after the file that it was meant for.
    pub(in crate::cli) fn unnamed(extension: &'a str) -> Self {
        Self { stem: Path::new("lifescope-result"), extension }
    }

    /// Lists the folders to try, in order.
    fn folders(self) -> Vec<PathBuf> {
        let mut folders = vec![folder_of(self.stem).to_owned(), ".".into()];
        folders.extend(folders::rescued().into_iter().chain([std::env::temp_dir()]));
        folders.dedup();
        folders
    }

    /// Creates an empty spare file in `folder` and returns its path. It never replaces an existing file.
    fn create_in(self, folder: &Path) -> io::Result<PathBuf> {
        if Some(folder) == folders::rescued().as_deref() {
            fs::create_dir_all(folder)?;
        }
        let stem = std::path::absolute(folder)?.join(self.stem.file_name().unwrap_or_default());
        let (mut path, mut nth) = (stem.with_added_extension(self.extension), 1);
        loop {
            match File::create_new(&path) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => nth += 1,
                created => return created.map(|_| path),
            }
            path = stem.with_added_extension(format!("{nth}.{}", self.extension));
        }
    }
}

/// Rescues a whole result after a `failure` to write it, and tells the user where it went. [`rescue`] describes how
/// `write` is called.
pub(in crate::cli) fn rescue_result(
    failure: &Error,
    name: SpareName,
    write: impl FnMut(Option<&Path>) -> Result<()>,
) -> Result<()> {
    rescue(failure, name, write)?.inspect(|spare| report_move(failure, "It was saved", spare));
    Ok(())
}

/// Looks for a place to write a result after a `failure`. Returns the spare file that took it, or `None` if the
/// original destination did after all.
///
/// `write` is called with the path of each spare file in turn. While waiting for room, it is also called with `None`,
/// to try the original destination again.
pub(super) fn rescue(
    failure: &Error,
    name: SpareName,
    mut write: impl FnMut(Option<&Path>) -> Result<()>,
) -> Result<Option<PathBuf>> {
    let is_worth_keeping = STARTED.elapsed() >= WORTH_KEEPING || interrupt::is_requested();
    if !is_worth_keeping || !matches!(failure.kind(), ErrorKind::Io | ErrorKind::TooLarge) {
        return Err(failure.clone());
    }
    let mut has_waited = false;
    loop {
        let (started, mut would_room_help) = (Instant::now(), lacks_room(failure));
        if has_waited && would_room_help && write(None).is_ok() {
            return Ok(None);
        }
        for folder in name.folders() {
            let written = name.create_in(&folder).map_err(Error::from).and_then(|spare| match write(Some(&spare)) {
                Ok(()) => Ok(spare),
                Err(error) => Err(error).inspect_err(|_| drop(fs::remove_file(&spare))),
            });
            match written {
                Ok(spare) => return Ok(Some(spare)),
                Err(error) => would_room_help |= lacks_room(&error),
            }
        }
        if !would_room_help {
            return Err(failure.clone());
        }
        if !std::mem::replace(&mut has_waited, true) {
            tell(format_args!("{}. Waiting for room; Ctrl-C twice gives up", wording::of_library_error(failure)));
        }
        // Each attempt fills the disk for a moment, so a large result is tried less often.
        std::thread::sleep(SHORTEST_PAUSE.max(4 * started.elapsed()));
    }
}

/// Tells the user that output went to a spare file, and marks the command as failed. `what` begins the sentence, as in
/// "The rest goes".
pub(super) fn report_move(failure: &Error, what: &str, spare: &Path) {
    HAS_MOVED_A_RESULT.store(true, Ordering::Relaxed);
    tell(format_args!("error: {}. {what} to {} instead", wording::of_library_error(failure), spare.display()));
}

fn lacks_room(error: &Error) -> bool {
    use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
    matches!(error.io_kind(), Some(StorageFull | QuotaExceeded | FileTooLarge))
}
