//! [`PasteLogic`], the sixteen modes of LifeViewer's `PASTEMODE`, and what each does to one cell.
//!
//! A mode means something different under each kind of rule, and some of the meanings are surprising. They are those of
//! LifeViewer, because a script was written to look right there.

use crate::rule::{Rule, Suffix};

/// A mode's number is its truth table. From the highest bit down, it gives the result where neither cell is live, only
/// the world's is, only the piece's is, and both are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct PasteLogic(u8);

/// The name of each mode, in the order of their numbers.
const NAMES: [&str; 16] = [
    "ZERO", "AND", "0010", "COPY", "DIFF", "Y", "XOR", "OR", "NOR", "XNOR", "NOTY", "1011", "NOTX", "1101", "NAND",
    "ONE",
];

/// The state with which a History rule marks a cell that has died.
const ONCE_LIVE: u8 = 2;

impl PasteLogic {
    const COPY: Self = Self(3);
    pub(crate) const OR: Self = Self(7);

    /// Reads a mode's name, its four binary digits, or its number.
    pub(crate) fn parse(word: &str) -> Option<Self> {
        let number = match NAMES.iter().position(|name| *name == word) {
            Some(number) => number as u8,
            None if word == "X" => Self::COPY.0,
            None => u8::from_str_radix(word, if word.len() == 4 { 2 } else { 10 }).ok()?,
        };
        (number < 16).then_some(Self(number))
    }

    pub(crate) fn name(self) -> &'static str {
        NAMES[usize::from(self.0)]
    }

    /// The state of a cell that was in state `old`, once a cell in state `pasted` has been pasted on it.
    pub(super) fn result(self, rule: Rule, pasted: u8, old: u8) -> u8 {
        let highest = (rule.states() - 1) as u8;
        match rule.suffix() {
            Some(Suffix::History) if (self, pasted, old) == (Self::COPY, 0, 0) => ONCE_LIVE,
            Some(Suffix::History | Suffix::Super) if self == Self::COPY => Self::laid_over(pasted, old),
            // Only whether the cells are live counts, and a cell whose life does not change keeps its marks.
            Some(suffix @ (Suffix::History | Suffix::Super)) => match self.of_lives(pasted % 2, old % 2) {
                life if life == old % 2 => old,
                0 if suffix == Suffix::History => ONCE_LIVE,
                life => life,
            },
            Some(Suffix::Investigator) if self == Self::OR => Self::laid_over(pasted, old),
            // LifeViewer numbers dying states backward, with the live state highest. It converts the piece's state and
            // the result, but not the old state.
            None if rule.has_dying_states() => {
                let reversed = |state: u8| if state == 0 { 0 } else { highest - (state - 1) };
                let is_kept = reversed(pasted) == old && self != Self::COPY;
                if is_kept { old } else { reversed(self.of_numbers(reversed(pasted), old, highest)) }
            }
            // Under a plain two-state rule, no mode brings a cell to life where both are dead.
            None if highest == 1 && !rule.has_file() => self.of_lives(pasted, old) & (pasted | old),
            Some(Suffix::Investigator) | None => self.of_numbers(pasted, old, highest),
        }
    }

    fn laid_over(pasted: u8, old: u8) -> u8 {
        if pasted == 0 { old } else { pasted }
    }

    /// Looks two cells, each 0 or 1, up in the truth table.
    fn of_lives(self, pasted: u8, old: u8) -> u8 {
        self.0 >> (3 - 2 * pasted - old) & 1
    }

    /// Combines two states bit by bit, where the negation of a state is its distance from the `highest`.
    fn of_numbers(self, pasted: u8, old: u8, highest: u8) -> u8 {
        let not = |state: u8| highest.saturating_sub(state);
        let results = [
            0,
            pasted & old,
            pasted & not(old),
            pasted,
            not(pasted) & old,
            old,
            pasted ^ old,
            pasted | old,
            not(pasted | old),
            not(pasted ^ old),
            not(old),
            pasted | not(old),
            not(pasted),
            not(pasted) | old,
            not(pasted & old),
            1,
        ];
        results[usize::from(self.0)].min(highest)
    }
}
