//! The raster of one layer, kept in a texture for as long as it still covers the view.

use num_traits::ToPrimitive;
use wgpu::BindingResource::TextureView;

use super::screen_pipeline;
use crate::engine::Drawable;
use crate::engine::gpu::uniform::uniform;
use crate::engine::gpu::{Device, PLANE_SOURCE, Plane};
use crate::error::Result;
use crate::view::{self, Camera, Extent, Framing, Pixels, Region};
use crate::world::{Layer, Topology};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::R8Unorm;

uniform! {
    /// The size of a raster, and the two mappings onto it.
    pub(super) struct Placement {
        width: f32,
        height: f32,
        start_x: f32,
        start_y: f32,
        seam_x: f32,
        seam_y: f32,
        period_x: f32,
        period_y: f32,
        restart_x: f32,
        restart_y: f32,
    }
}

uniform! {
    struct Blocks {
        level: u32,
        left: u32,
        top: u32,
    }
}

pub(super) struct LayerRaster {
    pub(super) texture: wgpu::TextureView,
    /// What the texture holds, and of which version of the layer.
    made: Option<(Region, u64)>,
    /// Compiled only if a layer is ever on the device.
    from_plane: Option<wgpu::RenderPipeline>,
}

impl LayerRaster {
    pub(super) fn new(device: &Device) -> Self {
        Self { texture: texture(device, [1, 1]), made: None, from_plane: None }
    }

    /// Brings the texture up to date. `version` changes whenever the cells do.
    pub(super) fn update(
        &mut self,
        device: &Device,
        cells: &Drawable,
        version: u64,
        sight: (&Camera, Pixels, Topology),
    ) -> Result<(Placement, f64)> {
        let (camera, view, topology) = sight;
        let area = match cells {
            Drawable::Host(Layer::Tree(tree)) => tree.frame().rect(),
            Drawable::Host(Layer::Bitmap(bitmap)) => bitmap.grid().rect(),
            Drawable::Host(Layer::Soup(soup)) => soup.area.rect(),
            Drawable::Device(plane) => plane.layout.grid().rect(),
        };
        let framing = Framing::new(camera, view, &Extent { area, wraps: topology.wraps() });
        let kept = self.made.take().filter(|(_, made)| *made == version).map(|(region, _)| region);
        let region = match kept {
            _ if matches!(cells, Drawable::Host(layer) if layer.is_blank()) => Region::default(),
            Some(region) if framing.is_within(&region) => region,
            kept => {
                // A dense raster costs a read of all its cells, so one that is being panned over gets a margin.
                let is_panning = kept.is_some_and(|kept| kept.level == framing.region(0).level);
                let is_dense = !matches!(cells, Drawable::Host(Layer::Tree(_)));
                let longest = view[0].max(view[1]) as u32;
                let room = device.raw.limits().max_texture_dimension_2d.saturating_sub(longest + 4) / 2;
                let region = framing.region(if is_panning && is_dense { room.min(longest / 4) } else { 0 });
                self.fill(device, cells, &region)?;
                region
            }
        };
        let [x, y] = framing.mapping(&region);
        let placement = Placement {
            width: region.size[0] as f32,
            height: region.size[1] as f32,
            start_x: x.start as f32,
            start_y: y.start as f32,
            seam_x: x.seam as f32,
            seam_y: y.seam as f32,
            period_x: x.period as f32,
            period_y: y.period as f32,
            restart_x: x.restart as f32,
            restart_y: y.restart as f32,
        };
        self.made = Some((region, version));
        Ok((placement, framing.blocks_per_pixel))
    }

    fn fill(&mut self, device: &Device, cells: &Drawable, region: &Region) -> Result<()> {
        let ([width, height], held) = (region.size, self.texture.texture().size());
        if width == 0 || height == 0 {
            return Ok(());
        }
        if width > held.width || height > held.height {
            self.texture = texture(device, [width.max(held.width), height.max(held.height)]);
        }
        match cells {
            Drawable::Device(plane) => self.fill_from_plane(device, plane, region),
            Drawable::Host(layer) => {
                let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(width), ..Default::default() };
                let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
                device.queue.write_texture(
                    self.texture.texture().as_image_copy(),
                    &view::raster(layer, region)?,
                    layout,
                    size,
                );
            }
        }
        device.check()
    }

    fn fill_from_plane(&mut self, device: &Device, plane: &Plane, region: &Region) {
        let pipeline = self.from_plane.get_or_insert_with(|| {
            screen_pipeline(
                device,
                &[&PLANE_SOURCE, Blocks::WGSL, include_str!("../../shaders/density.wgsl")].join("\n"),
                FORMAT,
            )
        });
        let [left, top] = region.first.each_ref().map(|first| first.to_u32().unwrap_or(0));
        let (layout, blocks) =
            (device.uniform(&plane.layout), device.uniform(&Blocks { level: region.level, left, top }));
        let resources = [layout.as_entire_binding(), blocks.as_entire_binding(), TextureView(&plane.view)];
        let bindings = device.bind(&pipeline.get_bind_group_layout(0), (0..).zip(resources));
        let mut encoder = device.raw.create_command_encoder(&Default::default());
        let mut pass = super::begin_pass(&mut encoder, &self.texture);
        pass.set_scissor_rect(0, 0, region.size[0], region.size[1]);
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &bindings, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        // Submitted while the plane is still on loan, so that it comes before any step that overwrites it.
        device.queue.submit([encoder.finish()]);
    }
}

fn texture(device: &Device, [width, height]: [u32; 2]) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    let usage = Usage::TEXTURE_BINDING | Usage::COPY_DST | Usage::RENDER_ATTACHMENT;
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    device
        .raw
        .create_texture(&crate::engine::gpu::texture_descriptor(size, FORMAT, usage))
        .create_view(&Default::default())
}
