//! Steps the strips of one piece of a band, each several generations while it is in the cache.

use std::cell::RefCell;
use std::sync::atomic::Ordering;

use fearless_simd::{Simd, dispatch};

use super::bands::{BandPiece, Stretch};
use super::edges::Columns;
use super::halo::{HALO, HALO_BYTES};
use super::pass::{Pass, PassOutput};
use super::rows::{read, write};
use super::stamps::Stamps;
use crate::cells::bitmap::Bitmap;
use crate::cells::bits::occupied_span;
use crate::circuit::Bits;
use crate::circuit::simd::Vector;
use crate::circuit::sweep::{Prefetch, RowBuffer, RowLayout, Sweeper, WIDE_VECTORS};
use crate::memory::{CacheLine, prefetch};
use crate::platform::threads;
use crate::world::Boundary;

thread_local! {
    /// For the cells of a stretch, and for those that are blocked.
    static BUFFERS: RefCell<[RowBuffer; 2]> = RefCell::default();
}

pub(super) fn fill_piece(pass: &Pass, sweeper: &Sweeper, piece: BandPiece) {
    let (stretches, corner) = (piece.stretches(pass, sweeper), (piece.bytes.start, piece.rows.start));
    if stretches.is_empty() {
        return;
    }
    let mut strips = Strips { pass, sweeper, corner, targets: piece.into_rows(), stepped: 0, disturbed: 0 };
    for (nth, stretch) in stretches.iter().enumerate().take_while(|_| !pass.cancel.load(Ordering::Relaxed)) {
        let next = stretches.get(nth + 1);
        if nth % 4 == 3 {
            threads::give_way();
        }
        BUFFERS.with_borrow_mut(|buffers| {
            if stretch.bytes.len() > 8 * sweeper.lanes() {
                dispatch!(sweeper.level(), simd => strips.step::<_, WIDE_VECTORS>(simd, stretch, next, buffers));
            } else {
                dispatch!(sweeper.level(), simd => strips.step::<_, 1>(simd, stretch, next, buffers));
            }
        });
    }
    pass.counts.stepped_cells.fetch_add(strips.stepped, Ordering::Relaxed);
    pass.counts.disturbed_blocks.fetch_add(strips.disturbed, Ordering::Relaxed);
}

struct Strips<'a> {
    pass: &'a Pass<'a>,
    sweeper: &'a Sweeper,
    /// The piece's first byte within a row, and its first row.
    corner: (usize, usize),
    /// By plane, the piece's part of each row.
    targets: Vec<Vec<&'a mut [u8]>>,
    stepped: usize,
    disturbed: usize,
}

