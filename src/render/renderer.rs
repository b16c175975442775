//! Draws with wgpu, to any target. Cells that are on the device are drawn without leaving it.

use std::sync::{Arc, LazyLock};

use wgpu::BindingResource::TextureView;

use super::afterglow::{Afterglow, Effects, Recall};
use super::layer::LayerRaster;
use super::shot::{BOUNDED, Placement, TORUS, View};
use super::{Fill, Image, Shot, begin_pass, screen_pipeline, software, texture};
use crate::engine::gpu::Device;
use crate::error::{Error, Result};

pub(super) static WORLD_SOURCE: LazyLock<String> = LazyLock::new(|| {
    let constants = format!("const TORUS = {TORUS}u;\nconst BOUNDED = {BOUNDED}u;");
    let shaders = [include_str!("../../shaders/world.wgsl"), include_str!("../../shaders/afterglow.wgsl")];
    [View::WGSL, Placement::WGSL, Recall::WGSL, &constants, &software::shared_constants(), shaders[0], shaders[1]]
        .join("\n")
});

/// Draws one view, and keeps what it can from one picture to the next.
pub(crate) struct Renderer {
    device: Arc<Device>,
    format: wgpu::TextureFormat,
    pipeline: wgpu::RenderPipeline,
    rasters: [LayerRaster; 2],
    afterglow: Option<Afterglow>,
    prepared: Option<Fill>,
}

impl Renderer {
    /// The target's format must not be sRGB: colours are written as they are to be shown.
    pub(crate) fn new(device: &Arc<Device>, format: wgpu::TextureFormat) -> Self {
        Self {
            device: device.clone(),
            format,
            pipeline: screen_pipeline(device, &WORLD_SOURCE, "fragment", format),
            rasters: [LayerRaster::new(device), LayerRaster::new(device)],
            afterglow: None,
            prepared: None,
        }
    }

    /// Takes all that it needs of the scene, which can then be given back.
    pub(crate) fn prepare(&mut self, shot: &Shot, effects: Option<&Effects>) -> Result<()> {
        let (device, [live, obstacles]) = (&*self.device, &mut self.rasters);
        // A raster has a few blocks more than the picture has pixels.
        let longest = device.raw.limits().max_texture_dimension_2d - 4;
        if shot.size.iter().any(|&side| side > longest) {
            return Err(Error::too_large(format!("the graphics adapter draws pictures up to {longest} pixels a side")));
        }
        let buffers = [
            device.uniform(&shot.view()),
            device.uniform(&live.update(device, &shot.scene.live, &shot.versions[0], shot)?),
            device.uniform(&obstacles.update(device, &shot.scene.obstacles, &shot.versions[1], shot)?),
        ];
        let [view, live_placement, obstacle_placement] = buffers.each_ref().map(wgpu::Buffer::as_entire_binding);
        let resources =
            [view, TextureView(&live.texture), live_placement, TextureView(&obstacles.texture), obstacle_placement];
        self.afterglow.take_if(|_| effects.is_none());
        self.prepared = Some(match effects {
            Some(effects) => self
                .afterglow
                .get_or_insert_with(|| Afterglow::new(device, self.format))
                .update(device, shot, effects, resources),
            None => Fill::new(device, &self.pipeline, (0..).zip(resources), (shot.corner, shot.size)),
        });
        device.check()
    }

    /// What was last prepared, in main memory.
    pub(crate) fn image(&self) -> Result<Image> {
        let Fill { corner: [x, y], size: [width, height], .. } =
            *self.prepared.as_ref().ok_or_else(|| Error::invalid("there is no picture yet"))?;
        let (whole, pitch) =
            ([x + width, y + height], (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT));
        let target = texture(&self.device, whole, self.format);
        let bytes = self.device.read_back(u64::from(pitch) * u64::from(height), |encoder, buffer| {
            self.draw(&mut begin_pass(encoder, &target, false), whole);
            let source = wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d { x, y, z: 0 },
                ..target.texture().as_image_copy()
            };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
            let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
            encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer, layout }, size);
        })?;
        let order = if self.format == wgpu::TextureFormat::Bgra8Unorm { [2, 1, 0] } else { [0, 1, 2] };
        let pixels = bytes.chunks(pitch as usize).flat_map(|row| &row.as_chunks::<4>().0[..width as usize]);
        Ok(Image { size: [width, height], pixels: pixels.map(|pixel| order.map(|at| pixel[at])).collect() })
    }

    /// Draws what was last prepared, unless the target has since become too small for it.
    pub(crate) fn draw(&self, pass: &mut wgpu::RenderPass, target: [u32; 2]) {
        let fits = |fill: &&Fill| (0..2).all(|axis| fill.corner[axis] + fill.size[axis] <= target[axis]);
        self.prepared.iter().filter(fits).for_each(|fill| fill.draw(pass));
    }
}
