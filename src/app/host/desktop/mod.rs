//! What needs a real window: the event loop and the surface.

pub(crate) mod fonts;
mod open_window;
pub(super) mod path_chooser;
mod path_dialog;
pub(super) mod recovery_dir;
mod surface;
mod window;

#[cfg(feature = "cli")]
pub(crate) use self::window::Launcher;
pub use self::window::show;
