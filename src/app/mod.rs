//! The window: winit and egui. It only translates between a person and the layers below.
//! Not part of the library's interface.

mod action;
mod canvas;
mod clipboard;
mod controls;
mod demonstration;
mod dialogs;
mod editor;
mod environment;
mod explorer;
mod file_info;
mod files;
mod help;
mod identify;
mod input;
mod job;
mod joins;
mod labels;
mod minimap;
mod modal;
mod notices;
mod opening;
mod overlay;
mod panels;
mod path_chooser;
mod perform;
mod pictures;
mod progress;
mod recovery;
mod recovery_dir;
mod saving;
mod settings;
mod source;
mod startup;
mod state_list;
mod status_bar;
mod surface;
mod text;
mod theme;
mod timeline;
mod toolbar;
mod window;
mod wording;
mod workspace;
mod world_form;

#[cfg(feature = "cli")]
pub(crate) use self::demonstration::Demonstration;
#[cfg(feature = "cli")]
pub(crate) use self::startup::Startup;
#[cfg(feature = "cli")]
pub(crate) use self::window::Launcher;
pub use self::window::show;
