//! The user's folders.

use std::path::PathBuf;

const OURS: &str = "lifescope";

/// For what can be made again.
pub(crate) fn cache() -> Option<PathBuf> {
    dirs::cache_dir().map(|folder| folder.join(OURS))
}

#[cfg(feature = "window")]
pub(crate) fn home() -> Option<PathBuf> {
    dirs::home_dir()
}

/// Where the window keeps things.
#[cfg(feature = "window")]
pub(crate) struct UserFolders {
    /// The file, not its folder.
    pub(crate) settings: PathBuf,
    pub(crate) recovery: PathBuf,
    pub(crate) pictures: PathBuf,
}

#[cfg(feature = "window")]
impl UserFolders {
    pub(crate) fn find() -> Self {
        let ours = |folder: Option<PathBuf>| folder.unwrap_or_else(std::env::temp_dir).join(OURS);
        Self {
            settings: ours(dirs::config_dir()).join("settings.json"),
            recovery: ours(dirs::data_local_dir()).join("recovery"),
            pictures: dirs::picture_dir().filter(|folder| folder.is_dir()).unwrap_or_else(|| ".".into()),
        }
    }
}
