//! Lets a pass skip the tiles of the grid that have settled.
//!
//! Passes and edits are numbered *events*. Each tile has a *stamp*, the number of the last event that changed a cell
//! near it, and is *awake* if its stamp is recent (see `engine/sleep.rs`). The device keeps the stamps, lists the awake
//! tiles and steps that list. The host only tells it how recent a stamp must be.

use std::sync::Arc;

use super::kernel_spec::KernelSpec;
use super::sources::{CONTROL, EngineShader, PARAMS, STAMPS, SleepControl, SleepParams};
use crate::engine::sleep::Awake;
use crate::error::Result;
use crate::gpu::bands::{BandList, BandRange, BandShape, Bands, MOST_BANDS, OWN_BUFFER, RESULT, SOURCE};
use crate::gpu::{BoundDispatch, Device, DevicePlane, PlaneLayout, Recording, Workgroups};

impl SleepControl {
    /// Returns the initial state for a pass that will mark the tiles that it changes with `stamp`. `awake` says which
    /// tiles the pass must step, and `None` means all of them.
    pub(super) fn before(stamp: u32, awake: Option<Awake>) -> Self {
        Self { stamp: stamp.wrapping_sub(1), events: awake.map_or(u32::MAX, |awake| awake.events), ..Self::default() }
    }
}

pub(super) struct TileStamps {
    device: Arc<Device>,
    layout: PlaneLayout,
    pub(super) stamps: wgpu::Buffer,
    pub(super) params: wgpu::Buffer,
    list: wgpu::Buffer,
    workgroups: wgpu::Buffer,
}

/// The dispatches that can cover a list of tiles, in the order in which `shaders/launch.wgsl` writes their sizes.
#[derive(Clone, Copy)]
pub(super) enum ListReader {
    Comparison,
    RangeCount,
    Step,
}

/// The dispatches and buffers with which one submission covers only the tiles that are awake.
pub(super) struct ListedPass<'a> {
    stamps: &'a TileStamps,
    range: BandRange,
    /// The two dispatches that list the awake tiles and size the dispatches that cover them. The dispatches that follow
    /// must be exactly as many as the [`SleepControl`] says, or the device's count of finished workgroups will not
    /// match, and the work will be reported as lost.
    pub(super) listing: [BoundDispatch; 2],
    compare: Bands,
    control: wgpu::Buffer,
}

impl TileStamps {
    pub(super) const TILE_ROWS: u32 = PlaneLayout::SLAB_ALIGNMENT;

    /// The shaders that [`Self::prepare`] uses. They are compiled together with any kernel that skips settled tiles.
    pub(super) const SHADERS: [EngineShader; 3] = [EngineShader::Wake, EngineShader::Launch, EngineShader::Compare];

    pub(super) fn count(layout: &PlaneLayout) -> u64 {
        u64::from(layout.columns()) * layout.grid().height().div_ceil(Self::TILE_ROWS.into())
    }

    /// Returns whether one buffer can hold a stamp for every tile of a grid. If it cannot, the stamps are not
    /// allocated, and no tile may be skipped.
    pub(super) fn fit(device: &Device, layout: &PlaneLayout) -> bool {
        4 * (Self::count(layout) + 1) <= device.most_storage_bytes()
    }

    pub(super) fn new(device: &Arc<Device>, layout: &PlaneLayout, spec: &KernelSpec) -> Result<Self> {
        use wgpu::BufferUsages as Usage;
        let count = if Self::fit(device, layout) { Self::count(layout) } else { 1 };
        let words = |count: u64, usage: Usage| device.allocate(|_| device.buffer(4 * count, Usage::STORAGE | usage));
        Ok(Self {
            device: device.clone(),
            layout: layout.clone(),
            stamps: words(count, Usage::empty())?,
            params: device.uniform(&SleepParams {
                tile_rows: Self::TILE_ROWS,
                reach: spec.reach() as i32,
                wakes_sides: spec.seams().sides.into(),
                wakes_ends: spec.seams().ends.into(),
            }),
            list: words(count.min(MOST_BANDS) + 1, Usage::empty())?,
            workgroups: words(12, Usage::INDIRECT)?,
        })
    }

    pub(super) fn prepare(&self, range: BandRange, control: SleepControl) -> Result<ListedPass<'_>> {
        const WORKGROUPS: u32 = 11;
        let shape = BandShape::columns_of(Self::TILE_ROWS);
        let bands = |shader: EngineShader| Bands::new(&self.device, &self.layout, shader.source(), shape);
        let control = self.device.storage(bytemuck::bytes_of(&control));
        let common = [(OWN_BUFFER, &self.list), (PARAMS, &self.params), (CONTROL, &control)];
        let wake =
            bands(EngineShader::Wake)?.bind(range, None, &[], &[&common[..], &[(STAMPS, &self.stamps)]].concat());
        let launch = self.device.bind_counted(
            &self.device.pipeline(EngineShader::Launch.source())?,
            Workgroups::Known([1; 3]),
            0,
            &[],
            &[&common[..], &[(WORKGROUPS, &self.workgroups)]].concat(),
        );
        Ok(ListedPass { stamps: self, range, listing: [wake, launch], compare: bands(EngineShader::Compare)?, control })
    }
}

impl ListedPass<'_> {
    pub(super) fn list_for(&self, reader: ListReader) -> BandList<'_> {
        let workgroups =
            Workgroups::InBuffer(self.stamps.workgroups.clone(), reader as u64 * size_of::<[u32; 3]>() as u64);
        BandList { bands: &self.stamps.list, workgroups }
    }

    /// Prepares a dispatch that compares a plane before and after a pass, and stamps the tiles near any changed cell so
    /// that they are stepped again.
    pub(super) fn bind_comparison(&self, source: &DevicePlane, result: &DevicePlane) -> BoundDispatch {
        let buffers = [(PARAMS, &self.stamps.params), (STAMPS, &self.stamps.stamps), (CONTROL, &self.control)];
        let list = Some(self.list_for(ListReader::Comparison));
        self.compare.bind(self.range, list, &[(SOURCE, source), (RESULT, result)], &buffers)
    }

    /// Makes the submission read back the [`SleepControl`], from which the host learns how many tiles were stepped and
    /// how many were near a change.
    pub(super) fn output_counts(&self, recording: &mut Recording) {
        recording.set_output(&self.control, size_of::<SleepControl>() as u64);
    }
}
