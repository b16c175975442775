//! Counts the live cells in a square, diamond or hexagonal neighbourhood. The work for each cell, and the few rows of
//! numbers that are kept, are the same at any range.
//!
//! A cell's count is that of the cell above, plus the cells along the shape's lower outline, minus those along the
//! upper outline that it has left behind. Each outline is a few straight lines. The sum along a line is that of the
//! line one step back, plus the cell that enters and minus the cell that leaves. So only the cells at the ends of the
//! lines are read. To give the sums an exact start, each row is treated as wrapping round, and the rows above the
//! subgrid as blank.
//!
//! A 16-bit lane holds 16 adjacent cells, and their counts are in the same lane of 16 vectors. Those counts have 16
//! bits, and may overflow. But the counts of adjacent cells are close, so one exact 32-bit count for each lane is
//! enough to recover the other 15.

use std::ops::{Range, RangeInclusive};

use fearless_simd::prelude::*;

use super::cells::Subgrid;
use super::line_sums::{DIRECTIONS, LineSum, WeightedLine};
use crate::cells::bits::{bit_range, bits_at};

/// The number of cells in a lane.
const CELLS: usize = 16;
/// The most lines that an outline may have in one direction. The cells that enter and leave them are added up in signed
/// 4-bit fields, which more lines would overflow.
const MOST_LINES: usize = 7;

/// A number for each cell of a vector.
type CellNumbers<S> = [<S as Simd>::i16s; CELLS];

pub(super) struct Outline {
    /// The lines that run right, down and right, and down and left.
    lines: [Vec<WeightedLine>; 3],
    reach: usize,
}

impl Outline {
    /// Returns `None` unless `sum` gives each count as a difference from that of the cell above, and consists of a few
    /// horizontal or diagonal lines of weight 1 or -1.
    pub(super) fn of(sum: &LineSum, reach: usize) -> Option<Self> {
        let lines = [[1, 0], [1, 1], [-1, 1]].map(|step| {
            let is_wanted = |line: &&WeightedLine| DIRECTIONS[line.direction] == step && line.weight.abs() == 1;
            sum.lines.iter().filter(is_wanted).cloned().collect::<Vec<_>>()
        });
        let has_all = lines.iter().flatten().count() == sum.lines.len();
        let fits =
            lines.iter().all(|lines| lines.len() <= MOST_LINES) && sum.steepest * CELLS as i64 <= i16::MAX.into();
        (sum.is_incremental && has_all && fits).then_some(Self { lines, reach })
    }

    /// Sets in `subgrid.answers[0]` the cells of `rows` whose counts give birth or survival.
    #[inline(always)]
    pub(super) fn answer<S: Simd>(
        &self,
        simd: S,
        subgrid: &mut Subgrid,
        rows: Range<usize>,
        live_counts: &[Vec<RangeInclusive<i32>>; 2],
    ) {
        let Subgrid { shape, signals, answers, scratch: [scratch, _], .. } = subgrid;
        let mut ring = RowRing::new(scratch, shape.stride, 2 * self.reach + 3);
        let mut counts = RowCounts::new(simd, shape.stride * 64 / CELLS);
        let mut ends = self.lines.each_ref().map(|lines| Vec::with_capacity(lines.len()));
        for seen in rows.start - self.reach..rows.end + self.reach {
            ring.push(&signals[0][shape.words_of(seen..seen + 1)]);
            for (ends, lines) in ends.iter_mut().zip(&self.lines) {
                ends.clear();
                ends.extend(lines.iter().map(|line| line.signed_ends().map(|end| ring.place_of(end, self.reach))));
            }
            let before_first =
                self.lines[0].iter().map(|line| line.weight * ring.sum_along(line, self.reach)).sum::<i32>();
            counts.move_down(bytemuck::cast_slice(ring.words), &ends, before_first as i16);
            if let Some(y) = seen.checked_sub(self.reach).filter(|&y| y >= rows.start) {
                let words = shape.words_of(y..y + 1);
                let alive = bytemuck::cast_slice(&signals[0][words.clone()]);
                counts.decide(alive, live_counts, bytemuck::cast_slice_mut(&mut answers[0][words]));
            }
        }
    }
}

/// A ring buffer of the last few rows of cells. Each row is stored twice over, so that it can be read all the way round
/// from any column.
struct RowRing<'a> {
    words: &'a mut [u64],
    /// The number of cells in a row.
    width: usize,
    rows: usize,
    newest: usize,
}

impl<'a> RowRing<'a> {
    #[inline(always)]
    fn new(scratch: &'a mut Vec<u32>, row_words: usize, rows: usize) -> Self {
        let words = 2 * row_words * rows;
        scratch.clear();
        scratch.resize(2 * words + 1, 0);
        Self { words: &mut bytemuck::pod_align_to_mut(scratch).1[..words], width: 64 * row_words, rows, newest: 0 }
    }

