//! Reads the LifeViewer scripts that a pattern's comments hold between `[[` and `]]`.

mod anchor;
mod anchor_text;
mod annotations;
mod camera;
mod cell_commands;
mod commands;
mod keywords;
mod look;
mod page;
mod paste_operands;
mod paste_script;
mod paste_times;
mod pastes;
mod playback;
mod random_cells;
mod saved_cells;
mod skipped;
mod state_names;
#[cfg(test)]
mod tests;
mod themes;
mod views;
mod waypoints;
mod words;

pub(super) use self::anchor::anchor_comment;
pub(super) use self::anchor_text::anchor_in;
pub(crate) use self::annotations::{Annotation, AnnotationKind, TextAlignment};
pub(crate) use self::camera::CameraScript;
pub(super) use self::cell_commands::follow_cell_commands;
pub(crate) use self::commands::ScriptSection;
pub(crate) use self::look::{RAMP_GENERATIONS, ScriptColours, ScriptLook};
pub(super) use self::paste_script::add_paste_script;
pub(crate) use self::skipped::SkippedCommands;
pub(crate) use self::views::ViewerScript;
pub(crate) use self::waypoints::{ScriptSpeed, Waypoint, Waypoints};
pub(super) use self::words::without_scripts;
