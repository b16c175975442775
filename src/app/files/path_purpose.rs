//! What a path is asked for.

use std::path::PathBuf;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum PathPurpose {
    Open,
    OpenInTab,
    Picture,
    Save,
    Folder,
}

impl PathPurpose {
    pub(crate) const SAVE_HINT: &str =
        "The ending chooses the format: .rle, .mc, .cells, .lif or .vaca, with .gz to compress";
}

/// The path is absent if the user has cancelled.
pub(crate) type ChosenPath = (PathPurpose, Option<PathBuf>);
