//! Puts the world and the controls on the screen.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::error::{Error, Result};
use crate::gpu::{Device, adapter};
use crate::render::{self, Renderer};

pub(super) struct Surface {
    device: Arc<Device>,
    raw: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// For the canvas and for the minimap.
    pub(super) renderers: [Renderer; 2],
    controls: egui_wgpu::Renderer,
}

impl Surface {
    pub(super) fn new(window: &Arc<Window>, display: OwnedDisplayHandle, adapter_name: Option<&str>) -> Result<Self> {
        let (instance, mut adapters) = adapter::discover(Some(display));
        // Without any driver there is no surface either, and the missing driver is the thing to say.
        let raw = instance.create_surface(window.clone());
        adapters.retain(|adapter| raw.as_ref().is_ok_and(|raw| adapter.is_surface_supported(raw)));
        let device = Device::open(adapter::select(adapters, adapter_name)?)?;
        device.presents.store(true, Ordering::Relaxed);
        let raw = raw.map_err(cannot_draw)?;
        let mut configuration = raw
            .get_default_config(&device.adapter, 1, 1)
            .ok_or_else(|| cannot_draw("the adapter does not support it"))?;
        configuration.format = egui_wgpu::preferred_framebuffer_format(&raw.get_capabilities(&device.adapter).formats)
            .map_err(cannot_draw)?;
        configuration.present_mode = wgpu::PresentMode::Fifo;
        let renderers = [(); 2].map(|()| Renderer::new(&device, configuration.format));
        let controls = egui_wgpu::Renderer::new(&device.raw, configuration.format, Default::default());
        Ok(Self { device, raw, configuration, is_configured: false, renderers, controls })
    }

    pub(super) fn device(&self) -> &Arc<Device> {
        &self.device
    }

    /// `layers` says which renderers have a picture to show. Returns false if the window could not take a picture just now.
    pub(super) fn present(
        &mut self,
        window: &Window,
        context: &egui::Context,
        mut output: egui::FullOutput,
        layers: [bool; 2],
    ) -> Result<bool> {
        let device = self.device.clone();
        for (id, changes) in output.textures_delta.set.drain() {
            changes.iter().for_each(|change| self.controls.update_texture(&device.raw, &device.queue, id, change));
        }
        let freed = std::mem::take(&mut output.textures_delta.free);
        let target = self.acquire(window.inner_size().into())?;
        let is_shown = target.is_some();
        if let Some(target) = target {
            let shapes = context.tessellate(output.shapes, output.pixels_per_point);
            let size_in_pixels = [target.texture.width(), target.texture.height()];
            let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: output.pixels_per_point };
            let mut encoder = device.raw.create_command_encoder(&Default::default());
            let uploads = self.controls.update_buffers(&device.raw, &device.queue, &mut encoder, &shapes, &screen);
            let mut pass = render::begin_pass(&mut encoder, &target.texture.create_view(&Default::default()), false);
            for (renderer, _) in self.renderers.iter().zip(layers).filter(|&(_, is_shown)| is_shown) {
                renderer.draw(&mut pass, size_in_pixels);
            }
            self.controls.render(&mut pass, &shapes, &screen);
            drop(pass);
            device.queue.submit(uploads.into_iter().chain([encoder.finish()]));
            window.pre_present_notify();
            device.queue.present(target);
        }
        freed.iter().for_each(|id| self.controls.free_texture(id));
        device.check()?;
        Ok(is_shown)
    }

    fn acquire(&mut self, size: [u32; 2]) -> Result<Option<wgpu::SurfaceTexture>> {
        let [width, height] = size.map(|side| side.clamp(1, self.device.raw.limits().max_texture_dimension_2d));
        if !self.is_configured || (width, height) != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height, self.is_configured) = (width, height, true);
            self.device.exclusively(|raw| self.raw.configure(raw, &self.configuration));
            self.device.check()?;
        }
        Ok(match self.raw.get_current_texture() {
            CurrentSurfaceTexture::Success(target) | CurrentSurfaceTexture::Suboptimal(target) => Some(target),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => None,
            CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Lost => {
                self.is_configured = false;
                None
            }
            CurrentSurfaceTexture::Validation => {
                self.device.check()?;
                return Err(cannot_draw("its surface is no longer valid"));
            }
        })
    }
}

fn cannot_draw(why: impl std::fmt::Display) -> Error {
    Error::device(format!("cannot draw to the window: {why}"))
}
