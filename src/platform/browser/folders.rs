//! The folders of a page. `web/src/protocol.ts` has the same names.

use std::path::{Path, PathBuf};

/// For the files that have been picked, dropped or pasted.
pub(crate) const GIVEN: &str = "given";
/// For what the browser stores.
pub(crate) const KEPT: &str = "kept";

pub(crate) fn rules() -> Option<PathBuf> {
    Some(GIVEN.into())
}

pub(crate) fn golly_user_rules() -> Option<PathBuf> {
    None
}

pub(crate) fn in_golly(_folder: &str) -> Option<PathBuf> {
    None
}

pub(crate) fn cache() -> Option<PathBuf> {
    None
}

/// Where the explorer keeps things.
pub(crate) struct UserFolders {
    /// The file, not its folder.
    pub(crate) settings: PathBuf,
    pub(crate) recovery: PathBuf,
    pub(crate) pictures: PathBuf,
}

impl UserFolders {
    pub(crate) fn find() -> Self {
        let kept = Path::new(KEPT);
        Self { settings: kept.join("settings.json"), recovery: kept.join("recovery"), pictures: PathBuf::new() }
    }
}