impl Strips<'_> {
    #[inline(always)]
    fn step<S: Simd, const VECTORS: usize>(
        &mut self,
        simd: S,
        stretch: &Stretch,
        next: Option<&Stretch>,
        [cells, blocked]: &mut [RowBuffer; 2],
    ) {
        let (pass, grid, generations) = (self.pass, self.pass.source.grid(), self.pass.generations);
        let (plane_words, first_row) = (VECTORS * Vector::<S>::LANES, stretch.rows.start as i64 - generations as i64);
        let (row_words, length) =
            (pass.sources.len() * plane_words, stretch.rows.len().next_multiple_of(2) + 2 * generations);
        let columns = Columns::<S, VECTORS>::new(simd, stretch.bytes.start, grid.width, pass.boundary);
        let cells = cells.words(length * row_words);
        for (plane, source) in pass.sources.iter().enumerate() {
            read(&columns, Some(source), pass, first_row, (&mut cells[plane * plane_words..], row_words), false);
        }
        let meets_wall = first_row < 0 || first_row + length as i64 > grid.height.into() || columns.touches_edge;
        let is_masked = pass.obstacles.is_some() || (pass.boundary == Boundary::Dead && meets_wall);
        let blocked = blocked.words(if is_masked { length * plane_words } else { 0 });
        read(&columns, pass.obstacles, pass, first_row, (blocked, plane_words), true);

        let layout = if VECTORS == 1 { RowLayout::Strip } else { RowLayout::WideStrip };
        let sweeps = self.sweeper.sweeps(layout, is_masked, pass.is_odd);
        let ahead = if VECTORS == 1 { [Prefetch::default(); HALO] } else { self.prefetches(stretch, next) };
        for (done, &ahead) in ahead[..generations].iter().enumerate() {
            if VECTORS == 1 {
                self.prefetch_share(stretch, next, done);
            }
            sweeps.step(cells, length, blocked, done, ahead);
            if let (PassOutput::Counted, 1) = (pass.output, VECTORS) {
                let (own, rows) = (columns.own(), &cells[(generations - done - 1) * row_words..]);
                let mut population = 0;
                for row in rows.chunks_exact(row_words).take(stretch.rows.len()) {
                    population +=
                        Vector::load(simd, row).and(own).lanes().iter().map(|lane| lane.count_ones()).sum::<u32>();
                }
                pass.counts.populations[done].fetch_add(population.into(), Ordering::Relaxed);
            }
        }
        self.sweeper.record_work(length * generations * VECTORS);

        let finished = &mut cells[..stretch.rows.len() * row_words];
        match pass.output {
            _ if VECTORS > 1 => {}
            PassOutput::Cells | PassOutput::Counted => {}
            PassOutput::Stamped(stamps, stamp) => {
                self.disturbed += stamp_changes((simd, &columns), pass, stretch.rows.start, finished, stamps, stamp);
            }
            PassOutput::ActiveCells => {
                for (row, y) in finished.chunks_exact_mut(row_words).zip(stretch.rows.clone()) {
                    changes((simd, &columns), pass, y, row).store(row);
                }
            }
        }
        for (plane, rows) in self.targets.iter_mut().enumerate() {
            let rows = &mut rows[stretch.rows.start - self.corner.1..stretch.rows.end - self.corner.1];
            let offset = stretch.bytes.start - self.corner.0;
            write((simd, &columns), (&mut finished[plane * plane_words..], row_words), rows, offset);
        }
        self.stepped +=
            stretch.rows.len() * (8 * stretch.bytes.len()).min(grid.width as usize - 8 * stretch.bytes.start);
    }

    /// For each generation of a wide strip, a column of cache lines that it will write or the next strips will read.
    fn prefetches(&self, stretch: &Stretch, next: Option<&Stretch>) -> [Prefetch; HALO] {
        let Pass { source, sources, obstacles, generations, .. } = *self.pass;
        let (stride, width) = (8 * source.stride(), stretch.bytes.len());
        // The line in which a strip starts was needed by the strip before it.
        let lines = |end: usize, bytes: usize| {
            (0..bytes).step_by(size_of::<CacheLine>()).map(move |back| Prefetch { start: end - 1 - back, stride })
        };
        let in_sources = |y: usize, end: usize, bytes: usize| {
            let row = move |source: &Bitmap| source.rows().as_ptr().addr() + y.saturating_sub(generations) * stride;
            sources
                .iter()
                .copied()
                .chain(obstacles)
                .flat_map(move |source| lines(row(source) + end + HALO_BYTES, bytes))
        };
        let to_read = in_sources(stretch.rows.start, stretch.bytes.end + width, if next.is_some() { width } else { 0 });
        let to_write = self
            .targets
            .iter()
            .flat_map(|rows| lines(rows[0].as_ptr().addr() + stretch.bytes.end - self.corner.0, width));
        // This thread will probably take the band below next, whose first strip also sees the ends of the rows.
        let is_last = next.is_none_or(|next| next.bytes.len() < width);
        let below = in_sources(stretch.rows.end, self.corner.0 + width, width + size_of::<CacheLine>())
            .chain(in_sources(stretch.rows.end, source.grid().width as usize / 8 - HALO_BYTES, 1));
        let mut all = to_read.chain(to_write).chain(below.filter(|_| is_last));
        std::array::from_fn(|_| all.next().unwrap_or(Prefetch { start: source.rows().as_ptr().addr(), stride: 0 }))
    }

    /// Asks, a share in each generation, for the memory that this stretch will write and the next will read.
    /// The processor does not foresee a walk down a column by itself.
    #[inline(always)]
    fn prefetch_share(&self, stretch: &Stretch, next: Option<&Stretch>, done: usize) {
        /// A smaller grid is in the cache already.
        const LEAST_WORDS: usize = 1 << 15;
        let Pass { sources, obstacles, generations, .. } = *self.pass;
        if sources[0].rows().len() < LEAST_WORDS {
            return;
        }
        let share_of = |stretch: &Stretch| {
            let share = stretch.rows.len().div_ceil(generations);
            stretch.rows.start + done * share..stretch.rows.end.min(stretch.rows.start + (done + 1) * share)
        };
        for rows in &self.targets {
            for y in share_of(stretch) {
                prefetch(rows[y - self.corner.1].as_ptr().wrapping_add(stretch.bytes.end - 1 - self.corner.0));
            }
        }
        let Some(next) = next else { return };
        for source in sources.iter().copied().chain(obstacles) {
            let end = source.rows().as_ptr().cast::<u8>().wrapping_add(next.bytes.end + HALO_BYTES - 1);
            share_of(next).for_each(|y| prefetch(end.wrapping_add(y * 8 * source.stride())));
        }
    }
}

