//! The explorer: lifescope's graphical front end, in a desktop window or in a browser. It only translates between the
//! user and the layers below, and is not part of the library's interface.
//!
//! The folders are grouped by feature. `explorer/` lays out each frame and routes actions, `session/` owns the open
//! worlds, and `host/` connects them to a window or a page. Work that is too slow for one frame is a `Job` on another
//! thread.

mod actions;
mod canvas;
mod capture;
mod editing;
mod explorer;
mod files;
mod host;
mod panels;
mod session;
mod tour;
mod travel;
mod widgets;

#[cfg(not(browser))]
pub use self::host::desktop::show;
#[cfg(feature = "cli")]
pub(crate) use self::{
    files::link::Link, host::desktop::Launcher, session::startup::Demonstration, session::startup::Startup,
};
