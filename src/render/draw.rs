//! Runs a fragment shader over a rectangle of a render target, and reads a target back to main memory.

use std::sync::Arc;

use super::image::Image;
use crate::error::Result;
use crate::gpu::{Device, texture_descriptor};

/// Starts a render pass over a target. The target is cleared first unless `keeps` is set.
pub(crate) fn begin_pass(
    encoder: &mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    keeps: bool,
) -> wgpu::RenderPass<'static> {
    let ops =
        if keeps { wgpu::Operations { load: wgpu::LoadOp::Load, ..Default::default() } } else { Default::default() };
    let attachment = wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops };
    encoder
        .begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments: &[Some(attachment)], ..Default::default() })
        .forget_lifetime()
}

/// Compiles a pipeline that runs the fragment shader `entry` of `source` for every pixel.
pub(super) fn screen_pipeline(
    device: &Device,
    source: &str,
    entry: &str,
    format: wgpu::TextureFormat,
) -> wgpu::RenderPipeline {
    let module = &device.shader(&[source, include_str!("../../shaders/screen.wgsl")].join("\n"));
    let targets = &[Some(format.into())];
    device.raw.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(entry),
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

/// Creates a texture that can be drawn to, sampled and copied.
pub(super) fn texture(device: &Device, [width, height]: [u32; 2], format: wgpu::TextureFormat) -> wgpu::TextureView {
    use wgpu::TextureUsages as Usage;
    let usage = Usage::TEXTURE_BINDING | Usage::COPY_SRC | Usage::COPY_DST | Usage::RENDER_ATTACHMENT;
    let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
    device.raw.create_texture(&texture_descriptor(size, format, usage)).create_view(&Default::default())
}

/// A pipeline with its resources, ready to fill a part of a target.
#[derive(Clone)]
pub(crate) struct ScreenDraw {
    pipeline: wgpu::RenderPipeline,
    bindings: wgpu::BindGroup,
    pub(super) corner: [u32; 2],
    pub(super) size: [u32; 2],
}

impl ScreenDraw {
    pub(super) fn new<'a>(
        device: &Device,
        pipeline: &wgpu::RenderPipeline,
        resources: impl IntoIterator<Item = (u32, wgpu::BindingResource<'a>)>,
        corner: [u32; 2],
        size: [u32; 2],
    ) -> Self {
        Self {
            pipeline: pipeline.clone(),
            bindings: device.bind(&pipeline.get_bind_group_layout(0), resources),
            corner,
            size,
        }
    }

    /// Records the draw call in a pass whose target has the size `target`. Draws nothing if the target has shrunk so
    /// that the rectangle does not fit.
    pub(crate) fn draw_within(&self, pass: &mut wgpu::RenderPass, target: [u32; 2]) {
        if (0..2).all(|axis| self.corner[axis] + self.size[axis] <= target[axis]) {
            self.draw(pass);
        }
    }

    fn draw(&self, pass: &mut wgpu::RenderPass) {
        pass.set_scissor_rect(self.corner[0], self.corner[1], self.size[0], self.size[1]);
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..3, 0..1);
    }

    /// Draws over a target in a submission of its own, and keeps the rest of the target as it is.
    pub(super) fn submit(&self, device: &Device, target: &wgpu::TextureView) {
        let mut encoder = device.raw.create_command_encoder(&Default::default());
        self.draw(&mut begin_pass(&mut encoder, target, true));
        device.queue.submit([encoder.finish()]);
    }
}

/// Lets `draw` fill a new target of the size `whole`, and copies the rectangle at `x`, `y` to main memory.
pub(crate) fn read_picture(
    device: &Arc<Device>,
    format: wgpu::TextureFormat,
    whole: [u32; 2],
    [x, y]: [u32; 2],
    [width, height]: [u32; 2],
    draw: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::TextureView),
) -> Result<Image> {
    let (target, pitch) =
        (texture(device, whole, format), (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT));
    let bytes = device.read_back(u64::from(pitch) * u64::from(height), |encoder, buffer| {
        draw(encoder, &target);
        let source =
            wgpu::TexelCopyTextureInfo { origin: wgpu::Origin3d { x, y, z: 0 }, ..target.texture().as_image_copy() };
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
        let size = wgpu::Extent3d { width, height, depth_or_array_layers: 1 };
        encoder.copy_texture_to_buffer(source, wgpu::TexelCopyBufferInfo { buffer, layout }, size);
    })?;
    let order = if format == wgpu::TextureFormat::Bgra8Unorm { [2, 1, 0] } else { [0, 1, 2] };
    let pixels = bytes.chunks(pitch as usize).flat_map(|row| &row.as_chunks::<4>().0[..width as usize]);
    Ok(Image { size: [width, height], pixels: pixels.map(|pixel| order.map(|at| pixel[at])).collect() })
}
