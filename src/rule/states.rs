//! A rule's states: their planes, colours and names, and what they become under another rule.

use super::family::{Family, Suffix};
use super::interned::Rule;
use super::state_code::StateCode;
use crate::error::{Error, Result};

/// The Investigator state "eternal off", which behaves exactly as an obstacle does and is stored as one.
pub(crate) const OBSTACLE_STATE: u8 = 5;

pub(super) const RED: u32 = 0xff0000;
pub(super) const YELLOW: u32 = 0xffff00;

/// Makes a colour for each state: dark grey for state 0, and even steps from `first` to `last` for the others.
pub(super) fn gradient(first: u32, last: u32, states: usize) -> Vec<u32> {
    let steps = (states as u32 - 2).max(1);
    let part = |shift: u32, step: u32| {
        ((first >> shift & 255) * (steps - step) + (last >> shift & 255) * step + steps / 2) / steps
    };
    let colour = |step: u32| part(16, step) << 16 | part(8, step) << 8 | part(0, step);
    [0x303030].into_iter().chain((0..states as u32 - 1).map(colour)).collect()
}

impl Rule {
    pub(crate) fn state_code(&self) -> StateCode {
        self.capabilities().state_code
    }

    /// The number of bit planes that hold a cell's state.
    pub(crate) fn planes(&self) -> usize {
        self.state_code().planes(self.states())
    }

    /// The state that is reported for an obstacle: [`OBSTACLE_STATE`] under Investigator, and otherwise 0.
    pub(crate) fn obstacle_state(&self) -> u8 {
        if self.suffix() == Some(Suffix::Investigator) { OBSTACLE_STATE } else { 0 }
    }

    pub(crate) fn check_state(&self, state: u8) -> Result<()> {
        match self.states() {
            states if u32::from(state) < states => Ok(()),
            states => Err(Error::invalid(format!("{self} has no state {state}: its states are 0 to {}", states - 1))),
        }
    }

    /// Whether a cell in this state becomes live when the world is reduced to two states.
    pub(crate) fn is_live(&self, state: u8) -> bool {
        match self.family() {
            Family::Extended { suffix: Suffix::History | Suffix::Super, .. } => state % 2 == 1,
            Family::Tree(_) => state > 0,
            Family::Alternating(_) => self.halves()[0].is_live(state),
            Family::Extended { suffix: Suffix::Investigator, .. }
            | Family::Binary(_)
            | Family::Generations { .. }
            | Family::Range(_)
            | Family::Margolus(_)
            | Family::Triangular(_) => state == 1,
        }
    }

    /// Whether the states above 1 are the stages in which a cell dies, as under Generations.
    pub(crate) fn has_dying_states(&self) -> bool {
        match self.family() {
            Family::Binary(_)
            | Family::Generations { .. }
            | Family::Range(_)
            | Family::Margolus(_)
            | Family::Triangular(_) => self.states() > 2,
            Family::Extended { .. } | Family::Tree(_) => false,
            Family::Alternating(_) => self.halves()[0].has_dying_states(),
        }
    }

    /// The state that a cell takes when its world changes from this rule to `other`.
    pub(crate) fn converted(&self, state: u8, other: Rule) -> u8 {
        let is_multistate_table = self.tree_rule().is_some() && self.states() > 2;
        let are_alike = self.state_code() == other.state_code() && other.states() > 2;
        match u32::from(state) < other.states() {
            true if are_alike => state,
            false if are_alike && is_multistate_table => (other.states() - 1) as u8,
            // Super's states 8, 10 and 12 are dead cells with marks that History lacks. They become state 2, with which
            // History marks a cell that was once alive.
            false if are_alike && matches!(state, 8 | 10 | 12) && self.state_code() == StateCode::Odd => 2,
            _ => self.is_live(state).into(),
        }
    }

