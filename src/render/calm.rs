//! Calm mode, which blends each picture into a memory of earlier ones.
//!
//! The memory is a texture the size of the view, so it costs the same for every world and engine. It is moved and
//! scaled with the camera.

use wgpu::BindingResource::{self, Sampler, TextureView};

use super::draw::{ScreenDraw, texture};
use super::request::RenderRequest;
use super::shader::{ShaderParts, ViewPipelines};
use crate::gpu::Device;
use crate::uniform::uniform;
use crate::view::Camera;

/// The format of the memory textures. With only eight bits to a channel, a slow fade would stall short of its end.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;

uniform! {
    pub(super) struct CalmParams {
        /// The scale and the shift that map a pixel of this frame to the same place in the previous frame.
        zoom: f32,
        shift_x: f32,
        shift_y: f32,
        /// The weight of the new picture in the blend, from 0 to 1.
        freshness: f32,
    }
}

pub(super) struct CalmMemory {
    remember: ViewPipelines,
    show: ViewPipelines,
    sampler: wgpu::Sampler,
    /// The two textures that the memory alternates between. The first holds the latest frame.
    memories: [wgpu::TextureView; 2],
    /// The camera of the latest frame.
    last_camera: Option<Camera>,
}

impl CalmMemory {
    pub(super) fn source(parts: ShaderParts) -> String {
        [&parts.source(), CalmParams::WGSL, include_str!("../../shaders/calm.wgsl")].join("\n")
    }

    pub(super) fn new(device: &Device, target: wgpu::TextureFormat) -> Self {
        let smooth = wgpu::FilterMode::Linear;
        Self {
            remember: ViewPipelines::new(Self::source, "remember", FORMAT),
            show: ViewPipelines::new(Self::source, "show_memory", target),
            sampler: device.raw.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: smooth,
                min_filter: smooth,
                ..Default::default()
            }),
            memories: [(); 2].map(|()| texture(device, [1, 1], FORMAT)),
            last_camera: None,
        }
    }

    /// Blends a new picture into the memory, and returns the draw call that shows the result. `world` holds the
    /// resources of `shaders/world.wgsl`, in the order of their bindings.
    pub(super) fn update(
        &mut self,
        device: &Device,
        request: &RenderRequest,
        freshness: f32,
        parts: ShaderParts,
        world: Vec<BindingResource>,
    ) -> ScreenDraw {
        let held = self.memories[0].texture();
        if [held.width(), held.height()] != request.size {
            (self.memories, self.last_camera) = ([(); 2].map(|()| texture(device, request.size, FORMAT)), None);
        }
        let (params, view) = (device.uniform(&self.params(request, freshness)), world[0].clone());
        self.memories.swap(0, 1);
        let own = [TextureView(&self.memories[1]), Sampler(&self.sampler), params.as_entire_binding()];
        let resources = (0..).zip(world.into_iter().chain(own));
        let remember = self.remember.get(device, parts.for_cells());
        ScreenDraw::new(device, remember, resources, [0; 2], request.size).submit(device, &self.memories[0]);
        self.last_camera = Some(request.camera.clone());
        let show = self.show.get(device, parts.for_lines());
        ScreenDraw::new(device, show, [(0, view), (14, TextureView(&self.memories[0]))], request.corner, request.size)
    }

    fn params(&self, request: &RenderRequest, freshness: f32) -> CalmParams {
        let Some(camera) = &self.last_camera else { return CalmParams { freshness: 1.0, ..CalmParams::default() } };
        let zoom = (request.camera.scale() - camera.scale()).clamp(-20.0, 20.0).exp2();
        let shift = |axis: usize| {
            camera.pixel_of_centre(request.camera)[axis] + f64::from(request.size[axis]) / 2.0 * (1.0 - zoom)
        };
        CalmParams { zoom: zoom as f32, shift_x: shift(0) as f32, shift_y: shift(1) as f32, freshness }
    }
}
