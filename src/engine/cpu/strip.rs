//! Steps the strips of one band, each several generations while it is in the cache.

use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::Simd;

use super::edges::Columns;
use super::halo::HALO_BYTES;
use crate::cells::bitmap::Bitmap;
use crate::circuit::simd::{SimdKernel, Vector};
use crate::circuit::{Bits, Logic, Row};
use crate::memory::prefetch;
use crate::world::Boundary;

/// What all the strips of a pass share.
pub(super) struct Pass<'a> {
    pub(super) source: &'a Bitmap,
    pub(super) obstacles: Option<&'a Bitmap>,
    pub(super) boundary: Boundary,
    pub(super) generations: usize,
    pub(super) cancel: &'a AtomicBool,
}

/// Where one thread writes.
enum StripTarget<'a> {
    /// Whole rows, end to end.
    Band(&'a mut [u8]),
    /// A part of each row.
    Piece(Vec<&'a mut [u8]>),
}

/// A rectangle of the target, which one thread fills strip by strip.
pub(super) struct Strips<'a> {
    pass: &'a Pass<'a>,
    top: usize,
    /// The first byte within a row.
    left: usize,
    target: StripTarget<'a>,
}

impl<'a> Strips<'a> {
    /// Cuts the rows from `top` down into pieces `piece_bytes` wide.
    pub(super) fn split(pass: &'a Pass, top: usize, band: &'a mut [u8], piece_bytes: usize) -> Vec<Self> {
        let row_bytes = pass.source.grid().width.div_ceil(8) as usize;
        if row_bytes <= piece_bytes {
            return vec![Self { pass, top, left: 0, target: StripTarget::Band(band) }];
        }
        let mut pieces: Vec<Vec<&mut [u8]>> = (0..row_bytes).step_by(piece_bytes).map(|_| Vec::new()).collect();
        for row in band.chunks_mut(8 * pass.source.stride()) {
            pieces.iter_mut().zip(row[..row_bytes].chunks_mut(piece_bytes)).for_each(|(piece, part)| piece.push(part));
        }
        let pieces = pieces.into_iter().enumerate();
        pieces
            .map(|(nth, rows)| Self { pass, top, left: nth * piece_bytes, target: StripTarget::Piece(rows) })
            .collect()
    }
}

impl SimdKernel for Strips<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut logic: impl Logic<Vector<S>>) {
        let Self { pass, top, left, target } = self;
        let (grid, generations) = (pass.source.grid(), pass.generations);
        let mut rows = match target {
            StripTarget::Piece(rows) => rows,
            StripTarget::Band(band) => band
                .chunks_mut(8 * pass.source.stride())
                .map(|row| &mut row[..grid.width.div_ceil(8) as usize])
                .collect(),
        };
        let strip_bytes = 8 * Vector::<S>::LANES - 2 * HALO_BYTES;
        let first_row = top as i64 - generations as i64;
        let length = rows.len().next_multiple_of(2) + 2 * generations;
        let meets_wall = first_row < 0 || first_row + length as i64 > grid.height.into();
        let mut cells = vec![Vector::splat(simd, 0); length];
        let has_walls = pass.boundary == Boundary::Dead;
        let mut blocked = if !has_walls && pass.obstacles.is_none() { Vec::new() } else { cells.clone() };

        for offset in (0..rows[0].len()).step_by(strip_bytes) {
            if pass.cancel.load(Ordering::Relaxed) {
                return;
            }
            let columns = Columns::new(simd, left + offset, grid.width, pass.boundary);
            read(&columns, Some(pass.source), pass, first_row, &mut cells, false);
            let is_masked = pass.obstacles.is_some() || (has_walls && (meets_wall || columns.touches_edge));
            if is_masked {
                read(&columns, pass.obstacles, pass, first_row, &mut blocked, true);
            }
            for done in 0..generations {
                look_ahead(pass, &rows, top, (left, offset), strip_bytes, done);
                let valid = &mut cells[..length - 2 * done];
                if is_masked {
                    generation::<S, true>(&mut logic, valid, &blocked[done + 1..]);
                } else {
                    generation::<S, false>(&mut logic, valid, &[]);
                }
            }
            write(&columns, &mut cells, &mut rows, offset);
        }
    }
}

