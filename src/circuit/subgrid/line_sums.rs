//! Cuts a large neighbourhood into straight lines of equal weight.
//!
//! The sum along a line is the difference of two running sums in its direction, however long the line is. A solid shape
//! has as many lines as rows. But its count differs from that of the cell above only by its upper and lower outlines,
//! and the outlines of a square, a diamond or a hexagon are a few lines. So the cost of those shapes does not grow with
//! the range.

use std::ops::{Index, IndexMut, RangeInclusive};

use crate::rule::RangeRule;

/// The directions of the running sums, as steps in x and y: right, down, and down each diagonal.
pub(super) const DIRECTIONS: [[i32; 2]; 4] = [[1, 0], [0, 1], [1, 1], [-1, 1]];

#[derive(Debug, Clone)]
pub(super) struct WeightedLine {
    /// The line's direction, as an index into [`DIRECTIONS`].
    pub(super) direction: usize,
    /// The offset of the cell just before the line's first cell, and the offset of its last cell.
    pub(super) ends: [[i32; 2]; 2],
    pub(super) weight: i32,
}

impl WeightedLine {
    /// The line's ends, swapped if its weight is negative, so that the weight can be treated as positive.
    #[inline(always)]
    pub(super) fn signed_ends(&self) -> [[i32; 2]; 2] {
        if self.weight < 0 { [self.ends[1], self.ends[0]] } else { self.ends }
    }
}

/// A neighbourhood's weighted count, expressed as a sum over straight lines.
pub(super) struct LineSum {
    pub(super) lines: Vec<WeightedLine>,
    /// Whether the lines give only the difference from the count of the cell above, which must then be added.
    pub(super) is_incremental: bool,
    /// The intervals of sums that give a live cell, indexed by the parity of the generation and then by the cell's
    /// state: 0 for birth, and 1 for survival.
    pub(super) live_counts: [[Vec<RangeInclusive<i32>>; 2]; 2],
    /// The most by which the sums of two cells side by side can differ, if no state weighs more than 1.
    pub(super) steepest: i64,
}

impl LineSum {
    /// Tries a few ways to write the neighbourhood's count as a sum over lines, and keeps the one with the fewest
    /// lines. `is_odd` is the parity of the cell's x + y, which matters only on a triangular grid.
    pub(super) fn of(rule: &RangeRule, is_odd: bool) -> Self {
        let weights = Weights::of(rule, is_odd);
        let mut best: Option<(Vec<WeightedLine>, bool, i32)> = None;
        // Try adding 1 to the centre's weight, because a centre that is not counted would split a line in two. The
        // counts that give birth and survival are then shifted to match.
        for (is_incremental, centre_excess) in [(true, 1), (true, 0), (false, 1), (false, 0)] {
            let most = best.as_ref().map_or(usize::MAX, |(lines, ..)| lines.len());
            let lines = cut_into_lines(weights.adjusted(centre_excess, is_incremental), most);
            best = lines.map(|lines| (lines, is_incremental, centre_excess)).or(best);
        }
        let (lines, is_incremental, centre_excess) = best.expect("the first has no rival");
        let mut live_counts = [false, true].map(|is_odd| rule.live_counts(is_odd));
        for (intervals, state) in live_counts.as_flattened_mut().iter_mut().zip([0, 1, 0, 1]) {
            let own_weight = rule.state_weights.as_ref().map_or(state, |weights| weights[usize::from(state)]);
            let excess = centre_excess * i32::from(own_weight);
            intervals.iter_mut().for_each(|counts| *counts = counts.start() + excess..=counts.end() + excess);
        }
        let rises: i64 = weights.values.windows(2).map(|pair| i64::from(pair[1] - pair[0]).max(0)).sum();
        Self { lines, is_incremental, live_counts, steepest: rises + i64::from(centre_excess) }
    }
}

/// The weights of a neighbourhood in reading order, within a margin of zeros.
struct Weights {
    values: Vec<i32>,
    /// The distance from the centre to each edge, margin included.
    extent: i32,
}

impl Weights {
    fn of(rule: &RangeRule, is_odd: bool) -> Self {
        let extent = rule.reach() as i32 + 2;
        let row = |dy| (-extent..=extent).map(move |dx| rule.weight(dx, dy, is_odd));
        Self { values: (-extent..=extent).flat_map(row).collect(), extent }
    }

    fn side(&self) -> usize {
        2 * self.extent as usize + 1
    }

    fn place_of(&self, [x, y]: [i32; 2]) -> usize {
        (y + self.extent) as usize * self.side() + (x + self.extent) as usize
    }

    /// Returns the weights with `centre_excess` added at the centre. If `is_incremental`, the weights with which the
    /// cell above counts the same cells are then subtracted, which leaves the difference between the two counts.
    fn adjusted(&self, centre_excess: i32, is_incremental: bool) -> Self {
        let mut values = self.values.clone();
        values[self.place_of([0, 0])] += centre_excess;
        if is_incremental {
            (self.side()..values.len()).for_each(|below| values[below - self.side()] -= values[below]);
        }
        Self { values, extent: self.extent }
    }
}

impl Index<[i32; 2]> for Weights {
    type Output = i32;

    fn index(&self, cell: [i32; 2]) -> &i32 {
        &self.values[self.place_of(cell)]
    }
}

impl IndexMut<[i32; 2]> for Weights {
    fn index_mut(&mut self, cell: [i32; 2]) -> &mut i32 {
        let place = self.place_of(cell);
        &mut self.values[place]
    }
}

/// Cuts the weights into lines, taking the longest first. Returns `None` unless that gives fewer than `most` lines.
fn cut_into_lines(mut weights: Weights, most: usize) -> Option<Vec<WeightedLine>> {
    let (side, extent, mut lines) = (weights.side(), weights.extent, Vec::new());
    if weights.values.iter().filter(|&&weight| weight != 0).count() / side >= most {
        return None;
    }
    let cells = (-extent..=extent).flat_map(|y| (-extent..=extent).map(move |x| [x, y]));
    let mut cells: Vec<_> = cells.filter(|&cell| weights[cell] != 0).collect();
    for shortest in (0..=side.ilog2()).rev().map(|exponent| 1 << exponent) {
        for (direction, [across, down]) in DIRECTIONS.into_iter().enumerate() {
            for &[x, y] in &cells {
                let (along, weight) = (|steps: i32| [x + steps * across, y + steps * down], weights[[x, y]]);
                if weight == 0 || weights[along(-1)] == weight {
                    continue;
                }
                let length = (0..).take_while(|&steps| weights[along(steps)] == weight).count() as i32;
                if length >= shortest {
                    (0..length).for_each(|steps| weights[along(steps)] = 0);
                    lines.push(WeightedLine { direction, ends: [along(-1), along(length - 1)], weight });
                }
            }
        }
        cells.retain(|&cell| weights[cell] != 0);
    }
    (lines.len() < most).then_some(lines)
}

#[test]
fn squares_diamonds_and_hexagons_take_as_few_lines_at_any_range() {
    for shape in ["M", "N", "H", "+", "X"] {
        let lines = |range: u32| {
            let rule: crate::rule::Rule = format!("R{range},C0,S2,B3,N{shape}").parse().unwrap();
            let crate::rule::KernelKind::Range(rule) = rule.capabilities().kernel else {
                panic!("{rule} is a long range")
            };
            LineSum::of(rule, false).lines.len()
        };
        assert!([7, 30, 200].into_iter().all(|range| lines(range) <= 6), "{shape}");
    }
}
