//! Samples a raster on the processor, for one band of rows of a picture. Whatever depends on one axis alone is worked
//! out once for each row and each column.

use std::ops::Range;

use super::request::RenderRequest;
use super::view_params::Placement;
use crate::error::Result;
use crate::view::{Extent, Framing, Region};

/// The `N` blocks that a pixel samples along one axis, as (index, weight). The index is `None` outside the raster.
type Taps<const N: usize> = [(Option<usize>, f32); N];

/// The blocks that one row or column of pixels samples.
struct PixelTaps {
    /// The two blocks that the pixel lies over, weighted by area.
    under: Taps<2>,
    /// The three blocks around the pixel, weighted by area.
    covered: Taps<3>,
    /// The same three blocks, weighted by a quadratic spline.
    smooth: Taps<3>,
    /// Where the middle of the pixel lies in its block, from 0 to 1.
    inset: f32,
}

#[derive(Default)]
pub(super) struct SampledRaster {
    shades: Vec<u8>,
    /// The shade, red, green and blue of each block. This is empty unless the rule has colours of its own.
    blocks: Vec<[u8; 4]>,
    width: usize,
    columns: Vec<PixelTaps>,
    /// The blocks that each row of pixels samples, starting with row `top`.
    rows: Vec<PixelTaps>,
    top: usize,
}

/// A summary of the shades in the 3 by 3 blocks around a pixel.
#[derive(Default)]
pub(super) struct Surroundings {
    pub(super) mean: f32,
    /// The weighted fraction of the blocks that are not blank.
    pub(super) occupied: f32,
    pub(super) most: f32,
}

impl SampledRaster {
    /// Makes only the part of a raster that the pixel rows in `band` need. `fill` returns the shades of a region, and
    /// is called for each run of consecutive block rows. The `band` counts rows of the view of squares
    /// (see `RenderRequest::square_size`).
    pub(super) fn new(
        extent: &Extent,
        request: &RenderRequest,
        band: Range<u32>,
        mut fill: impl FnMut(&Region) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let framing = Framing::new(request.camera, request.size.map(f64::from), extent);
        let region = framing.region(1);
        let at = Placement::new(&framing, &region);
        let taps = |pixels: Range<u32>, [blocks, start, seam, period, restart]: [f32; 5]| {
            let in_raster = |pixel: f32| match start + pixel * at.blocks_per_pixel {
                place if place < seam => place,
                place => (place - seam).rem_euclid(period).min(period * 0.999_999_9) + restart,
            };
            let block = |place: f32| (0.0..blocks).contains(&place).then_some(place as usize);
            let of_pixel = |pixel: u32| {
                let [first, middle, last] = [0.0, 0.5, 0.999].map(|inset| in_raster(pixel as f32 + inset));
                let near = ((1.0 - (first - first.floor())) / at.blocks_per_pixel).min(1.0);
                let insets = [middle - middle.floor(), middle.floor() + 1.0 - middle];
                let around = |[before, after]: [f32; 2]| {
                    [(block(middle - 1.0), before), (block(middle), 1.0 - before - after), (block(middle + 1.0), after)]
                };
                let covered = around(insets.map(|inset| (0.5 - inset / at.blocks_per_pixel).max(0.0)));
                PixelTaps {
                    under: [(block(first), near), (block(last), 1.0 - near)],
                    covered,
                    smooth: around(insets.map(|inset| 0.5 * (1.0 - inset).powi(2))),
                    inset: insets[0],
                }
            };
            pixels.map(of_pixel).collect::<Vec<PixelTaps>>()
        };
        let columns = taps(0..request.square_size()[0], [at.width, at.start_x, at.seam_x, at.period_x, at.restart_x]);
        let mut rows = taps(band.clone(), [at.height, at.start_y, at.seam_y, at.period_y, at.restart_y]);
        // A band that crosses a torus's seam needs two runs of rows, which are stored one after the other.
        let mut needed: Vec<usize> = block_indices(&mut rows).map(|row| *row).collect();
        needed.sort_unstable();
        needed.dedup();
        block_indices(&mut rows).for_each(|row| *row = needed.partition_point(|other| other < row));
        let mut shades = Vec::new();
        for run in needed.chunk_by(|above, below| above + 1 == *below) {
            shades.extend(fill(&region.rows(run[0]..run[0] + run.len(), extent))?);
        }
        Ok(Self { shades, blocks: Vec::new(), width: region.size[0] as usize, columns, rows, top: band.start as usize })
    }

