//! What a person can do to the cells: strokes, clips, and the patches that they come to.

mod clip;
mod operation;
mod stroke;

pub(crate) use self::clip::Clip;
#[cfg(feature = "window")]
pub(crate) use self::clip::turned_area;
pub(crate) use self::operation::{Edit, Ink};
pub(crate) use self::stroke::Stroke;
