//! A rule as bit-sliced logic: each operation works on as many cells as a word or a vector has bits.
//!
//! The circuits are written once, over the [`Bits`] trait. The CPU engines run them on SIMD vectors, and the GPU
//! engine runs them on symbols to write its shader.

pub(crate) mod block;
mod general;
mod life;
pub(crate) mod simd;
#[cfg(test)]
mod tests;
mod totalistic;

pub(crate) use self::general::Diagram;
pub(crate) use self::life::Life;
pub(crate) use self::totalistic::Totalistic;
use crate::world::Rule;

/// Many cells side by side.
pub(crate) trait Bits: Copy {
    /// Whether any function of three inputs costs one instruction.
    const TERNARY: bool;

    /// All ones or all zeros, of the same kind as `self`.
    fn constant(self, ones: bool) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// `self & !other`.
    fn and_not(self, other: Self) -> Self;
    /// Bit `4 * self + 2 * second + third` of `TABLE`. Worthwhile only where [`Self::TERNARY`] holds.
    fn table<const TABLE: i32>(self, second: Self, third: Self) -> Self;

    /// `ones` where `self` is set and `zeros` elsewhere.
    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        if Self::TERNARY { self.table::<0xca>(ones, zeros) } else { self.and(ones).or(zeros.and_not(self)) }
    }

    /// The low and the high digit of the sum of three bits.
    #[inline(always)]
    fn add(self, second: Self, third: Self) -> (Self, Self) {
        if Self::TERNARY {
            return (self.table::<0x96>(second, third), self.table::<0xe8>(second, third));
        }
        let differ = self.xor(second);
        (differ.xor(third), differ.select(third, self))
    }
}

/// What a circuit keeps of one row. Three rows use it, so its sum is worked out once.
#[derive(Clone, Copy)]
pub(crate) struct Row<B> {
    pub(crate) west: B,
    pub(crate) centre: B,
    pub(crate) east: B,
    /// The number of live cells among those three, in two bits whose code is the circuit's own.
    pub(crate) low: B,
    pub(crate) high: B,
}

impl<B: Bits> Row<B> {
    /// With the sum in binary.
    #[inline(always)]
    fn summed(west: B, centre: B, east: B) -> Self {
        let (low, high) = west.add(east, centre);
        Self { west, centre, east, low, high }
    }
}

pub(crate) trait Logic<B: Bits> {
    #[inline(always)]
    fn row(&self, west: B, centre: B, east: B) -> Row<B> {
        Row::summed(west, centre, east)
    }

    /// The next generation of the middle two of four rows. Two at once, because they share half of the work.
    fn next_pair(&mut self, rows: [Row<B>; 4]) -> [B; 2];
}

/// The cheapest kind of logic that can run a rule.
pub(crate) enum Circuit {
    Life,
    Totalistic(Totalistic),
    General(Diagram),
}

impl Circuit {
    pub(crate) fn new(rule: &Rule) -> Self {
        match rule.counts() {
            _ if *rule == Rule::default() => Self::Life,
            Some(counts) => Self::Totalistic(Totalistic::new(counts)),
            None => Self::General(Diagram::new(rule)),
        }
    }
}
