//! The raster of one layer, kept in a texture for as long as it still covers the view.

use num_traits::ToPrimitive;
use wgpu::BindingResource::TextureView;

use super::ages::Ages;
use super::draw::{ScreenDraw, screen_pipeline, texture};
use super::placement::Placement;
use super::request::RenderRequest;
use crate::cells::Layer;
use crate::cells::geometry::Point;
use crate::engine::{Drawable, Version};
use crate::error::Result;
use crate::gpu::bands::PLANE_SOURCE;
use crate::gpu::{Device, DevicePlane};
use crate::uniform::uniform;
use crate::view::{self, Extent, Framing, Region};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;

uniform! {
    struct RasterParams {
        level: u32,
        /// The block that goes to the texture's first texel.
        left: u32,
        top: u32,
    }
}

#[derive(Clone, Copy)]
pub(super) enum RasterSource<'a> {
    Cells(&'a Drawable),
    Ages(Ages<'a>),
}

pub(super) fn density_source() -> String {
    [&PLANE_SOURCE, RasterParams::WGSL, include_str!("../../shaders/density.wgsl")].join("\n")
}

/// What a texture holds.
struct CachedRaster {
    extent: Extent,
    region: Region,
    /// That of its version, and whether it is only what trails need.
    epoch: (u64, bool),
    edits: usize,
}

pub(super) struct LayerRaster {
    pub(super) texture: wgpu::TextureView,
    cached: Option<CachedRaster>,
    /// Compiled only if a layer is ever on the device.
    from_plane: Option<wgpu::RenderPipeline>,
}

impl LayerRaster {
    pub(super) fn new(device: &Device) -> Self {
        Self { texture: texture(device, [1, 1], FORMAT), cached: None, from_plane: None }
    }

    /// Brings the texture up to date.
    pub(super) fn update(
        &mut self,
        device: &Device,
        source: Option<(RasterSource, &Version)>,
        request: &RenderRequest,
    ) -> Result<Placement> {
        let extent = source.and_then(|(cells, _)| match cells {
            RasterSource::Cells(Drawable::Host(layer)) if layer.is_blank() => None,
            RasterSource::Cells(cells) => Some(Extent::new(cells.area(), request.topology)),
            RasterSource::Ages(ages) => ages.extent(request.topology),
        });
        let Some(((cells, version), extent)) = source.zip(extent) else {
            self.cached = None;
            return Ok(Placement::BLANK);
        };
        let framing = Framing::new(request.camera, request.size.map(f64::from), &extent);
        let epoch = (version.epoch, matches!(cells, RasterSource::Ages(Ages { is_for_trails: true, .. })));
        let region = match self.cached.take().filter(|cached| cached.epoch == epoch && cached.extent == extent) {
            Some(cached) if framing.is_within(&cached.region) => {
                let into_extent = Point::default().minus(&extent.area.first());
                for edited in version.touched.iter().skip(cached.edits) {
                    for (part, corner) in framing.parts_showing(&cached.region, &edited.moved_by(&into_extent)) {
                        self.fill(device, cells, &extent, &part, corner)?;
                    }
                }
                cached.region
            }
            kept => {
                // A dense raster costs a read of all its cells, so one that is being panned over gets a margin.
                let is_panning = kept.is_some_and(|kept| kept.region.level == framing.region(0).level);
                let is_dense = !matches!(cells, RasterSource::Cells(Drawable::Host(Layer::Tree(_))));
                let longest = request.size[0].max(request.size[1]);
                let room = device.limits.max_texture_dimension_2d.saturating_sub(longest + 4) / 2;
                let region = framing.region(if is_panning && is_dense { room.min(longest / 4).max(1) } else { 1 });
                let ([width, height], held) = (region.size, self.texture.texture().size());
                if width > held.width || height > held.height {
                    self.texture = texture(device, [width.max(held.width), height.max(held.height)], FORMAT);
                }
                self.fill(device, cells, &extent, &region, [0; 2])?;
                region
            }
        };
        let placement = Placement::new(&framing, &region);
        self.cached = Some(CachedRaster { extent, region, epoch, edits: version.touched.len() });
        Ok(placement)
    }

    /// Puts the shades of a region in the texture, from `corner` on.
    fn fill(
        &mut self,
        device: &Device,
        cells: RasterSource,
        extent: &Extent,
        region: &Region,
        corner: [u32; 2],
    ) -> Result<()> {
        let [width, height] = region.size;
        let shades = match cells {
            _ if width == 0 || height == 0 => return Ok(()),
            RasterSource::Cells(Drawable::Device(plane)) => return self.fill_from_plane(device, plane, region, corner),
            RasterSource::Cells(Drawable::Host(layer)) => view::raster(layer, extent, region)?,
            RasterSource::Ages(ages) => ages.raster(extent, region)?,
        };
        let origin = wgpu::Origin3d { x: corner[0], y: corner[1], z: 0 };
        let target = wgpu::TexelCopyTextureInfo { origin, ..self.texture.texture().as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width), ..Default::default() };
        device.queue.write_texture(target, &shades, layout, wgpu::Extent3d { width, height, depth_or_array_layers: 1 });
        device.check()
    }

    fn fill_from_plane(
        &mut self,
        device: &Device,
        plane: &DevicePlane,
        region: &Region,
        corner: [u32; 2],
    ) -> Result<()> {
        let pipeline =
            self.from_plane.get_or_insert_with(|| screen_pipeline(device, &density_source(), "fragment", FORMAT));
        let [left, top] = [0, 1].map(|axis| region.first[axis].to_u32().unwrap_or(0).wrapping_sub(corner[axis]));
        let blocks = device.uniform(&RasterParams { level: region.level, left, top });
        for slab in &plane.slabs {
            let layout = device.uniform(&slab.layout);
            let resources = [layout.as_entire_binding(), blocks.as_entire_binding(), TextureView(&slab.view)];
            // Submitted while the plane is still on loan, so that it comes before any step that overwrites it.
            ScreenDraw::new(device, pipeline, (0..).zip(resources), (corner, region.size))
                .submit(device, &self.texture);
        }
        device.check()
    }
}
