//! The panels beside the canvas.

mod analyse;
pub(crate) mod census;
mod common;
mod compare;
mod library;
mod places;
mod right;
mod rules;
mod thumbnails;
mod world;

pub(super) use self::census::CensusPanel;
pub(super) use self::common::{PanelRequest, have_room_for_two, side};
pub(super) use self::compare::ComparePanel;
pub(super) use self::library::LibraryPanel;
pub(super) use self::right::show_right;
pub(super) use self::rules::RulesPanel;
pub(super) use self::world::WorldPanel;
