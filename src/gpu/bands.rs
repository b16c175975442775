//! Runs a shader over a plane, in submissions short enough that the window keeps drawing and the driver's watchdog does not end them.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use wgpu::BindingResource;

use super::device::Device;
use super::plane::PlaneLayout;
use super::texel::TEXEL_CELLS;
use crate::error::Result;
use crate::platform::Instant;
use crate::uniform::uniform;

uniform! {
    struct Dispatch {
        /// The invocations of the pass that this dispatch covers.
        first: u32,
        count: u32,
        band_rows: u32,
    }
}

/// What any shader that reads a plane starts with.
pub(crate) static PLANE_SOURCE: LazyLock<String> = LazyLock::new(|| {
    let constants = format!("const TEXEL_CELLS = {TEXEL_CELLS}u;");
    [PlaneLayout::WGSL, &constants, include_str!("../../shaders/plane.wgsl")].join("\n")
});

/// What any shader that [`Bands`] runs starts with.
pub(crate) static BAND_SOURCE: LazyLock<String> =
    LazyLock::new(|| [&PLANE_SOURCE, Dispatch::WGSL, include_str!("../../shaders/band.wgsl")].join("\n"));

/// The bindings that the shaders have in common, after the two of [`BAND_SOURCE`].
pub(crate) const SOURCE: u32 = 2;
pub(crate) const OBSTACLES: u32 = 3;
pub(crate) const RESULT: u32 = 4;
pub(crate) const OWN_BUFFER: u32 = 5;

const WORKGROUP_SIZE: u64 = 64;
const MOST_INVOCATIONS: u64 = WORKGROUP_SIZE * u16::MAX as u64;
const SUBMISSION_TIME: Duration = Duration::from_millis(8);

pub(crate) struct Bands {
    device: Arc<Device>,
    pipeline: wgpu::ComputePipeline,
    uniforms: [wgpu::Buffer; 2],
    band_rows: u32,
    invocations: u64,
    /// The invocations that take about [`SUBMISSION_TIME`], as last measured.
    pace: AtomicU64,
    /// Enough invocations to keep the whole device busy.
    saturation: u64,
}

impl Bands {
    pub(crate) fn new(device: &Arc<Device>, layout: &PlaneLayout, source: String) -> Result<Self> {
        let saturation = if device.is_software() { 1 << 9 } else { 1 << 16 };
        // Tall bands repeat less work at their ends, and short ones make more invocations.
        let band_rows =
            (layout.texels() / (2 * saturation)).clamp(16, 512).min(layout.height.into()).next_multiple_of(4) as u32;
        Ok(Self {
            device: device.clone(),
            pipeline: device.pipeline(source)?,
            uniforms: [device.uniform(layout), device.uniform(&Dispatch::default())],
            band_rows,
            invocations: u64::from(layout.columns) * u64::from(layout.height.div_ceil(band_rows)),
            pace: AtomicU64::new(saturation),
            saturation,
        })
    }

    pub(crate) fn bind<'a>(
        &'a self,
        resources: impl IntoIterator<Item = (u32, BindingResource<'a>)>,
    ) -> wgpu::BindGroup {
        let uniforms = (0..).zip(self.uniforms.iter().map(wgpu::Buffer::as_entire_binding));
        self.device.bind(&self.pipeline.get_bind_group_layout(0), uniforms.chain(resources))
    }

    /// How many whole passes make one submission; at least one.
    pub(crate) fn passes_at_once(&self) -> u32 {
        const MOST: u64 = 512;
        (self.pace.load(Ordering::Relaxed) / self.invocations).clamp(1, MOST) as u32
    }

    /// Makes one pass with each set of bindings, and says whether it got to the end.
    /// Only a single pass can be cut into parts, and so only that can be cancelled.
    pub(crate) fn run(&self, passes: &[&wgpu::BindGroup], cancel: &AtomicBool) -> Result<bool> {
        let mut first = 0;
        while first < self.invocations {
            if cancel.load(Ordering::Relaxed) {
                return Ok(false);
            }
            let left = self.invocations - first;
            let pace = self.pace.load(Ordering::Relaxed);
            let count = if passes.len() > 1 { left } else { left.div_ceil(left.div_ceil(pace)) };
            let started = Instant::now();
            self.submit(passes, Dispatch { first: first as u32, count: count as u32, band_rows: self.band_rows })?;
            let fitting = (count * passes.len() as u64) as f64 * SUBMISSION_TIME.div_duration_f64(started.elapsed());
            let least = (pace / 2).max(self.saturation / 8);
            self.pace.store((fitting as u64).clamp(least, 4 * pace).min(MOST_INVOCATIONS), Ordering::Relaxed);
            first += count;
        }
        Ok(true)
    }

    fn submit(&self, passes: &[&wgpu::BindGroup], dispatch: Dispatch) -> Result<()> {
        self.device.queue.write_buffer(&self.uniforms[1], 0, bytemuck::bytes_of(&dispatch));
        self.device.execute(|encoder| {
            let mut pass = encoder.begin_compute_pass(&Default::default());
            pass.set_pipeline(&self.pipeline);
            for &bindings in passes {
                pass.set_bind_group(0, bindings, &[]);
                pass.dispatch_workgroups(dispatch.count.div_ceil(WORKGROUP_SIZE as u32), 1, 1);
            }
        })
    }

    /// One whole pass.
    pub(crate) fn run_once<'a>(
        &'a self,
        resources: impl IntoIterator<Item = (u32, BindingResource<'a>)>,
    ) -> Result<()> {
        self.run(&[&self.bind(resources)], &AtomicBool::new(false)).map(drop)
    }
}
