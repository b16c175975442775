//! Rasters of a layer in main memory.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::colours::{self, Inks};
use super::framing::{Extent, Region};
use super::{of_bitmap, of_tree};
use crate::cells::Plane;
use crate::cells::geometry::power_of_two;
use crate::cells::tree::{Quadtree, RootSquare};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::Boundary;

/// The shades of a region's blocks, row by row. A bitmap covers the extent exactly.
pub(crate) fn raster(layer: &Plane, extent: &Extent, region: &Region) -> Result<Vec<u8>> {
    let mut shades = vec![0; region.size[0] as usize * region.size[1] as usize];
    match layer {
        _ if shades.is_empty() => {}
        Plane::Bitmap(bitmap) => of_bitmap::fill(bitmap, region, &mut shades),
        _ => {
            let (tree, stride) = (layer.to_tree(Budget::default())?, region.size[0] as usize);
            for (part, start) in parts_in_tree(&tree, extent, region) {
                of_tree::fill(&tree, &part, &mut shades[start..], stride);
            }
        }
    }
    Ok(shades)
}

/// The same for all the planes of a state: each block's shade, then its red, green and blue.
/// The extent of trees is the root square that they can share.
pub(crate) fn coloured_raster(planes: &[Plane], inks: &Inks, extent: &Extent, region: &Region) -> Result<Vec<[u8; 4]>> {
    let (stride, budget) = (region.size[0] as usize, Budget::default());
    let mut blocks = vec![[0; 4]; stride * region.size[1] as usize];
    let live = match planes.iter().map(Plane::as_bitmap).collect::<Option<Vec<_>>>() {
        _ if blocks.is_empty() => return Ok(blocks),
        Some(bitmaps) => {
            colours::fill_from_bitmaps(&bitmaps, inks, region, &mut blocks);
            planes[0].clone()
        }
        None => {
            let trees = aligned_trees(planes, budget)?;
            for (part, start) in parts_in_tree(&trees[0], extent, region) {
                colours::fill_from_trees(&trees, inks, &part, &mut blocks[start..], stride);
            }
            Plane::Tree(trees[0].clone())
        }
    };
    blocks.iter_mut().zip(raster(&live, extent, region)?).for_each(|(block, shade)| block[0] = shade);
    Ok(blocks)
}

/// The planes as trees with one root square, which is the form that [`coloured_raster`] would otherwise copy them to.
pub(crate) fn aligned_trees(planes: &[Plane], budget: Budget) -> Result<Vec<Arc<Quadtree>>> {
    let trees = planes.iter().map(|layer| layer.to_tree(budget)).collect::<Result<Vec<_>>>()?;
    let root_square = RootSquare::shared_by(trees.iter().map(|tree| &**tree))?;
    trees.iter().map(|tree| tree.aligned_to(&root_square, budget)).collect()
}

/// The parts of a region on each side of any seam, counted from a tree's origin, each with its first block's index.
/// A tree whose squares are out of line with the blocks is moved by up to half a block.
fn parts_in_tree(tree: &Quadtree, extent: &Extent, region: &Region) -> Vec<(Region, usize)> {
    let (level, inset) = (region.level, extent.area.first().minus(&tree.root_square().origin));
    let [across, down] = [0, 1].map(|axis| {
        let blocks = &extent.blocks(level)[axis];
        // A tube that is narrower than a block must not be rounded out of it.
        let rounding = if *blocks == 1.into() { BigInt::ZERO } else { power_of_two(level) >> 1 };
        let inset: BigInt = (inset.along(axis) + rounding) >> level;
        let to_seam = (blocks - &region.first[axis]).to_u32().filter(|_| extent.boundaries[axis] == Boundary::Periodic);
        let before = region.size[axis].min(to_seam.unwrap_or(u32::MAX));
        [(&region.first[axis] + &inset, 0..before), (inset, before..region.size[axis])]
    });
    let mut parts = Vec::new();
    for (top, rows) in down.iter().filter(|(_, rows)| !rows.is_empty()) {
        for (left, columns) in across.iter().filter(|(_, columns)| !columns.is_empty()) {
            let part =
                Region { level, first: [left.clone(), top.clone()], size: [columns.len() as u32, rows.len() as u32] };
            parts.push((part, rows.start as usize * region.size[0] as usize + columns.start as usize));
        }
    }
    parts
}
