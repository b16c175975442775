//! Divides a pass over the grid among the threads. The grid is cut into horizontal *bands*, and each band is stepped in
//! narrow vertical *strips*. A band is short enough that one of its strips fits in the cache. If the bands do not
//! divide evenly among the threads, each is also cut into *pieces* side by side.

use std::ops::Range;

use super::pass::{HALO, HALO_BYTES, Pass, PassOutput};
use super::stamps::BLOCK_ROWS;
use crate::cells::bitmap::Bitmap;
use crate::circuit::sweep::{Sweeper, WIDE_VECTORS};

/// Consecutive rows of one strip that are copied into the cache and stepped together.
pub(super) struct Stretch {
    /// The bytes that the strip writes within a row of the grid. The range may reach past the end of the row.
    pub(super) bytes: Range<usize>,
    pub(super) rows: Range<usize>,
}

/// A rectangle of the target bitmaps, which one thread fills strip by strip.
pub(super) struct BandPiece<'a> {
    pub(super) rows: Range<usize>,
    /// The bytes that the piece covers within each row of the grid.
    pub(super) bytes: Range<usize>,
    /// The piece's memory in each plane: one slice of whole rows if it spans the grid, or else one slice for each row.
    parts: Vec<Vec<&'a mut [u8]>>,
    row_stride: usize,
}

/// Returns how many bytes of a row a plain (one-vector) strip writes, and how many a wide strip writes. The second is
/// `None` if this pass cannot use wide strips.
fn strip_bytes(pass: &Pass, sweeper: &Sweeper) -> (usize, Option<usize>) {
    let [plain, wide] = [1, WIDE_VECTORS].map(|vectors| 8 * sweeper.lanes() * vectors - 2 * HALO_BYTES);
    // Wide strips suit only a pass that just steps every cell. Settled cells are marked and skipped in blocks that are
    // one plain strip wide, and only plain strips can count the population or find the active cells.
    let suits_pass = matches!(pass.output, PassOutput::Cells) && pass.awake.is_none();
    let fits = 8 * wide <= pass.source.grid().width as usize;
    (plain, (suits_pass && fits && sweeper.has_wide_strips()).then_some(wide))
}

impl<'a> BandPiece<'a> {
    /// Cuts the target bitmaps into bands, and cuts the bands into pieces if they do not divide evenly among the
    /// threads.
    pub(super) fn share_out(pass: &Pass, sweeper: &Sweeper, targets: &'a mut [Bitmap]) -> Vec<Self> {
        /// The bytes that one strip of a band should take, which is about the size of the first-level cache.
        /// Overflowing the cache a little costs less than the extra halo rows of shorter strips.
        const CACHE_BYTES: usize = 40 << 10;
        const LEAST_ROWS: usize = 256;
        const LEAST_PIECE_BYTES: usize = 224;
        let (grid, row_stride) = (pass.source.grid(), 8 * pass.source.stride());
        let (height, row_bytes) = (grid.height as usize, grid.width.div_ceil(8) as usize);
        let ((plain, wide), threads) = (strip_bytes(pass, sweeper), rayon::current_num_threads());
        let widest = wide.unwrap_or(plain);

        let planes = sweeper.planes() + usize::from(pass.obstacles.is_some());
        let tallest = (CACHE_BYTES / (planes * (widest + 2 * HALO_BYTES))).saturating_sub(2 * HALO).max(LEAST_ROWS);
        let bands = if height > tallest { height.div_ceil(tallest).next_multiple_of(threads) } else { 1 };
        let band_rows = height.div_ceil(bands).max(height.min(tallest / 4)).next_multiple_of(BLOCK_ROWS);
        let pieces = if bands % threads == 0 { 1 } else { threads };
        let piece_bytes = row_bytes.div_ceil(pieces).max(LEAST_PIECE_BYTES).next_multiple_of(widest);

        let spans = |end: usize, step: usize| (0..end).step_by(step).map(move |start| start..end.min(start + step));
        let mut all: Vec<Self> = spans(height, band_rows)
            .flat_map(|rows| spans(row_bytes, piece_bytes).map(move |bytes| (rows.clone(), bytes)))
            .map(|(rows, bytes)| Self { rows, bytes, parts: Vec::new(), row_stride })
            .collect();
        for target in targets {
            let bands =
                bytemuck::cast_slice_mut::<_, u8>(target.rows_mut()).chunks_mut(band_rows.saturating_mul(row_stride));
            for (band, pieces) in bands.zip(all.chunks_mut(row_bytes.div_ceil(piece_bytes))) {
                if let [whole] = pieces {
                    whole.parts.push(vec![band]);
                    continue;
                }
                let mut parts: Vec<Vec<_>> = pieces.iter().map(|_| Vec::new()).collect();
                for row in band.chunks_mut(row_stride) {
                    parts.iter_mut().zip(row.chunks_mut(piece_bytes)).for_each(|(parts, part)| parts.push(part));
                }
                pieces.iter_mut().zip(parts).for_each(|(piece, parts)| piece.parts.push(parts));
            }
        }
        all
    }

    /// Splits the piece into its part of each row. The result is indexed by plane, then by row.
    pub(super) fn into_rows(self) -> Vec<Vec<&'a mut [u8]>> {
        let rows_of = |parts: Vec<&'a mut [u8]>| {
            let mut rows = Vec::with_capacity(self.rows.len());
            for part in parts {
                rows.extend(part.chunks_mut(self.row_stride).map(|row| &mut row[..self.bytes.len()]));
            }
            rows
        };
        self.parts.into_iter().map(rows_of).collect()
    }

    /// Lists the parts of this piece that the pass must step, strip by strip from the left. It uses wide (four-vector)
    /// strips as far as they fit and one-vector strips for the rest. It leaves out the blocks that are asleep, which
    /// the pass cannot change.
    pub(super) fn stretches(&self, pass: &Pass, sweeper: &Sweeper) -> Vec<Stretch> {
        let ((plain, wide), mut stretches, mut start) = (strip_bytes(pass, sweeper), Vec::new(), self.bytes.start);
        while start < self.bytes.end {
            let bytes = start..start + wide.filter(|wide| start + wide <= self.bytes.end).unwrap_or(plain);
            let mut add = |rows| stretches.push(Stretch { bytes: bytes.clone(), rows });
            match pass.awake {
                Some((stamps, awake)) => stamps.for_each_awake(start / plain, self.rows.clone(), awake, add),
                None => add(self.rows.clone()),
            }
            start = bytes.end;
        }
        stretches
    }
}
