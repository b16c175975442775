//! Reads the LifeViewer scripts that a pattern's comments hold between `[[` and `]]`.

mod annotations;
mod camera;
mod commands;
mod keywords;
mod look;
mod page;
mod paste_operands;
mod pastes;
mod playback;
mod skipped;
mod state_names;
#[cfg(test)]
mod tests;
mod themes;
mod views;
mod waypoints;
mod words;

pub(crate) use self::annotations::{Annotation, AnnotationKind, TextAlignment};
pub(crate) use self::camera::CameraScript;
pub(crate) use self::commands::ScriptSection;
pub(crate) use self::look::{RAMP_GENERATIONS, ScriptColours, ScriptLook};
pub(super) use self::pastes::follow_pastes;
pub(crate) use self::skipped::SkippedCommands;
pub(crate) use self::views::ViewerScript;
pub(crate) use self::waypoints::{ScriptSpeed, Waypoint, Waypoints};
pub(super) use self::words::without_scripts;
