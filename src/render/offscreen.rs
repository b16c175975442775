//! Makes a picture in main memory, on the graphics device if the cells are there and otherwise on the processor.

use super::image::Image;
#[cfg(feature = "gpu")]
use super::renderer::Renderer;
use super::request::RenderRequest;
use super::software;

use crate::engine::Drawable;
use crate::error::Result;
use crate::memory::Budget;

#[derive(Default)]
pub(crate) struct OffscreenRenderer {
    /// The renderer for cells on a graphics device. It is created when such cells are first drawn.
    #[cfg(feature = "gpu")]
    on_device: Option<Renderer>,
}

impl OffscreenRenderer {
    /// Returns whether the cells are on a graphics device that has room to draw the picture. A device draws the whole
    /// picture at once, not in bands.
    #[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
    pub(crate) fn fits_on_device(request: &RenderRequest, budget: Budget) -> bool {
        request.cells.iter().any(|plane| match plane {
            Drawable::Host(_) => false,
            #[cfg(feature = "gpu")]
            Drawable::Device(plane) => {
                /// The memory that drawing takes for each pixel. It covers the render target, the rasters, the buffer
                /// that is read back, and two copies of that buffer.
                const PIXEL_BYTES: u64 = 24;
                /// A picture of up to this many pixels is allowed whatever the budget, because the memory for one of
                /// the default size counts as part of the program's fixed overhead.
                const ALWAYS_PIXELS: u64 = 1 << 20;
                let (limits, [width, height]) = (&plane.device.limits, request.square_size().map(u64::from));
                let room = budget.available().min(limits.max_buffer_size) / PIXEL_BYTES;
                width.max(height) <= Renderer::longest_side(&plane.device).into()
                    && width * height <= room.max(ALWAYS_PIXELS)
            }
        })
    }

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
