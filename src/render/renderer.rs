//! Draws with wgpu, to any target. Cells that are on the device are drawn without leaving it.

use std::sync::Arc;

use wgpu::BindingResource::{self, TextureView};

use super::calm::CalmMemory;
use super::draw::{ScreenDraw, begin_pass, read_picture};
use super::image::Image;
use super::layer::{LayerRaster, RasterSource};
use super::request::RenderRequest;
use super::shader::{PipelineCache, ShaderParts};

use crate::error::{Error, Result};
use crate::gpu::Device;

/// The buffer of the view's parameters, and one for where each raster lies in the view.
type ViewUniforms = (wgpu::Buffer, Vec<wgpu::Buffer>);

/// Draws one view, and keeps what it can from one picture to the next.
pub(crate) struct Renderer {
    device: Arc<Device>,
    format: wgpu::TextureFormat,
    pipelines: PipelineCache,
    /// In the order of their bindings in `shaders/world.wgsl`: live cells, obstacles, active cells and ages.
    rasters: [LayerRaster; 4],
    calm: Option<CalmMemory>,
    prepared: Option<ScreenDraw>,
}

impl Renderer {
    /// The target's format must not be sRGB: colours are written as they are to be shown.
    pub(crate) fn new(device: &Arc<Device>, format: wgpu::TextureFormat) -> Self {
        Self {
            device: device.clone(),
            format,
            pipelines: PipelineCache::new(ShaderParts::source, "fragment", format),
            rasters: [(); 4].map(|()| LayerRaster::new(device)),
            calm: None,
            prepared: None,
        }
    }

    /// Takes all that it needs of the cells, which can then be given back.
    pub(crate) fn prepare(&mut self, request: &RenderRequest) -> Result<()> {
        let (parts, uniforms) = self.update_rasters(request)?;
        let resources = (0..).zip(world_resources(&self.rasters, &uniforms));
        let pipeline = self.pipelines.get(&self.device, parts);
        self.prepared = Some(ScreenDraw::new(&self.device, pipeline, resources, (request.corner, request.size)));
        self.device.check()
    }

    /// Like [`Self::prepare`], but only a share of the picture, its `freshness`, replaces the last.
    pub(crate) fn prepare_calm(&mut self, request: &RenderRequest, freshness: Option<f32>) -> Result<()> {
        let Some(freshness) = freshness else {
            self.calm = None;
            return self.prepare(request);
        };
        let (parts, uniforms) = self.update_rasters(request)?;
        let calm = self.calm.get_or_insert_with(|| CalmMemory::new(&self.device, self.format));
        self.prepared =
            Some(calm.update(&self.device, request, freshness, parts, world_resources(&self.rasters, &uniforms)));
        self.device.check()
    }

    /// The most pixels along a side of a picture. A raster has a few blocks more than that.
    pub(super) fn longest_side(device: &Device) -> u32 {
        device.limits.max_texture_dimension_2d - 6
    }

    fn update_rasters(&mut self, request: &RenderRequest) -> Result<(ShaderParts, ViewUniforms)> {
        let device = &*self.device;
        let longest = Self::longest_side(device);
        if request.square_size().iter().any(|&side| side > longest) {
            return Err(Error::too_large(format!("the graphics adapter draws pictures up to {longest} pixels a side")));
        }
        let inks = request.inks();
        let live = inks
            .as_ref()
            .map_or(RasterSource::Cells(&request.cells.live), |inks| RasterSource::States(request.cells, inks));
        let sources = [
            Some((live, &request.versions.live)),
            Some((RasterSource::Cells(&request.cells.obstacles), &request.versions.obstacles)),
            request.shown_activity().map(|activity| {
                (
                    RasterSource::Cells(&activity.active_cells.cells),
                    request.activity_version.unwrap_or(&activity.version),
                )
            }),
            request
                .ages()
                .map(|ages| (RasterSource::Ages(ages), request.activity_version.unwrap_or(&ages.activity.version))),
        ];
        let placements =
            self.rasters.iter_mut().zip(sources).map(|(raster, source)| raster.update(device, source, request));
        let placements = placements.map(|placement| Ok(device.uniform(&placement?))).collect::<Result<_>>()?;
        let view = request.view_params();
        Ok((ShaderParts::needed_for(request, &view), (device.uniform(&view), placements)))
    }

    /// What was last prepared, in main memory.
    pub(crate) fn image(&self) -> Result<Image> {
        self.read(None)
    }

    /// Draws what was last prepared, and waits until the device has. Only one pixel of it is brought back.
    pub(crate) fn draw_and_discard(&self) -> Result<()> {
        self.read(Some([1, 1])).map(drop)
    }

    /// The part of the picture that has this size, or else all of it.
    fn read(&self, size: Option<[u32; 2]>) -> Result<Image> {
        let picture = self.prepared().ok_or_else(|| Error::invalid("there is no picture yet"))?;
        let whole = [0, 1].map(|axis| picture.corner[axis] + picture.size[axis]);
        read_picture(
            &self.device,
            self.format,
            whole,
            (picture.corner, size.unwrap_or(picture.size)),
            |encoder, target| {
                picture.draw_within(&mut begin_pass(encoder, target, false), whole);
            },
        )
    }

    pub(super) fn has_lost_device(&self) -> bool {
        self.device.check().is_err()
    }

    pub(crate) fn prepared(&self) -> Option<&ScreenDraw> {
        self.prepared.as_ref()
    }
}

fn world_resources<'a>(rasters: &'a [LayerRaster], (view, placements): &'a ViewUniforms) -> Vec<BindingResource<'a>> {
    let pairs = rasters.iter().zip(placements);
    let pairs = pairs.flat_map(|(raster, placement)| [TextureView(&raster.texture), placement.as_entire_binding()]);
    [view.as_entire_binding()].into_iter().chain(pairs).collect()
}
