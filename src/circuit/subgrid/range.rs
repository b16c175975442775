//! Larger than Life, with a lane for each cell's count.
//!
//! The subgrid's rows are taken end to end, so a running sum in any direction is a sum at a fixed stride. Sums wrap
//! round, which cancels in their differences. Lanes have 16 bits if the counts fit.

use std::ops::{Range, RangeInclusive};

use bytemuck::Pod;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use num_traits::{AsPrimitive, WrappingAdd, WrappingMul, WrappingSub};

use super::cells::Subgrid;
use super::lines::{DIRECTIONS, LineSum};
use super::sweeps::{give_signals, update_states};
use crate::circuit::states::StateLogic;
use crate::rule::{RangeRule, StateCode};

/// What a lane holds.
trait Count: Pod + WrappingAdd + WrappingSub + WrappingMul {
    /// For each byte of cells, how many are set up to and including each.
    const RUNNING_COUNTS: [[Self; 8]; 256];

    fn wrapped(number: i32) -> Self;
}

macro_rules! count {
    ($kind:ty) => {
        impl Count for $kind {
            const RUNNING_COUNTS: [[Self; 8]; 256] = {
                let (mut table, mut at) = ([[0; 8]; 256], 0usize);
                while at < 8 * 256 {
                    table[at / 8][at % 8] = ((at / 8) & ((2 << (at % 8)) - 1)).count_ones() as Self;
                    at += 1;
                }
                table
            };

            #[inline(always)]
            fn wrapped(number: i32) -> Self {
                number.as_()
            }
        }
    };
}
count!(u16);
count!(u32);

pub(super) struct RangeKernel {
    level: Level,
    rule: &'static RangeRule,
    /// For even cells, and with triangles also for odd ones.
    sums: Vec<LineSum>,
    /// For even and odd generations, and for states 0 and 1.
    live_counts: [[Vec<RangeInclusive<i32>>; 2]; 2],
}

impl RangeKernel {
    pub(super) fn new(rule: &'static RangeRule, level: Level) -> Self {
        let parities = [false, true].into_iter().take(1 + usize::from(rule.is_triangular()));
        let sums = parities.map(|is_odd| LineSum::of(rule, is_odd)).collect();
        Self { level, rule, sums, live_counts: [false, true].map(|is_odd| rule.live_counts(is_odd)) }
    }

    /// Steps some rows once.
    pub(super) fn step(&self, subgrid: &mut Subgrid, rows: Range<usize>, is_odd: bool) {
        #[inline(always)]
        fn with_lanes<S: Simd>(simd: S, kernel: &RangeKernel, subgrid: &mut Subgrid, rows: Range<usize>, is_odd: bool) {
            match kernel.rule.span() {
                span if span.end() - span.start() <= u16::MAX.into() => {
                    kernel.answer::<S, S::u16s>(simd, subgrid, rows, is_odd)
                }
                _ => kernel.answer::<S, S::u32s>(simd, subgrid, rows, is_odd),
            }
        }
        let (logic, reach) = (StateLogic::Ageing(self.rule.states.into()), self.rule.reach() as usize);
        give_signals(self.level, logic, subgrid, rows.start - reach..rows.end + reach);
        dispatch!(self.level, simd => with_lanes(simd, self, subgrid, rows.clone(), is_odd));
        update_states(self.level, logic, subgrid, rows);
    }

    /// Finds the cells whose counts make or keep them live.
    #[inline(always)]
    fn answer<S: Simd, V: SimdInt<S, Element: Count>>(
        &self,
        simd: S,
        subgrid: &mut Subgrid,
        rows: Range<usize>,
        is_odd: bool,
    ) {
        let (shape, reach) = (subgrid.shape, self.rule.reach() as usize);
        let (width, seen) = (64 * shape.words, rows.start - reach..rows.end + reach);
        // An incremental count starts far enough above the first row that it sees only these zeros.
        let padding = (2 * reach + 4) * width;
        let length = padding + (seen.len() + 1) * width;
        let mut wide = std::mem::take(&mut subgrid.wide);
        let is_used = |direction| {
            direction == 0 || self.sums.iter().flat_map(|sum| &sum.lines).any(|line| line.direction == direction)
        };
        let mut lengths = (0..4).map(|direction| if is_used(direction) { length } else { 0 }).chain([width]);
        let [along_rows, down, falling, rising, counts] = wide.each_mut().map(|words| {
            let length = lengths.next().unwrap_or(0);
            words.resize(words.len().max(length * size_of::<V::Element>() / 4), 0);
            let lanes: &mut [V::Element] = &mut bytemuck::cast_slice_mut(words)[..length];
            lanes[..padding.min(length)].fill(V::Element::wrapped(0));
            lanes
        });
        self.sum_along_rows(subgrid, seen.clone(), &mut along_rows[padding..]);
        let mut tables = [along_rows, down, falling, rising];
        for direction in (1..4).filter(|&direction| is_used(direction)) {
            let ([along_rows, others @ ..], [across, _]) = (&mut tables, DIRECTIONS[direction]);
            sum_downward(along_rows, others[direction - 1], padding, width, width.wrapping_add_signed(across as isize));
        }
        for (parity, sum) in self.sums.iter().enumerate() {
            let place = |[dx, dy]: [i32; 2]| dy as isize * width as isize + dx as isize;
            let lines: Vec<_> = sum
                .lines
                .iter()
                .map(|line| (&*tables[line.direction], line.ends.map(place), V::Element::wrapped(line.weight)))
                .collect();
            counts.fill(V::Element::wrapped(0));
            let first = if sum.is_incremental { padding - reach * width } else { padding + reach * width };
            for start in (first..padding + (reach + rows.len()) * width).step_by(width) {
                count_row::<S, V>(simd, &lines, start, sum.is_incremental, counts);
                if let Some(below_first) = start.checked_sub(padding + reach * width) {
                    let y = rows.start + below_first / width;
                    // Odd cells overwrite what they were given as even ones.
                    let odd_cells = 0x5555_5555_5555_5555 << ((y + parity + usize::from(subgrid.has_odd_corner)) % 2);
                    let cells = if parity == 0 { u64::MAX } else { odd_cells };
                    self.decide::<S, V>(simd, counts, subgrid, y, cells, is_odd);
                }
            }
        }
        subgrid.wide = wide;
    }

