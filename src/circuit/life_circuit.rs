//! Conway's Life in as few gates as a randomised search over equivalent circuits found.
//!
//! The inner signals have no plain meaning; the tests check all 4,096 inputs of each circuit.

use super::logic::{Bits, Logic, Row};

pub(crate) struct Life;

impl<B: Bits> Logic<B> for Life {
    #[inline(always)]
    fn row(&self, west: B, centre: B, east: B) -> Row<B> {
        if B::TERNARY {
            return Row::summed(west, centre, east);
        }
        // The sum of the three cells is coded as two bits, "odd" and "not all equal". That tells 0, 1, 2 and 3 apart
        // with one gate fewer than binary does.
        let (left, right) = (west.xor(centre), centre.xor(east));
        Row { west, centre, east, low: left.xor(east), high: left.or(right) }
    }

    #[inline(always)]
    fn next_pair(&mut self, rows: [Row<B>; 4]) -> [B; 2] {
        if B::TERNARY { with_three_inputs(rows) } else { with_two_inputs(rows) }
    }
}

/// Steps a pair of rows with three-input gates: three that the rows share, and four more for each row. For shaders,
/// `wgsl.rs` has a formula for each of these tables.
#[inline(always)]
fn with_three_inputs<B: Bits>([above, upper, lower, below]: [Row<B>; 4]) -> [B; 2] {
    let crowded = lower.high.table::<0xd4>(upper.high, upper.low);
    let twos = crowded.table::<0x86>(upper.high, lower.high);
    let level = crowded.table::<0x18>(lower.low, upper.low);
    let shared = [crowded, twos, level, upper.low, lower.low];
    [finish_three(shared, above, upper.centre), finish_three(shared, below, lower.centre)]
}

#[inline(always)]
fn finish_three<B: Bits>([crowded, twos, level, upper_low, lower_low]: [B; 5], outer: Row<B>, centre: B) -> B {
    let odd = outer.low.table::<0x96>(lower_low, upper_low);
    let allowed = level.table::<0xca>(odd, crowded).table::<0x16>(outer.high, twos);
    centre.table::<0xc8>(allowed, odd)
}

/// Steps a pair of rows with two-input gates: seven that the rows share, and ten more for each row. The only inversion
/// is among the shared gates, because GPUs have no AND-NOT.
#[inline(always)]
fn with_two_inputs<B: Bits>([above, upper, lower, below]: [Row<B>; 4]) -> [B; 2] {
    let lower_most = lower.low.xor(lower.high);
    let twos = lower_most.xor(upper.high);
    let ones = upper.low.xor(lower.low);
    let both_most = upper.low.xor(upper.high).and(lower_most);
    let shared = [ones, twos.xor(twos.constant(true)), ones.or(twos), both_most, lower.low];
    [finish_two(shared, above, upper.centre), finish_two(shared, below, lower.centre)]
}

#[inline(always)]
fn finish_two<B: Bits>([ones, not_twos, either, both_most, lower_low]: [B; 5], outer: Row<B>, centre: B) -> B {
    let differ = lower_low.xor(outer.low);
    let allowed = not_twos.xor(ones.and(differ)).xor(outer.high);
    let in_range = differ.or(either).xor(both_most);
    centre.or(ones.xor(outer.low)).and(in_range).and(allowed)
}
