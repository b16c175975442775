//! The sheet of icons that a picture uses, kept in a texture.

use std::sync::Arc;

use super::draw::texture;
use super::icons::ShownIcons;
use crate::gpu::Device;
use crate::rule::IconSet;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(super) struct IconTexture {
    pub(super) texture: wgpu::TextureView,
    /// The icons that the texture holds, and their side in pixels.
    held: Option<(Arc<IconSet>, usize)>,
}

impl IconTexture {
    pub(super) fn new(device: &Device) -> Self {
        Self { texture: texture(device, [1, 1], FORMAT), held: None }
    }

    pub(super) fn update(&mut self, device: &Device, icons: &ShownIcons) {
        let sheet = icons.sheet();
        if self.held.as_ref().is_some_and(|(set, side)| Arc::ptr_eq(set, &icons.set) && *side == sheet.side) {
            return;
        }
        let size = sheet.size().map(|side| side as u32);
        (self.texture, self.held) = (texture(device, size, FORMAT), Some((icons.set.clone(), sheet.side)));
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * size[0]), ..Default::default() };
        let target = self.texture.texture();
        device.queue.write_texture(target.as_image_copy(), sheet.pixels.as_flattened(), layout, target.size());
    }
}
