//! Recognises the rule files that both lifescope and Golly have built in, whose names are enough to describe them.

use super::decision_tree::DecisionTree;
use super::interned::Rule;

/// The names under which Golly supplies the rule files that lifescope has built in.
const NAMES: [&str; 2] = ["WireWorld", "Langtons-Ant"];

impl Rule {
    /// Whether the rule's file is one that both lifescope and Golly have. The text may differ from the built-in one,
    /// but the name, the colours and every transition must be the same.
    pub(crate) fn has_well_known_file(&self) -> bool {
        let Some(own) = self.tree_rule().filter(|own| NAMES.contains(&own.name.as_str())) else { return false };
        let known = Self::built_in(&own.name).filter(|known| known.colours() == self.colours());
        known == Some(*self)
            || known.and_then(|known| known.tree_rule()).is_some_and(|known| are_alike(&known.tree(), &own.tree()))
    }
}

/// Whether two trees read the same cells, and give the same state for every neighbourhood. Each neighbourhood is tried,
/// so `known` must be small.
fn are_alike(known: &DecisionTree, other: &DecisionTree) -> bool {
    let is_read = |place: usize| known.levels.iter().any(|level| level.place == place);
    let neighbourhood = |mut number: usize| {
        let mut cells = [0; 9];
        for level in &known.levels {
            (cells[level.place], number) = ((number % known.states) as u8, number / known.states);
        }
        cells
    };
    known.states == other.states
        && other.levels.iter().all(|level| is_read(level.place))
        && (0..known.states.pow(known.levels.len() as u32))
            .map(neighbourhood)
            .all(|cells| known.next(cells) == other.next(cells))
}