    pub(super) fn coloured(
        extent: &Extent,
        request: &RenderRequest,
        band: Range<u32>,
        mut fill: impl FnMut(&Region) -> Result<Vec<[u8; 4]>>,
    ) -> Result<Self> {
        let mut blocks = Vec::new();
        let shaded = Self::new(extent, request, band, |region| {
            let start = blocks.len();
            blocks.extend(fill(region)?);
            Ok(blocks[start..].iter().map(|block| block[0]).collect())
        })?;
        Ok(Self { blocks, ..shaded })
    }

    /// Returns the mean colour of the blocks under a pixel, and the fraction of the pixel that they cover. If `of_live`
    /// is true, only blocks with live cells count. If it is false, only blocks with no live cells but with marks count,
    /// such as those of a History rule.
    pub(super) fn tint(&self, pixel: [usize; 2], of_live: bool) -> ([f32; 3], f32) {
        let (mut sum, mut share) = ([0.0; 3], 0.0);
        let Some((PixelTaps { under: columns, .. }, PixelTaps { under: rows, .. })) = self.taps_of(pixel) else {
            return (sum, share);
        };
        for (&(row, down), &(column, across)) in
            rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)))
        {
            let [shade, colour @ ..] =
                row.zip(column).map_or([0; 4], |(row, column)| self.blocks[row * self.width + column]);
            if (shade > 0) == of_live && colour != [0; 3] {
                (sum, share) =
                    ([0, 1, 2].map(|at| sum[at] + f32::from(colour[at]) * across * down), share + across * down);
            }
        }
        (sum.map(|part| part / share.max(1e-6)), share)
    }

    /// Returns the block at the middle of a pixel, and where that point lies in the block, from 0 to 1 along each axis.
    pub(super) fn block_at(&self, pixel: [usize; 2]) -> ([u8; 4], [f32; 2]) {
        let Some((column, row)) = self.taps_of(pixel) else { return Default::default() };
        let block =
            row.covered[1].0.zip(column.covered[1].0).map(|(row, column)| self.blocks[row * self.width + column]);
        (block.unwrap_or_default(), [column.inset, row.inset])
    }

    /// Sums `of_shade` over the occupied blocks under a pixel, each weighted by the area of the pixel that it covers.
    pub(super) fn cover(&self, pixel: [usize; 2], of_shade: impl Fn(f32) -> f32) -> f32 {
        let mut sum = 0.0;
        if let Some((columns, rows)) = self.taps_of(pixel) {
            self.for_each_occupied(&columns.under, &rows.under, |shade, weight| sum += of_shade(shade) * weight);
        }
        sum
    }

    /// Returns the shade of the block under the middle of a pixel.
    pub(super) fn shade_at(&self, pixel: [usize; 2]) -> f32 {
        let block = self.taps_of(pixel).and_then(|(columns, rows)| rows.covered[1].0.zip(columns.covered[1].0));
        block.map_or(0.0, |(row, column)| f32::from(self.shades[row * self.width + column]) / 255.0)
    }

    /// Summarises the 3 by 3 blocks around a pixel. They are weighted by a quadratic spline if `is_smooth`, and
    /// otherwise by the area of the pixel that each covers.
    pub(super) fn surroundings(&self, pixel: [usize; 2], is_smooth: bool) -> Surroundings {
        let mut near = Surroundings::default();
        if let Some((columns, rows)) = self.taps_of(pixel) {
            let [columns, rows] = [columns, rows].map(|taps| if is_smooth { &taps.smooth } else { &taps.covered });
            self.for_each_occupied(columns, rows, |shade, weight| {
                near = Surroundings {
                    mean: near.mean + shade * weight,
                    occupied: near.occupied + weight,
                    most: near.most.max(shade),
                };
            });
        }
        near
    }

    fn taps_of(&self, [x, y]: [usize; 2]) -> Option<(&PixelTaps, &PixelTaps)> {
        self.columns.get(x).zip(self.rows.get(y.checked_sub(self.top)?))
    }

    fn for_each_occupied<const N: usize>(&self, columns: &Taps<N>, rows: &Taps<N>, mut found: impl FnMut(f32, f32)) {
        for &(row, down) in rows {
            for &(column, across) in columns {
                if let Some(shade @ 1..) = row.zip(column).map(|(row, column)| self.shades[row * self.width + column]) {
                    found(f32::from(shade) / 255.0, across * down);
                }
            }
        }
    }
}

fn block_indices(pixels: &mut [PixelTaps]) -> impl Iterator<Item = &mut usize> {
    let taps = pixels
        .iter_mut()
        .flat_map(|PixelTaps { under, covered, smooth, .. }| under.iter_mut().chain(covered).chain(smooth));
    taps.filter_map(|(block, _)| block.as_mut())
}
