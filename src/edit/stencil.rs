//! Turns a greyscale picture into cells, at any size.

use image::GrayImage;
use image::imageops::{FilterType, resize};

use crate::cells::tree::{Quadtree, RowBuilder};
use crate::error::{Error, Result};
use crate::memory::Budget;

/// A greyscale picture that can be scaled and turned into cells. Its light pixels become the cells.
pub(crate) struct Stencil(pub(crate) GrayImage);

impl Stencil {
    pub(crate) const LONGEST_SIDE: u32 = 1 << 17;

    /// The height in cells that keeps the picture's proportions at a given width.
    pub(crate) fn height_at(&self, width: u32) -> u64 {
        ((f64::from(width) * f64::from(self.0.height()) / f64::from(self.0.width())).round() as u64).max(1)
    }

    /// Scales the picture to `width` cells, and returns those that are lighter than `threshold`, or the others if
    /// `is_inverted`. The top-left cell is (0, 0). Shades are interpolated between pixels, so that an enlarged outline
    /// is smooth. A row takes time in proportion to its pixels, not to its cells.
    pub(crate) fn cells(&self, width: u32, threshold: u8, is_inverted: bool, budget: Budget) -> Result<Quadtree> {
        let height =
            u32::try_from(self.height_at(width)).ok().filter(|&height| height.max(width) <= Self::LONGEST_SIDE);
        let height = height.ok_or_else(|| Error::too_large("a picture or a text is at most 131,072 cells a side"))?;
        let shrunk = (width < self.0.width()).then(|| resize(&self.0, width, height, FilterType::Triangle));
        let picture = shrunk.as_ref().unwrap_or(&self.0);
        let (columns, last_row) = (picture.width() as usize, f64::from(picture.height() - 1));
        let [across, down] = [(width, picture.width()), (height, picture.height())]
            .map(|(cells, pixels)| f64::from(cells) / f64::from(pixels));
        let (mut rows, level) = (RowBuilder::new(budget), f64::from(threshold) + 0.5);
        for y in 0..height {
            let place = ((f64::from(y) + 0.5) / down - 0.5).clamp(0.0, last_row);
            let [above, below] = [place.floor(), place.ceil()].map(|row| &picture.as_raw()[row as usize * columns..]);
            let blend = |(&above, &below): (&u8, &u8)| {
                let shade = f64::from(above) + (f64::from(below) - f64::from(above)) * place.fract();
                if is_inverted { level - shade } else { shade - level }
            };
            // A run of cells starts or ends wherever the shade crosses the threshold. `last` is the previous pixel's
            // distance from the threshold, which is positive if the pixel gives cells. `start` is the column of the
            // last crossing.
            let (mut last, mut start) = (blend((&above[0], &below[0])), 0);
            for (x, excess) in above[..columns].iter().zip(below).map(blend).enumerate() {
                if (last > 0.0) != (excess > 0.0) {
                    let crossing = ((x as f64 - 0.5 + last / (last - excess)) * across).round() as i64;
                    if last > 0.0 && crossing > start {
                        rows.add(start, y.into(), crossing - start)?;
                    }
                    start = crossing;
                }
                last = excess;
            }
            if last > 0.0 && i64::from(width) > start {
                rows.add(start, y.into(), i64::from(width) - start)?;
            }
        }
        rows.finish()
    }
}
