//! A raster of cells, obstacles, activity, ages or clouds, kept in a texture for as long as it still covers the view.

use std::collections::HashMap;

use num_traits::ToPrimitive;
use wgpu::BindingResource::TextureView;

use super::ages::{AgeUse, Ages};
use super::clouds::Clouds;
use super::draw::{ScreenDraw, screen_pipeline, texture};
use super::request::RenderRequest;
use super::view_params::Placement;
use crate::cells::geometry::Point;
use crate::cells::{Plane, Planes};
use crate::engine::{Drawable, Version};
use crate::error::Result;
use crate::gpu::bands::{PLANE_SOURCE, for_each_plane};
use crate::gpu::{Device, DevicePlane};
use crate::uniform::uniform;
use crate::view::{self, ColourTable, Extent, Framing, Region, SAMPLES};

/// The format of a raster that has only a shade for each block.
const SHADES: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;
/// The format of a raster under a rule with its own colours. A texel holds the shade, and then red, green and blue.
const COLOURS: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

uniform! {
    struct RasterParams {
        level: u32,
        /// The column and the row of the block that goes to the texture's first texel.
        left: u32,
        top: u32,
    }
}

/// The data from which a raster is made.
#[derive(Clone, Copy)]
pub(super) enum RasterSource<'a> {
    /// One plane, drawn as the density of each block.
    Cells(&'a Drawable),
    /// All the planes of a state, drawn as the density and the mean colour of each block.
    States(&'a Planes<Drawable>, &'a ColourTable),
    Ages(Ages<'a>),
    Clouds(Clouds<'a>),
}

impl<'a> RasterSource<'a> {
    /// Returns whether the cells are on a device that has been lost. A frame can still hold such cells just after the
    /// device is replaced.
    fn is_lost(self) -> bool {
        let (Self::Cells(plane) | Self::States(Planes { live: plane, .. }, _)) = self else { return false };
        matches!(plane, Drawable::Device(plane) if plane.device.check().is_err())
    }

    fn colour_table(self) -> Option<&'a ColourTable> {
        if let Self::States(_, colour_table) = self { Some(colour_table) } else { None }
    }
}

pub(super) fn density_source() -> String {
    [&PLANE_SOURCE, RasterParams::WGSL, include_str!("../../shaders/density.wgsl")].join("\n")
}

pub(super) fn colours_source(planes: usize, has_marks: bool) -> String {
    let constants = format!("const SAMPLES = {SAMPLES}.0;\nconst HAS_MARKS = {has_marks};");
    [density_source(), constants, for_each_plane(include_str!("../../shaders/colours.wgsl"), planes)].join("\n")
}

/// A description of the raster that a texture holds, from which to tell whether it can be used again.
struct CachedRaster {
    extent: Extent,
    region: Region,
    /// The `epoch` of the cells' [`Version`] when the raster was made. If it has changed since, any cell may have
    /// changed, and the whole raster must be made again.
    epoch: u64,
    /// What the raster was made for, if it is a raster of ages.
    age_use: Option<AgeUse>,
    /// How many of the edited rectangles that the cells' [`Version`] lists have already been redrawn in the raster.
    edits: usize,
    colour_table: Option<ColourTable>,
}

pub(super) struct RasterTexture {
    pub(super) texture: wgpu::TextureView,
    cached: Option<CachedRaster>,
    /// The pipelines that make a raster from planes on the device, compiled when first needed. The key is the number of
    /// planes, and whether the rule has marks, which are states other than 0 that do not count as live.
    pipelines: HashMap<(usize, bool), wgpu::RenderPipeline>,
}

impl RasterTexture {
    pub(super) fn new(device: &Device) -> Self {
        Self { texture: texture(device, [1, 1], SHADES), cached: None, pipelines: HashMap::new() }
    }

    /// Brings the texture up to date for a request, and returns where its raster lies in the view. A raster that still
    /// covers the view is redrawn only where it has been edited.
    pub(super) fn update(
        &mut self,
        device: &Device,
        source: Option<(RasterSource, &Version)>,
        request: &RenderRequest,
    ) -> Result<Placement> {
        let source = source.filter(|(cells, _)| !cells.is_lost());
        let extent = source.and_then(|(cells, _)| match cells {
            RasterSource::Cells(Drawable::Host(plane)) if plane.is_blank() => None,
            RasterSource::Cells(cells) => Some(Extent::new(cells.area(), request.topology)),
            RasterSource::States(cells, _) => Some(Extent::new(cells.state_area(), request.topology)),
            RasterSource::Ages(ages) => ages.extent(request.topology),
            RasterSource::Clouds(clouds) => clouds.extent(request),
        });
        let Some(((cells, version), extent)) = source.zip(extent) else {
            self.cached = None;
            return Ok(Placement::BLANK);
        };
        let framing = Framing::new(request.camera, request.size.map(f64::from), &extent);
        let epoch = version.epoch;
        let age_use = if let RasterSource::Ages(ages) = cells { Some(ages.purpose) } else { None };
        let region = match self.cached.take().filter(|cached| {
            cached.epoch == epoch
                && cached.age_use == age_use
                && cached.extent == extent
                && cached.colour_table.as_ref() == cells.colour_table()
        }) {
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
                // Making a raster from anything but a quadtree reads every cell in view. So while the user pans, make
                // it with a wide margin, which lets it serve for several frames.
                let is_panning = kept.is_some_and(|kept| kept.region.level == framing.region(0).level);
                let is_dense = !matches!(cells, RasterSource::Cells(Drawable::Host(Plane::Tree(_))));
                let longest = request.square_size()[0].max(request.square_size()[1]);
                let room = device.limits.max_texture_dimension_2d.saturating_sub(longest + 4) / 2;
                let region = framing.region(if is_panning && is_dense { room.min(longest / 4).max(1) } else { 1 });
                let ([width, height], held) = (region.size, self.texture.texture().size());
                let format = if cells.colour_table().is_some() { COLOURS } else { SHADES };
                if width > held.width || height > held.height || format != self.texture.texture().format() {
                    self.texture = texture(device, [width.max(held.width), height.max(held.height)], format);
                }
                self.fill(device, cells, &extent, &region, [0; 2])?;
                region
            }
        };
        let placement = Placement::new(&framing, &region);
        self.cached = Some(CachedRaster {
            extent,
            region,
            epoch,
            age_use,
            edits: version.touched.len(),
            colour_table: cells.colour_table().cloned(),
        });
        Ok(placement)
    }

    /// Draws the raster of a region into the texture, with its top left block at the texel `corner`.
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
            RasterSource::Cells(Drawable::Device(plane)) => {
                return self.fill_from_planes(device, &[plane], None, region, corner);
            }
            RasterSource::States(cells, colour_table) => {
                match cells.states().map(|plane| plane.on_host().cloned()).collect::<Option<Vec<_>>>() {
                    Some(planes) => view::coloured_raster(&planes, colour_table, extent, region)?.into_flattened(),
                    None => {
                        let planes = cells.states().filter_map(|plane| {
                            if let Drawable::Device(plane) = plane { Some(&**plane) } else { None }
                        });
                        return self.fill_from_planes(
                            device,
                            &planes.collect::<Vec<_>>(),
                            Some(colour_table),
                            region,
                            corner,
                        );
                    }
                }
            }
            RasterSource::Cells(Drawable::Host(plane)) => view::raster(plane, extent, region)?,
            RasterSource::Ages(ages) => ages.raster(extent, region)?,
            RasterSource::Clouds(clouds) => clouds.raster(extent, region)?,
        };
        let origin = wgpu::Origin3d { x: corner[0], y: corner[1], z: 0 };
        let target = wgpu::TexelCopyTextureInfo { origin, ..self.texture.texture().as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some((shades.len() / height as usize) as u32),
            ..Default::default()
        };
        device.queue.write_texture(target, &shades, layout, wgpu::Extent3d { width, height, depth_or_array_layers: 1 });
        device.check()
    }

    fn fill_from_planes(
        &mut self,
        device: &Device,
        planes: &[&DevicePlane],
        colour_table: Option<&ColourTable>,
        region: &Region,
        corner: [u32; 2],
    ) -> Result<()> {
        let key = (planes.len(), colour_table.is_some_and(|colour_table| colour_table.has_marks));
        let pipeline = self.pipelines.entry(key).or_insert_with(|| match colour_table {
            Some(_) => screen_pipeline(device, &colours_source(key.0, key.1), "coloured", COLOURS),
            None => screen_pipeline(device, &density_source(), "fragment", SHADES),
        });
        let [left, top] = [0, 1].map(|axis| region.first[axis].to_u32().unwrap_or(0).wrapping_sub(corner[axis]));
        let (blocks, colour_table) = (
            device.uniform(&RasterParams { level: region.level, left, top }),
            colour_table.map(|colour_table| device.uniform(&colour_table.by_code)),
        );
        for (nth, slab) in planes[0].slabs.iter().enumerate() {
            let layout = device.uniform(&slab.layout);
            let mut resources = vec![layout.as_entire_binding(), blocks.as_entire_binding(), TextureView(&slab.view)];
            if let Some(colour_table) = &colour_table {
                resources.push(colour_table.as_entire_binding());
                resources.extend(planes.iter().map(|plane| TextureView(&plane.slabs[nth].view)));
            }
            // Submit at once, before the plane goes back to the engine, so that this draw runs before any step that
            // overwrites the plane.
            ScreenDraw::new(device, pipeline, (0..).zip(resources), corner, region.size).submit(device, &self.texture);
        }
        device.check()
    }
}
