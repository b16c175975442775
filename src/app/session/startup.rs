//! What the window opens on.

use std::path::PathBuf;

use crate::world::World;

pub(crate) struct Startup {
    pub(crate) world: World,
    pub(crate) title: String,
    pub(crate) plays: bool,
    /// Those that give the same world on the command line, if any do.
    pub(crate) arguments: Option<Vec<String>>,
    pub(crate) file: Option<PathBuf>,
    /// Where to look for rule files, besides the usual places.
    pub(crate) rule_folders: Vec<PathBuf>,
    /// It runs faster than usual, with a word of welcome.
    pub(crate) is_demonstration: bool,
}

impl Startup {
    /// Of a world that came from neither a file nor the command line.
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
