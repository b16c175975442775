//! The forms that ask for something.

mod command_palette;
mod common;
mod new;
#[cfg(not(browser))]
mod path;
mod path_purpose;
mod prompt;

pub(super) use self::command_palette::CommandPalette;
pub(super) use self::common::{Reply, replies, show_modal};
pub(super) use self::new::NewWorld;
#[cfg(not(browser))]
pub(super) use self::path::{PathDialog, PathRequest};
pub(super) use self::path_purpose::{ChosenPath, PathPurpose};
pub(super) use self::prompt::Prompt;
