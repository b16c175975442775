//! Any B/S rule: adders count the nine cells, and the count selects what the centre becomes.

use super::{Bits, Logic, Row};
use crate::world::rule::Counts;

/// A function of the centre cell: bit 0 is its value for a dead one and bit 1 for a live one.
type OfCentre = u8;

#[derive(Clone, Copy)]
pub(crate) struct Totalistic {
    /// For the totals 2k and 2k + 1: the result for the even one, and where that for the odd one differs.
    outcomes: [[OfCentre; 2]; 5],
}

impl Totalistic {
    pub(super) fn new(counts: Counts) -> Self {
        let outcome = |total: usize| (counts.birth >> total & 1 | (counts.survival << 1 >> total & 1) << 1) as OfCentre;
        Self { outcomes: std::array::from_fn(|k| [outcome(2 * k), outcome(2 * k) ^ outcome(2 * k + 1)]) }
    }

    #[inline(always)]
    fn next<B: Bits>(&self, outer: Row<B>, upper: Row<B>, lower: Row<B>, centre: B) -> B {
        let (odd, carry) = upper.low.add(lower.low, outer.low);
        let (twos, fours) = upper.high.add(lower.high, outer.high);
        // Picking by index is a load, which leaves the arithmetic units free.
        let of_centre = [centre.constant(false), centre.constant(true).xor(centre), centre, centre.constant(true)];
        let mut by_half = [centre; 5];
        for (result, [even, change]) in by_half.iter_mut().zip(self.outcomes) {
            let (even, change) = (of_centre[usize::from(even & 3)], of_centre[usize::from(change & 3)]);
            *result = if B::TERNARY { odd.table::<0x6a>(change, even) } else { odd.and(change).xor(even) };
        }
        // Half of the total is carry + twos + 2 * fours.
        let when_odd = fours.select(by_half[3], by_half[1]);
        let when_even = carry.xor(fours).select(by_half[2], fours.select(by_half[4], by_half[0]));
        carry.xor(twos).select(when_odd, when_even)
    }
}

impl<B: Bits> Logic<B> for Totalistic {
    #[inline(always)]
    fn next_pair(&mut self, [above, upper, lower, below]: [Row<B>; 4]) -> [B; 2] {
        [self.next(above, upper, lower, upper.centre), self.next(below, upper, lower, lower.centre)]
    }
}
