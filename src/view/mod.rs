//! The camera, and the rasters that say how densely the cells in view fill each pixel.
//!
//! A raster has one byte, a *shade*, for each square block of cells. A block's side is the smallest power of two that
//! is at least a pixel wide, so a raster's size depends on the screen and not on the world. Blocks line up with a
//! bitmap's words or a tree's squares, so filling a raster needs no shifting.

mod auto_fit;
mod camera;
mod coarse;
mod colours;
mod flight;
mod framing;
mod of_bitmap;
mod of_tree;
mod raster;
mod script_camera;
#[cfg(test)]
mod tests;
mod tiling;
mod timetable;

pub(crate) use self::auto_fit::{approach, area_around};
pub(crate) use self::camera::{Camera, Pixels};
pub(crate) use self::coarse::{coarse_extent, coarse_raster, typical_shade};
pub(crate) use self::colours::ColourTable;
#[cfg(feature = "gpu")]
pub(crate) use self::colours::SAMPLES;
pub(crate) use self::flight::CameraPath;
pub(crate) use self::framing::{Extent, Framing, Region};
pub(crate) use self::raster::{aligned_trees, coloured_raster, raster};
pub(crate) use self::script_camera::{ScriptCamera, ScriptShot};
pub(crate) use self::tiling::{
    ROW_SPACING, SMALLEST_POLYGON, TRIANGLE_HEIGHT, Tiling, TrianglePlace, hexagon_at, triangle_at,
};
pub(crate) use self::timetable::{TimeCue, Timetable};

/// Converts a density from 0 to 1 to a raster's byte. The square root spreads out the low densities that most patterns
/// have, and rounding up keeps a lone cell above 0. `shaders/density.wgsl` has the same formula.
#[inline(always)]
fn shade(density: f32) -> u8 {
    /// Adding this to a small whole float leaves its value in the lowest bits. Unlike `as u8`, that can be vectorised.
    const TO_INTEGER: f32 = (1 << 23) as f32;
    ((density.sqrt() * 255.0).ceil() + TO_INTEGER).to_bits() as u8
}
