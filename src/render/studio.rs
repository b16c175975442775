//! Pictures in main memory, made wherever the cells are.

use std::io::Write;

use super::{Renderer, Shot, software};
use crate::engine::Drawable;
use crate::error::{Error, ErrorKind, Result};

pub(crate) struct Image {
    pub(crate) size: [u32; 2],
    /// Red, green and blue, row by row.
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Image {
    pub(crate) fn write_png(&self, out: impl Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.map_err(|error| Error::new(ErrorKind::Io, error.to_string()))
    }
}

#[derive(Default)]
pub(crate) struct Studio {
    /// Only once cells on a device have been drawn.
    renderer: Option<Renderer>,
}

impl Studio {
    pub(crate) fn shoot(&mut self, shot: &Shot) -> Result<Image> {
        let shot = &Shot { corner: [0; 2], ..*shot };
        match (&shot.scene.live, &shot.scene.obstacles) {
            (Drawable::Host(live), Drawable::Host(obstacles)) => software::paint(shot, [live, obstacles]),
            (Drawable::Device(plane), _) | (_, Drawable::Device(plane)) => {
                let renderer =
                    self.renderer.get_or_insert_with(|| Renderer::new(&plane.device, wgpu::TextureFormat::Rgba8Unorm));
                renderer.prepare(shot, None)?;
                renderer.image()
            }
        }
    }
}
