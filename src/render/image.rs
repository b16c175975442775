//! A picture in main memory.

use std::io::Write;

use crate::error::{Error, ErrorKind, Result};

/// A picture, from [`World::render`](crate::World::render).
///
/// ```
/// let image = lifescope::World::default().render(&Default::default())?;
/// let [width, height] = image.size();
/// assert_eq!(image.pixels().len(), (width * height) as usize);
/// let mut png = Vec::new();
/// image.write_png(&mut png)?;
/// assert!(png.starts_with(b"\x89PNG"));
/// # Ok::<(), lifescope::Error>(())
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Image {
    pub(crate) size: [u32; 2],
    /// Red, green and blue, row by row.
    pub(crate) pixels: Vec<[u8; 3]>,
}

impl Image {
    /// The width and the height, in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The red, green and blue of each pixel, row by row from the top.
    pub fn pixels(&self) -> &[[u8; 3]] {
        &self.pixels
    }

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

    /// Writes it as a PNG file.
    pub fn write_png(&self, out: impl Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgb);
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.pixels.as_flattened())?;
            writer.finish()
        });
        written.map_err(|error| match error {
            png::EncodingError::IoError(error) => error.into(),
            other => Error::new(ErrorKind::Io, other.to_string()),
        })
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.size[0], self.size[1])
    }
}
