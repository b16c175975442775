//! The browser host. It runs the explorer in a web worker, and `web/src/` has the page's side.
//!
//! All the Rust code runs in that one worker, so the page's own thread stays free. The page sends a screen's input with
//! a request for a frame, and gets the picture back; `protocol.rs` has the messages. Input is acted on even while a
//! slow device is still drawing the last picture. A screen is the explorer or one `<lifescope-viewer>`, and all screens
//! share one graphics device.

mod events;
pub(crate) mod fonts;
mod graphics;
mod page;
pub(super) mod path_chooser;
mod protocol;
pub(super) mod recovery_dir;
mod rule_files;
mod screen;
mod storage;
mod viewer;
mod worker;

pub(crate) use self::protocol::{PageMessage, PickPurpose};
