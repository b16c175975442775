//! Steps one thread's rectangle of the grid in narrow vertical strips. Each strip goes through all the generations of a
//! pass while it is in the cache.

use std::cell::RefCell;
use std::sync::atomic::Ordering;

use fearless_simd::{Simd, dispatch};

use super::band_pieces::{BandPiece, Stretch};
use super::columns::Columns;
use super::pass::{HALO, HALO_BYTES, Pass, PassOutput};
use super::stamps::Stamps;
use super::strip_rows::{read, write};
use crate::cells::bitmap::Bitmap;
use crate::cells::bits::occupied_span;
use crate::circuit::Bits;
use crate::circuit::simd::Vector;
use crate::circuit::sweep::{Prefetch, RowBuffer, RowLayout, Sweeper, WIDE_VECTORS};
use crate::memory::{CacheLine, prefetch};
use crate::platform::threads;
use crate::world::Boundary;

thread_local! {
    /// Each thread's buffers for the part of a strip that it is stepping. One holds the cells, and the other a mask of
    /// those that must stay dead: obstacles, and cells beyond the edge of a bounded grid.
    static BUFFERS: RefCell<[RowBuffer; 2]> = RefCell::default();
}

/// Steps one thread's rectangle of the grid, apart from the settled blocks that the pass skips, and adds the work to
/// the pass's counts.
pub(super) fn fill_piece(pass: &Pass, sweeper: &Sweeper, piece: BandPiece) {
    let (stretches, corner) = (piece.stretches(pass, sweeper), (piece.bytes.start, piece.rows.start));
    if stretches.is_empty() {
        return;
    }
    let mut stepper =
        StripStepper { pass, sweeper, corner, targets: piece.into_rows(), stepped_cells: 0, disturbed_blocks: 0 };
    for (nth, stretch) in stretches.iter().enumerate().take_while(|_| !pass.cancel.load(Ordering::Relaxed)) {
        let next = stretches.get(nth + 1);
        if nth % 4 == 3 {
            threads::give_way();
        }
        BUFFERS.with_borrow_mut(|buffers| {
            if stretch.bytes.len() > 8 * sweeper.lanes() {
                dispatch!(sweeper.level(), simd => stepper.step::<_, WIDE_VECTORS>(simd, stretch, next, buffers));
            } else {
                dispatch!(sweeper.level(), simd => stepper.step::<_, 1>(simd, stretch, next, buffers));
            }
        });
    }
    pass.counts.stepped_cells.fetch_add(stepper.stepped_cells, Ordering::Relaxed);
    pass.counts.disturbed_blocks.fetch_add(stepper.disturbed_blocks, Ordering::Relaxed);
}

/// The state of one thread while it steps the strips of a piece.
struct StripStepper<'a> {
    pass: &'a Pass<'a>,
    sweeper: &'a Sweeper,
    /// The piece's top left corner, as its first byte within a row and its first row.
    corner: (usize, usize),
    /// The piece's part of each target row, indexed by plane and then by row.
    targets: Vec<Vec<&'a mut [u8]>>,
    stepped_cells: usize,
    disturbed_blocks: usize,
}

