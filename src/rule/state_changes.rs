//! What each of a rule's states becomes when cells are inverted, or when the envelope is cleared.

use super::family::Suffix;
use super::interned::Rule;

impl Rule {
    /// Whether the rule keeps an *envelope*, which is the dead cells that have once been alive.
    pub(crate) fn has_envelope(&self) -> bool {
        matches!(self.suffix(), Some(Suffix::History | Suffix::Super))
    }

    /// The state of a cell once the envelope has been cleared. Super has an envelope in each of three colours.
    pub(crate) fn state_without_envelope(&self, state: u8) -> u8 {
        if self.has_envelope() && matches!(state, 2 | 10 | 12) { 0 } else { state }
    }

    /// The state of a cell once it has been inverted.
    ///
    /// Under most rules the order of the states is reversed, as in Golly. Under History, Super and Investigator that
    /// would fill empty space with walls, so there live and dead cells are exchanged, and the marks stay.
    pub(crate) fn inverted_state(&self, state: u8) -> u8 {
        match (self.suffix(), state) {
            (None, _) => (self.states() - 1) as u8 - state,
            (Some(_), 0 | 1) => 1 - state,
            (Some(Suffix::Investigator), _) => state,
            (Some(Suffix::History | Suffix::Super), _) => match state {
                2 => 1,
                3 | 7 | 9 | 11 => state + 1,
                4 | 8 | 10 | 12 => state - 1,
                // The mark of a starting cell becomes an ordinary mark, as it does when that cell dies.
                5 => 4,
                _ if self.is_live(state) => 0,
                _ => state,
            },
        }
    }
}
