//! What the window opens on.

use std::path::PathBuf;

use crate::world::World;

/// The first world of a window or page, and how it is to be shown.
pub(crate) struct Startup {
    pub(crate) world: World,
    pub(crate) title: String,
    /// Whether the world starts running at once.
    pub(crate) plays: bool,
    /// The command-line arguments that give the same world, or `None` if no arguments do.
    pub(crate) arguments: Option<Vec<String>>,
    /// The file that the world was read from, if any.
    pub(crate) file: Option<PathBuf>,
    /// Folders to search for rule files, besides the usual places.
    pub(crate) rule_folders: Vec<PathBuf>,
    /// Whether the world is the demonstration, which runs faster than usual and comes with a welcome message.
    pub(crate) is_demonstration: bool,
}

impl Startup {
    /// The startup for a world that came from neither a file nor the command line.
    pub(crate) fn of(world: World, title: String, is_demonstration: bool) -> Self {
        Self {
            world,
            title,
            plays: is_demonstration,
            arguments: None,
            file: None,
            rule_folders: Vec::new(),
            is_demonstration,
        }
    }
}
