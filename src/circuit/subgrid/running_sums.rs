//! The running sums from which a long range is counted, for the last few rows.
//!
//! A row's sums are not stored from left to right, but ordered by each cell's bit within its lane. With 16-bit lanes,
//! the sums for cells 0, 16, 32 and so on come first, then those for cells 1, 17, 33. So a vector of numbers comes from
//! a vector of cells by one shift, a sum along the row is mostly a sum of whole vectors, and results go back into bits
//! by one shift. None of these moves anything across lanes.
//!
//! Sums wrap round on overflow, which cancels when one is subtracted from another. A diagonal sum also picks up stray
//! values beyond the ends of a row. Those cancel too, as long as no line of the neighbourhood starts there, which is
//! why the subgrid needs one more column of halo than the rule reaches.

use bytemuck::Pod;
use fearless_simd::prelude::*;
use num_traits::{AsPrimitive, PrimInt, WrappingAdd};

use super::line_sums::DIRECTIONS;

/// The integer type of a lane, which holds either one cell's number or a bit for each of several cells.
pub(super) trait LaneInteger: Pod + PrimInt + WrappingAdd {
    fn wrapped(number: i32) -> Self;
}

impl<T: Pod + PrimInt + WrappingAdd> LaneInteger for T
where
    i32: AsPrimitive<T>,
{
    #[inline(always)]
    fn wrapped(number: i32) -> Self {
        number.as_()
    }
}

/// The number of vectors that a loop handles in each iteration. With one, half of its instructions would be loop
/// overhead.
pub(super) const GROUP: usize = 4;

/// Says where to read one row of one direction's running sums, so that each cell gets the sum of the cell a fixed
/// distance to its right. The sums are ordered by bit within a lane, as the module's comment explains.
#[derive(Clone, Copy)]
pub(super) struct SumTerm {
    /// The first bit position in a lane for which the cell to be read lies one lane further on than it does for bit 0.
    wrap_bit: usize,
    /// The index in `RunningSums::numbers` of the sum that is read for the row's first cell.
    start: usize,
    /// The correction to the index for the bits from `wrap_bit` on: back by a whole row of sums, and on by one lane. It
    /// is negative, so it is added with wrapping.
    jump: usize,
}

/// A ring buffer of rows of running sums for each direction that is used. The rows before the first are blank.
pub(super) struct RunningSums<'a, S: Simd, V: SimdInt<S>> {
    simd: S,
    /// The storage for one row of counts, followed by the ring buffers.
    numbers: &'a mut [V::Element],
    /// For each direction, the index in `numbers` at which its ring starts, or `None` if it has no ring.
    starts: [Option<usize>; 4],
    /// The number of lanes in a row of cells, which is a whole number of vectors.
    lanes: usize,
    rows: usize,
    /// The position within the rings of the row that was added last.
    newest: usize,
}

impl<'a, S: Simd, V: SimdInt<S, Element: LaneInteger>> RunningSums<'a, S, V> {
    #[inline(always)]
    pub(super) fn new(simd: S, scratch: &'a mut Vec<u32>, lanes: usize, reach: usize, is_used: [bool; 4]) -> Self {
        let (rows, width, margin) = (2 * reach + 3, lanes * V::Element::BITS, 64 / size_of::<V::Element>());
        let (mut starts, mut length) = ([None; 4], width + 4 * margin);
        for direction in (0..4).filter(|&direction| direction == 0 || is_used[direction]) {
            starts[direction] = Some(length);
            length += rows * (width + margin) + 4 * margin;
        }
        scratch.clear();
        scratch.resize((length + margin) * size_of::<V::Element>() / 4, 0);
        let numbers: &mut [V::Element] = bytemuck::cast_slice_mut(scratch);
        let aligned = numbers.as_ptr().addr().wrapping_neg() / size_of::<V::Element>() % margin;
        Self { simd, numbers: &mut numbers[aligned..], starts, lanes, rows, newest: 0 }
    }

    #[inline(always)]
    fn width(&self) -> usize {
        self.lanes * V::Element::BITS
    }

    #[inline(always)]
    pub(super) fn counts(&mut self) -> &mut [V::Element] {
        let width = self.width();
        &mut self.numbers[..width]
    }

