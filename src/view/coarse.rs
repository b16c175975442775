//! Makes rasters from a [`CoarsePlane`], in which each bit stands for a block of cells.

use num_traits::ToPrimitive;

use super::framing::{Extent, Region};
use super::raster::raster;
use crate::cells::{CoarsePlane, Plane, Rect};
use crate::error::Result;
use crate::world::Topology;

/// Returns the extent that covers all of the `planes`, or `None` if there are none.
pub(crate) fn coarse_extent<'a>(planes: impl Iterator<Item = &'a CoarsePlane>, topology: Topology) -> Option<Extent> {
    let area = |cells: &CoarsePlane| match &cells.blocks {
        Plane::Tree(tree) if topology.grid().is_none() => Some(tree.root_square().rect()),
        _ => topology.grid().map(|grid| grid.rect()),
    };
    let (areas, levels): (Vec<_>, Vec<_>) = planes.map(|cells| (area(cells), cells.level)).unzip();
    Some(Extent { finest_level: levels.into_iter().max()?, ..Extent::new(Rect::around(areas)?, topology) })
}

/// Returns the shade of each block of a region. The region's blocks must be no smaller than those of the plane.
pub(crate) fn coarse_raster(cells: &CoarsePlane, extent: &Extent, region: &Region) -> Result<Vec<u8>> {
    raster(&cells.blocks, extent, &Region { level: region.level - cells.level, ..region.clone() })
}

/// Returns the mean shade, from 0 to 1, of the surroundings of the plane's set bits. Empty space does not lower it.
pub(crate) fn typical_shade(cells: &CoarsePlane, topology: Topology) -> Result<f32> {
    /// The plane is measured in at most 2^`BLOCKS_LEVEL` blocks a side.
    const BLOCKS_LEVEL: u32 = 6;
    let Some(extent) = coarse_extent([cells].into_iter(), topology) else { return Ok(0.0) };
    let longest = (&extent.area.width).max(&extent.area.height) - 1u32;
    let level = (longest.bits() as u32).saturating_sub(BLOCKS_LEVEL).max(cells.level);
    let size = extent.blocks(level).map(|blocks| blocks.to_u32().unwrap_or(0));
    let shades = coarse_raster(cells, &extent, &Region { level, first: Default::default(), size })?;
    // A shade is the square root of a density, so a block counts in proportion to the square of its shade.
    let sum = |power: i32| shades.iter().map(|&shade| (f32::from(shade) / 255.0).powi(power)).sum::<f32>();
    Ok(sum(3) / sum(2).max(f32::MIN_POSITIVE))
}
