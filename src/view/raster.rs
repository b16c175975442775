//! Rasters of a layer in main memory.

use super::framing::Region;
use super::{of_bitmap, of_tree};
use crate::cells::Layer;
use crate::error::Result;
use crate::memory::Budget;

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
