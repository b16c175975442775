//! Draws with wgpu, to any target. Cells that are on the device are drawn without leaving it.

use std::sync::Arc;

use wgpu::BindingResource::{self, TextureView};

#[cfg(feature = "window")]
use super::afterglow::{Afterglow, Effects};
use super::draw::{ScreenDraw, begin_pass, screen_pipeline, texture};
use super::image::Image;
use super::layer::LayerRaster;
use super::request::RenderRequest;
use super::shader::WORLD_SOURCE;
use crate::cells::Planes;
use crate::error::{Error, Result};
use crate::gpu::Device;

/// Draws one view, and keeps what it can from one picture to the next.
pub(crate) struct Renderer {
    device: Arc<Device>,
    format: wgpu::TextureFormat,
    pipeline: wgpu::RenderPipeline,
    rasters: Planes<LayerRaster>,
    #[cfg(feature = "window")]
    afterglow: Option<Afterglow>,
    prepared: Option<ScreenDraw>,
}

impl Renderer {
    /// The target's format must not be sRGB: colours are written as they are to be shown.
    pub(crate) fn new(device: &Arc<Device>, format: wgpu::TextureFormat) -> Self {
        Self {
            device: device.clone(),
            format,
            pipeline: screen_pipeline(device, &WORLD_SOURCE, "fragment", format),
            rasters: Planes::new(LayerRaster::new(device), LayerRaster::new(device)),
            #[cfg(feature = "window")]
            afterglow: None,
            prepared: None,
        }
    }

    /// Takes all that it needs of the cells, which can then be given back.
    pub(crate) fn prepare(&mut self, request: &RenderRequest) -> Result<()> {
        let uniforms = self.update_rasters(request)?;
        let resources = (0..).zip(world_resources(&self.rasters, &uniforms));
        self.prepared = Some(ScreenDraw::new(&self.device, &self.pipeline, resources, (request.corner, request.size)));
        self.device.check()
    }

    /// Like [`Self::prepare`], with any trails or blending of frames.
    #[cfg(feature = "window")]
    pub(crate) fn prepare_with(&mut self, request: &RenderRequest, effects: Option<&Effects>) -> Result<()> {
        let Some(effects) = effects else {
            self.afterglow = None;
            return self.prepare(request);
        };
        let uniforms = self.update_rasters(request)?;
        let afterglow = self.afterglow.get_or_insert_with(|| Afterglow::new(&self.device, self.format));
        self.prepared =
            Some(afterglow.update(&self.device, request, effects, world_resources(&self.rasters, &uniforms)));
        self.device.check()
    }

    /// Returns the uniforms of the view, and of where each raster lies in it.
    fn update_rasters(&mut self, request: &RenderRequest) -> Result<(wgpu::Buffer, Planes<wgpu::Buffer>)> {
        let device = &*self.device;
        // A raster has a few blocks more than the picture has pixels.
        let longest = device.raw.limits().max_texture_dimension_2d - 4;
        if request.size.iter().any(|&side| side > longest) {
            return Err(Error::too_large(format!("the graphics adapter draws pictures up to {longest} pixels a side")));
        }
        let planes = self.rasters.as_mut().zip(request.cells.as_ref().zip(request.versions.as_ref()));
        let placements = planes.try_map(|(raster, (cells, version))| raster.update(device, cells, version, request))?;
        Ok((device.uniform(&request.view()), placements.map(|placement| device.uniform(&placement))))
    }

    /// What was last prepared, in main memory.
    pub(crate) fn image(&self) -> Result<Image> {
        let ScreenDraw { corner: [x, y], size: [width, height], .. } =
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
        let fits = |fill: &&ScreenDraw| (0..2).all(|axis| fill.corner[axis] + fill.size[axis] <= target[axis]);
        self.prepared.iter().filter(fits).for_each(|fill| fill.draw(pass));
    }
}

/// In the order of their bindings in `shaders/world.wgsl`.
fn world_resources<'a>(
    rasters: &'a Planes<LayerRaster>,
    (view, placements): &'a (wgpu::Buffer, Planes<wgpu::Buffer>),
) -> [BindingResource<'a>; 5] {
    [
        view.as_entire_binding(),
        TextureView(&rasters.live.texture),
        placements.live.as_entire_binding(),
        TextureView(&rasters.obstacles.texture),
        placements.obstacles.as_entire_binding(),
    ]
}
