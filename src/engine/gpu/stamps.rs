//! The stamps by which tiles sleep, and the dispatches that make the list of those awake and step it. All of that
//! happens on the device, which is told only which stamps count.

use std::sync::Arc;

use super::kernel_spec::KernelSpec;
use super::sources::{CONTROL, EngineShader, PARAMS, STAMPS, SleepControl, SleepParams};
use crate::engine::sleep::Awake;
use crate::error::Result;
use crate::gpu::bands::{BandRange, Bands, MOST_BANDS, OWN_BUFFER, RESULT, SOURCE};
use crate::gpu::{Device, DevicePlane, PlaneLayout, Recording};

impl SleepControl {
    /// For the event that has `stamp`. Without `awake`, every tile is.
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

/// The dispatches of a pass over the tiles that are awake, which can be recorded again and again.
pub(super) struct ListedPass<'a> {
    stamps: &'a TileStamps,
    range: BandRange,
    wake: (Bands, wgpu::BindGroup),
    launch: (wgpu::ComputePipeline, wgpu::BindGroup),
    compare: Bands,
    control: wgpu::Buffer,
}

impl TileStamps {
    pub(super) const TILE_ROWS: u32 = PlaneLayout::SLAB_ALIGNMENT;

    pub(super) fn count(layout: &PlaneLayout) -> u64 {
        u64::from(layout.columns()) * layout.grid().height().div_ceil(Self::TILE_ROWS.into())
    }

    /// Whether the stamps fit in one buffer. If not, they are left out, and nothing may sleep.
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
                wakes_edges: spec.is_glued().into(),
            }),
            list: words(count.min(MOST_BANDS) + 1, Usage::empty())?,
            workgroups: words(8, Usage::INDIRECT)?,
        })
    }

    pub(super) fn list(&self) -> &wgpu::Buffer {
        &self.list
    }

    pub(super) fn prepare(&self, range: BandRange, control: SleepControl) -> Result<ListedPass<'_>> {
        const WORKGROUPS: u32 = 11;
        let bands = |shader: EngineShader| Bands::new(&self.device, &self.layout, shader.source(), Self::TILE_ROWS);
        let (wake, launch) = (bands(EngineShader::Wake)?, self.device.pipeline(EngineShader::Launch.source())?);
        let control = self.device.storage(bytemuck::bytes_of(&control));
        let for_wake = [(OWN_BUFFER, &self.list), (PARAMS, &self.params), (STAMPS, &self.stamps), (CONTROL, &control)];
        let for_wake = wake.bind(range, None, &[], &for_wake);
        let for_launch =
            [(OWN_BUFFER, &self.list), (PARAMS, &self.params), (CONTROL, &control), (WORKGROUPS, &self.workgroups)];
        let for_launch =
            self.device.bind_counted(&launch, for_launch.map(|(at, buffer)| (at, buffer.as_entire_binding())));
        let compare = bands(EngineShader::Compare)?;
        Ok(ListedPass { stamps: self, range, wake: (wake, for_wake), launch: (launch, for_launch), compare, control })
    }
}

impl ListedPass<'_> {
    /// What [`Self::compare`] needs for a pass from one plane to another.
    pub(super) fn bind_comparison(&self, source: &DevicePlane, result: &DevicePlane) -> wgpu::BindGroup {
        let buffers = [(PARAMS, &self.stamps.params), (STAMPS, &self.stamps.stamps), (CONTROL, &self.control)];
        self.compare.bind(self.range, Some(&self.stamps.list), &[(SOURCE, source), (RESULT, result)], &buffers)
    }

    /// Lists the tiles that are awake. The dispatches that follow must be as many as [`SleepControl::dispatches`] says.
    pub(super) fn list(&self, recording: &mut Recording, pass: &mut wgpu::ComputePass) {
        self.wake.0.dispatch(recording, pass, self.range, &self.wake.1);
        recording.dispatch(pass, &self.launch.0, &self.launch.1, 1);
    }

    /// The size of a dispatch over the list, and that of one with four invocations for each row of a tile.
    pub(super) fn sizes(&self) -> [(&wgpu::Buffer, u64); 2] {
        [0, 12].map(|offset| (&self.stamps.workgroups, offset))
    }

    pub(super) fn compare(&self, pass: &mut wgpu::ComputePass, bindings: &wgpu::BindGroup) {
        self.compare.dispatch_listed(pass, self.sizes()[0], bindings);
    }

    /// Makes the [`SleepControl`] the submission's output.
    pub(super) fn output_counts(&self, recording: &mut Recording) {
        recording.set_output(&self.control, size_of::<SleepControl>() as u64);
    }
}
