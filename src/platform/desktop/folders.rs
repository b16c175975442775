//! The user's folders.

use std::path::PathBuf;

const OURS: &str = "lifescope";

/// For the user's own rule files.
pub(crate) fn rules() -> Option<PathBuf> {
    dirs::data_dir().map(|folder| folder.join(OURS).join("rules"))
}

/// Where Golly keeps the user's rule files.
pub(crate) fn golly_user_rules() -> Option<PathBuf> {
    let golly = if cfg!(any(windows, target_os = "macos")) {
        dirs::data_dir()?.join("Golly")
    } else {
        dirs::home_dir()?.join(".golly")
    };
    Some(golly.join("Rules"))
}

/// A folder of an installed Golly: where packages put it, or in one such as `golly-4.3-mac` that was unpacked in a usual place.
pub(crate) fn in_golly(folder: &str) -> Option<PathBuf> {
    let system = ["/usr/share", "/usr/local/share", "/opt", "/Applications"].map(|folder| Some(PathBuf::from(folder)));
    let places =
        system.into_iter().chain([std::env::var_os("ProgramFiles").map(PathBuf::from), dirs::home_dir()]).flatten();
    let entries = places.flat_map(std::fs::read_dir).flatten().flatten();
    let installed = entries.filter(|entry| entry.file_name().to_string_lossy().to_lowercase().starts_with("golly"));
    installed.map(|entry| entry.path().join(folder)).find(|found| found.is_dir())
}

/// For results that could not be written where they were to go.
pub(crate) fn rescued() -> Option<PathBuf> {
    dirs::data_local_dir().map(|folder| folder.join(OURS).join("rescued"))
}

/// For what can be made again.
#[cfg(feature = "gpu")]
pub(crate) fn cache() -> Option<PathBuf> {
    dirs::cache_dir().map(|folder| folder.join(OURS))
}

pub(crate) fn home() -> Option<PathBuf> {
    dirs::home_dir()
}

/// Where the window keeps things.
pub(crate) struct UserFolders {
    /// The file, not its folder.
    pub(crate) settings: PathBuf,
    pub(crate) recovery: PathBuf,
    pub(crate) pictures: PathBuf,
}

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
