//! The web worker's graphics device, and its one canvas. The explorer and each embedded viewer are drawn on that canvas
//! in turn, which lets all the viewers on a page share one device.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;
use wgpu::CurrentSurfaceTexture;

use crate::app::canvas::compositor::{Composition, Compositor};
use crate::error::{Error, Result};
use crate::gpu::Device;
use crate::platform::threads::{self, block_on};

#[wasm_bindgen(raw_module = "../src/worker/outbox.ts")]
extern "C" {
    /// Takes any finished picture off the canvas, so that the next screen can be drawn on it.
    #[wasm_bindgen(js_name = freeCanvas)]
    fn free_canvas();
}

pub(super) struct Graphics {
    pub(super) device: Arc<Device>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// The number of requests for a replacement device that have failed in a row.
    attempts: u32,
}

impl Graphics {
    /// Opens a device on WebGPU or WebGL. A WebGL device can draw, but cannot run the `gpu` engine.
    pub(super) fn open(backend: wgpu::Backends, canvas: OffscreenCanvas) -> Result<Self> {
        let failed = |why: &dyn std::fmt::Display| Error::device(why.to_string());
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        (descriptor.backends, descriptor.flags) = (backend, wgpu::InstanceFlags::empty());
        let instance = wgpu::Instance::new(descriptor);
        let surface =
            instance.create_surface(wgpu::SurfaceTarget::OffscreenCanvas(canvas)).map_err(|why| failed(&why))?;
        let wanted = wgpu::RequestAdapterOptions {
            power_preference: wgpu::PowerPreference::HighPerformance,
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = block_on(instance.request_adapter(&wanted));
        let device = Device::open(&instance, adapter.map_err(|_| failed(&"the browser has no adapter for it here"))?)?;
        device.presents.store(true, Ordering::Relaxed);
        let mut configuration = surface
            .get_default_config(&device.adapter, 0, 0)
            .ok_or_else(|| failed(&"its adapter cannot draw to a canvas"))?;
        let formats = surface.get_capabilities(&device.adapter).formats;
        configuration.format = egui_wgpu::preferred_framebuffer_format(&formats).map_err(|why| failed(&why))?;
        Ok(Self { device, surface, configuration, attempts: 0 })
    }

    /// Whether the device has been lost, and another is worth asking for. WebGL's context cannot be replaced, and a
    /// browser stops giving devices to a page that keeps losing them.
    pub(super) fn may_recover(&self) -> bool {
        const MOST_ATTEMPTS: u32 = 20;
        self.device.check().is_err()
            && self.device.adapter.get_info().backend != wgpu::Backend::Gl
            && self.device.recent_failures + self.attempts < MOST_ATTEMPTS
    }

    /// If the device has been lost, moves to its replacement. Fails if there is no working device.
    pub(super) fn replace_lost_device(&mut self) -> Result<()> {
        if self.may_recover() {
            self.attempts += 1;
            (self.device, self.attempts) = (self.device.working()?, 0);
            // No picture has a width of 0, so this makes the next draw configure the canvas for the new device.
            self.configuration.width = 0;
        }
        self.device.check()
    }

    pub(super) fn compositor(&self) -> Compositor {
        Compositor::new(&self.device, self.configuration.format)
    }

    /// Moves a compositor to the present graphics device. Returns true if it was still on a device that has been lost
    /// and replaced.
    pub(super) fn adopt(&self, compositor: &mut Compositor) -> bool {
        compositor.move_to(&self.device, self.configuration.format)
    }

    /// Draws a frame on the canvas, from which the worker's TypeScript then takes the picture.
    pub(super) fn draw(
        &mut self,
        compositor: &mut Compositor,
        composition: &Composition,
        [width, height]: [u32; 2],
    ) -> Result<()> {
        free_canvas();
        if (width, height) != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.configure(&self.device.raw, &self.configuration);
        }
        let (CurrentSurfaceTexture::Success(target) | CurrentSurfaceTexture::Suboptimal(target)) =
            self.surface.get_current_texture()
        else {
            return self.device.check().and(Err(Error::device("the canvas was lost")));
        };
        let mut encoder = self.device.raw.create_command_encoder(&Default::default());
        compositor.draw(composition, &mut encoder, &target.texture.create_view(&Default::default()));
        self.device.queue.submit([encoder.finish()]);
        self.device.queue.present(target);
        self.device.check()
    }

    /// Calls `then` when the last frame's picture can be sent to the page. The page blocks if it gets a picture that is
    /// still being drawn. A software device is slow enough for that to matter, so its picture is waited for first. On
    /// any other device, `then` is called at once.
    pub(super) fn when_drawn(&self, then: impl FnOnce() + Send + 'static) {
        match self.device.is_software().then(|| self.device.submit(0, |_| {})) {
            Some(Ok(submission)) => drop(threads::spawn("picture", move || {
                // The error is ignored here, because the next frame reports a device that has failed.
                drop(submission.wait());
                then();
            })),
            _ => then(),
        }
    }
}
