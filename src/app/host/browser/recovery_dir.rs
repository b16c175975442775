//! The browser's place for a recovery copy, which is a single file. The browser stores the file for as long as a stored
//! tab names it.

use std::path::{Path, PathBuf};

use web_time::SystemTime;

use crate::app::files::soup_recipe::fresh_seed;
use crate::error::Result;
use crate::platform::files;

pub(crate) struct RecoveryDir(PathBuf);

impl RecoveryDir {
    pub(crate) fn create(root: &Path) -> Result<Self> {
        let milliseconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        Ok(Self(root.join(format!("{milliseconds:016}-{}.mc.gz", fresh_seed()))))
    }

    pub(crate) fn at(file: PathBuf) -> Self {
        Self(file)
    }

    /// Returns no copies, because those that earlier pages left are restored with the stored tabs.
    pub(crate) fn abandoned(_root: &Path) -> Vec<Self> {
        Vec::new()
    }

    pub(crate) fn file(&self) -> PathBuf {
        self.0.clone()
    }

    /// Returns `None`, because a page does not record the time of a copy.
    pub(crate) fn saved_at(&self) -> Option<std::time::SystemTime> {
        None
    }

    pub(crate) fn remove(self) {
        files::remove(&self.0);
    }
}
