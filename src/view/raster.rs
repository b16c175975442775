//! Rasters of a layer in main memory.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::framing::{Extent, Region};
use super::{of_bitmap, of_tree};
use crate::cells::Layer;
use crate::cells::geometry::power_of_two;
use crate::cells::tree::Quadtree;
use crate::error::Result;
use crate::memory::Budget;
use crate::world::Boundary;

/// The shades of a region's blocks, row by row. A bitmap covers the extent exactly.
pub(crate) fn raster(layer: &Layer, extent: &Extent, region: &Region) -> Result<Vec<u8>> {
    let mut shades = vec![0; region.size[0] as usize * region.size[1] as usize];
    match layer {
        _ if shades.is_empty() => {}
        Layer::Bitmap(bitmap) => of_bitmap::fill(bitmap, region, &mut shades),
        _ => fill_from_tree(&*layer.to_tree(Budget::default())?, extent, region, &mut shades),
    }
    Ok(shades)
}

/// A tree whose squares are out of line with the blocks is moved by up to half a block.
fn fill_from_tree(tree: &Quadtree, extent: &Extent, region: &Region, shades: &mut [u8]) {
    let (level, inset) = (region.level, extent.area.first().minus(&tree.root_square().origin));
    let inset = [inset.x, inset.y].map(|cells| (cells + (power_of_two(level) >> 1)) >> level);
    // Along each axis: the part before any seam and the part after it, each with its first block and its place.
    let [across, down] = [0, 1].map(|axis| {
        let to_seam = (&extent.blocks(level)[axis] - &region.first[axis])
            .to_u32()
            .filter(|_| extent.boundary == Boundary::Periodic);
        let before = region.size[axis].min(to_seam.unwrap_or(u32::MAX));
        [(&region.first[axis] + &inset[axis], 0..before), (BigInt::clone(&inset[axis]), before..region.size[axis])]
    });
    for (top, rows) in down.iter().filter(|(_, rows)| !rows.is_empty()) {
        for (left, columns) in across.iter().filter(|(_, columns)| !columns.is_empty()) {
            let part =
                Region { level, first: [left.clone(), top.clone()], size: [columns.len() as u32, rows.len() as u32] };
            let stride = region.size[0] as usize;
            of_tree::fill(tree, &part, &mut shades[rows.start as usize * stride + columns.start as usize..], stride);
        }
    }
}
