//! The bars around the canvas: the menus, tabs and tools above and beside it, and the playback controls, timeline and
//! status below it.

pub(super) mod bookmark_bar;
pub(super) mod canvas_menu;
pub(super) mod menus;
pub(super) mod playback_bar;
pub(super) mod status_bar;
pub(super) mod tab_bar;
mod timeline;
pub(super) mod tool_bars;
