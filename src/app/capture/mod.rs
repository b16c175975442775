//! Screenshots and recordings of the view, and the `lifescope render` command that reproduces it.

pub(crate) mod pictures;
mod recorder;
pub(crate) mod render_command;