    /// Locates a direction's sums that lie `above` rows above the newest row, and `right` cells to the right.
    #[inline(always)]
    pub(super) fn term(&self, direction: usize, above: usize, right: i32) -> SumTerm {
        let row = if above > self.newest { self.newest + self.rows } else { self.newest } - above;
        let (lanes, bits) =
            (right.div_euclid(V::Element::BITS as i32) as isize, right.rem_euclid(V::Element::BITS as i32) as usize);
        let start = self.starts[direction].unwrap_or(0)
            + row * (self.width() + 64 / size_of::<V::Element>())
            + bits * self.lanes;
        SumTerm {
            wrap_bit: V::Element::BITS - bits,
            start: start.wrapping_add_signed(lanes),
            jump: 1usize.wrapping_sub(self.width()),
        }
    }

    /// Adds a row to the running sums. `planes` holds each cell's weight, lowest bit first, and `before` is scratch
    /// space with an element for each lane.
    #[inline(always)]
    pub(super) fn add_row(&mut self, planes: &[&[V::Element]], before: &mut [V::Element]) {
        self.newest = if self.newest + 1 == self.rows { 0 } else { self.newest + 1 };
        let (lanes, width, start) = (self.lanes, self.width(), self.term(0, 0, 0).start);
        let mut total = V::Element::wrapped(0);
        if let [cells] = planes {
            for (before, cells) in before.iter_mut().zip(*cells) {
                (*before, total) = (total, total.wrapping_add(&V::Element::wrapped(cells.count_ones() as i32)));
            }
        } else {
            for (lane, before) in before.iter_mut().enumerate() {
                let weight = planes.iter().rfold(0, |weight, cells| 2 * weight + cells[lane].count_ones());
                (*before, total) = (total, total.wrapping_add(&V::Element::wrapped(weight as i32)));
            }
        }
        let row = &mut self.numbers[start..start + width];
        let mut first = 0;
        while first < lanes {
            first += match planes {
                [cells] if first + GROUP * V::LEN <= lanes => {
                    sum_cells::<S, V, GROUP>(self.simd, cells, before, first, row)
                }
                [cells] => sum_cells::<S, V, 1>(self.simd, cells, before, first, row),
                _ => sum_weights::<S, V>(self.simd, planes, before, first, row),
            };
        }
        for (direction, [across, _]) in DIRECTIONS.into_iter().enumerate().skip(1) {
            if self.starts[direction].is_none() {
                continue;
            }
            let terms = [self.term(direction, 1, -across), self.term(0, 0, 0), self.term(0, 0, -1)];
            self.combine(
                self.term(direction, 0, 0).start,
                terms,
                #[inline(always)]
                |_, [earlier, here, left]| earlier + here - left,
            );
        }
    }

    /// Replaces each vector of the row that starts at index `target` of `numbers` with `function` of that vector and of
    /// the running sums that `terms` locate for the same cells.
    #[inline(always)]
    pub(super) fn combine<const TERMS: usize>(
        &mut self,
        target: usize,
        terms: [SumTerm; TERMS],
        function: impl Fn(V, [V; TERMS]) -> V,
    ) {
        let (lanes, mut bit) = (self.lanes, 0);
        // Work in runs of bit positions that end at each term's `wrap_bit`, because within such a run the sums of every
        // term lie consecutively in memory.
        while bit < V::Element::BITS {
            let end = terms
                .iter()
                .fold(V::Element::BITS, |end, term| if term.wrap_bit > bit { end.min(term.wrap_bit) } else { end });
            let run = bit * lanes..end * lanes;
            let (before, rest) = self.numbers.split_at_mut(target + run.start);
            let (own, after) = rest.split_at_mut(run.len());
            let mut sources = [&before[..0]; TERMS];
            for (source, term) in sources.iter_mut().zip(terms) {
                let start = (term.start + run.start).wrapping_add(if bit >= term.wrap_bit { term.jump } else { 0 });
                *source = match start.checked_sub(before.len() + run.len()) {
                    Some(start) => &after[start..start + run.len()],
                    None => &before[start..start + run.len()],
                };
            }
            let mut at = 0;
            while at + GROUP * V::LEN <= run.len() {
                at += combine_at::<S, V, TERMS, GROUP>(self.simd, own, sources, at, &function);
            }
            while at < run.len() {
                at += combine_at::<S, V, TERMS, 1>(self.simd, own, sources, at, &function);
            }
            bit = end;
        }
    }
}

