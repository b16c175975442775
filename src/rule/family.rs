//! What a rule of each family consists of.

use super::binary::{BinaryRule, Neighbours};
use super::decision_tree::DecisionTree;
use super::range::RangeRule;

#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Family {
    /// Two states and the 3 by 3 neighbourhood.
    Binary(BinaryRule),
    /// Only state 1 is a live neighbour. A cell that does not survive ages through the higher states.
    Generations { base: BinaryRule, states: u16 },
    /// A two-state rule with further states that mark or disturb it. They see the same neighbours as it does.
    Extended { base: BinaryRule, neighbours: Neighbours, suffix: Suffix },
    /// Larger than Life and HROT.
    Range(RangeRule),
    /// A rule file, or one of von Neumann's rules.
    Tree(TreeRule),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Suffix {
    History,
    Super,
    Investigator,
}

impl Suffix {
    pub(super) const ALL: [Self; 3] = [Self::History, Self::Super, Self::Investigator];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }
}

#[derive(PartialEq, Eq, Hash)]
pub(crate) struct TreeRule {
    pub(super) name: String,
    pub(crate) tree: DecisionTree,
    /// By state: 0xRRGGBB, and a name.
    pub(super) colours: Vec<u32>,
    pub(super) names: Vec<Option<String>>,
    pub(super) is_hexagonal: bool,
    /// The rule file, which a saved pattern carries with it. Absent if Golly has the rule built in.
    pub(super) source: Option<String>,
}
