//! Steps the strips of one band, each several generations while it is in the cache.

use std::ops::Range;
use std::sync::atomic::Ordering;

use fearless_simd::Simd;

use super::edges::Columns;
use super::halo::{HALO, HALO_BYTES};
use super::pass::{Pass, PassOutput};
use super::stamps::{BLOCK_ROWS, Stamps};
use crate::cells::bitmap::Bitmap;
use crate::cells::bits::set_bits;
use crate::circuit::simd::{SimdKernel, Vector};
use crate::circuit::{Bits, Logic, Row};
use crate::memory::prefetch;
use crate::world::Boundary;

/// Rows of one strip that are stepped together.
struct Stretch {
    /// The first byte within a row of the grid.
    offset: usize,
    rows: Range<usize>,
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
    /// Cuts the target into bands whose strips fit the cache, and those into pieces if there are too few for the cores.
    pub(super) fn share_out(pass: &'a Pass, target: &'a mut Bitmap, vector_bytes: usize) -> Vec<Self> {
        /// About the first-level cache. Overflowing it a little costs less than shorter strips do in halo.
        const CACHE_BYTES: usize = 40 << 10;
        const LEAST_STRIPS: usize = 8;
        let (grid, stride) = (target.grid(), target.stride());
        let (height, row_bytes) = (grid.height as usize, grid.width.div_ceil(8) as usize);
        let strip_bytes = vector_bytes - 2 * HALO_BYTES;
        let threads = rayon::current_num_threads();

        let tallest = CACHE_BYTES / (vector_bytes * (1 + usize::from(pass.obstacles.is_some()))) - 2 * HALO;
        let bands = if height > tallest { height.div_ceil(tallest).next_multiple_of(threads) } else { 1 };
        let band_rows = height.div_ceil(bands).max(height.min(tallest / 4)).next_multiple_of(BLOCK_ROWS);
        let pieces = if bands % threads == 0 { 1 } else { threads };
        let piece_bytes = row_bytes.div_ceil(strip_bytes).div_ceil(pieces).max(LEAST_STRIPS) * strip_bytes;

        let mut jobs = Vec::new();
        for (band, rows) in target.rows_mut().chunks_mut(band_rows * stride).enumerate() {
            let bytes: &mut [u8] = bytemuck::cast_slice_mut(rows);
            jobs.extend(Self::split(pass, band * band_rows, bytes, piece_bytes));
        }
        jobs
    }

    /// Cuts the rows from `top` down into pieces `piece_bytes` wide.
    fn split(pass: &'a Pass, top: usize, band: &'a mut [u8], piece_bytes: usize) -> Vec<Self> {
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

    fn stretches(&self, strip_bytes: usize) -> Vec<Stretch> {
        let source = self.pass.source;
        let (height, bytes) = match &self.target {
            StripTarget::Band(band) => (band.len() / (8 * source.stride()), source.grid().width.div_ceil(8) as usize),
            StripTarget::Piece(rows) => (rows.len(), rows[0].len()),
        };
        let mut stretches = Vec::new();
        for offset in (self.left..self.left + bytes).step_by(strip_bytes) {
            let (rows, mut add) = (self.top..self.top + height, |rows| stretches.push(Stretch { offset, rows }));
            match self.pass.awake {
                Some((stamps, awake)) => stamps.for_each_awake(offset / strip_bytes, rows, awake, add),
                None => add(rows),
            }
        }
        stretches
    }
}

impl SimdKernel for Strips<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut logic: impl Logic<Vector<S>>) {
        let strip_bytes = 8 * Vector::<S>::LANES - 2 * HALO_BYTES;
        let stretches = self.stretches(strip_bytes);
        let Some(tallest) = stretches.iter().map(|stretch| stretch.rows.len()).max() else { return };
        let Self { pass, top, left, target } = self;
        let (grid, generations) = (pass.source.grid(), pass.generations);
        let mut all_rows = match target {
            StripTarget::Piece(rows) => rows,
            StripTarget::Band(band) => band
                .chunks_mut(8 * pass.source.stride())
                .map(|row| &mut row[..grid.width.div_ceil(8) as usize])
                .collect(),
        };
        let mut cells = vec![Vector::splat(simd, 0); tallest.next_multiple_of(2) + 2 * generations];
        let has_walls = pass.boundary == Boundary::Dead;
        let mut blocked = if !has_walls && pass.obstacles.is_none() { Vec::new() } else { cells.clone() };
        let (mut stepped, mut disturbed) = (0, 0);