    #[inline(always)]
    fn push(&mut self, row: &[u64]) {
        self.newest = if self.newest + 1 == self.rows { 0 } else { self.newest + 1 };
        let (first, second) = self.words[2 * row.len() * self.newest..][..2 * row.len()].split_at_mut(row.len());
        first.copy_from_slice(row);
        second.copy_from_slice(row);
    }

    /// Returns the index in `words` of the bit for the cell at offset `[dx, dy]` from the first cell of the row being
    /// counted. That row is `reach` rows above the newest.
    #[inline(always)]
    fn place_of(&self, [dx, dy]: [i32; 2], reach: usize) -> usize {
        let above = (reach as i32 - dy) as usize;
        let row = if above > self.newest { self.newest + self.rows } else { self.newest } - above;
        (2 * self.width * row + if dx < 0 { self.width } else { 0 }).wrapping_add_signed(dx as isize)
    }

    /// Counts the live cells on a horizontal line of the outline, to start the running sum along a row. The outline is
    /// centred on the cell just left of the first in the row being counted, which is `reach` rows above the newest.
    #[inline(always)]
    fn sum_along(&self, line: &WeightedLine, reach: usize) -> i32 {
        let (start, length) = (self.place_of(line.ends[0], reach) as i64, i64::from(line.ends[1][0] - line.ends[0][0]));
        let count = |done: i64| (bits_at(self.words, start + done) & bit_range(0..length - done)).count_ones() as i32;
        (0..length).step_by(64).map(count).sum()
    }
}

/// The running counts for one vector of a row's cells.
#[derive(Clone, Copy)]
struct CountColumn<S: Simd> {
    /// Each cell's count, apart from an offset that all the cells of a lane share. `last_counts` supplies the true
    /// values.
    counts: CellNumbers<S>,
    /// For each of the two diagonal directions, each cell's sum along the outline's lines in that direction.
    diagonals: [CellNumbers<S>; 2],
    /// The exact count of each lane's last cell.
    last_counts: [S::i32s; 2],
}

struct RowCounts<S: Simd> {
    simd: S,
    columns: Vec<CountColumn<S>>,
    /// For each direction and lane, the sum that is carried into the lane from the lane beside it.
    carries: [Vec<i16>; 3],
}

impl<S: Simd> RowCounts<S> {
    #[inline(always)]
    fn new(simd: S, lanes: usize) -> Self {
        let (zeros, last_counts) = ([S::i16s::splat(simd, 0); CELLS], [S::i32s::splat(simd, 0); 2]);
        let columns = vec![CountColumn { counts: zeros, diagonals: [zeros; 2], last_counts }; lanes / S::i16s::LEN];
        Self { simd, columns, carries: [(); 3].map(|()| vec![0; lanes]) }
    }

    /// Updates the counts for the next row down. For each direction, `ends` gives the bits of `cells` at which each
    /// line loses a cell and gains one. `before_first` is the sum along the horizontal lines for the cell just left of
    /// the row's first.
    #[inline(always)]
    fn move_down(&mut self, cells: &[u16], ends: &[Vec<[usize; 2]>; 3], before_first: i16) {
        let (simd, lanes, [level, rightward, leftward]) = (self.simd, S::i16s::LEN, &mut self.carries);
        if !ends[0].is_empty() {
            for (nth, (column, totals)) in self.columns.iter_mut().zip(level.chunks_exact_mut(lanes)).enumerate() {
                let (changes, mut sum) =
                    (SumChanges::at(simd, &cells[nth * lanes..], &ends[0]), S::i16s::splat(simd, 0));
                for cell in 0..CELLS {
                    sum += changes.of(cell);
                    column.counts[cell] += sum;
                }
                sum.store_slice(totals);
            }
            let mut sum = before_first;
            for total in level.iter_mut() {
                sum = sum.wrapping_add(*total);
                *total = sum;
            }
            for (column, sums) in self.columns.iter_mut().zip(level.chunks_exact(lanes)) {
                column.add_to_last(S::i16s::from_slice(simd, sums));
            }
        }
        if !ends[1].is_empty() {
            for (nth, (column, carry)) in self.columns.iter_mut().zip(rightward.chunks_exact_mut(lanes)).enumerate() {
                column.move_diagonal::<0>(simd, &SumChanges::at(simd, &cells[nth * lanes..], &ends[1]), carry);
            }
            rightward.rotate_right(1);
        }
        if !ends[2].is_empty() {
            for (nth, (column, carry)) in self.columns.iter_mut().zip(leftward.chunks_exact_mut(lanes)).enumerate() {
                column.move_diagonal::<1>(simd, &SumChanges::at(simd, &cells[nth * lanes..], &ends[2]), carry);
            }
            leftward.rotate_left(1);
        }
    }

