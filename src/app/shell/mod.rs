//! What needs a real window: the event loop, the surface and the system's input.

mod input;
mod open_window;
mod surface;
mod window;

#[cfg(feature = "cli")]
pub(crate) use self::window::Launcher;
pub use self::window::show;
