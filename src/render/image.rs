//! A picture in main memory.

use std::io::Write;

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
