//! Fills a raster of shades from a bitmap, by counting the cells in each block.

use std::ops::Range;

use fearless_simd::{Level, dispatch};
use num_traits::{PrimInt, ToPrimitive};

use super::framing::Region;
use super::shade;
use crate::cells::bitmap::Bitmap;

/// Writes the shade of each block of a region, row by row.
pub(super) fn fill(bitmap: &Bitmap, region: &Region, shades: &mut [u8]) {
    let (grid, side) = (bitmap.grid(), 1usize << region.level);
    let [columns, rows] = [grid.width, grid.height].map(|cells| (cells as usize).div_ceil(side));
    let [left, top] = region.first.each_ref().map(|first| first.to_usize().unwrap_or(0));
    let mut counts = ColumnCounts::default();
    for (shades, row) in shades.chunks_mut(region.size[0] as usize).zip(top..) {
        let lines = row % rows * side..((row % rows + 1) * side).min(grid.height as usize);
        let (before_seam, after_seam) = shades.split_at_mut(shades.len().min(columns - left));
        for (first, shades) in [(left, before_seam), (0, after_seam)] {
            dispatch!(Level::new(), _simd => counts.fill_row(bitmap, lines.clone(), region.level, first, shades));
        }
    }
}

/// A reusable buffer for the number of set cells in each column of a row of blocks. A column is one block wide, or 32
/// cells if the blocks are wider.
#[derive(Default)]
struct ColumnCounts(Vec<u32>);

impl ColumnCounts {
    #[inline(always)]
    fn fill_row(&mut self, bitmap: &Bitmap, lines: Range<usize>, level: u32, first: usize, shades: &mut [u8]) {
        let (cells, width) = (first << level..(first + shades.len()) << level, 1usize << level);
        let area = (lines.len() as u64 * width.min(bitmap.grid().width as usize) as u64) as f32;
        match level {
            0 => self.add_fields::<8>(bitmap, lines, &cells),
            1 => self.add_fields::<4>(bitmap, lines, &cells),
            2 => self.add_fields::<2>(bitmap, lines, &cells),
            3 => self.add_words::<u8>(bitmap, lines, &cells),
            4 => self.add_words::<u16>(bitmap, lines, &cells),
            _ => self.add_words::<u32>(bitmap, lines, &cells),
        }
        if level <= 5 {
            for (pixel, &count) in shades.iter_mut().zip(&self.0[(cells.start % 8) >> level..]) {
                *pixel = shade(count as f32 / area);
            }
        } else {
            for (pixel, counts) in shades.iter_mut().zip(self.0.chunks(width / 32)) {
                *pixel = shade(counts.iter().map(|&count| u64::from(count)).sum::<u64>() as f32 / area);
            }
        }
    }

    /// Counts the set cells for blocks that are at least a byte wide. It splits the range of columns `cells` into
    /// `Word`s, and leaves one total for each in the buffer, summed over the rows in `lines`.
    #[inline(always)]
    fn add_words<Word: PrimInt + bytemuck::Pod>(&mut self, bitmap: &Bitmap, lines: Range<usize>, cells: &Range<usize>) {
        let bits = 8 * size_of::<Word>();
        let words = cells.start / bits..cells.end.min(bitmap.grid().width as usize).div_ceil(bits);
        self.0.clear();
        self.0.resize(words.len(), 0);
        for line in lines {
            for (count, word) in
                self.0.iter_mut().zip(&bytemuck::cast_slice::<_, Word>(bitmap.row(line))[words.clone()])
            {
                *count = count.wrapping_add(word.count_ones());
            }
        }
    }

    /// Counts the set cells for blocks that are narrower than a byte, `FIELDS` to a byte. It leaves one total in the
    /// buffer for each block of every byte that the range of columns `cells` touches, summed over the rows in `lines`.
    #[inline(always)]
    fn add_fields<const FIELDS: usize>(&mut self, bitmap: &Bitmap, lines: Range<usize>, cells: &Range<usize>) {
        let (bytes, bits) = (cells.start / 8..cells.end.div_ceil(8), 8 / FIELDS);
        self.0.clear();
        self.0.resize(bytes.len() * FIELDS, 0);
        for line in lines {
            let row: &[u8] = bytemuck::cast_slice(bitmap.row(line));
            for (counts, &byte) in self.0.as_chunks_mut::<FIELDS>().0.iter_mut().zip(&row[bytes.clone()]) {
                for (field, count) in counts.iter_mut().enumerate() {
                    *count += (u32::from(byte) >> (field * bits) & ((1 << bits) - 1)).count_ones();
                }
            }
        }
    }
}
