//! What needs a browser. It runs in a web worker, and `web/src/` has the page's side.
//!
//! The page sends a screen's input with a request for a frame, and gets the picture back. A screen is the explorer or
//! one `<lifescope-viewer>`, and all of them share one graphics device.

mod events;
pub(crate) mod fonts;
mod graphics;
mod page;
pub(super) mod path_chooser;
mod protocol;
pub(super) mod recovery_dir;
mod rule_files;
mod screen;
mod session;
mod viewer;
mod worker;

pub(crate) use self::protocol::{PageMessage, PickPurpose};
