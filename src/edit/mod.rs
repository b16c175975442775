//! Editing cells: brush strokes, figures, flood fills, and copying and pasting. Each kind of edit produces a patch,
//! which is the set of cells to flip.

mod clip;
mod figure;
mod flood;
mod operation;
mod selection;
mod snapping;
mod stencil;
mod stroke;
#[cfg(test)]
mod tests;
mod world_methods;

pub(crate) use self::clip::{Clip, all_of};
pub(crate) use self::figure::{Figure, FigureKind};
pub use self::operation::PasteMode;
pub(crate) use self::operation::{Edit, Ink};
pub(crate) use self::selection::Selection;
pub(crate) use self::snapping::snapped;
pub(crate) use self::stencil::Stencil;
pub(crate) use self::stroke::Stroke;
