//! A raster as the pixels of a picture meet it. What depends on one axis alone is worked out once for each row
//! and column.

use super::placement::Placement;
use super::request::RenderRequest;
use crate::error::Result;
use crate::view::{Extent, Framing, Region};

/// Some blocks along one axis, if they are in the raster, each with its weight.
type Taps<const N: usize> = [(Option<usize>, f32); N];

/// Along one axis: the two blocks that a pixel lies over, and the three around it, by area and by a spline.
type PixelTaps = (Taps<2>, Taps<3>, Taps<3>);

#[derive(Default)]
pub(super) struct SampledRaster {
    shades: Vec<u8>,
    /// Under a rule with colours of its own, each shade and then its colour.
    blocks: Vec<[u8; 4]>,
    width: usize,
    columns: Vec<PixelTaps>,
    rows: Vec<PixelTaps>,
}

/// Of the 3 by 3 blocks around a pixel.
#[derive(Default)]
pub(super) struct Surroundings {
    pub(super) mean: f32,
    /// The share that is not blank.
    pub(super) occupied: f32,
    pub(super) most: f32,
}

impl SampledRaster {
    pub(super) fn new(
        extent: &Extent,
        request: &RenderRequest,
        fill: impl FnOnce(&Region) -> Result<Vec<u8>>,
    ) -> Result<Self> {
        let framing = Framing::new(request.camera, request.size.map(f64::from), extent);
        let region = framing.region(1);
        let at = Placement::new(&framing, &region);
        let taps = |pixels: u32, [blocks, start, seam, period, restart]: [f32; 5]| {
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
                (
                    [(block(first), near), (block(last), 1.0 - near)],
                    covered,
                    around(insets.map(|inset| 0.5 * (1.0 - inset).powi(2))),
                )
            };
            (0..pixels).map(of_pixel).collect()
        };
        Ok(Self {
            shades: fill(&region)?,
            blocks: Vec::new(),
            width: region.size[0] as usize,
            columns: taps(request.square_size()[0], [at.width, at.start_x, at.seam_x, at.period_x, at.restart_x]),
            rows: taps(request.square_size()[1], [at.height, at.start_y, at.seam_y, at.period_y, at.restart_y]),
        })
    }

    pub(super) fn coloured(
        extent: &Extent,
        request: &RenderRequest,
        fill: impl FnOnce(&Region) -> Result<Vec<[u8; 4]>>,
    ) -> Result<Self> {
        let mut blocks = Vec::new();
        let shaded = Self::new(extent, request, |region| {
            blocks = fill(region)?;
            Ok(blocks.iter().map(|block| block[0]).collect())
        })?;
        Ok(Self { blocks, ..shaded })
    }

    /// The mean colour of the blocks under a pixel that have live cells, or else of those that have only other states.
    /// Also the share of the pixel that they cover.
    pub(super) fn tint(&self, [x, y]: [usize; 2], of_live: bool) -> ([f32; 3], f32) {
        let (mut sum, mut share) = ([0.0; 3], 0.0);
        let Some(((columns, ..), (rows, ..))) = self.columns.get(x).zip(self.rows.get(y)) else { return (sum, share) };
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

    /// The sum over the occupied blocks under a pixel, weighed by area.
    pub(super) fn cover(&self, [x, y]: [usize; 2], of_shade: impl Fn(f32) -> f32) -> f32 {
        let mut sum = 0.0;
        if let Some((columns, rows)) = self.columns.get(x).zip(self.rows.get(y)) {
            self.for_each_occupied(&columns.0, &rows.0, |shade, weight| sum += of_shade(shade) * weight);
        }
        sum
    }

    /// Weighed by a spline if `is_smooth`, and otherwise by the area that the pixel covers.
    pub(super) fn surroundings(&self, [x, y]: [usize; 2], is_smooth: bool) -> Surroundings {
        let mut near = Surroundings::default();
        if let Some((columns, rows)) = self.columns.get(x).zip(self.rows.get(y)) {
            let [columns, rows] = [columns, rows].map(|taps| if is_smooth { &taps.2 } else { &taps.1 });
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
