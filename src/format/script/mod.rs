//! The scripts for LifeViewer that comments hold between `[[` and `]]`.

mod evolution;
mod labels;
mod pastes;
mod piece;
mod points;
mod view;
mod words;

pub(crate) use self::labels::ScriptLabel;
pub(super) use self::pastes::follow_pastes;
pub(crate) use self::points::points_of_interest;
pub(crate) use self::view::ViewerScript;