/// Where a finished row of a plain strip differs from the sources, in any plane.
#[inline(always)]
fn changes<S: Simd, const VECTORS: usize>(
    (simd, columns): (S, &Columns<S, VECTORS>),
    pass: &Pass,
    y: usize,
    row: &[u64],
) -> Vector<S> {
    let mut differing = Vector::load(simd, row).xor(columns.read_own(pass.source, y)[0]);
    for (plane, source) in pass.sources.iter().enumerate().skip(1) {
        let finished = Vector::load(simd, &row[plane * Vector::<S>::LANES..]);
        differing = differing.or(finished.xor(columns.read_own(source, y)[0]));
    }
    differing
}

/// Stamps around the cells of `finished` that differ from the sources, and returns the blocks that were newly stamped.
#[inline(always)]
fn stamp_changes<S: Simd, const VECTORS: usize>(
    (simd, columns): (S, &Columns<S, VECTORS>),
    pass: &Pass,
    top: usize,
    finished: &[u64],
    stamps: &Stamps,
    stamp: u32,
) -> usize {
    /// Changes are located to so many rows, and reported as one rectangle for each chunk.
    const GROUP: usize = 4;
    const CHUNK: usize = 16;
    let (own, row_words, mut count) = (columns.own(), pass.sources.len() * Vector::<S>::LANES, 0);
    let bottom = top + finished.len() / row_words;
    for first in (top..bottom).step_by(CHUNK) {
        let (mut in_chunk, mut rows) = (own.constant(false), first + CHUNK..first);
        for first in (first..bottom.min(first + CHUNK)).step_by(GROUP) {
            let (mut differing, end) = (own.constant(false), bottom.min(first + GROUP));
            for y in first..end {
                differing = differing.or(changes((simd, columns), pass, y, &finished[(y - top) * row_words..]));
            }
            if differing.and(own).lanes().iter().fold(0, |all, lane| all | lane) != 0 {
                (in_chunk, rows) = (in_chunk.or(differing.and(own)), rows.start.min(first)..end);
            }
        }
        if !rows.is_empty() {
            let bits = occupied_span(&in_chunk.lanes());
            let across = columns.left() + bits.start..columns.left() + bits.end;
            count += stamps.disturb(across, rows.start as i64..rows.end as i64, stamp);
        }
    }
    count
}
