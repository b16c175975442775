//! The explorer, in a window or in a browser. It only translates between a person and the layers below.
//! Not part of the library's interface.

mod action;
mod action_state;
mod bars;
#[cfg(browser)]
mod browser;
mod canvas;
mod census;
mod clipboard;
mod command_line;
mod compositor;
mod controls;
mod demonstration;
mod dialogs;
mod editing;
mod environment;
mod explorer;
mod file_info;
mod files;
mod fonts;
mod help;
mod icons;
mod identify;
mod input;
mod job;
mod joins;
mod link;
mod modal;
mod notices;
mod opening;
mod panels;
mod path_chooser;
mod perform;
mod pictures;
mod pointed;
mod progress;
mod prompts;
mod recorder;
mod recovery;
mod recovery_dir;
mod saving;
mod settings;
#[cfg(not(browser))]
mod shell;
mod soup_recipe;
mod source;
mod startup;
mod tabs;
mod text;
mod theme;
mod travel;
mod wording;
mod workspace;
mod world_form;

#[cfg(feature = "cli")]
pub(crate) use self::demonstration::Demonstration;
#[cfg(feature = "cli")]
pub(crate) use self::shell::Launcher;
#[cfg(not(browser))]
pub use self::shell::show;
#[cfg(feature = "cli")]
pub(crate) use self::startup::Startup;
