//! The explorer, in a window or in a browser. It only translates between a person and the layers below.
//! Not part of the library's interface.

mod actions;
mod canvas;
mod capture;
mod editing;
mod explorer;
mod files;
mod host;
mod panels;
mod session;
mod travel;
mod widgets;

#[cfg(not(browser))]
pub use self::host::desktop::show;
#[cfg(feature = "cli")]
pub(crate) use self::{host::desktop::Launcher, session::demonstration::Demonstration, session::startup::Startup};
