//! How a cell's state is stored as one bit in each of several planes.

/// The most planes that a state can take: one for the population, and eight more for 256 states.
pub(crate) const MOST_STATE_PLANES: usize = 9;

/// A way to turn a state into a *code*, each bit of which is stored in its own plane. The first plane, which is the
/// code's lowest bit, always holds the cells that count toward the population. So counting and drawing those cells is
/// the same under every rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum StateCode {
    /// Every state but 0 counts toward the population, and so is set in the first plane. The other planes hold the
    /// state minus one, in binary. Every rule but History, Super and Investigator uses this code.
    Occupied,
    /// Odd states count toward the population, and the code is the state itself. History and Super use this code.
    Odd,
    /// Only state 1 counts toward the population, and so is set in the first plane. The other planes hold any higher
    /// state. Investigator uses this code, except that its state 5 is stored in the plane of obstacles.
    First,
}

impl StateCode {
    pub(crate) fn encode(self, state: u8) -> u16 {
        match (self, u16::from(state)) {
            (_, state @ ..=1) | (Self::Odd, state) => state,
            (Self::Occupied, state) => (state - 1) << 1 | 1,
            (Self::First, state) => state << 1,
        }
    }

    pub(crate) fn decode(self, code: u16) -> u8 {
        (if self == Self::Odd { code } else { (code & 1) + (code >> 1) }) as u8
    }

    /// The number of planes that a rule with this many states needs.
    pub(super) fn planes(self, states: u32) -> usize {
        self.encode((states - 1) as u8).ilog2() as usize + 1
    }
}
