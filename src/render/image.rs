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
    /// The red, green and blue of each pixel, row by row from the top.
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

    /// Returns the picture centred in one of another size. It is cropped, or padded with `background`.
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

    /// Writes the picture as a PNG file.
    pub fn write_png(&self, out: impl Write) -> Result<()> {
        write_png(self, self.size, out)
    }
}

/// A picture that gives its pixels in bands of whole rows, from the top, so that it need not be in memory at once.
pub(crate) trait PixelBands {
    fn for_each_band(&self, visit: impl FnMut(&[[u8; 3]]) -> Result<()>) -> Result<()>;
}

impl PixelBands for Image {
    fn for_each_band(&self, mut visit: impl FnMut(&[[u8; 3]]) -> Result<()>) -> Result<()> {
        visit(&self.pixels)
    }
}

pub(crate) fn write_png(picture: &impl PixelBands, [width, height]: [u32; 2], out: impl Write) -> Result<()> {
    const CHUNK_BYTES: usize = 1 << 16;
    let failed = |error| match error {
        png::EncodingError::IoError(error) => error.into(),
        other => Error::new(ErrorKind::Io, other.to_string()),
    };
    let mut encoder = png::Encoder::new(out, width, height);
    encoder.set_color(png::ColorType::Rgb);
    let mut file = encoder.write_header().map_err(failed)?;
    let mut rows = file.stream_writer_with_size(CHUNK_BYTES).map_err(failed)?;
    picture.for_each_band(|pixels| Ok(rows.write_all(pixels.as_flattened())?))?;
    rows.finish().map_err(failed)?;
    file.finish().map_err(failed)
}

impl std::fmt::Debug for Image {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Image({}x{})", self.size[0], self.size[1])
    }
}
