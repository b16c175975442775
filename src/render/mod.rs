//! Draws a scene with wgpu, to any target. Cells that are on the device are drawn without leaving it.

mod layer;
pub(crate) mod palette;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;
use wgpu::BindingResource::TextureView;

use self::layer::{LayerRaster, Placement};
use self::palette::Palette;
use crate::engine::Scene;
use crate::engine::gpu::Device;
use crate::engine::gpu::uniform::uniform;
use crate::error::Result;
use crate::view::{Camera, Pixels};
use crate::world::geometry::Point;
use crate::world::{Census, Topology};

const TORUS: u32 = 1;
const BOUNDED: u32 = 2;

uniform! {
    /// Lengths and positions are in pixels, and positions count from the view's corner.
    struct View {
        /// The view's corner in the target.
        left: f32,
        top: f32,
        blocks_per_pixel: f32,
        /// 1 where a block is a few cells, and 0 where it is very many.
        graininess: f32,
        mean_shade: f32,
        contrast: f32,
        /// Sets one period of a torus apart from its copies, once most of it is in view.
        copy_dimming: f32,
        line_width: f32,
        line_strength: f32,
        /// A cell whose coordinates are multiples of ten.
        tenth_x: f32,
        tenth_y: f32,
        edges: u32,
        grid_left: f32,
        grid_top: f32,
        grid_right: f32,
        grid_bottom: f32,
        background: u32,
        sparse: u32,
        middle: u32,
        full: u32,
        obstacle: u32,
        line: u32,
        tenth_line: u32,
        edge: u32,
        outside: u32,
    }
}

/// One picture of a world.
pub(crate) struct Shot<'a> {
    pub(crate) scene: &'a Scene,
    /// Changes whenever the live cells do. The obstacles never change.
    pub(crate) version: u64,
    pub(crate) census: &'a Census,
    pub(crate) topology: Topology,
    pub(crate) camera: &'a Camera,
    /// The part of the target to fill, in pixels; not empty.
    pub(crate) corner: [u32; 2],
    pub(crate) size: [u32; 2],
    /// Pixels to a point, which sets the weight of lines.
    pub(crate) pixel_ratio: f32,
    pub(crate) palette: &'a Palette,
}

/// Draws the pictures of one world.
pub(crate) struct Renderer {
    device: Arc<Device>,
    pipeline: wgpu::RenderPipeline,
    live: LayerRaster,
    obstacles: LayerRaster,
}

impl Renderer {
    /// The target's format must not be sRGB: colours are written as they are to be shown.
    pub(crate) fn new(device: &Arc<Device>, format: wgpu::TextureFormat) -> Self {
        let constants = format!("const TORUS = {TORUS}u;\nconst BOUNDED = {BOUNDED}u;");
        let source = [View::WGSL, Placement::WGSL, &constants, include_str!("../../shaders/world.wgsl")].join("\n");
        let pipeline = screen_pipeline(device, &source, format);
        Self { device: device.clone(), pipeline, live: LayerRaster::new(device), obstacles: LayerRaster::new(device) }
    }

    /// Brings the rasters up to date, and returns the uniforms that place them.
    pub(crate) fn prepare(&mut self, shot: &Shot) -> Result<[wgpu::Buffer; 3]> {
        let (device, sight) = (&*self.device, (shot.camera, shot.size.map(f64::from), shot.topology));
        let (live, blocks_per_pixel) = self.live.update(device, &shot.scene.live, shot.version, sight)?;
        let (obstacles, _) = self.obstacles.update(device, &shot.scene.obstacles, 0, sight)?;
        Ok([device.uniform(&shot.view(blocks_per_pixel)), device.uniform(&live), device.uniform(&obstacles)])
    }

    pub(crate) fn draw(&mut self, shot: &Shot, pass: &mut wgpu::RenderPass) -> Result<()> {
        let (buffers, device) = (self.prepare(shot)?, &*self.device);
        let [view, live, obstacles] = buffers.each_ref().map(wgpu::Buffer::as_entire_binding);
        let resources = [view, TextureView(&self.live.texture), live, TextureView(&self.obstacles.texture), obstacles];
        pass.set_scissor_rect(shot.corner[0], shot.corner[1], shot.size[0], shot.size[1]);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &device.bind(&self.pipeline.get_bind_group_layout(0), (0..).zip(resources)), &[]);
        pass.draw(0..3, 0..1);
        device.check()
    }
}

