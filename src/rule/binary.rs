//! A two-state rule as a table with an entry for each of the 512 neighbourhoods.

/// The bit of the cell itself in a neighbourhood, which reads NW N NE W centre E SW S SE from its highest bit.
pub(crate) const CENTRE: u16 = 0b000_010_000;

/// The cells that count as neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Neighbours {
    pub(crate) mask: u16,
    /// The letter that ends a rule string.
    pub(super) suffix: &'static str,
}

impl Neighbours {
    pub(crate) const MOORE: Self = Self { mask: 0b111_101_111, suffix: "" };
    pub(super) const HEXAGONAL: Self = Self { mask: 0b110_101_011, suffix: "H" };
    pub(super) const VON_NEUMANN: Self = Self { mask: 0b010_101_010, suffix: "V" };
    pub(super) const ALL: [Self; 3] = [Self::MOORE, Self::HEXAGONAL, Self::VON_NEUMANN];

    pub(super) fn count(self, neighbourhood: u16) -> u32 {
        (neighbourhood & self.mask).count_ones()
    }
}

/// The neighbour counts that give a live cell, one bit for each count.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct NeighbourCounts {
    pub(crate) birth: u16,
    pub(crate) survival: u16,
}

/// What a cell becomes, for each state of itself and its eight neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct BinaryRule {
    pub(super) table: [u64; 8],
}

impl BinaryRule {
    /// Wolfram's elementary rule of this number, drawn downward: a live cell stays live.
    pub(super) fn wolfram(number: u8) -> Self {
        Self::from_fn(|cells| cells & CENTRE != 0 || number >> (cells >> 6) & 1 == 1)
    }

    pub(super) fn from_fn(lives: impl Fn(u16) -> bool) -> Self {
        let mut table = [0; 8];
        for neighbourhood in (0..512).filter(|&neighbourhood| lives(neighbourhood)) {
            table[usize::from(neighbourhood / 64)] |= 1 << (neighbourhood % 64);
        }
        Self { table }
    }

    pub(super) fn from_counts(counts: NeighbourCounts, neighbours: Neighbours) -> Self {
        Self::from_fn(|cells| {
            let wanted = if cells & CENTRE == 0 { counts.birth } else { counts.survival };
            wanted >> neighbours.count(cells) & 1 == 1
        })
    }

    /// Whether the centre of a neighbourhood is live in the next generation.
    pub(crate) fn lives(&self, neighbourhood: u16) -> bool {
        self.table[usize::from(neighbourhood / 64)] >> (neighbourhood % 64) & 1 == 1
    }

    /// The rule in B/S terms, if only the number of the eight neighbours matters.
    pub(crate) fn counts(&self) -> Option<NeighbourCounts> {
        self.counts_of(Neighbours::MOORE)
    }

    /// Whether no other cells than these and the centre matter.
    pub(super) fn reads_only(&self, neighbours: Neighbours) -> bool {
        (0..512).all(|cells| self.lives(cells) == self.lives(cells & (neighbours.mask | CENTRE)))
    }

    /// The rules that step stored cells from an even generation and from an odd one. Empty space stays empty in both.
    ///
    /// Under B0 the background comes alive, so a cell is stored as its difference from the background. That is live
    /// throughout if a full neighbourhood survives, and otherwise in the odd generations.
    pub(crate) fn stored(&self) -> [Self; 2] {
        let between = |before: bool, after: bool| {
            Self::from_fn(|cells| self.lives(if before { !cells & 511 } else { cells }) != after)
        };
        match (self.lives(0), self.lives(511)) {
            (false, _) => [*self; 2],
            (true, true) => [between(true, true); 2],
            (true, false) => [between(false, true), between(true, false)],
        }
    }

    pub(super) fn counts_of(&self, neighbours: Neighbours) -> Option<NeighbourCounts> {
        let mut counts = NeighbourCounts { birth: 0, survival: 0 };
        for cells in (0..512).filter(|&cells| self.lives(cells)) {
            *(if cells & CENTRE == 0 { &mut counts.birth } else { &mut counts.survival }) |=
                1 << neighbours.count(cells);
        }
        (Self::from_counts(counts, neighbours) == *self).then_some(counts)
    }
}

impl Default for BinaryRule {
    /// Conway's Life, B3/S23.
    fn default() -> Self {
        Self::from_counts(NeighbourCounts { birth: 1 << 3, survival: 1 << 2 | 1 << 3 }, Neighbours::MOORE)
    }
}