/// Loads `COUNT` vectors from `numbers`, starting at lane `first`.
#[inline(always)]
pub(super) fn load<S: Simd, V: SimdInt<S>, const COUNT: usize>(
    simd: S,
    numbers: &[V::Element],
    first: usize,
) -> [V; COUNT] {
    let numbers = &numbers[first..first + COUNT * V::LEN];
    let mut vectors = [V::from_slice(simd, &numbers[..V::LEN]); COUNT];
    for (nth, vector) in vectors.iter_mut().enumerate() {
        *vector = V::from_slice(simd, &numbers[nth * V::LEN..][..V::LEN]);
    }
    vectors
}

/// Stores vectors in `numbers`, starting at lane `first`. Returns the number of lanes written.
#[inline(always)]
pub(super) fn store<S: Simd, V: SimdInt<S>, const COUNT: usize>(
    vectors: [V; COUNT],
    numbers: &mut [V::Element],
    first: usize,
) -> usize {
    let numbers = &mut numbers[first..first + COUNT * V::LEN];
    for (nth, vector) in vectors.iter().enumerate() {
        vector.store_slice(&mut numbers[nth * V::LEN..][..V::LEN]);
    }
    COUNT * V::LEN
}

/// Writes the running sums for some lanes of a row, given the sum `before` each lane.
#[inline(always)]
fn sum_cells<S: Simd, V: SimdInt<S, Element: LaneInteger>, const COUNT: usize>(
    simd: S,
    cells: &[V::Element],
    before: &[V::Element],
    first: usize,
    mut row: &mut [V::Element],
) -> usize {
    let (mut bits, mut sums) = (load::<S, V, COUNT>(simd, cells, first), load::<S, V, COUNT>(simd, before, first));
    while let Some((of_bit, rest)) = row.split_at_mut_checked(cells.len()) {
        for nth in 0..COUNT {
            (sums[nth], bits[nth]) = (sums[nth] + (bits[nth] & V::Element::wrapped(1)), bits[nth] >> 1);
        }
        store(sums, of_bit, first);
        row = rest;
    }
    COUNT * V::LEN
}

/// Writes the running sums for one vector of lanes, like [`sum_cells`], but for cells whose weights take several
/// planes.
#[inline(always)]
fn sum_weights<S: Simd, V: SimdInt<S, Element: LaneInteger>>(
    simd: S,
    planes: &[&[V::Element]],
    before: &[V::Element],
    first: usize,
    row: &mut [V::Element],
) -> usize {
    let [mut sum] = load::<S, V, 1>(simd, before, first);
    for (bit, of_bit) in (0u32..).zip(row.chunks_exact_mut(before.len())) {
        for (digit, cells) in (0u32..).zip(planes) {
            sum += (load::<S, V, 1>(simd, cells, first)[0] >> bit & V::Element::wrapped(1)) << digit;
        }
        store([sum], of_bit, first);
    }
    V::LEN
}

#[inline(always)]
fn combine_at<S: Simd, V: SimdInt<S>, const TERMS: usize, const COUNT: usize>(
    simd: S,
    own: &mut [V::Element],
    mut sources: [&[V::Element]; TERMS],
    at: usize,
    function: &impl Fn(V, [V; TERMS]) -> V,
) -> usize {
    for source in &mut sources {
        *source = &source[..own.len()][at..at + COUNT * V::LEN];
    }
    for (nth, own) in own[at..at + COUNT * V::LEN].chunks_exact_mut(V::LEN).enumerate() {
        let before = V::from_slice(simd, own);
        let mut values = [before; TERMS];
        for term in 0..TERMS {
            values[term] = V::from_slice(simd, &sources[term][nth * V::LEN..][..V::LEN]);
        }
        function(before, values).store_slice(own);
    }
    COUNT * V::LEN
}
