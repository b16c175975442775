//! Draws what lies over the cells: labels, captions, arrows and polygons.
//!
//! `layout.rs` decides what is visible, where, how large and how opaque, and gives a list of [`PlacedShape`]s. The
//! explorer hands those to egui, and `painter.rs` paints them into the pictures of `lifescope render`.

mod clipping;
mod layout;
#[cfg(feature = "cli")]
mod painter;
mod shapes;
#[cfg(test)]
mod tests;

pub(crate) use self::layout::AnnotationView;
#[cfg(feature = "cli")]
pub(crate) use self::painter::ShapePainter;
pub(crate) use self::shapes::{PlacedShape, PlacedText, TextBacking};
