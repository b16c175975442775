//! The definition of a Larger than Life or HROT rule, and the neighbour counts with which engines step it, which are
//! adjusted if the rule has B0.

use std::ops::RangeInclusive;

use super::neighbourhood::RangeShape;

/// A set of neighbour counts, as disjoint intervals in rising order.
pub(crate) type Counts = Vec<RangeInclusive<i32>>;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) struct RangeRule {
    pub(super) range: u32,
    pub(crate) states: u16,
    pub(super) shape: RangeShape,
    /// The factor by which each state multiplies a neighbour's weight. If this is `None`, state 1 has a factor of 1 and
    /// all others 0.
    pub(crate) state_weights: Option<Vec<u8>>,
    /// The sum of the neighbourhood's negative weights, and the sum of its positive weights.
    pub(super) sums: [i32; 2],
    pub(super) birth: Counts,
    /// The counts at which a live cell survives. They leave out the cell itself, unless the shape gives it a weight.
    pub(super) survival: Counts,
    /// The counts for birth and for survival in steps from odd generations, if this stands for an alternating pair.
    pub(super) odd_counts: Option<[Counts; 2]>,
}

impl RangeRule {
    /// The furthest that a neighbour lies along either axis.
    pub(crate) fn reach(&self) -> u32 {
        if self.shape == RangeShape::Named('l') { 2 * self.range } else { self.range }
    }

    pub(crate) fn is_triangular(&self) -> bool {
        self.shape.is_triangular()
    }

    pub(in crate::rule) fn is_hexagonal(&self) -> bool {
        matches!(self.shape, RangeShape::Named('a' | '3')) || self.shape.text().ends_with('H')
    }

    /// The weight of the neighbour at an offset. `is_odd` is the parity of the cell's x + y, which matters only to
    /// triangles.
    pub(crate) fn weight(&self, dx: i32, dy: i32, is_odd: bool) -> i32 {
        self.shape.weight(self.range, dx, if is_odd && self.is_triangular() { -dy } else { dy })
    }

    /// The range from the least possible count to the greatest.
    pub(crate) fn span(&self) -> RangeInclusive<i32> {
        let heaviest = self.state_weights.iter().flatten().max().map_or(1, |&weight| i32::from(weight));
        self.sums[0] * heaviest..=self.sums[1] * heaviest
    }

    /// Returns the neighbour counts at which an engine sets a cell to state 1: first for a cell in state 0, and then
    /// for one in state 1. They differ from the rule's own counts under B0, where cells are stored as their difference
    /// from the background; see [`BinaryRule::stored`](crate::rule::BinaryRule::stored). `is_odd` says whether the
    /// generation that is stepped from is odd.
    pub(crate) fn live_counts(&self, is_odd: bool) -> [Counts; 2] {
        if let Some(counts) = self.odd_counts.as_ref().filter(|_| is_odd) {
            return counts.clone();
        }
        let (plain, total) = ([self.birth.clone(), self.survival.clone()], self.sums[0] + self.sums[1]);
        if self.state_weights.is_some() || !includes(&self.birth, 0) {
            return plain;
        }
        let mirrored =
            |counts: &Counts| counts.iter().rev().map(|part| total - part.end()..=total - part.start()).collect();
        let inverted = [mirrored(&self.survival), mirrored(&self.birth)];
        match (includes(&self.survival, total), is_odd) {
            (true, _) => inverted.map(|counts| self.complement(&counts)),
            (false, false) => plain.map(|counts| self.complement(&counts)),
            (false, true) => inverted,
        }
    }

    /// Whether the rule gives its states weights, and a cell is born when all its neighbours are in state 0. Other B0
    /// rules keep empty space empty by storing each cell's difference from the background, but that fails with state
    /// weights.
    pub(in crate::rule) fn fills_empty_space(&self) -> bool {
        let count = |weights: &Vec<u8>| i32::from(weights[0]) * (self.sums[0] + self.sums[1]);
        self.state_weights.as_ref().is_some_and(|weights| includes(&self.birth, count(weights)))
    }

    /// Whether a cell is born in empty space.
    pub(in crate::rule) fn has_b0(&self) -> bool {
        self.fills_empty_space() || (self.state_weights.is_none() && includes(&self.birth, 0))
    }

    /// Whether two rules give every cell the same count.
    pub(in crate::rule) fn counts_as(&self, other: &Self) -> bool {
        (self.range, &self.shape, &self.state_weights) == (other.range, &other.shape, &other.state_weights)
    }

    /// Returns the definition with which kernels step this rule from even generations and `odd` from odd ones. The two
    /// must give cells the same counts, and neither may have B0.
    pub(in crate::rule) fn alternating_with(&self, odd: &Self) -> Self {
        Self { odd_counts: Some(odd.live_counts(false)), ..self.clone() }
    }

    /// The possible counts that are not in `counts`.
    fn complement(&self, counts: &Counts) -> Counts {
        let starts = [*self.span().start()].into_iter().chain(counts.iter().map(|part| part.end() + 1));
        let ends = counts.iter().map(|part| part.start() - 1).chain([*self.span().end()]);
        starts.zip(ends).map(|(start, end)| start..=end).filter(|gap| !gap.is_empty()).collect()
    }
}

pub(super) fn includes(counts: &Counts, count: i32) -> bool {
    counts.iter().any(|part| part.contains(&count))
}
