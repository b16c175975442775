//! A copy of the unsaved edits on disk, in case the program does not end in good order.
//!
//! Each window keeps its copy in a folder of its own and holds a lock there. The system releases the lock however the
//! process ends, so a folder that can be locked has been left behind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use super::document::{Document, Edition};
use super::job::{Job, Waker};
use crate::error::Result;
use crate::format;
use crate::playback::{Part, Status};

const SHORTEST_WAIT: Duration = Duration::from_secs(2);
/// Saving takes one part of the time to this many, at about this many cells of a soup a second.
const WAITING_PARTS: u32 = 10;
const CELLS_A_SECOND: f64 = 4e8;

/// A folder that this process has locked.
pub(super) struct Refuge {
    folder: PathBuf,
    _lock: File,
}

impl Refuge {
    fn create(root: &Path) -> Result<Self> {
        fs::create_dir_all(root)?;
        let folder = tempfile::Builder::new().prefix("window-").tempdir_in(root)?.keep();
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        Ok(Self { folder, _lock: lock })
    }

    /// Those with a world in them that no process holds, the newest last.
    pub(super) fn abandoned(root: &Path) -> Vec<Self> {
        let claim = |entry: fs::DirEntry| {
            let lock = File::options().write(true).open(entry.path().join("lock")).ok()?;
            lock.try_lock().ok().map(|()| Self { folder: entry.path(), _lock: lock })
        };
        let claimed = fs::read_dir(root).into_iter().flatten().flatten().filter_map(claim);
        let (mut full, empty): (Vec<_>, Vec<_>) = claimed.partition(|refuge| refuge.file().exists());
        empty.into_iter().for_each(Self::remove);
        full.sort_by_key(Self::saved_at);
        full
    }

    pub(super) fn file(&self) -> PathBuf {
        self.folder.join("world.mc.gz")
    }

    pub(super) fn saved_at(&self) -> Option<SystemTime> {
        self.file().metadata().and_then(|file| file.modified()).ok()
    }

    pub(super) fn remove(self) {
        let folder = self.folder.clone();
        // Some systems do not remove a file that is open.
        drop(self);
        // What stays is offered again at the next start, which loses nothing.
        let _ = fs::remove_dir_all(folder);
    }
}

/// Looks after the copy of one document.
#[derive(Default)]
pub(super) struct Recovery {
    refuge: Option<Refuge>,
    saving: Option<Job<()>>,
    /// What was last tried.
    copied: Option<Edition>,
    due: Option<Instant>,
    last_took: Duration,
}

impl Recovery {
    /// For a document that has just been read from `refuge`.
    pub(super) fn from_refuge(refuge: Refuge, document: &Document) -> Self {
        Self { copied: Some((0, document.metadata.clone())), refuge: Some(refuge), ..Self::default() }
    }

    /// Returns how soon it should be called again, even if nothing happens.
    pub(super) fn tend(
        &mut self,
        document: &Document,
        status: &Status,
        root: &Path,
        waker: &Waker,
    ) -> Result<Option<Duration>> {
        self.last_took = self.saving.as_ref().map_or(self.last_took, Job::elapsed);
        Job::finished(&mut self.saving).transpose()?;
        if !document.has_unsaved_edits(status) {
            self.discard();
            return Ok(None);
        }
        if self.saving.is_some() || document.is_at(self.copied.as_ref(), status) {
            return Ok(None);
        }
        let cells = status.frame.shape.topology.grid().map_or(0, |grid| grid.cells().min(1 << 34));
        let cost = self.last_took.max(Duration::from_secs_f64(cells as f64 / CELLS_A_SECOND / 2.0));
        let due = *self.due.get_or_insert_with(|| Instant::now() + SHORTEST_WAIT.max(cost * WAITING_PARTS));
        if due > Instant::now() {
            return Ok(Some(due - Instant::now()));
        }
        (self.due, self.copied) = (None, Some((status.edition, document.metadata.clone())));
        let file = match &mut self.refuge {
            Some(refuge) => refuge.file(),
            none => none.insert(Refuge::create(root)?).file(),
        };
        let (reading, mut metadata) = (document.playback.read(Part::AsLastEdited), document.metadata.clone());
        metadata.name.get_or_insert_with(|| document.name.clone());
        self.saving = Some(Job::start(waker, move |_| {
            format::save(&reading.wait()?.world.with_metadata(metadata), file).map(drop)
        }));
        Ok(None)
    }

    /// The edits have been saved or given up. A save in hand fails, because its folder has gone.
    pub(super) fn discard(&mut self) {
        std::mem::take(self).refuge.into_iter().for_each(Refuge::remove);
    }
}
