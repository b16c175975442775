//! A stored file for each copy. The worker holds a lock on those that it sees, and does not see another page's.

use std::path::{Path, PathBuf};

use web_time::SystemTime;

use crate::app::soup_recipe::fresh_seed;
use crate::error::Result;
use crate::platform::files;

pub(in crate::app) struct RecoveryDir(PathBuf);

impl RecoveryDir {
    pub(in crate::app) fn create(root: &Path) -> Result<Self> {
        let milliseconds = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis();
        Ok(Self(root.join(format!("{milliseconds:016}-{}.mc.gz", fresh_seed()))))
    }

    /// Those that earlier pages have left, the newest last.
    pub(in crate::app) fn abandoned(root: &Path) -> Vec<Self> {
        files::names_in(root).map(|name| Self(root.join(name))).collect()
    }

    pub(in crate::app) fn file(&self) -> PathBuf {
        self.0.clone()
    }

    /// A page opens its copies without a question, so it never says this.
    pub(in crate::app) fn saved_at(&self) -> Option<std::time::SystemTime> {
        None
    }

    pub(in crate::app) fn remove(self) {
        files::remove(&self.0);
    }
}