        for (nth, stretch) in stretches.iter().enumerate() {
            if pass.cancel.load(Ordering::Relaxed) {
                return;
            }
            let rows = &mut all_rows[stretch.rows.start - top..stretch.rows.end - top];
            let first_row = stretch.rows.start as i64 - generations as i64;
            let length = rows.len().next_multiple_of(2) + 2 * generations;
            let meets_wall = first_row < 0 || first_row + length as i64 > grid.height.into();
            let columns = Columns::new(simd, stretch.offset, grid.width, pass.boundary);
            read(&columns, Some(pass.source), pass, first_row, &mut cells[..length], false);
            let is_masked = pass.obstacles.is_some() || (has_walls && (meets_wall || columns.touches_edge));
            if is_masked {
                read(&columns, pass.obstacles, pass, first_row, &mut blocked[..length], true);
            }
            for done in 0..generations {
                prefetch_next(pass, rows, stretch.offset - left, stretches.get(nth + 1), strip_bytes, done);
                let valid = &mut cells[..length - 2 * done];
                if is_masked {
                    generation::<S, true>(&mut logic, valid, &blocked[done + 1..]);
                } else {
                    generation::<S, false>(&mut logic, valid, &[]);
                }
            }
            let finished = &mut cells[..rows.len()];
            match pass.output {
                PassOutput::Cells => {}
                PassOutput::Stamped(stamps, stamp) => {
                    disturbed += stamp_changes(&columns, pass.source, stretch.rows.start, finished, stamps, stamp);
                }
                PassOutput::Changes => {
                    for (row, y) in finished.iter_mut().zip(stretch.rows.clone()) {
                        *row = row.xor(columns.read_own(pass.source, y));
                    }
                }
            }
            write(&columns, finished, rows, stretch.offset - left);
            stepped += rows.len() * (8 * strip_bytes).min(grid.width as usize - 8 * stretch.offset);
        }
        pass.counts.stepped_cells.fetch_add(stepped, Ordering::Relaxed);
        pass.counts.disturbed_blocks.fetch_add(disturbed, Ordering::Relaxed);
    }
}

/// Stamps around the cells of `finished` that differ from the source, and returns the blocks that were newly stamped.
#[inline(always)]
fn stamp_changes<S: Simd>(
    columns: &Columns<S>,
    source: &Bitmap,
    top: usize,
    finished: &[Vector<S>],
    stamps: &Stamps,
    stamp: u32,
) -> usize {
    /// Changes are located to so many rows, and reported as one rectangle for each chunk.
    const GROUP: usize = 4;
    const CHUNK: usize = 16;
    let (own, mut count) = (columns.own(), 0);
    for (chunk, top) in finished.chunks(CHUNK).zip((top..).step_by(CHUNK)) {
        let (mut changes, mut rows) = (own.constant(false), top + CHUNK..top);
        for (group, top) in chunk.chunks(GROUP).zip((top..).step_by(GROUP)) {
            let mut differing = own.constant(false);
            for (row, y) in group.iter().zip(top..) {
                differing = differing.or(row.xor(columns.read_own(source, y)).and(own));
            }
            if differing.lanes().iter().fold(0, |all, lane| all | lane) != 0 {
                (changes, rows) = (changes.or(differing), rows.start.min(top)..top + group.len());
            }
        }
        if !rows.is_empty() {
            let bits = set_bits(&changes.lanes());
            let across = columns.left() + bits.start..columns.left() + bits.end;
            count += stamps.disturb(across, rows.start as i64..rows.end as i64, stamp);
        }
    }
    count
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

/// Asks, a share in each generation, for the memory that this stretch will write and the next will read.
/// The processor does not foresee a walk down a column by itself.
#[inline(always)]
fn prefetch_next(
    pass: &Pass,
    rows: &[&mut [u8]],
    offset: usize,
    next: Option<&Stretch>,
    strip_bytes: usize,
    done: usize,
) {
    let share = rows.len().div_ceil(pass.generations);
    for row in rows.iter().skip(done * share).take(share) {
        prefetch(row.as_ptr().wrapping_add(offset + strip_bytes - 1));
    }
    let Some(next) = next else { return };
    let (source, first) = pass.source.bytes();
    let (stride, share) = (8 * pass.source.stride(), next.rows.len().div_ceil(pass.generations));
    for y in next.rows.clone().skip(done * share).take(share) {
        let end = first + y * stride + next.offset + strip_bytes + HALO_BYTES - 1;
        prefetch(source.as_ptr().wrapping_add(end));
        if let Some(obstacles) = pass.obstacles {
            prefetch(obstacles.bytes().0.as_ptr().wrapping_add(end));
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