impl Shot<'_> {
    /// Within the rectangle around the live cells, or on the plane within the view if that is larger.
    fn mean_density(&self) -> f64 {
        let Some(bounds) = &self.census.bounds else { return 0.0 };
        let fraction = (BigInt::from(self.census.population.clone()) << 32u32) / (&bounds.width * &bounds.height);
        let density = fraction.to_f64().unwrap_or(0.0) / 32f64.exp2();
        let in_view = (f64::from(self.size[1]) * self.camera.scale().exp2()).powi(2);
        let over_view = self.census.population.to_f64().unwrap_or(f64::INFINITY) / in_view;
        if self.topology == Topology::Unbounded { density.min(over_view) } else { density }
    }

    fn view(&self, blocks_per_pixel: f64) -> View {
        let half: Pixels = self.size.map(|side| f64::from(side) / 2.0);
        let pixel_of = |cell: &Point| [0, 1].map(|axis| (self.camera.pixel_of(cell)[axis] + half[axis]) as f32);
        let centre = self.camera.cell_at([0.0; 2], Topology::Unbounded);
        let in_grid = self.camera.cell_at([0.0; 2], self.topology);
        // On a torus, the copy that is in the middle of the view.
        let shift = centre.minus(&in_grid);
        let tens = |place: &BigInt| place - place.mod_floor(&10.into());
        let [tenth_x, tenth_y] = pixel_of(&Point::new(tens(&in_grid.x), tens(&in_grid.y)).plus(&shift));
        let corners = self.topology.grid().map(|grid| [grid.corner(), grid.rect().last().plus(&Point::new(1, 1))]);
        let [[grid_left, grid_top], [grid_right, grid_bottom]] =
            corners.unwrap_or_default().map(|corner| pixel_of(&corner.plus(&shift)));
        let points_per_cell = (-self.camera.scale()).exp2() as f32 / self.pixel_ratio;
        let level = self.camera.scale().ceil() as f32;
        let periods_across =
            (self.size[0] as f32 / (grid_right - grid_left)).min(self.size[1] as f32 / (grid_bottom - grid_top));
        let &Palette { background, sparse, middle, full, obstacle, line, tenth_line, edge, outside } = self.palette;
        View {
            left: self.corner[0] as f32,
            top: self.corner[1] as f32,
            blocks_per_pixel: blocks_per_pixel as f32,
            graininess: (1.0 - (level - 1.0) / 3.0).clamp(0.0, 1.0),
            mean_shade: self.mean_density().sqrt() as f32,
            contrast: ((level - 2.0).exp2() - 1.0).clamp(0.0, 15.0),
            copy_dimming: 0.6 * (2.0 * periods_across - 1.0).clamp(0.0, 1.0),
            line_width: self.pixel_ratio.round().max(1.0),
            line_strength: ((points_per_cell - 5.0) / 5.0).clamp(0.0, 1.0),
            tenth_x,
            tenth_y,
            edges: if self.topology.wraps() { TORUS } else { self.topology.grid().map_or(0, |_| BOUNDED) },
            grid_left,
            grid_top,
            grid_right,
            grid_bottom,
            background,
            sparse,
            middle,
            full,
            obstacle,
            line,
            tenth_line,
            edge,
            outside,
        }
    }
}

/// Starts a pass that clears its target.
pub(crate) fn begin_pass(encoder: &mut wgpu::CommandEncoder, target: &wgpu::TextureView) -> wgpu::RenderPass<'static> {
    let attachment = wgpu::RenderPassColorAttachment {
        view: target,
        depth_slice: None,
        resolve_target: None,
        ops: Default::default(),
    };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
        .forget_lifetime()
}

/// A pipeline that runs the `fragment` of `source` for every pixel.
fn screen_pipeline(device: &Device, source: &str, format: wgpu::TextureFormat) -> wgpu::RenderPipeline {
    let module = &device.shader(&[source, include_str!("../../shaders/screen.wgsl")].join("\n"));
    let targets = &[Some(format.into())];
    device.raw.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets,
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}
