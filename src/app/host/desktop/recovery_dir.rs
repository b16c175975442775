//! The desktop's place for a recovery copy, which is a folder of its own.
//!
//! The window holds a lock on a file in that folder. The system releases the lock however the process ends, so a folder
//! that can be locked has been left behind.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::error::Result;

/// A recovery folder that this process has locked.
pub(crate) struct RecoveryDir {
    folder: PathBuf,
    _lock: File,
}

impl RecoveryDir {
    pub(crate) fn create(root: &Path) -> Result<Self> {
        fs::create_dir_all(root)?;
        let folder = tempfile::Builder::new().prefix("window-").tempdir_in(root)?.keep();
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        Ok(Self { folder, _lock: lock })
    }

    /// Locks and returns the folders that hold a world but that no process has locked, the newest last. Unlocked
    /// folders with no world are deleted.
    pub(crate) fn abandoned(root: &Path) -> Vec<Self> {
        let claim = |entry: fs::DirEntry| {
            let lock = File::options().write(true).open(entry.path().join("lock")).ok()?;
            lock.try_lock().ok().map(|()| Self { folder: entry.path(), _lock: lock })
        };
        let claimed = fs::read_dir(root).into_iter().flatten().flatten().filter_map(claim);
        let (mut full, empty): (Vec<_>, Vec<_>) = claimed.partition(|directory| directory.file().exists());
        empty.into_iter().for_each(Self::remove);
        full.sort_by_key(Self::saved_at);
        full
    }

    pub(crate) fn file(&self) -> PathBuf {
        self.folder.join("world.mc.gz")
    }

    pub(crate) fn saved_at(&self) -> Option<SystemTime> {
        self.file().metadata().and_then(|file| file.modified()).ok()
    }

    pub(crate) fn remove(self) {
        let folder = self.folder.clone();
        // The lock is closed first, because some systems cannot remove a file that is open.
        drop(self);
        // An error is ignored, because a folder that stays is only offered again at the next start.
        let _ = fs::remove_dir_all(folder);
    }
}