/// Fills `rows` from `first_row` down. Beyond the edges of a bounded grid they are all `outside`.
#[inline(always)]
fn read<S: Simd>(
    columns: &Columns<S>,
    bitmap: Option<&Bitmap>,
    pass: &Pass,
    first_row: i64,
    rows: &mut [Vector<S>],
    outside: bool,
) {
    let height = i64::from(pass.source.grid().height);
    let mut done = 0;
    while done < rows.len() {
        let place = first_row + done as i64;
        let y = pass.boundary.source(place, height).unwrap_or(place);
        let left = rows.len() - done;
        let count = if y >= height { left } else { left.min(if y < 0 { -y } else { height - y } as usize) };
        let (part, is_inside) = (&mut rows[done..done + count], (0..height).contains(&y));
        match bitmap {
            Some(bitmap) if is_inside => columns.read(bitmap, y as usize, part),
            _ => part.fill(columns.inside.constant(outside && !is_inside)),
        }
        done += count;
    }
    if outside && pass.boundary == Boundary::Dead && columns.touches_edge {
        for row in rows {
            *row = row.or(columns.inside.constant(true).xor(columns.inside));
        }
    }
}

/// Asks, a share in each generation, for the memory that this strip will write and the next will read.
/// The processor does not foresee a walk down a column by itself.
#[inline(always)]
fn look_ahead(
    pass: &Pass,
    rows: &[&mut [u8]],
    top: usize,
    (left, offset): (usize, usize),
    strip_bytes: usize,
    done: usize,
) {
    let share = rows.len().div_ceil(pass.generations);
    let (source, first) = pass.source.bytes();
    let stride = 8 * pass.source.stride();
    for (y, row) in rows.iter().enumerate().skip(done * share).take(share) {
        let next = first + (top + y) * stride + left + offset + 2 * strip_bytes + HALO_BYTES - 1;
        prefetch(row.as_ptr().wrapping_add(offset + strip_bytes - 1));
        prefetch(source.as_ptr().wrapping_add(next));
        if let Some(obstacles) = pass.obstacles {
            prefetch(obstacles.bytes().0.as_ptr().wrapping_add(next));
        }
    }
}

/// Steps all rows but the first and the last, and moves them up by one so that no second buffer is needed.
#[inline(always)]
fn generation<S: Simd, const MASKED: bool>(
    logic: &mut impl Logic<Vector<S>>,
    cells: &mut [Vector<S>],
    blocked: &[Vector<S>],
) {
    let pairs = cells.as_chunks_mut::<2>().0;
    let count = pairs.len() - 1;
    let blocked = if MASKED { &blocked.as_chunks::<2>().0[..count] } else { &[] };
    let (mut above, mut upper) = (row(logic, pairs[0][0]), row(logic, pairs[0][1]));
    for at in 0..count {
        let (lower, below) = (row(logic, pairs[at + 1][0]), row(logic, pairs[at + 1][1]));
        let [first, second] = logic.next_pair([above, upper, lower, below]);
        pairs[at] =
            if MASKED { [first.and_not(blocked[at][0]), second.and_not(blocked[at][1])] } else { [first, second] };
        (above, upper) = (lower, below);
    }
}

#[inline(always)]
fn row<S: Simd>(logic: &impl Logic<Vector<S>>, cells: Vector<S>) -> Row<Vector<S>> {
    let [west, east] = cells.neighbours_across_lanes();
    logic.row(west, cells, east)
}

#[inline(always)]
fn write<S: Simd>(columns: &Columns<S>, cells: &mut [Vector<S>], rows: &mut [&mut [u8]], offset: usize) {
    let strip_bytes = 8 * Vector::<S>::LANES - 2 * HALO_BYTES;
    if columns.touches_edge {
        for row in cells.iter_mut() {
            *row = row.and(columns.inside);
        }
    }
    let count = strip_bytes.min(rows[0].len() - offset);
    for (row, cells) in rows.iter_mut().zip(cells) {
        // A length that is known here makes the usual copy two instructions and not a call.
        if count == strip_bytes {
            row[offset..][..strip_bytes].copy_from_slice(&cells.bytes()[HALO_BYTES..][..strip_bytes]);
        } else {
            row[offset..].copy_from_slice(&cells.bytes()[HALO_BYTES..][..count]);
        }
    }
}
