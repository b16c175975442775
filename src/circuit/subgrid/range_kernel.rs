//! The subgrid kernel for Larger than Life, which gives each cell's count a SIMD lane.
//!
//! A square, a diamond or a hexagon is usually counted by an [`Outline`]. For any other shape, each row is added to the
//! running sums, and the counts of the row one range above it are worked out at once, while those sums are in the
//! cache. The lanes have 16 bits if the counts fit, and otherwise 32.

use std::ops::{Range, RangeInclusive};
use std::sync::atomic::{AtomicBool, Ordering};

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::cells::Subgrid;
use super::line_sums::{DIRECTIONS, LineSum, WeightedLine};
use super::outline::Outline;
use super::running_sums::{GROUP, LaneInteger, RunningSums, SumTerm, load, store};
use crate::circuit::logic::Bits;
use crate::circuit::simd::Vector;
use crate::circuit::state_logic::{StateLogic, WEIGHT_BITS, weight_bits};
use crate::rule::{MOST_STATE_PLANES, RangeRule};

pub(super) struct RangeKernel {
    level: Level,
    rule: &'static RangeRule,
    /// The straight lines of cells whose sums make up a cell's count. A triangular rule has a second entry, for the
    /// cells whose x + y is odd, which point the other way.
    sums: Vec<LineSum>,
    /// The faster way to count, for a shape whose outline is a few straight lines, such as a square or a diamond.
    outline: Option<Outline>,
}

impl RangeKernel {
    pub(super) fn new(rule: &'static RangeRule, level: Level) -> Self {
        let parities = [false, true].into_iter().take(1 + usize::from(rule.is_triangular()));
        let sums: Vec<_> = parities.map(|is_odd| LineSum::of(rule, is_odd)).collect();
        let is_uniform = !rule.is_triangular() && rule.state_weights.is_none();
        let outline = Outline::of(&sums[0], rule.reach() as usize).filter(|_| is_uniform);
        Self { level, rule, sums, outline }
    }

    /// The most bytes that the kernel needs for a column of `rows` cells, besides their states.
    pub(super) fn column_bytes(&self, rows: usize) -> usize {
        let ring_bytes = if self.outline.is_some() { 1 } else { DIRECTIONS.len() * size_of::<i32>() };
        (2 + WEIGHT_BITS * usize::from(self.rule.state_weights.is_some())) * rows / 8
            + (2 * self.rule.reach() as usize + 3) * ring_bytes
    }

    /// Steps `rows` by one generation. `is_odd` is the parity of the generation that is stepped from.
    pub(super) fn step(&self, subgrid: &mut Subgrid, rows: Range<usize>, is_odd: bool, cancel: &AtomicBool) {
        dispatch!(self.level, simd => self.step_with(simd, subgrid, rows, is_odd, cancel));
    }

    #[inline(always)]
    fn step_with<S: Simd>(
        &self,
        simd: S,
        subgrid: &mut Subgrid,
        rows: Range<usize>,
        is_odd: bool,
        cancel: &AtomicBool,
    ) {
        let (logic, reach) = (StateLogic::Ageing(self.rule.states.into()), self.rule.reach() as usize);
        compute_signals(simd, self.rule, subgrid, rows.start - reach..rows.end + reach);
        for (parity, sum) in self.sums.iter().enumerate() {
            match (&self.outline, self.rule.span()) {
                (Some(outline), _) => {
                    outline.answer(simd, subgrid, rows.clone(), &sum.live_counts[usize::from(is_odd)])
                }
                (None, span) if span.end() - span.start() <= u16::MAX.into() => {
                    self.answer::<S, S::i16s>(simd, subgrid, rows.clone(), parity, is_odd, cancel)
                }
                _ => self.answer::<S, S::i32s>(simd, subgrid, rows.clone(), parity, is_odd, cancel),
            }
        }
        update_states(simd, logic, subgrid, rows);
    }

