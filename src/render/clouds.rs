//! The raster behind *clouds*, which is how crowded activity is drawn from afar.
//!
//! In a young soup nearly every pixel has active cells, and their number differs by chance from one pixel to the next.
//! Drawn pixel by pixel, that is harsh noise. So where activity is crowded, most of a pixel's colour comes from a
//! raster of blocks about eight pixels wide, which is smoothed, and whose differences from the mean are magnified. The
//! raster is made from the activity's summary, which is small and is always in main memory.

use num_bigint::BigInt;

use super::blending::{between, lerp};
use super::request::RenderRequest;
use crate::analysis::Activity;
use crate::error::Result;
use crate::view::{self, Extent, Region};

/// The clouds of one picture.
#[derive(Clone, Copy)]
pub(super) struct Clouds<'a> {
    pub(super) activity: &'a Activity,
    /// The raster's blocks are 2^`level` cells wide.
    level: u32,
    /// How much of the colour of a crowded place comes from the clouds, from 0 to 1.
    pub(super) weight: f32,
}

impl<'a> Clouds<'a> {
    /// Returns the clouds of a picture, or `None` if it has none. Only a distant view of a world that is both dense and
    /// widely active has them, so a construction is never blurred.
    pub(super) fn of(request: &RenderRequest<'a>) -> Option<Self> {
        const MOST_WEIGHT: f32 = 0.78;
        /// The picture's shorter side is about this many of the raster's blocks long.
        const BLOCKS_ACROSS: f64 = 90.0;
        let (activity, scale) = (request.shown_activity()?, request.camera.scale());
        // Patches of activity can be told apart from closer than these scales, except in a soup so young and dense that
        // it has none yet.
        let mean_shade = request.mean_density().sqrt() as f32;
        let closest = lerp(1.3, 0.0, between(0.33, 0.48, mean_shade));
        let weight = MOST_WEIGHT
            * between(closest, closest + 1.2, scale as f32)
            * between(0.1, 0.3, activity.share as f32)
            * between(0.13, 0.18, mean_shade);
        let pixels = (f64::from(request.size[0].min(request.size[1])) / BLOCKS_ACROSS).clamp(2.0, 16.0);
        let level = ((scale + pixels.log2()).round() as u32).max(activity.active_cells.summary.level + 2);
        let clouds = Some(Self { activity, level, weight }).filter(|_| weight > 0.0)?;
        let area = clouds.extent(request)?.area;
        (area.width.min(area.height) >= BigInt::from(4) << level).then_some(clouds)
    }

    pub(super) fn extent(&self, request: &RenderRequest) -> Option<Extent> {
        let extent = view::coarse_extent([&self.activity.active_cells.summary].into_iter(), request.topology)?;
        Some(Extent { finest_level: self.level, ..extent })
    }

    pub(super) fn raster(&self, extent: &Extent, region: &Region) -> Result<Vec<u8>> {
        view::coarse_raster(&self.activity.active_cells.summary, extent, region)
    }

    /// Returns the shade from which a block of the raster counts as fully crowded.
    pub(super) fn crowded_shade(&self) -> f32 {
        (0.24 * self.exaggeration()).min(0.9)
    }

    /// Returns the factor by which differences from the mean shade are magnified. The differences that chance makes
    /// halve as a block's side doubles, but they are not magnified so far that the rounding of shades would show.
    pub(super) fn contrast(&self) -> f32 {
        ((self.level as f32).exp2() / (3.0 * self.exaggeration())).min(60.0)
    }

    /// Estimates the factor by which the summary overstates a soup's shades. On a large grid, one active cell sets a
    /// bit of the summary that stands for many cells.
    fn exaggeration(&self) -> f32 {
        1.0 + 0.45 * self.activity.active_cells.summary.level as f32
    }
}
