//! The families of rules, and the data that defines a rule of each.

use super::binary::{BinaryRule, Neighbours};
use super::margolus::MargolusRule;
use super::range::RangeRule;
use super::tree_rule::TreeRule;
use super::triangular::TriangularRule;

/// The definition of a rule. Every match on this type names all of its variants, so that a new family fails to compile
/// wherever it needs an answer.
#[derive(PartialEq, Eq, Hash)]
pub(crate) enum Family {
    /// A rule with two states on the 3 by 3 neighbourhood.
    Binary(BinaryRule),
    /// A Generations rule. Only state 1 is a live neighbour, and a cell that does not survive ages through the higher
    /// states.
    Generations { base: BinaryRule, states: u16 },
    /// A History, Super or Investigator rule, such as `LifeHistory`. It adds states to the two-state rule `base`, which
    /// mark cells or affect those next to them. `neighbours` says which cells count as next to one of those states.
    Extended { base: BinaryRule, neighbours: Neighbours, suffix: Suffix },
    /// A Larger than Life or HROT (higher-range outer-totalistic) rule.
    Range(RangeRule),
    /// A rule file, one of von Neumann's rules, a partitioned (PCA) rule, or a Wolfram rule with an odd number.
    Tree(TreeRule),
    /// A rule that replaces blocks of 2 by 2 cells, whose borders move by one cell in each generation.
    Margolus(MargolusRule),
    /// A rule that counts the neighbours of triangular cells, with two states or with those of Generations.
    Triangular(TriangularRule),
    /// Two rules of one family that take turns, of which the first steps from even generations.
    Alternating([&'static Family; 2]),
}

impl Family {
    /// The two-state table that a rule is built on, or `None` if it has no single one.
    pub(super) fn base(&self) -> Option<BinaryRule> {
        match *self {
            Self::Binary(base) | Self::Generations { base, .. } | Self::Extended { base, .. } => Some(base),
            Self::Range(_) | Self::Tree(_) | Self::Margolus(_) | Self::Triangular(_) | Self::Alternating(_) => None,
        }
    }
}

/// The word that ends the name of a [`Family::Extended`] rule, as in `LifeHistory`.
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