    /// Sets in `subgrid.answers[0]` the cells whose counts give birth or survival. With a `parity` of 0 it decides
    /// every cell. A triangular rule calls it again with 1, to redo the cells whose x + y is odd. `is_odd` is the
    /// parity of the generation.
    #[inline(always)]
    fn answer<S: Simd, V: SimdInt<S, Element: LaneInteger>>(
        &self,
        simd: S,
        subgrid: &mut Subgrid,
        rows: Range<usize>,
        parity: usize,
        is_odd: bool,
        cancel: &AtomicBool,
    ) {
        let (shape, reach, sum) = (subgrid.shape, self.rule.reach() as usize, &self.sums[parity]);
        let Subgrid { signals, answers, scratch: [scratch, _], corner, .. } = subgrid;
        let is_used = [0, 1, 2, 3].map(|direction| sum.lines.iter().any(|line| line.direction == direction));
        let lanes = 64 * shape.stride / V::Element::BITS;
        let (mut sums, mut spare) =
            (RunningSums::<S, V>::new(simd, scratch, lanes, reach, is_used), vec![V::Element::wrapped(0); lanes]);
        let (unit, weighted): (Vec<_>, Vec<_>) = sum.lines.iter().partition(|line| line.weight.abs() == 1);
        let (pairs, single) = unit.as_chunks::<2>();
        let weights = if self.rule.state_weights.is_some() { &signals[1..=WEIGHT_BITS] } else { &signals[..1] };
        let (mut planes, live_counts) = (Vec::new(), &sum.live_counts[usize::from(is_odd)]);
        // Cancelling is checked on every row, because with hundreds of lines a large subgrid takes seconds.
        for seen in (rows.start - reach..rows.end + reach).take_while(|_| !cancel.load(Ordering::Relaxed)) {
            planes.clear();
            planes.extend(weights.iter().map(|plane| bytemuck::cast_slice(&plane[shape.words_of(seen..seen + 1)])));
            sums.add_row(&planes, &mut spare);
            // `y` is the row whose neighbourhoods end at row `seen`, if it is one of `rows`. A count that builds on the
            // row above must be updated for the earlier rows too, so that it starts from zero, where its neighbourhood
            // holds only blank rows.
            let y = seen.checked_sub(reach).filter(|&y| y >= rows.start);
            match (y, sum.is_incremental) {
                (_, true) => {}
                (None, false) => continue,
                (Some(_), false) => sums.counts().fill(V::Element::wrapped(0)),
            }
            for [first, second] in pairs {
                let ([a, b], [c, d]) = (ends_of(first, &sums, reach), ends_of(second, &sums, reach));
                sums.combine(
                    0,
                    [a, b, c, d],
                    #[inline(always)]
                    |count, [a, b, c, d]| count - a + b - c + d,
                );
            }
            for line in weighted.iter().chain(single) {
                let weight = V::splat(simd, V::Element::wrapped(line.weight.abs()));
                sums.combine(
                    0,
                    ends_of(line, &sums, reach),
                    #[inline(always)]
                    |count, [a, b]| count + (b - a) * weight,
                );
            }
            let Some(y) = y else { continue };
            // The second pass, for triangles, overwrites only the answers of the cells whose x + y is odd.
            let cells = if parity == 0 { -1 } else { 0x5555_5555 << ((y + 1 + usize::from(corner.has_odd_sum())) % 2) };
            let words = shape.words_of(y..y + 1);
            let (alive, answers) =
                (bytemuck::cast_slice(&signals[0][words.clone()]), bytemuck::cast_slice_mut(&mut answers[0][words]));
            let (row, mut first) = (
                RowAnswers {
                    counts: sums.counts(),
                    live_counts,
                    alive,
                    cells: V::splat(simd, V::Element::wrapped(cells)),
                },
                0,
            );
            while first + GROUP * V::LEN <= lanes {
                first += row.decide::<GROUP>(simd, first, answers);
            }
            while first < lanes {
                first += row.decide::<1>(simd, first, answers);
            }
        }
    }
}

/// Returns the running sum to subtract for a line and the one to add, swapped if the line's weight is negative.
#[inline(always)]
fn ends_of<S: Simd, V: SimdInt<S, Element: LaneInteger>>(
    line: &WeightedLine,
    sums: &RunningSums<S, V>,
    reach: usize,
) -> [SumTerm; 2] {
    let [first, second] = line.signed_ends();
    let above = |dy: i32| (reach as i32 - dy) as usize;
    [sums.term(line.direction, above(first[1]), first[0]), sums.term(line.direction, above(second[1]), second[0])]
}

/// The counts and the cells of one row, from which it is decided which cells are born or survive.
struct RowAnswers<'a, S: Simd, V: SimdInt<S>> {
    counts: &'a [V::Element],
    /// The counts that give birth and survival.
    live_counts: &'a [Vec<RangeInclusive<i32>>; 2],
    alive: &'a [V::Element],
    /// A mask of the cells in each lane that are to be decided. The others keep their earlier results.
    cells: V,
}

