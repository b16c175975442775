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

/// The path is absent if the user has cancelled.
pub(crate) type ChosenPath = (PathPurpose, Option<PathBuf>);