impl StripStepper<'_> {
    /// Copies a stretch and its halo into the buffers, steps it for the whole pass, and writes the pass's output.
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
            read(&columns, Some(source), pass, first_row, &mut cells[plane * plane_words..], row_words, false);
        }
        let meets_wall = first_row < 0 || first_row + length as i64 > grid.height.into() || columns.touches_edge;
        let is_masked = pass.obstacles.is_some() || (pass.boundary == Boundary::Dead && meets_wall);
        let blocked = blocked.words(if is_masked { length * plane_words } else { 0 });
        read(&columns, pass.obstacles, pass, first_row, blocked, plane_words, true);

        let layout = if VECTORS == 1 { RowLayout::Strip } else { RowLayout::WideStrip };
        let sweeps =
            self.sweeper.sweeps(layout, is_masked, pass.is_odd, pass.corner.moved_by(columns.left(), first_row));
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
                self.disturbed_blocks += stamp_changes(&columns, pass, stretch.rows.start, finished, stamps, stamp);
            }
            PassOutput::ActiveCells => {
                for (row, y) in finished.chunks_exact_mut(row_words).zip(stretch.rows.clone()) {
                    changed_cells(&columns, pass, y, row).store(row);
                }
            }
        }
        for (plane, rows) in self.targets.iter_mut().enumerate() {
            let rows = &mut rows[stretch.rows.start - self.corner.1..stretch.rows.end - self.corner.1];
            let offset = stretch.bytes.start - self.corner.0;
            write(&columns, &mut finished[plane * plane_words..], row_words, rows, offset);
        }
        self.stepped_cells +=
            stretch.rows.len() * (8 * stretch.bytes.len()).min(grid.width as usize - 8 * stretch.bytes.start);
    }

    /// Plans the prefetching for a wide (four-vector) strip, with an entry for each generation. While a generation is
    /// stepped, one column of cache lines is prefetched, which this strip will write or the following strips will read.
    fn prefetches(&self, stretch: &Stretch, next: Option<&Stretch>) -> [Prefetch; HALO] {
        let Pass { source, sources, obstacles, generations, .. } = *self.pass;
        let (stride, width) = (8 * source.stride(), stretch.bytes.len());
        // Count lines back from the end, because the line in which a strip starts was fetched for the strip before it.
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
        // After the last wide strip, this thread will probably take the band below. Prefetch that band's first strip,
        // and the ends of its rows, which that strip reads on a torus.
        let is_last = next.is_none_or(|next| next.bytes.len() < width);
        let below = in_sources(stretch.rows.end, self.corner.0 + width, width + size_of::<CacheLine>())
            .chain(in_sources(stretch.rows.end, source.grid().width as usize / 8 - HALO_BYTES, 1));
        let mut all = to_read.chain(to_write).chain(below.filter(|_| is_last));
        std::array::from_fn(|_| all.next().unwrap_or(Prefetch { start: source.rows().as_ptr().addr(), stride: 0 }))
    }

    /// Prefetches the memory that `stretch`, which is one vector wide, will write, and that `next` will read. The
    /// processor does not foresee a walk down a column by itself. To spread the loads out, each generation prefetches
    /// an equal share of the rows, and `done` is the number of generations made so far.
    #[inline(always)]
    fn prefetch_share(&self, stretch: &Stretch, next: Option<&Stretch>, done: usize) {
        /// A plane of fewer words than this is in the cache already, so it is not prefetched.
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

/// Returns the cells in which a finished row of a plain strip differs from row `y` of the sources, in any plane.
#[inline(always)]
fn changed_cells<S: Simd, const VECTORS: usize>(
    columns: &Columns<S, VECTORS>,
    pass: &Pass,
    y: usize,
    row: &[u64],
) -> Vector<S> {
    let mut differing = Vector::load(columns.simd, row).xor(columns.read_own(pass.source, y)[0]);
    for (plane, source) in pass.sources.iter().enumerate().skip(1) {
        let finished = Vector::load(columns.simd, &row[plane * Vector::<S>::LANES..]);
        differing = differing.or(finished.xor(columns.read_own(source, y)[0]));
    }
    differing
}

/// Wakes the blocks near any cell of `finished` that differs from the sources, by writing `stamp` on them. `finished`
/// starts at grid row `top`. Returns the number of blocks that did not have the stamp yet.
#[inline(always)]
fn stamp_changes<S: Simd, const VECTORS: usize>(
    columns: &Columns<S, VECTORS>,
    pass: &Pass,
    top: usize,
    finished: &[u64],
    stamps: &Stamps,
    stamp: u32,
) -> usize {
    /// Changes are located to within `GROUP` rows, and those in each `CHUNK` of rows are stamped as one rectangle.
    const GROUP: usize = 4;
    const CHUNK: usize = 16;
    let (own, row_words, mut count) = (columns.own(), pass.sources.len() * Vector::<S>::LANES, 0);
    let bottom = top + finished.len() / row_words;
    for first in (top..bottom).step_by(CHUNK) {
        let (mut in_chunk, mut rows) = (own.constant(false), first + CHUNK..first);
        for first in (first..bottom.min(first + CHUNK)).step_by(GROUP) {
            let (mut differing, end) = (own.constant(false), bottom.min(first + GROUP));
            for y in first..end {
                differing = differing.or(changed_cells(columns, pass, y, &finished[(y - top) * row_words..]));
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
