//! Trails and calm mode, which both draw from a memory of earlier pictures.
//!
//! The memory is a texture the size of the view, so it costs the same for every world and engine. It is moved and
//! scaled with the camera.

use num_bigint::BigUint;
use wgpu::BindingResource::{self, Sampler, TextureView};

use super::draw::{ScreenDraw, screen_pipeline, texture};
use super::request::RenderRequest;
use super::shader::WORLD_SOURCE;
use crate::gpu::Device;
use crate::uniform::uniform;
use crate::view::Camera;

/// With eight bits a slow fade would stall short of its end.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba16Float;
/// What is left of a trail after each new generation that is shown.
const TRAIL_FADE: f32 = 0.97;

pub(crate) struct Effects {
    pub(crate) has_trails: bool,
    /// How much of the new picture is mixed into the last; all of it unless calm mode is on.
    pub(crate) freshness: f32,
    pub(crate) generation: BigUint,
}

uniform! {
    pub(super) struct AfterglowParams {
        /// Takes a pixel of this view to the last.
        zoom: f32,
        shift_x: f32,
        shift_y: f32,
        freshness: f32,
        /// What the trails are multiplied by, and how much live cells add to them.
        fade: f32,
        deposit: f32,
    }
}

pub(super) struct Afterglow {
    remember: wgpu::RenderPipeline,
    show: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    /// The newer one first.
    memories: [wgpu::TextureView; 2],
    /// What the newer one is of.
    last: Option<(Camera, BigUint)>,
}

impl Afterglow {
    pub(super) fn new(device: &Device, target: wgpu::TextureFormat) -> Self {
        let smooth = wgpu::FilterMode::Linear;
        let source = [&WORLD_SOURCE, AfterglowParams::WGSL, include_str!("../../shaders/afterglow.wgsl")].join("\n");
        Self {
            remember: screen_pipeline(device, &source, "remember", FORMAT),
            show: screen_pipeline(device, &source, "show_memory", target),
            sampler: device.raw.create_sampler(&wgpu::SamplerDescriptor {
                mag_filter: smooth,
                min_filter: smooth,
                ..Default::default()
            }),
            memories: [(); 2].map(|()| texture(device, [1, 1], FORMAT)),
            last: None,
        }
    }

    /// Adds a picture to the memory, and returns what shows it. `world` is the resources of `shaders/world.wgsl`.
    pub(super) fn update(
        &mut self,
        device: &Device,
        request: &RenderRequest,
        effects: &Effects,
        world: [BindingResource; 5],
    ) -> ScreenDraw {
        let held = self.memories[0].texture();
        if [held.width(), held.height()] != request.size {
            (self.memories, self.last) = ([(); 2].map(|()| texture(device, request.size, FORMAT)), None);
        }
        let (params, view) = (device.uniform(&self.params(request, effects)), world[0].clone());
        self.memories.swap(0, 1);
        let own = [TextureView(&self.memories[1]), Sampler(&self.sampler), params.as_entire_binding()];
        let resources = (0..).zip(world.into_iter().chain(own));
        ScreenDraw::new(device, &self.remember, resources, ([0; 2], request.size)).submit(device, &self.memories[0]);
        self.last = Some((request.camera.clone(), effects.generation.clone()));
        ScreenDraw::new(
            device,
            &self.show,
            [(0, view), (5, TextureView(&self.memories[0]))],
            (request.corner, request.size),
        )
    }

    fn params(&self, request: &RenderRequest, effects: &Effects) -> AfterglowParams {
        let deposit = f32::from(effects.has_trails);
        // Nothing is remembered across a step back in time.
        let Some((camera, generation)) = self.last.as_ref().filter(|(_, generation)| *generation <= effects.generation)
        else {
            return AfterglowParams { freshness: 1.0, deposit, ..AfterglowParams::default() };
        };
        let zoom = (request.camera.scale() - camera.scale()).clamp(-20.0, 20.0).exp2();
        let shift = |axis: usize| {
            camera.pixel_of_centre(request.camera)[axis] + f64::from(request.size[axis]) / 2.0 * (1.0 - zoom)
        };
        let is_new = *generation < effects.generation;
        AfterglowParams {
            zoom: zoom as f32,
            shift_x: shift(0) as f32,
            shift_y: shift(1) as f32,
            freshness: effects.freshness,
            fade: deposit * if is_new { TRAIL_FADE } else { 1.0 },
            deposit: deposit * f32::from(is_new),
        }
    }
}
