//! Where a raster lies in a view.

use crate::uniform::uniform;
use crate::view::{Framing, Region};

uniform! {
    /// The size of a raster, and the two mappings onto it.
    pub(super) struct Placement {
        width: f32,
        height: f32,
        blocks_per_pixel: f32,
        start_x: f32,
        start_y: f32,
        seam_x: f32,
        seam_y: f32,
        period_x: f32,
        period_y: f32,
        restart_x: f32,
        restart_y: f32,
    }
}

impl Placement {
    /// Of a raster with no blocks.
    #[cfg(feature = "gpu")]
    pub(super) const BLANK: Self = Self {
        width: 0.0,
        height: 0.0,
        blocks_per_pixel: 1.0,
        start_x: 0.0,
        start_y: 0.0,
        seam_x: 0.0,
        seam_y: 0.0,
        period_x: 1.0,
        period_y: 1.0,
        restart_x: 0.0,
        restart_y: 0.0,
    };

    pub(super) fn new(framing: &Framing, region: &Region) -> Self {
        let [x, y] = framing.mapping(region);
        Self {
            width: region.size[0] as f32,
            height: region.size[1] as f32,
            blocks_per_pixel: framing.blocks_per_pixel as f32,
            start_x: x.start as f32,
            start_y: y.start as f32,
            seam_x: x.seam as f32,
            seam_y: y.seam as f32,
            period_x: x.period as f32,
            period_y: y.period as f32,
            restart_x: x.restart as f32,
            restart_y: y.restart as f32,
        }
    }
}
