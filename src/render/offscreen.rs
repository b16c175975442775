//! Pictures in main memory, made wherever the cells are.

use super::image::Image;
#[cfg(feature = "gpu")]
use super::renderer::Renderer;
use super::request::RenderRequest;
use super::software;

use crate::engine::Drawable;
use crate::error::Result;

#[derive(Default)]
pub(crate) struct OffscreenRenderer {
    /// Only once cells on a device have been drawn.
    #[cfg(feature = "gpu")]
    on_device: Option<Renderer>,
}

impl OffscreenRenderer {
    pub(crate) fn render(&mut self, request: &RenderRequest) -> Result<Image> {
        let request = &RenderRequest { corner: [0; 2], ..*request };
        match (&request.cells.live, &request.cells.obstacles) {
            (Drawable::Host(_), Drawable::Host(_)) => software::paint(request),
            #[cfg(feature = "gpu")]
            (Drawable::Device(plane), _) | (_, Drawable::Device(plane)) => {
                self.on_device.take_if(|renderer| renderer.has_lost_device());
                let renderer =
                    self.on_device.get_or_insert_with(|| Renderer::new(&plane.device, wgpu::TextureFormat::Rgba8Unorm));
                renderer.prepare(request)?;
                renderer.image()
            }
        }
    }
}
