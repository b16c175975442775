//! What a circuit is made of, and what it does.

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

    #[inline(always)]
    fn not(self) -> Self {
        self.xor(self.constant(true))
    }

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
    pub(super) fn summed(west: B, centre: B, east: B) -> Self {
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
