//! Makes rasters on the processor, from planes that are in main memory.

use std::sync::Arc;

use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::colours::{self, ColourTable};
use super::framing::{Extent, Region};
use super::{of_bitmap, of_tree};
use crate::cells::Plane;
use crate::cells::geometry::power_of_two;
use crate::cells::tree::{Quadtree, RootSquare};
use crate::error::Result;
use crate::memory::Budget;
use crate::world::Boundary;

/// Returns the shade of each block of a region, row by row. If the plane is a bitmap, it must cover the extent exactly.
pub(crate) fn raster(plane: &Plane, extent: &Extent, region: &Region) -> Result<Vec<u8>> {
    let mut shades = vec![0; region.size[0] as usize * region.size[1] as usize];
    match plane {
        _ if shades.is_empty() => {}
        Plane::Bitmap(bitmap) => of_bitmap::fill(bitmap, region, &mut shades),
        _ => {
            let (tree, stride) = (plane.to_tree(Budget::default())?, region.size[0] as usize);
            for (part, start) in parts_in_tree(&tree, extent, region) {
                of_tree::fill(&tree, &part, &mut shades[start..], stride);
            }
        }
    }
    Ok(shades)
}

/// Like [`raster`], for all the state planes of a multi-state world. Each block has its shade, then its red, green and
/// blue. If the planes are trees, the extent must be that of the root square that [`aligned_trees`] gives them.
pub(crate) fn coloured_raster(
    planes: &[Plane],
    table: &ColourTable,
    extent: &Extent,
    region: &Region,
) -> Result<Vec<[u8; 4]>> {
    let (stride, budget) = (region.size[0] as usize, Budget::default());
    let mut blocks = vec![[0; 4]; stride * region.size[1] as usize];
    let live = match planes.iter().map(Plane::as_bitmap).collect::<Option<Vec<_>>>() {
        _ if blocks.is_empty() => return Ok(blocks),
        Some(bitmaps) => {
            colours::fill_from_bitmaps(&bitmaps, table, region, &mut blocks);
            planes[0].clone()
        }
        None => {
            let trees = aligned_trees(planes, budget)?;
            for (part, start) in parts_in_tree(&trees[0], extent, region) {
                colours::fill_from_trees(&trees, table, &part, &mut blocks[start..], stride);
            }
            Plane::Tree(trees[0].clone())
        }
    };
    blocks.iter_mut().zip(raster(&live, extent, region)?).for_each(|(block, shade)| block[0] = shade);
    Ok(blocks)
}

/// Converts planes to trees that share one root square. Doing this beforehand saves [`coloured_raster`] from copying
/// them on each call.
pub(crate) fn aligned_trees(planes: &[Plane], budget: Budget) -> Result<Vec<Arc<Quadtree>>> {
    let trees = planes.iter().map(|plane| plane.to_tree(budget)).collect::<Result<Vec<_>>>()?;
    let root_square = RootSquare::shared_by(trees.iter().map(|tree| &**tree))?;
    trees.iter().map(|tree| tree.aligned_to(&root_square, budget)).collect()
}

/// Splits a region where it wraps round a torus or a tube, so that each part is a plain rectangle of the tree. Each
/// part's position counts from the tree's origin, and it comes with the index of its first block in the raster. A tree
/// whose squares do not line up with the blocks is drawn up to half a block out of place.
fn parts_in_tree(tree: &Quadtree, extent: &Extent, region: &Region) -> Vec<(Region, usize)> {
    let (level, inset) = (region.level, extent.area.first().minus(&tree.root_square().origin));
    let [across, down] = [0, 1].map(|axis| {
        let blocks = &extent.blocks(level)[axis];
        // The offset from the tree's origin is rounded to the nearest block. But round it down if the extent is only
        // one block wide, as a narrow tube may be, because rounding up could move its cells out of that block.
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