    /// The running sum of the cells' weights, from the start of the first of some rows.
    #[inline(always)]
    fn sum_along_rows<T: Count>(&self, subgrid: &Subgrid, rows: Range<usize>, sums: &mut [T]) {
        let (shape, mut total, running_counts) = (subgrid.shape, 0i32, &T::RUNNING_COUNTS);
        for (y, sums) in rows.zip(sums.chunks_exact_mut(64 * shape.words)) {
            let words = shape.start_of(y)..shape.start_of(y) + shape.words;
            let Some(weights) = &self.rule.state_weights else {
                let bytes: &[u8] = bytemuck::cast_slice(&subgrid.signals[0][words]);
                for (&byte, sums) in bytes.iter().zip(sums.as_chunks_mut::<8>().0) {
                    let (before, counts) = (T::wrapped(total), running_counts[usize::from(byte)]);
                    for at in 0..8 {
                        sums[at] = counts[at].wrapping_add(&before);
                    }
                    total = total.wrapping_add(byte.count_ones() as i32);
                }
                continue;
            };
            for (x, sum) in sums.iter_mut().enumerate() {
                let bit = |plane: &Vec<u64>| (plane[words.start + x / 64] >> (x % 64) & 1) as u16;
                let state = StateCode::Occupied
                    .decode(subgrid.planes.iter().rev().fold(0, |code, plane| 2 * code + bit(plane)));
                total = total.wrapping_add(weights.get(usize::from(state)).map_or(0, |&weight| weight.into()));
                *sum = T::wrapped(total);
            }
        }
    }

    /// Writes the answers of some `cells` in each word of a row.
    #[inline(always)]
    fn decide<S: Simd, V: SimdInt<S, Element: Count>>(
        &self,
        simd: S,
        counts: &[V::Element],
        subgrid: &mut Subgrid,
        y: usize,
        cells: u64,
        is_odd: bool,
    ) {
        let [births, survivals] = &self.live_counts[usize::from(is_odd)];
        for (at, counts) in (subgrid.shape.start_of(y)..).zip(counts.chunks_exact(64)) {
            let (alive, answer) = (subgrid.signals[0][at], &mut subgrid.answers[0][at]);
            let on = within::<S, V>(simd, counts, births) & !alive | within::<S, V>(simd, counts, survivals) & alive;
            *answer = *answer & !cells | on & cells;
        }
    }
}

/// Running sums at a stride of about a row, from those along the rows.
#[inline(always)]
fn sum_downward<T: Count>(along_rows: &[T], sums: &mut [T], first: usize, width: usize, stride: usize) {
    // In parts that are shorter than the stride, so that none reads what it writes.
    for start in (first..sums.len()).step_by(width / 2) {
        let (before, part) = sums.split_at_mut(start);
        let (earlier, cells) = (&before[start - stride..][..width / 2], &along_rows[start - 1..][..width / 2 + 1]);
        for (at, sum) in part[..width / 2].iter_mut().enumerate() {
            *sum = earlier[at].wrapping_add(&cells[at + 1]).wrapping_sub(&cells[at]);
        }
    }
}

/// A line's running sums, the distances to its two ends, and its weight.
type SummedLine<'a, C> = (&'a [C], [isize; 2], C);

#[inline(always)]
fn count_row<S: Simd, V: SimdInt<S, Element: Count>>(
    simd: S,
    lines: &[SummedLine<V::Element>],
    start: usize,
    is_incremental: bool,
    counts: &mut [V::Element],
) {
    if !is_incremental {
        counts.fill(V::Element::wrapped(0));
    }
    for &(sums, [before, last], weight) in lines {
        let (before, last) = (&sums[start.wrapping_add_signed(before)..], &sums[start.wrapping_add_signed(last)..]);
        let weight = V::splat(simd, weight);
        for ((counts, before), last) in
            counts.chunks_exact_mut(V::LEN).zip(before.chunks_exact(V::LEN)).zip(last.chunks_exact(V::LEN))
        {
            let along_line = V::from_slice(simd, last) - V::from_slice(simd, before);
            (V::from_slice(simd, counts) + along_line * weight).store_slice(counts);
        }
    }
}

/// A bit for each of 64 counts that lies in some intervals.
#[inline(always)]
fn within<S: Simd, V: SimdInt<S, Element: Count>>(
    simd: S,
    counts: &[V::Element],
    intervals: &[RangeInclusive<i32>],
) -> u64 {
    let mut bits = 0;
    for interval in intervals {
        let start = V::splat(simd, V::Element::wrapped(*interval.start()));
        let length = V::splat(simd, V::Element::wrapped(interval.end() - interval.start()));
        for first in (0..64).step_by(V::LEN) {
            bits |= (V::from_slice(simd, &counts[first..][..V::LEN]) - start).simd_le(length).to_bitmask() << first;
        }
    }
    bits
}
