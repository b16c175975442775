//! Draws with wgpu, to any target. Cells that are on the device are drawn without leaving it.

use std::sync::Arc;

use wgpu::BindingResource::{self, TextureView};

use super::calm::CalmMemory;
use super::clouds::Clouds;
use super::draw::{ScreenDraw, begin_pass, read_picture};
use super::icon_texture::IconTexture;
use super::icons::ShownIcons;
use super::image::Image;
use super::raster_texture::{RasterSource, RasterTexture};
use super::request::RenderRequest;
use super::shader::{ShaderParts, ViewPipelines};

use crate::error::{Error, Result};
use crate::gpu::Device;

/// The uniform buffer of the view's parameters, and one with the placement of each raster.
type ViewUniforms = (wgpu::Buffer, Vec<wgpu::Buffer>);

/// Draws one view on a graphics device. It keeps its rasters and pipelines from one picture to the next.
pub(crate) struct Renderer {
    device: Arc<Device>,
    format: wgpu::TextureFormat,
    pipelines: ViewPipelines,
    /// The rasters of live cells, obstacles, active cells, ages, clouds and states, in the order of their bindings.
    rasters: [RasterTexture; 6],
    icons: IconTexture,
    calm: Option<CalmMemory>,
    prepared: Option<ScreenDraw>,
}

impl Renderer {
    /// Makes a renderer for targets of `format`. The format must not be sRGB, because colours are written exactly as
    /// they are to be shown.
    pub(crate) fn new(device: &Arc<Device>, format: wgpu::TextureFormat) -> Self {
        Self {
            device: device.clone(),
            format,
            pipelines: ViewPipelines::new(ShaderParts::source, "fragment", format),
            rasters: [(); 6].map(|()| RasterTexture::new(device)),
            icons: IconTexture::new(device),
            calm: None,
            prepared: None,
        }
    }

    /// Updates the rasters and prepares the draw call for a picture. The cells are not needed afterwards, so they can
    /// be given back to the engine.
    pub(crate) fn prepare(&mut self, request: &RenderRequest) -> Result<()> {
        let (parts, uniforms) = self.update_rasters(request)?;
        let resources = (0..).zip(world_resources(&self.rasters, &self.icons, &uniforms));
        let pipeline = self.pipelines.get(&self.device, parts);
        self.prepared = Some(ScreenDraw::new(&self.device, pipeline, resources, request.corner, request.size));
        self.device.check()
    }

    /// Prepares a picture in calm mode, which reduces flicker by blending each picture into the earlier ones.
    /// `freshness` is the new picture's weight, from 0 to 1. With `None`, this is the same as [`Self::prepare`].
    pub(crate) fn prepare_calm(&mut self, request: &RenderRequest, freshness: Option<f32>) -> Result<()> {
        let Some(freshness) = freshness else {
            self.calm = None;
            return self.prepare(request);
        };
        let (parts, uniforms) = self.update_rasters(request)?;
        let calm = self.calm.get_or_insert_with(|| CalmMemory::new(&self.device, self.format));
        self.prepared = Some(calm.update(
            &self.device,
            request,
            freshness,
            parts,
            world_resources(&self.rasters, &self.icons, &uniforms),
        ));
        self.device.check()
    }

    /// Returns the most pixels along a side of a picture. It is a little under the limit for a texture, because a
    /// raster has a few more blocks than the picture has pixels.
    pub(super) fn longest_side(device: &Device) -> u32 {
        device.limits.max_texture_dimension_2d - 6
    }

    fn update_rasters(&mut self, request: &RenderRequest) -> Result<(ShaderParts, ViewUniforms)> {
        let device = &*self.device;
        let longest = Self::longest_side(device);
        if request.square_size().iter().any(|&side| side > longest) {
            return Err(Error::too_large(format!("the graphics adapter draws pictures up to {longest} pixels a side")));
        }
        let colour_table = request.colour_table();
        let live = colour_table.as_ref().map_or(RasterSource::Cells(&request.cells.live), |colour_table| {
            RasterSource::States(request.cells, colour_table)
        });
        let of_activity = request.activity_version.or(request.activity.map(|activity| &activity.version));
        let icons = ShownIcons::of(request);
        icons.iter().for_each(|icons| self.icons.update(device, icons));
        let states = icons.as_ref().map(|icons| RasterSource::States(request.cells, &icons.state_numbers));
        let sources = [
            Some((live, &request.versions.live)),
            Some((RasterSource::Cells(&request.cells.obstacles), &request.versions.obstacles)),
            request.shown_activity().map(|activity| RasterSource::Cells(&activity.active_cells.cells)).zip(of_activity),
            request.ages().map(RasterSource::Ages).zip(of_activity),
            Clouds::of(request).map(RasterSource::Clouds).zip(of_activity),
            states.zip(Some(&request.versions.live)),
        ];
        let placements =
            self.rasters.iter_mut().zip(sources).map(|(raster, source)| raster.update(device, source, request));
        let placements = placements.map(|placement| Ok(device.uniform(&placement?))).collect::<Result<_>>()?;
        let view = request.view_params();
        Ok((ShaderParts::needed_for(request, &view), (device.uniform(&view), placements)))
    }

    /// Draws the picture that was last prepared, and returns it in main memory.
    pub(crate) fn image(&self) -> Result<Image> {
        self.read(None)
    }

    /// Draws the picture that was last prepared, and waits until the device has finished. Only one pixel is read back.
    pub(crate) fn draw_and_discard(&self) -> Result<()> {
        self.read(Some([1, 1])).map(drop)
    }

    /// Draws the prepared picture, and reads back its top left part of this `size`, or all of it for `None`.
    fn read(&self, size: Option<[u32; 2]>) -> Result<Image> {
        let picture = self.prepared().ok_or_else(|| Error::invalid("there is no picture yet"))?;
        let whole = [0, 1].map(|axis| picture.corner[axis] + picture.size[axis]);
        read_picture(
            &self.device,
            self.format,
            whole,
            picture.corner,
            size.unwrap_or(picture.size),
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

fn world_resources<'a>(
    rasters: &'a [RasterTexture],
    icons: &'a IconTexture,
    (view, placements): &'a ViewUniforms,
) -> Vec<BindingResource<'a>> {
    let pairs = rasters.iter().zip(placements);
    let pairs = pairs.flat_map(|(raster, placement)| [TextureView(&raster.texture), placement.as_entire_binding()]);
    [view.as_entire_binding()].into_iter().chain(pairs).chain([TextureView(&icons.texture)]).collect()
}
