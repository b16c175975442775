//! What needs a real window: the event loop and the surface.

mod open_window;
mod surface;
mod window;

#[cfg(feature = "cli")]
pub(crate) use self::window::Launcher;
pub use self::window::show;
