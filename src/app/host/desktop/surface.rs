//! The window's graphics device and surface, which put each frame on the screen.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use crate::app::canvas::compositor::{Composition, Compositor};
use crate::error::{Error, Result};
use crate::gpu::{Device, adapter};

pub(super) struct Surface {
    pub(super) compositor: Compositor,
    pub(super) device: Arc<Device>,
    /// The wgpu surface. It is `None` from when it is lost until the next frame, because some systems refuse a new
    /// surface while the old one exists.
    raw: Option<wgpu::Surface<'static>>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// Whether the last frame's texture was suboptimal for the window.
    was_suboptimal: bool,
}

impl Surface {
    pub(super) fn new(window: &Arc<Window>, display: OwnedDisplayHandle, adapter_name: Option<&str>) -> Result<Self> {
        let (instance, mut adapters) = adapter::discover(Some(display));
        // Without any driver, creating the surface fails too. Its error is checked later, because the missing driver is
        // the better message.
        let raw = instance.create_surface(window.clone());
        adapters.retain(|adapter| raw.as_ref().is_ok_and(|raw| adapter.is_surface_supported(raw)));
        let device = Device::open(&instance, adapter::select(adapters, adapter_name)?)?;
        device.presents.store(true, Ordering::Relaxed);
        let raw = raw.map_err(cannot_draw)?;
        let configuration = configuration_for(&raw, &device)?;
        let compositor = Compositor::new(&device, configuration.format);
        Ok(Self { compositor, device, raw: Some(raw), configuration, is_configured: false, was_suboptimal: false })
    }

    /// If the device has been lost, moves to its replacement. Returns whether it did.
    pub(super) fn replace_lost_device(&mut self, window: &Arc<Window>) -> Result<bool> {
        if self.device.check().is_ok() {
            return Ok(false);
        }
        // A swapchain belongs to its device, so the surface has to be made again too.
        self.device.guarded(|| self.raw = None).unwrap_or_default();
        let device = self.device.working()?;
        let raw = device.instance.create_surface(window.clone()).map_err(cannot_draw)?;
        self.configuration = configuration_for(&raw, &device)?;
        self.compositor.move_to(&device, self.configuration.format);
        (self.device, self.raw, self.is_configured) = (device, Some(raw), false);
        Ok(true)
    }

    /// Draws a frame and shows it. Returns false if the window could not take a frame this time.
    pub(super) fn present(&mut self, window: &Arc<Window>, composition: &Composition) -> Result<bool> {
        let (target, mut encoder) =
            (self.acquire(window)?, self.device.raw.create_command_encoder(&Default::default()));
        if let Some(target) = &target {
            self.compositor.draw(composition, &mut encoder, &target.texture.create_view(&Default::default()));
        }
        // The commands are submitted even if nothing was drawn, because wgpu holds this frame's uploads until a
        // submission.
        self.device.queue.submit([encoder.finish()]);
        let is_shown = target.is_some();
        if let Some(target) = target {
            window.pre_present_notify();
            self.device.queue.present(target);
        }
        self.device.check().map(|()| is_shown)
    }

    fn acquire(&mut self, window: &Arc<Window>) -> Result<Option<wgpu::SurfaceTexture>> {
        let raw = match &mut self.raw {
            Some(raw) => raw,
            lost => lost.insert(self.device.instance.create_surface(window.clone()).map_err(cannot_draw)?),
        };
        let longest = self.device.raw.limits().max_texture_dimension_2d;
        let [width, height] = <[u32; 2]>::from(window.inner_size()).map(|side| side.clamp(1, longest));
        if !self.is_configured || (width, height) != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height, self.is_configured) = (width, height, true);
            self.device.exclusively(|device| raw.configure(device, &self.configuration));
            self.device.check()?;
        }
        let was_suboptimal = std::mem::take(&mut self.was_suboptimal);
        Ok(match raw.get_current_texture() {
            CurrentSurfaceTexture::Success(target) => Some(target),
            CurrentSurfaceTexture::Suboptimal(target) => {
                // A suboptimal surface is configured again for the next frame. If it stays suboptimal it is left so,
                // because configuring waits for the device and would slow every frame.
                (self.is_configured, self.was_suboptimal) = (was_suboptimal, true);
                Some(target)
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => None,
            CurrentSurfaceTexture::Outdated => {
                self.is_configured = false;
                None
            }
            CurrentSurfaceTexture::Lost => {
                (self.raw, self.is_configured) = (None, false);
                None
            }
            CurrentSurfaceTexture::Validation => {
                self.device.check()?;
                return Err(cannot_draw("its surface is no longer valid"));
            }
        })
    }
}

fn configuration_for(surface: &wgpu::Surface, device: &Device) -> Result<wgpu::SurfaceConfiguration> {
    let default = surface
        .get_default_config(&device.adapter, 1, 1)
        .ok_or_else(|| cannot_draw("the adapter does not support it"))?;
    let format = egui_wgpu::preferred_framebuffer_format(&surface.get_capabilities(&device.adapter).formats)
        .map_err(cannot_draw)?;
    Ok(wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::Fifo, ..default })
}

fn cannot_draw(why: impl std::fmt::Display) -> Error {
    Error::device(format!("cannot draw to the window: {why}"))
}
