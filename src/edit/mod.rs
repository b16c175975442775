//! What a person can do to the cells: strokes, figures, floods, clips, and the patches that they come to.

mod clip;
mod figure;
mod flood;
mod operation;
mod stencil;
mod stroke;
#[cfg(test)]
mod tests;

pub(crate) use self::clip::Clip;
#[cfg(feature = "window")]
pub(crate) use self::clip::turned_area;
pub(crate) use self::figure::{Figure, FigureKind};
pub(crate) use self::operation::{Edit, Ink, PasteMode};
pub(crate) use self::stencil::Stencil;
pub(crate) use self::stroke::Stroke;
