//! The bars around the canvas.

pub(super) mod menus;
pub(super) mod playback;
pub(super) mod status;
pub(super) mod tabs;
mod timeline;
pub(super) mod tool_options;
pub(super) mod tools;
