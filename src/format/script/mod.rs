//! The scripts for LifeViewer that comments hold between `[[` and `]]`.

mod pastes;
#[cfg(feature = "window")]
mod view;
mod words;

pub(super) use self::pastes::follow_pastes;
#[cfg(feature = "window")]
pub(crate) use self::view::{ScriptLabel, ViewerScript};
