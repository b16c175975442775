//! The forms that ask for something.

mod command_palette;
mod common;
mod new;
mod path;
mod prompt;

pub(super) use self::command_palette::CommandPalette;
pub(super) use self::common::{Reply, replies, show_modal};
pub(super) use self::new::NewWorld;
pub(super) use self::path::{PathDialog, PathPurpose, PathRequest};
pub(super) use self::prompt::Prompt;
