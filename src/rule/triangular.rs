//! Rules that count the neighbours of triangular cells, such as `B456/S34L`.
//!
//! The triangles of a row point down and up in turn. One that points down touches five cells of the row above, along
//! its base, and three of the row below, at its apex. One that points up has the same neighbours upside down.
//!
//! ```text
//!   x x x x x     the base's row
//!   x x V x x     the cell's own row
//!   . x x x .     the apex's row
//! ```

use std::fmt;

use super::binary::NeighbourCounts;
use super::binary_notation::split_sides;
use crate::error::{Error, Result};

/// The symbols for the counts from 0 to 12.
const COUNT_SYMBOLS: &str = "0123456789XYZ";

/// The cells that a triangle counts as neighbours. Each field has five bits, for the columns from two left of the cell
/// to two right of it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TriangleNeighbours {
    pub(crate) base: u8,
    pub(crate) own: u8,
    pub(crate) apex: u8,
    /// The letters that end a rule string with these neighbours.
    suffix: &'static str,
}

impl TriangleNeighbours {
    /// Every neighbourhood: all twelve cells, the edges, the vertices, the inner and the outer six, and those that
    /// LifeViewer calls biohazard and radiation.
    const ALL: [Self; 7] = [
        Self { base: 0b11111, own: 0b11011, apex: 0b01110, suffix: "L" },
        Self { base: 0b00100, own: 0b01010, apex: 0b00000, suffix: "LE" },
        Self { base: 0b11011, own: 0b10001, apex: 0b01110, suffix: "LV" },
        Self { base: 0b10101, own: 0b01010, apex: 0b00100, suffix: "LI" },
        Self { base: 0b01010, own: 0b10001, apex: 0b01010, suffix: "LO" },
        Self { base: 0b01110, own: 0b11011, apex: 0b01010, suffix: "LB" },
        Self { base: 0b10001, own: 0b00000, apex: 0b00100, suffix: "LR" },
    ];

    /// Takes the letters of a neighbourhood out of a rule string in lower case. They may come before or after a number
    /// of states. Returns `None` unless the rest of the text could be a triangular rule's.
    pub(super) fn split_off(text: &str) -> Option<(String, Self)> {
        let (before, letters) = text.split_at(text.find('l')?);
        let (letters, after) = letters.split_at(letters.find(['/', '_', 'g']).unwrap_or(letters.len()));
        let neighbours = Self::ALL.into_iter().find(|known| known.suffix.eq_ignore_ascii_case(letters))?;
        let rest = format!("{before}{after}");
        let is_counts = rest.chars().all(|c| c.is_ascii_digit() || "bsxyzgc/_".contains(c));
        (is_counts && rest.contains(|c: char| c.is_ascii_digit() || c == '/')).then_some((rest, neighbours))
    }

    pub(crate) fn count(self) -> u32 {
        self.base.count_ones() + self.own.count_ones() + self.apex.count_ones()
    }

    /// The number of columns by which the furthest neighbour lies to one side.
    pub(crate) fn reach(self) -> u32 {
        1 + u32::from((self.base | self.own | self.apex) & 1)
    }
}

/// A triangular rule with two states, or a Generations rule on triangles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct TriangularRule {
    pub(crate) neighbours: TriangleNeighbours,
    counts: NeighbourCounts,
    pub(super) states: u16,
}

impl TriangularRule {
    /// Reads births and survivals in lower case, such as `b456/s34`.
    pub(super) fn parse(sides: &str, neighbours: TriangleNeighbours, states: u16) -> Result<Self> {
        let malformed = || Error::invalid("expected births and survivals, as in B456/S34L");
        let add = |counts: u16, symbol: char| match COUNT_SYMBOLS.find(symbol.to_ascii_uppercase()) {
            Some(count) if count as u32 <= neighbours.count() => Ok(counts | 1 << count),
            Some(count) => Err(Error::invalid(format!(
                "a triangle has at most {} neighbours under {}, not {count}",
                neighbours.count(),
                neighbours.suffix
            ))),
            None => Err(malformed()),
        };
        let (birth, survival) = split_sides(sides).ok_or_else(malformed)?;
        let (birth, survival) = (birth.chars().try_fold(0, add)?, survival.chars().try_fold(0, add)?);
        if states > 2 && birth & 1 == 1 {
            return Err(Error::unsupported("a Generations rule cannot have B0"));
        }
        Ok(Self { neighbours, counts: NeighbourCounts { birth, survival }, states })
    }

    pub(super) fn has_b0(self) -> bool {
        self.counts.birth & 1 == 1
    }

    /// The counts with which engines step from an odd generation if `is_odd`, and otherwise from an even one. Under B0
    /// cells are stored as their difference from the background, as for [`BinaryRule`](super::BinaryRule).
    pub(crate) fn stored(self, is_odd: bool) -> NeighbourCounts {
        let (NeighbourCounts { birth, survival }, most) = (self.counts, self.neighbours.count());
        let mirrored = |counts: u16| counts.reverse_bits() >> (15 - most);
        let inverted = NeighbourCounts { birth: mirrored(survival), survival: mirrored(birth) };
        match (self.has_b0(), survival >> most == 1, is_odd) {
            (false, ..) => self.counts,
            (true, true, _) => self.complement(inverted),
            (true, false, false) => self.complement(self.counts),
            (true, false, true) => inverted,
        }
    }

    /// The rule whose [stored](Self::stored) counts are this one's, with the even and the odd ones exchanged.
    pub(super) fn with_steps_exchanged(self) -> Self {
        let odd = self.stored(true);
        if odd == self.stored(false) { self } else { Self { counts: self.complement(odd), ..self } }
    }

    /// The counts under which a cell is alive exactly when it would be dead under `counts`.
    fn complement(self, counts: NeighbourCounts) -> NeighbourCounts {
        let all = (2 << self.neighbours.count()) - 1;
        NeighbourCounts { birth: all ^ counts.birth, survival: all ^ counts.survival }
    }
}

impl fmt::Display for TriangularRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [birth, survival] = [self.counts.birth, self.counts.survival].map(|counts| {
            let symbols = COUNT_SYMBOLS.char_indices().filter(|(count, _)| counts >> count & 1 == 1);
            symbols.map(|(_, symbol)| symbol).collect::<String>()
        });
        match self.states {
            2 => write!(f, "B{birth}/S{survival}{}", self.neighbours.suffix),
            states => write!(f, "{survival}/{birth}/{states}{}", self.neighbours.suffix),
        }
    }
}
