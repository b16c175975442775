//! Reads a strip's rows from a bitmap, with whatever lies beyond the left and right edges of the grid.

use fearless_simd::Simd;

use super::halo::{HALO, HALO_BYTES};
use crate::cells::bitmap::Bitmap;
use crate::cells::bits::bit_range;
use crate::circuit::Bits;
use crate::circuit::simd::{MOST_LANES, Vector};
use crate::world::Boundary;

/// The columns of one strip, halo included.
pub(super) struct Columns<S: Simd> {
    simd: S,
    /// The first byte within a row that the strip writes.
    offset: usize,
    /// The bits that lie in the grid.
    pub(super) inside: Vector<S>,
    pub(super) touches_edge: bool,
    /// On a torus, the bits that repeat the end of the row and those that repeat its start.
    seams: Option<[Vector<S>; 2]>,
    /// Where within a lane the grid ends.
    end_bit: u32,
}

impl<S: Simd> Columns<S> {
    #[inline(always)]
    pub(super) fn new(simd: S, offset: usize, width: u32, boundary: Boundary) -> Self {
        let start = HALO as i64 - 8 * offset as i64;
        let end = start + i64::from(width);
        let touches_edge = start > 0 || end < 64 * Vector::<S>::LANES as i64;
        let seams = [bits(simd, 0, start), bits(simd, end, end + HALO as i64)];
        let seams = (boundary == Boundary::Periodic && touches_edge).then_some(seams);
        Self { simd, offset, inside: bits(simd, start, end), touches_edge, seams, end_bit: (end % 64) as u32 }
    }

    /// The bits that lie in the grid and are not halo.
    #[inline(always)]
    pub(super) fn own(&self) -> Vector<S> {
        bits(self.simd, HALO as i64, (64 * Vector::<S>::LANES - HALO) as i64).and(self.inside)
    }

    /// The column of the vector's first bit.
    #[inline(always)]
    pub(super) fn left(&self) -> i64 {
        8 * self.offset as i64 - HALO as i64
    }

    /// A row in which only [`Self::own`] is meaningful.
    #[inline(always)]
    pub(super) fn read_own(&self, bitmap: &Bitmap, y: usize) -> Vector<S> {
        let (bytes, first) = bitmap.bytes();
        Vector::load_bytes(self.simd, &bytes[first + y * 8 * bitmap.stride() + self.offset - HALO_BYTES..])
    }

    /// Consecutive rows from `top`, which all lie in the grid.
    #[inline(always)]
    pub(super) fn read(&self, bitmap: &Bitmap, top: usize, rows: &mut [Vector<S>]) {
        let (bytes, first) = bitmap.bytes();
        let stride = 8 * bitmap.stride();
        let mut at = first + top * stride + self.offset - HALO_BYTES;
        for row in rows.iter_mut() {
            *row = Vector::load_bytes(self.simd, &bytes[at..]).and(self.inside);
            at += stride;
        }
        let Some([left_seam, right_seam]) = self.seams else { return };
        for (row, y) in rows.iter_mut().zip(top..) {
            let [start, end] = ends_of(bitmap.row(y), bitmap.grid().width);
            let right = Vector::splat(self.simd, start.rotate_left(self.end_bit)).and(right_seam);
            *row = row.or(Vector::splat(self.simd, end).and(left_seam)).or(right);
        }
    }
}

#[inline(always)]
fn bits<S: Simd>(simd: S, start: i64, end: i64) -> Vector<S> {
    let lanes: [u64; MOST_LANES] =
        std::array::from_fn(|lane| bit_range(start - 64 * lane as i64..end - 64 * lane as i64));
    Vector::load(simd, &lanes)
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
