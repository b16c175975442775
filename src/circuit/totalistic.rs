//! A circuit for any B/S rule: adders count the nine cells, and the total selects what the centre becomes.

use super::logic::{Bits, Logic, Row};
use crate::rule::NeighbourCounts;

/// A Boolean function of the centre cell. Bit 0 is its value for a dead centre, and bit 1 for a live one.
type CentreFunction = u8;

#[derive(Clone, Copy)]
pub(crate) struct Totalistic {
    /// Entry `k` is for the totals 2k and 2k + 1 of all nine cells. It has the next state for the even total, and the
    /// XOR of the next states for both totals, each as a function of the centre cell.
    outcomes: [[CentreFunction; 2]; 5],
}

impl Totalistic {
    pub(super) fn new(counts: NeighbourCounts) -> Self {
        let outcome =
            |total: usize| (counts.birth >> total & 1 | (counts.survival << 1 >> total & 1) << 1) as CentreFunction;
        Self { outcomes: std::array::from_fn(|k| [outcome(2 * k), outcome(2 * k) ^ outcome(2 * k + 1)]) }
    }

    /// Makes the circuit's logic, with room for its intermediate values. `any` only supplies constants of its type.
    #[inline(always)]
    pub(crate) fn evaluator<B: Bits>(self, any: B) -> impl Logic<B> {
        let (never, always) = ([any.constant(false); 2], [any.constant(true); 2]);
        let has_extremes = [self.outcomes[0], self.outcomes[4]] != [[0; 2]; 2];
        TotalisticEvaluator {
            outcomes: self.outcomes,
            has_extremes,
            of_centre: Box::new([never, never, never, always]),
        }
    }
}

struct TotalisticEvaluator<B> {
    outcomes: [[CentreFunction; 2]; 5],
    /// Whether a total of 1, 8 or 9 can give a live cell. In most rules none can, which saves gates.
    has_extremes: bool,
    /// The value of each [`CentreFunction`] (never, if dead, if live, always) for both rows of the pair. Picking one by
    /// index is a load, which leaves the arithmetic units free. The array is boxed so that the compiler can see that
    /// writing it leaves `outcomes` alone.
    of_centre: Box<[[B; 2]; 4]>,
}

impl<B: Bits> TotalisticEvaluator<B> {
    /// Returns the next state of the upper row if `which` is 0, and of the lower if it is 1, supposing that the nine
    /// cells total `2 * half`. For the cells that are set in `odd`, the total is taken to be one more.
    #[inline(always)]
    fn outcome(&self, half: usize, which: usize, odd: B) -> B {
        let [even, change] = self.outcomes[half];
        let (even, change) =
            (self.of_centre[usize::from(even & 3)][which], self.of_centre[usize::from(change & 3)][which]);
        if B::TERNARY { change.table::<0x6a>(odd, even) } else { change.and(odd).xor(even) }
    }

    #[inline(always)]
    fn next(&self, which: usize, outer: Row<B>, upper: Row<B>, lower: Row<B>) -> B {
        let (odd, carry) = upper.low.add(lower.low, outer.low);
        let (twos, fours) = upper.high.add(lower.high, outer.high);
        // Half of the total is carry + twos + 2 * fours.
        let when_odd = fours.select(self.outcome(3, which, odd), self.outcome(1, which, odd));
        let when_even = if self.has_extremes {
            carry.xor(fours).select(
                self.outcome(2, which, odd),
                fours.select(self.outcome(4, which, odd), self.outcome(0, which, odd)),
            )
        } else {
            carry.xor(fours).and(self.outcome(2, which, odd))
        };
        carry.xor(twos).select(when_odd, when_even)
    }
}

impl<B: Bits> Logic<B> for TotalisticEvaluator<B> {
    #[inline(always)]
    fn next_pair(&mut self, [above, upper, lower, below]: [Row<B>; 4]) -> [B; 2] {
        let ones = upper.centre.constant(true);
        self.of_centre[1] = [upper.centre.xor(ones), lower.centre.xor(ones)];
        self.of_centre[2] = [upper.centre, lower.centre];
        [self.next(0, above, upper, lower), self.next(1, below, upper, lower)]
    }
}
