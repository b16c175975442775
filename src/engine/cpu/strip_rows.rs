//! Copies a strip's rows from a bitmap into the buffer in which they are stepped, laid out as a `RowLayout`, and back.

use fearless_simd::Simd;

use super::columns::Columns;
use super::pass::{HALO_BYTES, Pass};
use crate::cells::bitmap::Bitmap;
use crate::circuit::Bits;
use crate::circuit::simd::Vector;
use crate::circuit::sweep::transposed_groups;
use crate::world::Boundary;

/// Fills one plane of a sweep's buffer from a bitmap, starting at grid row `first_row`. The rows in `words` are
/// `row_words` apart. Cells beyond the edges of a bounded grid get the value `outside`, and a missing bitmap reads as
/// empty.
#[inline(always)]
pub(super) fn read<S: Simd, const VECTORS: usize>(
    columns: &Columns<S, VECTORS>,
    bitmap: Option<&Bitmap>,
    pass: &Pass,
    first_row: i64,
    words: &mut [u64],
    row_words: usize,
    outside: bool,
) {
    let (height, nothing) = (i64::from(pass.source.grid().height), columns.inside[0].constant(false));
    let walls = (outside && pass.boundary == Boundary::Dead).then_some(columns.inside);
    let (count, mut done) = (words.len().div_ceil(row_words), 0);
    while done < count {
        let place = first_row + done as i64;
        let y = pass.boundary.source(place, height).unwrap_or(place);
        let run =
            if y >= height { count - done } else { (count - done).min(if y < 0 { -y } else { height - y } as usize) };
        let (words, is_inside) = (&mut words[done * row_words..], (0..height).contains(&y));
        match bitmap {
            Some(bitmap) if is_inside && !columns.touches_edge => {
                for down in 0..run {
                    store(columns.read_own(bitmap, y as usize + down), walls, &mut words[down * row_words..]);
                }
            }
            Some(bitmap) if is_inside => {
                for down in 0..run {
                    store(columns.read(bitmap, y as usize + down), walls, &mut words[down * row_words..]);
                }
            }
            _ => {
                for down in 0..run {
                    store([nothing.constant(outside && !is_inside); VECTORS], walls, &mut words[down * row_words..]);
                }
            }
        }
        done += run;
    }
}

/// Writes one row to a sweep's buffer in the sweep's layout. `walls` is the mask of the columns inside a bounded grid;
/// if it is given, every column outside is set.
#[inline(always)]
fn store<S: Simd, const VECTORS: usize>(
    mut row: [Vector<S>; VECTORS],
    walls: Option<[Vector<S>; VECTORS]>,
    words: &mut [u64],
) {
    if let Some(inside) = walls {
        for (vector, inside) in row.iter_mut().zip(inside) {
            *vector = vector.or(inside.not());
        }
    }
    let words = &mut words[..VECTORS * Vector::<S>::LANES];
    for (nth, vector) in transposed_groups(row).into_iter().enumerate() {
        vector.store(&mut words[nth * Vector::<S>::LANES..]);
    }
}

/// Copies one plane of a finished stretch from a sweep's buffer to the target's rows, leaving out the halo. Each row is
/// written from byte `offset` on. The buffer is used as scratch space.
#[inline(always)]
pub(super) fn write<S: Simd, const VECTORS: usize>(
    columns: &Columns<S, VECTORS>,
    words: &mut [u64],
    row_words: usize,
    rows: &mut [&mut [u8]],
    offset: usize,
) {
    let (lanes, own_bytes) = (Vector::<S>::LANES, Columns::<S, VECTORS>::OWN_BYTES);
    if VECTORS > 1 || columns.touches_edge {
        for words in words.chunks_mut(row_words) {
            let (words, mut row) = (&mut words[..VECTORS * lanes], columns.inside);
            for (nth, vector) in row.iter_mut().enumerate() {
                *vector = Vector::load(columns.simd, &words[nth * lanes..]);
            }
            for (nth, vector) in transposed_groups(row).into_iter().enumerate() {
                vector.and(columns.inside[nth]).store(&mut words[nth * lanes..]);
            }
        }
    }
    let count = own_bytes.min(rows[0].len() - offset);
    for (row, words) in rows.iter_mut().zip(words.chunks(row_words)) {
        let bytes = &bytemuck::cast_slice::<_, u8>(words)[HALO_BYTES..];
        // With a length that is known at compile time, the usual copy is a few instructions and not a call to `memcpy`.
        if count == own_bytes {
            row[offset..][..own_bytes].copy_from_slice(&bytes[..own_bytes]);
        } else {
            row[offset..].copy_from_slice(&bytes[..count]);
        }
    }
}
