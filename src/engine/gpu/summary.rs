//! Brings a coarse copy of a plane back from the device, with one bit for each block that has any cell.

use std::sync::Arc;

use super::sources::{EngineShader, PARAMS, SummaryParams};
use crate::cells::bitmap::Bitmap;
use crate::cells::{CoarsePlane, Plane};
use crate::engine::active_cells::ActiveCells;
use crate::error::Result;
use crate::gpu::bands::{BandShape, Bands, OWN_BUFFER, SOURCE};
use crate::gpu::{DevicePlane, PlaneLayout, Submission};
use crate::memory::Budget;

/// The shader's blocks are at most 2 to this power of cells wide, because a wider block would straddle two texels. The
/// host makes any larger blocks by merging the shader's.
const COARSEST_LEVEL: u32 = 4;

pub(super) struct PendingSummary {
    pub(super) submission: Arc<Submission>,
    blocks: Bitmap,
    level: u32,
}

impl PendingSummary {
    pub(super) fn start(plane: &DevicePlane, budget: Budget) -> Result<Self> {
        let (device, grid) = (&plane.device, plane.layout.grid());
        let most_bytes = device.limits.max_storage_buffer_binding_size.min(device.limits.max_buffer_size / 2);
        let level = ActiveCells::summary_level(grid, budget).max(CoarsePlane::level_within(grid, most_bytes));
        let own_level = level.min(COARSEST_LEVEL);
        let mut blocks = Bitmap::new(grid.in_blocks(own_level), budget)?;
        let bytes = size_of_val(blocks.rows_mut()) as u64;
        budget.with_limit(most_bytes).require(bytes, "the map of activity")?;
        let buffer =
            device.allocate(|_| device.buffer(bytes, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC))?;
        let params = device.uniform(&SummaryParams { level: own_level, row_words: 2 * blocks.stride() as u32 });
        let bands = Bands::new(
            device,
            &plane.layout,
            EngineShader::Summary.source(),
            BandShape::columns_of(PlaneLayout::SLAB_ALIGNMENT),
        )?;
        let submission = bands.submit_all(&[(SOURCE, plane)], &[(OWN_BUFFER, &buffer), (PARAMS, &params)], bytes)?;
        Ok(Self { submission: Arc::new(submission), blocks, level })
    }

    /// Returns the coarse plane, after waiting for it if need be.
    pub(super) fn finish(mut self, budget: Budget) -> Result<CoarsePlane> {
        self.submission.read(|bytes| bytemuck::cast_slice_mut(self.blocks.rows_mut()).copy_from_slice(bytes))?;
        let made = CoarsePlane { blocks: Plane::Bitmap(Arc::new(self.blocks)), level: self.level.min(COARSEST_LEVEL) };
        made.coarsened_to(self.level, budget)
    }
}
