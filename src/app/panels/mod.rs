//! The panels beside the canvas.

mod analyse;
mod catalogue;
mod common;
mod compare;
mod library;
mod tabs;
mod world;

pub(super) use self::common::{PanelRequest, have_room_for_two, side};
pub(super) use self::compare::ComparePanel;
pub(super) use self::library::LibraryPanel;
pub(super) use self::tabs::show_tabs;
pub(super) use self::world::WorldPanel;
