//! Reads the LifeViewer scripts that a pattern's comments hold between `[[` and `]]`.

mod commands;
mod keywords;
mod labels;
mod paste_operands;
mod pastes;
mod skipped;
mod views;
mod words;

pub(crate) use self::labels::ScriptLabel;
pub(super) use self::pastes::follow_pastes;
pub(crate) use self::views::{ViewerScript, points_of_interest};
pub(super) use self::words::without_scripts;