    /// The colour of each state, as 0xRRGGBB. Returns `None` for a two-state rule, which takes the viewer's colours.
    pub(crate) fn colours(&self) -> Option<Vec<u32>> {
        #[rustfmt::skip]
        const SUPER: [u32; 26] = [
            0x303030, 0x00ff00, 0x0000a0, 0xffd8ff, 0xff0000, 0xffff00, 0x606060, 0xff69b4, 0x800080, 0x00bfff,
            0x004080, 0x40e0d0, 0x008040, 0xffffff, 0xff6347, 0xfa8072, 0xdb7093, 0xffa500, 0xf5deb3, 0x00ffff,
            0xc0c0c0, 0xc0ff80, 0xffb6c1, 0x00ff7f, 0x010101, 0xff007f,
        ];
        #[rustfmt::skip]
        const INVESTIGATOR: [u32; 21] = [
            0x000000, 0x00ec5b, 0x00c0fe, 0xfe0000, 0xfefefe, 0x4b4b4b, 0xef29fe, 0x400080, 0xfee600, 0x968000,
            0x82c800, 0x007828, 0xfe8c00, 0x8c4600, 0x0000fe, 0xc0c0c0, 0x808080, 0xfe708c, 0xae00a8, 0x00987f,
            0x00493b,
        ];
        const HISTORY: [u32; 7] = [0x303030, 0x00ff00, 0x000080, 0xd8ffd8, 0xff0000, 0xffff00, 0x606060];
        let states = self.states() as usize;
        (states > 2).then(|| match self.family() {
            Family::Binary(_) | Family::Generations { .. } | Family::Margolus(_) | Family::Triangular(_) => {
                gradient(RED, YELLOW, states)
            }
            Family::Range(_) => gradient(YELLOW, RED, states),
            Family::Extended { suffix: Suffix::History, .. } => HISTORY.into(),
            Family::Extended { suffix: Suffix::Super, .. } => SUPER.into(),
            Family::Extended { suffix: Suffix::Investigator, .. } => INVESTIGATOR.into(),
            Family::Tree(rule) => rule.display.colours.clone(),
            Family::Alternating(_) => self.halves()[0].colours().unwrap_or_default(),
        })
    }

    pub(crate) fn state_name(&self, state: u8) -> String {
        #[rustfmt::skip]
        const SUPER: [&str; 26] = [
            "dead", "live", "once live", "marked, live", "marked, dead", "start, live", "boundary", "second mark, live",
            "second mark, dead", "blue, live", "blue, once live", "green, live", "green, once live", "no trail, white",
            "label that vanishes", "no trail, salmon", "label that a live cell erases", "no trail, orange",
            "cycling label 1", "no trail, cyan", "cycling label 2", "no trail, lime", "cycling label 3",
            "no trail, mint", "hidden label", "no trail, rose",
        ];
        #[rustfmt::skip]
        const INVESTIGATOR: [&str; 21] = [
            "dead", "live", "on, kills", "off, kills", "always on", "always off", "blinks on, kills",
            "blinks off, kills", "on, gives birth", "off, gives birth", "blinks on", "blinks off",
            "blinks on, gives birth", "blinks off, gives birth", "flips its neighbours", "on, no births alone",
            "on, kills, no births alone", "on for dead cells", "on for live cells", "blinks, on for dead cells",
            "blinks, on for live cells",
        ];
        let named = match self.family() {
            Family::Alternating(_) => Some(self.halves()[0].state_name(state)),
            Family::Tree(rule) => {
                rule.display.names.iter().find(|(named, _)| *named == state).map(|(_, name)| name.to_string())
            }
            Family::Extended { suffix: Suffix::Investigator, .. } => {
                INVESTIGATOR.get(usize::from(state)).map(|&name| name.into())
            }
            Family::Extended { suffix: Suffix::History | Suffix::Super, .. } => {
                SUPER.get(usize::from(state)).map(|&name| name.into())
            }
            Family::Binary(_)
            | Family::Generations { .. }
            | Family::Range(_)
            | Family::Margolus(_)
            | Family::Triangular(_) => Some(match state {
                0 | 1 => SUPER[usize::from(state)].into(),
                _ => format!("dying, age {}", state - 1),
            }),
        };
        named.unwrap_or_else(|| format!("state {state}"))
    }
}
