//! The traits that circuits are written over: [`Bits`] for their values, and [`Logic`] for a two-state rule.

/// A value with one bit for each of many cells: a SIMD vector, or a wire of a netlist.
pub(crate) trait Bits: Copy {
    /// Whether any function of three inputs costs one instruction.
    const TERNARY: bool;

    /// Returns all ones or all zeros. `self` only supplies the context, such as the netlist or the instruction set.
    fn constant(self, ones: bool) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Returns `self & !other`.
    fn and_not(self, other: Self) -> Self;
    /// Applies any function of three inputs: each result is bit `4 * self + 2 * second + third` of `TABLE`. This is
    /// fast only where [`Self::TERNARY`] holds.
    fn table<const TABLE: i32>(self, second: Self, third: Self) -> Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.xor(self.constant(true))
    }

    /// Returns the bits of `ones` where `self` is set, and those of `zeros` elsewhere.
    #[inline(always)]
    fn select(self, ones: Self, zeros: Self) -> Self {
        if Self::TERNARY { self.table::<0xca>(ones, zeros) } else { self.and(ones).or(zeros.and_not(self)) }
    }

    /// Adds three bits, and returns the low and the high digit of the sum.
    #[inline(always)]
    fn add(self, second: Self, third: Self) -> (Self, Self) {
        if Self::TERNARY {
            return (self.table::<0x96>(second, third), self.table::<0xe8>(second, third));
        }
        let differ = self.xor(second);
        (differ.xor(third), differ.select(third, self))
    }
}

/// The cells of one row, with their west and east neighbours and the sum of the three. The next states of this row and
/// of those above and below all need that sum, so it is worked out once.
#[derive(Clone, Copy)]
pub(crate) struct Row<B> {
    pub(crate) west: B,
    pub(crate) centre: B,
    pub(crate) east: B,
    /// `low` and `high` together give the number of live cells among west, centre and east. Each circuit chooses its
    /// own two-bit code.
    pub(crate) low: B,
    pub(crate) high: B,
}

impl<B: Bits> Row<B> {
    /// Makes a row whose sum is in ordinary binary.
    #[inline(always)]
    pub(super) fn summed(west: B, centre: B, east: B) -> Self {
        let (low, high) = west.add(east, centre);
        Self { west, centre, east, low, high }
    }
}

/// A circuit for a two-state rule of range 1.
pub(crate) trait Logic<B: Bits> {
    /// Works out the part of the circuit that depends on only one row.
    #[inline(always)]
    fn row(&self, west: B, centre: B, east: B) -> Row<B> {
        Row::summed(west, centre, east)
    }

    /// Returns the next generation of the middle two of four rows. The two are stepped together because they share half
    /// of the work.
    fn next_pair(&mut self, rows: [Row<B>; 4]) -> [B; 2];
}
