//! Draws the worlds, and egui's controls over them. The same code draws to the window, a screenshot, a recording or a
//! test's picture.

use std::collections::HashMap;
use std::sync::Arc;

use egui::epaint::ImageDelta;
use egui::{ClippedPrimitive, PaintCallback, PaintCallbackInfo, TextureId, TexturesDelta};
use egui_wgpu::{Callback, CallbackResources, CallbackTrait};

use crate::error::Result;
use crate::gpu::Device;
use crate::render::{self, Image, Renderer, ScreenDraw};

/// Whether the left and the right canvas each have a picture to show. A view that is not split uses only the first.
pub(crate) type ShownHalves = [bool; 2];

/// Owns the renderers of one window or screen.
pub(crate) struct Compositor {
    device: Arc<Device>,
    format: wgpu::TextureFormat,
    /// The renderers of the left and right canvases.
    pub(crate) halves: [Renderer; 2],
    pub(crate) minimap: Renderer,
    controls: egui_wgpu::Renderer,
    /// The textures that egui released in the last frame. That frame may still draw with them, so they are freed only
    /// in the next frame.
    unused: Vec<TextureId>,
    /// Each texture's last whole image and the changes since. egui sends these only once, so they are kept in order to
    /// rebuild the textures if the graphics device is lost and replaced.
    images: HashMap<TextureId, Vec<ImageDelta>>,
}

/// The contents of one frame: which canvases to draw, and the controls to draw over them.
pub(crate) struct Composition {
    pub(crate) halves: ShownHalves,
    pub(crate) controls: Vec<ClippedPrimitive>,
    pub(crate) pixel_ratio: f32,
}

/// A rectangle of the window, in device pixels.
#[derive(Clone, Copy)]
pub(crate) struct PixelArea {
    pub(crate) corner: [u32; 2],
    pub(crate) size: [u32; 2],
}

/// An egui callback that draws the minimap's cells. They are drawn among the controls, so that they cover the selection
/// and the labels, but not the menus.
pub(crate) struct MinimapCells;

impl MinimapCells {
    pub(crate) fn at(place: egui::Rect) -> PaintCallback {
        Callback::new_paint_callback(place, Self)
    }
}

impl CallbackTrait for MinimapCells {
    fn paint(&self, info: PaintCallbackInfo, pass: &mut wgpu::RenderPass<'static>, resources: &CallbackResources) {
        if let Some(Some(picture)) = resources.get::<Option<ScreenDraw>>() {
            picture.draw_within(pass, info.screen_size_px);
        }
    }
}

impl Compositor {
    pub(crate) fn new(device: &Arc<Device>, format: wgpu::TextureFormat) -> Self {
        let [left, right, minimap] = [(); 3].map(|()| Renderer::new(device, format));
        let controls = egui_wgpu::Renderer::new(&device.raw, format, Default::default());
        let (unused, images) = Default::default();
        Self { device: device.clone(), format, halves: [left, right], minimap, controls, unused, images }
    }

    /// Rebuilds the renderers and textures on the device that has replaced a lost one. Returns false if the compositor
    /// is already on `device`.
    pub(crate) fn move_to(&mut self, device: &Arc<Device>, format: wgpu::TextureFormat) -> bool {
        if Arc::ptr_eq(device, &self.device) {
            return false;
        }
        let old = std::mem::replace(self, Self::new(device, format));
        self.unused = old.unused;
        for (id, changes) in old.images {
            changes.into_iter().for_each(|change| self.change_texture(id, change));
        }
        true
    }

    /// Applies egui's changes to its textures. Call this once for each of egui's frames, before drawing it.
    pub(crate) fn update_textures(&mut self, changes: &mut TexturesDelta) {
        for id in self.unused.drain(..) {
            self.controls.free_texture(&id);
            self.images.remove(&id);
        }
        for (id, changes) in changes.set.drain() {
            changes.into_iter().for_each(|change| self.change_texture(id, change));
        }
        self.unused.extend(std::mem::take(&mut changes.free));
    }

    fn change_texture(&mut self, id: TextureId, change: ImageDelta) {
        self.controls.update_texture(&self.device.raw, &self.device.queue, id, &change);
        let changes = self.images.entry(id).or_default();
        changes.retain(|_| !change.is_whole());
        changes.push(change);
    }

    /// Records the commands that draw a frame to `target`. Draws nothing if the device has been lost.
    pub(crate) fn draw(
        &mut self,
        composition: &Composition,
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
    ) {
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point: composition.pixel_ratio };
        let Device { raw, queue, .. } = &*self.device;
        if self
            .device
            .guarded(|| self.controls.update_buffers(raw, queue, encoder, &composition.controls, &screen))
            .is_err()
        {
            return;
        }
        self.controls.callback_resources.insert(self.minimap.prepared().cloned());
        let mut pass = render::begin_pass(encoder, target, false);
        for (renderer, _) in self.halves.iter().zip(composition.halves).filter(|&(_, is_shown)| is_shown) {
            renderer.prepared().into_iter().for_each(|picture| picture.draw_within(&mut pass, size_in_pixels));
        }
        self.controls.render(&mut pass, &composition.controls, &screen);
    }

    /// Draws a frame off screen, and reads one area of it back into main memory.
    pub(crate) fn image(&mut self, composition: &Composition, area: PixelArea) -> Result<Image> {
        let PixelArea { corner, size } = area;
        let (device, whole) = (self.device.clone(), [0, 1].map(|axis| corner[axis] + size[axis]));
        render::read_picture(&device, self.format, whole, corner, size, |encoder, target| {
            self.draw(composition, encoder, target)
        })
    }
}
