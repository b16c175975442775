//! The bars around the canvas: the menus, tabs and tools above and beside it, and the playback controls, timeline and
//! status below it.

pub(crate) mod menus;
pub(crate) mod playback;
pub(crate) mod status;
pub(crate) mod tabs;
mod timeline;
pub(crate) mod tool_options;
pub(crate) mod tools;