    #[inline(always)]
    fn decide(&self, alive: &[i16], live_counts: &[Vec<RangeInclusive<i32>>; 2], answers: &mut [i16]) {
        let (simd, lanes, zero) = (self.simd, S::i16s::LEN, S::i16s::splat(self.simd, 0));
        for (column, (alive, answers)) in
            self.columns.iter().zip(alive.chunks_exact(lanes).zip(answers.chunks_exact_mut(lanes)))
        {
            let (alive, mut live) = (S::i16s::from_slice(simd, alive), zero);
            for (intervals, cells) in live_counts.iter().zip([!alive, alive]) {
                for interval in intervals {
                    live |= cells & !column.outside(simd, interval);
                }
            }
            live.store_slice(answers);
        }
    }
}

impl<S: Simd> CountColumn<S> {
    #[inline(always)]
    fn add_to_last(&mut self, change: S::i16s) {
        let (low, high) = change.widen();
        self.last_counts = [self.last_counts[0] + low, self.last_counts[1] + high];
    }

    /// Moves the sums along one diagonal down a row, and adds them to the counts. Each cell continues the sum of the
    /// cell above and to its left, or for diagonal 1 above and to its right.
    #[inline(always)]
    fn move_diagonal<const DIAGONAL: usize>(&mut self, simd: S, changes: &SumChanges<S>, carry: &mut [i16]) {
        let (sums, mut earlier) = (&mut self.diagonals[DIAGONAL], S::i16s::from_slice(simd, carry));
        for nth in 0..CELLS {
            let cell = [nth, CELLS - 1 - nth][DIAGONAL];
            (sums[cell], earlier) = (earlier + changes.of(cell), sums[cell]);
            self.counts[cell] += sums[cell];
        }
        sums[[CELLS - 1, 0][DIAGONAL]].store_slice(carry);
        self.add_to_last(self.diagonals[DIAGONAL][CELLS - 1]);
    }

    /// The cells whose counts are outside an interval, as bits.
    #[inline(always)]
    fn outside(&self, simd: S, interval: &RangeInclusive<i32>) -> S::i16s {
        let ([low, high], zero) = (self.last_counts, S::i16s::splat(simd, 0));
        // Make the interval's ends relative to the count of each lane's last cell, so that they fit in 16 bits. An end
        // that saturates does no harm, because no count in the lane is that far from the last cell's.
        let start = (-low + *interval.start()).saturating_narrow(-high + *interval.start());
        let end = (-low + *interval.end()).saturating_narrow(-high + *interval.end());
        // Shifting the interval's start to the lowest signed number lets one comparison test both ends.
        let (origin, length) = (self.counts[CELLS - 1] + start - i16::MIN, end - start + i16::MIN);
        let mut bits = zero;
        for cell in (0..CELLS).rev() {
            bits += bits - (self.counts[cell] - origin).simd_gt(length).select(!zero, zero);
        }
        bits
    }
}

/// For each cell of a vector, the change in its sum along the outline's lines in one direction: the live cells that
/// enter the lines, minus those that leave. The numbers are 4-bit fields, and each of the four vectors holds those of
/// every fourth cell.
struct SumChanges<S: Simd>([S::i16s; 4]);

impl<S: Simd> SumChanges<S> {
    #[inline(always)]
    fn at(simd: S, cells: &[u16], ends: &[[usize; 2]]) -> Self {
        // A field starts at 8, so that it never borrows from the next.
        let (eights, ones) = (S::u16s::splat(simd, 0x8888), S::u16s::splat(simd, 0x1111));
        let mut fields = [eights; 4];
        for &[leaving, entering] in ends {
            let (leaving, entering) = (cells_from(simd, cells, leaving), cells_from(simd, cells, entering));
            for (first, fields) in (0u32..).zip(&mut fields) {
                *fields += (entering >> first & ones) - (leaving >> first & ones);
            }
        }
        let [a, b, c, d] = fields;
        Self([(a ^ eights).bitcast(), (b ^ eights).bitcast(), (c ^ eights).bitcast(), (d ^ eights).bitcast()])
    }

    #[inline(always)]
    fn of(&self, cell: usize) -> S::i16s {
        self.0[cell % 4] << (12 - cell / 4 * 4) as u32 >> 12
    }
}

/// Loads a vector of cells that starts at any bit of `cells`.
#[inline(always)]
fn cells_from<S: Simd>(simd: S, cells: &[u16], bit: usize) -> S::u16s {
    let (cells, shift) = (&cells[bit / CELLS..][..=S::u16s::LEN], (bit % CELLS) as u32);
    let (own, next) = (S::u16s::from_slice(simd, &cells[..S::u16s::LEN]), S::u16s::from_slice(simd, &cells[1..]));
    own >> shift | (next + next) << (15 - shift)
}
