//! The rule files that Golly comes with: those that lifescope has built in too, and the names of the others.

use super::decision_tree::DecisionTree;
use super::interned::Rule;

/// The names under which Golly supplies the rule files that lifescope has built in.
const NAMES: [&str; 2] = ["WireWorld", "Langtons-Ant"];

/// The names of Golly's other rule files, except for those whose rules have a built-in name. The gallery has their
/// addresses, but a build without it still needs the names, in order to say where such a file is to be had.
#[rustfmt::skip]
pub(crate) const GOLLYS_RULES: [&str; 53] = [
    "AbsoluteTurmite_0N21S10E00S01W11N2", "AbsoluteTurmite_0S11W11E21S21W00N0",
    "AbsoluteTurmite_1N10S11S30N21W01N11S20E1", "BBM-Margolus-emulated", "Banks-II", "Banks-IV", "Byl-Loop",
    "Chou-Reggia-1", "Chou-Reggia-2", "Circle", "Codd", "Codd2", "CrittersMargolus_emulated", "DLA-Margolus-emulated",
    "Devore", "Display256", "Ed-rep", "Evoloop-finite", "Evoloop", "HPP", "HPPMargolus_emulated", "Langtons-Loops",
    "LangtonsAnt_LLRR", "LifeOnTheEdge", "LifeOnTheSlope", "MarBlocks-3-rep", "MarBlocks-5-rep", "MarBlocks-7-rep",
    "MarBlocks3-OT-2x2-minimal", "MarBlocks5-OT-2x2-minimal", "MarBlocks7-OT-2x2-minimal", "Perrier", "SDSR-Loop",
    "SMOSMOSMOSMOS_Rule", "Sand-Margolus-emulated", "Sand-square4cyclic_emulated", "SoManyShips2",
    "TMGasMargolus_emulated", "Tempesti", "TriRep", "TriTurmite_120010", "TripATronMargolus_emulated",
    "Turmite_1202822111121111812a0281282", "Turmite_121181121020", "Turmite_180121020081", "Turmite_181181121010",
    "Worm-1040512", "Worm-1042015", "Worm-1042020", "Worm-1252121", "Worm-1525115", "Worm-complement",
    "Turmite_6110000000000000000001260000000000000000001424225826120000003130421832233131442453\
     46243124284314000000000143125285315000000000343126286316000000000",
];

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
