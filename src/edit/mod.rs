//! What a person can do to the cells: strokes, figures, floods, clips, and the patches that they come to.

mod clip;
mod figure;
mod flood;
mod operation;
mod stencil;
mod stroke;
#[cfg(test)]
mod tests;
mod world_methods;

pub(crate) use self::clip::{CellReader, Clip, all_of, moved, placed, turned_area};
pub(crate) use self::figure::{Figure, FigureKind};
pub use self::operation::PasteMode;
pub(crate) use self::operation::{Edit, Ink};
pub(crate) use self::stencil::Stencil;
pub(crate) use self::stroke::Stroke;