impl<S: Simd, V: SimdInt<S, Element: LaneInteger>> RowAnswers<'_, S, V> {
    /// Sets in `answers` the cells that are born or survive, for `COUNT` vectors from lane `first`. Returns how many
    /// lanes that is.
    #[inline(always)]
    fn decide<const COUNT: usize>(&self, simd: S, first: usize, answers: &mut [V::Element]) -> usize {
        let (zero, alive) = (V::splat(simd, V::Element::wrapped(0)), load::<S, V, COUNT>(simd, self.alive, first));
        let mut results = load::<S, V, COUNT>(simd, answers, first);
        for result in &mut results {
            *result &= !self.cells;
        }
        for (intervals, flip) in self.live_counts.iter().zip([!zero, zero]) {
            for interval in intervals {
                // One comparison tests both ends of the interval: a count is inside if `end - count`, taken as
                // unsigned, is at most `end - start`. The comparison is signed, so the lowest signed number is added to
                // both sides.
                let lowest = -1i32 << (V::Element::BITS - 1);
                let end = V::splat(simd, V::Element::wrapped(interval.end().wrapping_add(lowest)));
                let length = V::splat(simd, V::Element::wrapped(interval.end() - interval.start() + lowest));
                let (mut outside, mut rest) = ([zero; COUNT], self.counts);
                while let Some(split) = rest.len().checked_sub(self.alive.len()) {
                    let counts = load::<S, V, COUNT>(simd, &rest[split..][..self.alive.len()], first);
                    for nth in 0..COUNT {
                        outside[nth] += outside[nth] - (end - counts[nth]).simd_gt(length).select(!zero, zero);
                    }
                    rest = &rest[..split];
                }
                for nth in 0..COUNT {
                    results[nth] |= !outside[nth] & (alive[nth] ^ flip) & self.cells;
                }
            }
        }
        store(results, answers, first)
    }
}

#[inline(always)]
fn load_planes<S: Simd>(simd: S, planes: &[Vec<u64>], at: usize, vectors: &mut [Vector<S>]) {
    for (vector, plane) in vectors.iter_mut().zip(planes) {
        *vector = Vector::load(simd, &plane[at..]);
    }
}

/// Writes to `subgrid.signals` the bit planes from which the neighbours in `rows` are counted: whether each cell is in
/// state 1, and then each bit of its state's weight if the rule has state weights.
#[inline(always)]
fn compute_signals<S: Simd>(simd: S, rule: &RangeRule, subgrid: &mut Subgrid, rows: Range<usize>) {
    let Subgrid { shape, planes, signals, answers, .. } = subgrid;
    shape.reserve_planes(signals, 1 + WEIGHT_BITS * usize::from(rule.state_weights.is_some()));
    shape.reserve_planes(answers, 1);
    let (cells, mut alive) =
        (&mut [Vector::splat(simd, 0); MOST_STATE_PLANES][..planes.len()], [Vector::splat(simd, 0)]);
    for at in shape.words_of(rows).step_by(Vector::<S>::LANES) {
        load_planes(simd, planes, at, cells);
        StateLogic::Ageing(rule.states.into()).signals(cells, &mut alive);
        alive[0].store(&mut signals[0][at..]);
        if let Some(weights) = &rule.state_weights {
            for (bit, signal) in weight_bits(cells, weights).into_iter().zip(&mut signals[1..]) {
                bit.store(&mut signal[at..]);
            }
        }
    }
}

/// Gives the cells of `rows` their next states, given the births and survivals in `subgrid.answers[0]`.
#[inline(always)]
fn update_states<S: Simd>(simd: S, logic: StateLogic, subgrid: &mut Subgrid, rows: Range<usize>) {
    let Subgrid { shape, planes, blocked, answers, .. } = subgrid;
    let cells = &mut [Vector::splat(simd, 0); MOST_STATE_PLANES][..planes.len()];
    for at in shape.words_of(rows).step_by(Vector::<S>::LANES) {
        load_planes(simd, planes, at, cells);
        logic.update(cells, &[Vector::load(simd, &answers[0][at..])]);
        for (cells, plane) in cells.iter().zip(&mut *planes) {
            cells.and_not(Vector::load(simd, &blocked[at..])).store(&mut plane[at..]);
        }
    }
}
