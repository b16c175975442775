//! What is in view: the camera, and rasters that say how full each pixel is.
//!
//! Drawing costs what the screen costs. A raster has one byte for each square block of cells, and the blocks are the
//! smallest power of two that is at least a pixel wide. They line up with the layer's own words or squares, so
//! filling one takes no shifting.

mod camera;
mod framing;
mod of_bitmap;
mod of_tree;
#[cfg(test)]
mod tests;

pub(crate) use self::camera::{Camera, Pixels};
pub(crate) use self::framing::{Extent, Framing, Region};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::Layer;

/// The shades of a region's blocks, row by row.
pub(crate) fn raster(layer: &Layer, region: &Region) -> Result<Vec<u8>> {
    let mut shades = vec![0; region.size[0] as usize * region.size[1] as usize];
    match layer {
        _ if shades.is_empty() => {}
        Layer::Bitmap(bitmap) => of_bitmap::fill(bitmap, region, &mut shades),
        _ => of_tree::fill(&*layer.to_tree(Budget::default())?, region, &mut shades),
    }
    Ok(shades)
}

/// The square root spreads out the low densities that most patterns have, and rounding up keeps a lone cell above 0.
/// `shaders/density.wgsl` does the same.
#[inline(always)]
fn shade(density: f32) -> u8 {
    /// Adding this leaves a small whole number in the lowest bits. Unlike `as u8`, that is vectorised.
    const TO_INTEGER: f32 = (1 << 23) as f32;
    ((density.sqrt() * 255.0).ceil() + TO_INTEGER).to_bits() as u8
}
