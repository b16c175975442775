//! Reads the LifeViewer scripts that a pattern's comments hold between `[[` and `]]`.

mod annotations;
mod commands;
mod keywords;
mod look;
mod paste_operands;
mod pastes;
mod skipped;
mod state_names;
mod themes;
mod views;
mod words;

pub(crate) use self::annotations::{Annotation, AnnotationKind, TextAlignment};
pub(crate) use self::commands::ScriptSection;
pub(crate) use self::look::{RAMP_GENERATIONS, ScriptColours, ScriptLook};
pub(super) use self::pastes::follow_pastes;
pub(crate) use self::views::{ViewerScript, points_of_interest};
pub(super) use self::words::without_scripts;
