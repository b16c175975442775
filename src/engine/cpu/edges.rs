//! Reads a strip's rows from a bitmap, with whatever lies beyond the left and right edges of the grid.

use fearless_simd::Simd;

use super::halo::{HALO, HALO_BYTES};
use crate::cells::bitmap::Bitmap;
use crate::cells::bits::bit_range;
use crate::circuit::Bits;
use crate::circuit::simd::{MOST_LANES, Vector};
use crate::world::Boundary;

/// The columns of one strip, halo included, which are so many vectors wide.
pub(super) struct Columns<S: Simd, const VECTORS: usize> {
    simd: S,
    /// The first byte within a row that the strip writes.
    offset: usize,
    /// The bits that lie in the grid.
    pub(super) inside: [Vector<S>; VECTORS],
    pub(super) touches_edge: bool,
    /// On a torus, the bits that repeat the end of the row and those that repeat its start.
    seams: Option<[[Vector<S>; VECTORS]; 2]>,
    /// Where within a lane the grid ends.
    end_bit: u32,
}

impl<S: Simd, const VECTORS: usize> Columns<S, VECTORS> {
    /// The bytes of a row that the strip writes.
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

    /// The bits of the first vector that lie in the grid and are not halo.
    #[inline(always)]
    pub(super) fn own(&self) -> Vector<S> {
        bits::<S, 1>(self.simd, HALO as i64, (HALO + 8 * Self::OWN_BYTES) as i64)[0].and(self.inside[0])
    }

    /// The column of the first bit.
    #[inline(always)]
    pub(super) fn left(&self) -> i64 {
        8 * self.offset as i64 - HALO as i64
    }

    /// A row in which only the bits that lie in the grid are meaningful.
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

    /// A row that lies in the grid.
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

/// The first and the last [`HALO`] cells of a row, in their low bits. A shorter row is repeated.
#[inline(always)]
fn ends_of(row: &[u64], width: u32) -> [u64; 2] {
    let Some(last) = (width as usize).checked_sub(HALO) else {
        let repeated = (0..64).step_by(width as usize).fold(0, |all, shift| all | row[0] << shift);
        return [repeated, repeated >> ((HALO as u32).next_multiple_of(width) - HALO as u32)];
    };
    let (low, high) = (row[last / 64], row[(width as usize - 1) / 64]);
    [row[0], low >> (last % 64) | high.unbounded_shl(64 - last as u32 % 64)]
}
