//! The bars around the canvas: the menus, tabs and tools above and beside it, and the playback controls, timeline and
//! status below it.

pub(crate) mod menus;
pub(crate) mod playback_bar;
pub(crate) mod status_bar;
pub(crate) mod tab_bar;
mod timeline;
pub(crate) mod tool_bars;
