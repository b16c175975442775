//! The bars around the canvas.

pub(crate) mod menus;
pub(crate) mod playback;
pub(crate) mod status;
pub(crate) mod tabs;
mod timeline;
pub(crate) mod tool_options;
pub(crate) mod tools;
