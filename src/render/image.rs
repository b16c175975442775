//! A picture in main memory.

use std::io::Write;

use crate::error::{Error, ErrorKind, Result};

pub(crate) struct Image {
    pub(crate) size: [u32; 2],
    /// Red, green and blue, row by row.
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Image {
    /// Cut, or filled out with a colour, to another size.
    #[cfg(feature = "window")]
    pub(crate) fn centred_in(self, size: [u32; 2], background: [u8; 3]) -> Self {
        if size == self.size {
            return self;
        }
        let own = |place: u32, axis: usize| {
            (place + self.size[axis] / 2).checked_sub(size[axis] / 2).filter(|&own| own < self.size[axis])
        };
        let pixel =
            |x, y| own(x, 0).zip(own(y, 1)).map_or(background, |(x, y)| self.pixels[(y * self.size[0] + x) as usize]);
        Self {
            size,
            pixels: (0..size[1]).flat_map(|y| (0..size[0]).map(move |x| (x, y))).map(|(x, y)| pixel(x, y)).collect(),
        }
    }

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
