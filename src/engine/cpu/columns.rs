//! The columns that one strip covers, and how to read them from a row of a bitmap. At the left and right edges of the
//! grid, the cells beyond are dead or wrap round.

use fearless_simd::Simd;

use super::pass::{HALO, HALO_BYTES};
use crate::cells::bitmap::Bitmap;
use crate::cells::bits::bit_range;
use crate::circuit::Bits;
use crate::circuit::simd::{MOST_LANES, Vector};
use crate::world::Boundary;

/// The columns of one strip, including its halo. The strip is `VECTORS` SIMD vectors wide.
pub(super) struct Columns<S: Simd, const VECTORS: usize> {
    pub(super) simd: S,
    /// The first byte within a row that the strip writes.
    offset: usize,
    /// A mask of the strip's columns that lie inside the grid.
    pub(super) inside: [Vector<S>; VECTORS],
    pub(super) touches_edge: bool,
    /// Masks of the halo columns beyond the left edge and beyond the right edge, which repeat the other end of the row.
    /// This is `None` unless the strip touches an edge of a torus.
    seams: Option<[[Vector<S>; VECTORS]; 2]>,
    /// The bit position within a 64-bit lane of the first column beyond the right edge of the grid.
    end_bit: u32,
}

impl<S: Simd, const VECTORS: usize> Columns<S, VECTORS> {
    /// The number of bytes of a row that the strip writes, which leaves out its halo.
    pub(super) const OWN_BYTES: usize = 8 * Vector::<S>::LANES * VECTORS - 2 * HALO_BYTES;

    #[inline(always)]
    pub(super) fn new(simd: S, offset: usize, width: u32, boundary: Boundary) -> Self {
        let start = HALO as i64 - 8 * offset as i64;
        let end = start + i64::from(width);
        let touches_edge = start > 0 || end < (64 * Vector::<S>::LANES * VECTORS) as i64;
        let seams = [bits(simd, 0, start), bits(simd, end, end + HALO as i64)];
        let seams = (boundary == Boundary::Periodic && touches_edge).then_some(seams);
        Self { simd, offset, inside: bits(simd, start, end), touches_edge, seams, end_bit: (end % 64) as u32 }
    }

    /// Returns a mask of the columns in the first vector that lie inside the grid and are not halo.
    #[inline(always)]
    pub(super) fn own(&self) -> Vector<S> {
        bits::<S, 1>(self.simd, HALO as i64, (HALO + 8 * Self::OWN_BYTES) as i64)[0].and(self.inside[0])
    }

    /// Returns the grid column of the strip's first bit, which is the start of its left halo.
    #[inline(always)]
    pub(super) fn left(&self) -> i64 {
        8 * self.offset as i64 - HALO as i64
    }

    /// Loads the strip's part of row `y` without masking it. Only the bits that lie inside the grid are meaningful.
    #[inline(always)]
    pub(super) fn read_own(&self, bitmap: &Bitmap, y: usize) -> [Vector<S>; VECTORS] {
        let ((bytes, first), mut row) = (bitmap.bytes(), self.inside);
        let bytes = &bytes[first + y * 8 * bitmap.stride() + self.offset - HALO_BYTES..];
        let bytes = &bytes[..8 * Vector::<S>::LANES * VECTORS];
        for (nth, vector) in row.iter_mut().enumerate() {
            *vector = Vector::load_bytes(self.simd, &bytes[8 * Vector::<S>::LANES * nth..]);
        }
        row
    }

    /// Loads the strip's part of row `y`. Columns beyond the left and right edges are dead, or wrap round on a torus.
    #[inline(always)]
    pub(super) fn read(&self, bitmap: &Bitmap, y: usize) -> [Vector<S>; VECTORS] {
        let mut row = self.read_own(bitmap, y);
        for (vector, inside) in row.iter_mut().zip(self.inside) {
            *vector = vector.and(inside);
        }
        let Some([left_seam, right_seam]) = &self.seams else { return row };
        let [start, end] = ends_of(bitmap.row(y), bitmap.grid().width);
        let (left, right) = (Vector::splat(self.simd, end), Vector::splat(self.simd, start.rotate_left(self.end_bit)));
        for (nth, vector) in row.iter_mut().enumerate() {
            *vector = vector.or(left.and(left_seam[nth])).or(right.and(right_seam[nth]));
        }
        row
    }
}

/// Returns a mask, `VECTORS` vectors long, in which the bits from `start` up to `end` are set.
#[inline(always)]
fn bits<S: Simd, const VECTORS: usize>(simd: S, start: i64, end: i64) -> [Vector<S>; VECTORS] {
    let mut vectors = [Vector::splat(simd, 0); VECTORS];
    for (nth, vector) in vectors.iter_mut().enumerate() {
        let mut lanes = [0; MOST_LANES];
        for (lane, word) in lanes.iter_mut().enumerate().take(Vector::<S>::LANES) {
            let first = 64 * (nth * Vector::<S>::LANES + lane) as i64;
            *word = bit_range(start - first..end - first);
        }
        *vector = Vector::load(simd, &lanes);
    }
    vectors
}

/// Returns two words whose low bits hold the first and the last [`HALO`] cells of a row. A row that is shorter than the
/// halo is repeated to fill it.
#[inline(always)]
fn ends_of(row: &[u64], width: u32) -> [u64; 2] {
    let Some(last) = (width as usize).checked_sub(HALO) else {
        let repeated = (0..64).step_by(width as usize).fold(0, |all, shift| all | row[0] << shift);
        return [repeated, repeated >> ((HALO as u32).next_multiple_of(width) - HALO as u32)];
    };
    let (low, high) = (row[last / 64], row[(width as usize - 1) / 64]);
    [row[0], low >> (last % 64) | high.unbounded_shl(64 - last as u32 % 64)]
}
