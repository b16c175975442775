//! The public rule: a reference to a definition that is stored once and never freed, so that it can be `Copy`.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use super::binary::{BinaryRule, Neighbours};
use super::capabilities::{Capabilities, Lattice};
use super::family::{Family, Suffix};
use super::margolus::MargolusRule;
use super::partitioned;
use super::tree_rule::TreeRule;
use crate::error::{Error, Result};

/// A cellular automaton's rule, which gives a cell's next state from its own state and those of its neighbours. Rules
/// are equal if their definitions are.
///
/// ```
/// let rule: lifescope::Rule = "23/36".parse()?;
/// assert_eq!(rule, "HighLife".parse()?);
/// assert_eq!(rule.to_string(), "B36/S23");
/// assert_eq!("Star Wars".parse::<lifescope::Rule>()?.states(), 4);
/// # Ok::<(), lifescope::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Rule(&'static Definition);

struct Definition {
    family: &'static Family,
    capabilities: Capabilities,
    /// The two rules of an alternating pair.
    halves: Option<[Rule; 2]>,
}

impl Rule {
    /// The number of states, from 2 to 256. State 0 is empty space.
    pub fn states(&self) -> u32 {
        self.capabilities().states
    }

    /// Interns a definition. Equal definitions give the same reference, so rules compare and hash by address.
    pub(super) fn new(family: Family) -> Self {
        static KNOWN: LazyLock<Mutex<HashMap<&Family, Rule>>> = LazyLock::new(Mutex::default);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&rule) = known.get(&family) {
            return rule;
        }
        let family = &*Box::leak(Box::new(family));
        let halves = if let Family::Alternating(halves) = family { Some(halves.map(|half| known[half])) } else { None };
        let definition = Definition { family, capabilities: Capabilities::of(family), halves };
        *known.entry(family).or_insert(Self(Box::leak(Box::new(definition))))
    }

    /// Makes a History, Super or Investigator rule. Under B0, marks record the cells that differ from the background.
    /// Investigator is refused if that background flashes, because its states stand for fixed live and dead cells.
    pub(super) fn extended(base: BinaryRule, neighbours: Neighbours, suffix: Suffix) -> Result<Self> {
        if base.flashes() && suffix == Suffix::Investigator {
            return Err(Error::unsupported("Investigator allows B0 only if a cell with every neighbour survives"));
        }
        // A marked cell affects all six cells that touch it, even if only three count as live neighbours.
        let neighbours = if neighbours == Neighbours::TRIPOD { Neighbours::HEXAGONAL } else { neighbours };
        Ok(Self::new(Family::Extended { base, neighbours, suffix }))
    }

    /// The rule's definition. Outside `rule/`, only the code that builds a stepping kernel should match on it, and
    /// without a wildcard, so that a new family cannot be overlooked. All other code reads [`Self::capabilities`].
    pub(crate) fn family(&self) -> &'static Family {
        self.0.family
    }

    pub(crate) fn capabilities(&self) -> &'static Capabilities {
        &self.0.capabilities
    }

    /// Whether even and odd generations are stepped differently, as they are under a pair of rules and most B0 rules.
    pub(crate) fn alternates(&self) -> bool {
        self.capabilities().alternates
    }

    /// Whether the rule is two rules that take turns, such as `B3/S23|B36/S125`.
    pub(crate) fn is_pair(&self) -> bool {
        self.0.halves.is_some()
    }

    /// The rules of a pair that step from even and from odd generations. Any other rule is both of its own halves.
    pub(crate) fn halves(&self) -> [Self; 2] {
        self.0.halves.unwrap_or([*self; 2])
    }

    /// The single table with which engines step a plain two-state rule. Under B0 it acts on the cells' difference from
    /// the background. Returns `None` for any other family, or if even and odd generations need different tables.
    pub(crate) fn binary(&self) -> Option<BinaryRule> {
        match self.family() {
            Family::Binary(rule) => (!self.alternates()).then(|| rule.stored()[0]),
            Family::Generations { .. }
            | Family::Extended { .. }
            | Family::Range(_)
            | Family::Tree(_)
            | Family::Alternating(_)
            | Family::Margolus(_)
            | Family::Triangular(_) => None,
        }
    }

    /// The table of a rule with two states and range 1, whether a rule string or a rule file defines it. Returns `None`
    /// for any other rule, and for Larger than Life even at range 1.
    pub(crate) fn two_state_table(&self) -> Option<BinaryRule> {
        match self.family() {
            Family::Binary(table) => Some(*table),
            Family::Tree(rule) => (self.states() == 2).then_some(rule.two_state_table),
            Family::Generations { .. }
            | Family::Extended { .. }
            | Family::Range(_)
            | Family::Alternating(_)
            | Family::Margolus(_)
            | Family::Triangular(_) => None,
        }
    }

    pub(crate) fn suffix(&self) -> Option<Suffix> {
        match self.family() {
            Family::Extended { suffix, .. } => Some(*suffix),
            Family::Alternating(_) => self.halves()[0].suffix(),
            Family::Binary(_)
            | Family::Generations { .. }
            | Family::Range(_)
            | Family::Tree(_)
            | Family::Margolus(_)
            | Family::Triangular(_) => None,
        }
    }

    /// Strips History, Super or Investigator from the rule. A rule that has no such suffix is returned unchanged.
    pub(crate) fn without_suffix(&self) -> Self {
        match self.family() {
            Family::Extended { base, .. } => Self::new(Family::Binary(*base)),
            Family::Alternating(_) => {
                Self::new(Family::Alternating(self.halves().map(|half| half.without_suffix().family())))
            }
            Family::Binary(_)
            | Family::Generations { .. }
            | Family::Range(_)
            | Family::Tree(_)
            | Family::Margolus(_)
            | Family::Triangular(_) => *self,
        }
    }

    /// The History, Super or Investigator form of this rule. Fails unless the rule is a two-state rule string, with or
    /// without a suffix.
    pub(crate) fn with_suffix(&self, suffix: Suffix) -> Result<Self> {
        match *self.family() {
            Family::Extended { base, neighbours, .. } => Self::extended(base, neighbours, suffix),
            Family::Binary(base) => Self::extended(base, self.implied_neighbours(&[base]), suffix),
            Family::Alternating([&Family::Binary(even), &Family::Binary(odd)]) => {
                let neighbours = self.implied_neighbours(&[even, odd]);
                Self::alternating(Self::extended(even, neighbours, suffix)?, Self::extended(odd, neighbours, suffix)?)
            }
            Family::Alternating(_) => {
                let [even, odd] = self.halves();
                Self::alternating(even.with_suffix(suffix)?, odd.with_suffix(suffix)?)
            }
            Family::Generations { .. }
            | Family::Range(_)
            | Family::Tree(_)
            | Family::Margolus(_)
            | Family::Triangular(_) => Err(Error::unsupported(format!(
                "only a two-state rule on the 3 by 3 neighbourhood has a {} form",
                suffix.name()
            ))),
        }
    }

    /// The cells that count as adjacent when a suffix is added to this rule, whose two-state tables are `bases`.
    fn implied_neighbours(&self, bases: &[BinaryRule]) -> Neighbours {
        let is_counted = |&neighbours: &Neighbours| bases.iter().all(|base| base.counts_of(neighbours).is_some());
        let otherwise = if self.is_hexagonal() { Neighbours::HEXAGONAL } else { Neighbours::MOORE };
        Neighbours::IN_GOLLY.into_iter().find(is_counted).unwrap_or(otherwise)
    }

    /// The furthest that a cell's influence travels along either axis in one generation.
    pub(crate) fn reach(&self) -> u32 {
        self.capabilities().reach
    }

    /// Whether cells are born in empty space, so that only a finite grid can hold the world. That is false for most B0
    /// rules, whose cells are stored as their difference from the background.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.capabilities().fills_empty_space
    }

    /// Whether the rule's cells are hexagons, in rows that are each half a cell further left than the one above.
    pub(crate) fn is_hexagonal(&self) -> bool {
        self.capabilities().lattice == Lattice::Hexagonal
    }

    /// Whether the rule's cells are triangles. One whose x + y is even points down, with its base along the top of its
    /// row, and any other points up. Under Larger than Life on a grid, x and y count from the top-left cell for this
    /// purpose, as in Golly; `Spec::corner_parity` allows for that.
    pub(crate) fn is_triangular(&self) -> bool {
        self.capabilities().lattice == Lattice::Triangular
    }

    /// Whether the rule replaces blocks of 2 by 2 cells, as a Margolus rule does. The x and y of a block's top-left
    /// cell both have the parity of the generation.
    pub(crate) fn has_blocks(&self) -> bool {
        self.capabilities().lattice == Lattice::Blocks
    }

    /// Whether the rule is a partitioned cellular automaton (PCA), whose states are sets of moving particles.
    pub(crate) fn is_partitioned(&self) -> bool {
        matches!(self.halves()[0].family(), Family::Tree(rule) if partitioned::defines(rule))
    }

    /// Whether the rule's logic depends on whether a cell's own x and y are odd, wherever the edges of a grid may be.
    /// That is so of Margolus and triangular rules, but not of Larger than Life.
    pub(crate) fn reads_position(&self) -> bool {
        self.has_blocks() || (self.is_triangular() && !self.capabilities().has_long_range_limits)
    }

    /// Whether a pattern may run otherwise once it has been moved by an odd number of cells. That is so of Margolus
    /// rules, and of every rule on triangles.
    pub(crate) fn moves_in_twos(&self) -> bool {
        self.has_blocks() || self.is_triangular()
    }

    /// Whether a pattern of a Margolus or triangular rule runs the same only after an even number of generations.
    pub(crate) fn counts_in_twos(&self) -> bool {
        self.reads_position() && self.alternates()
    }

    /// The rule whose step from an even generation undoes this rule's step from an even generation, and likewise for
    /// odd ones. Returns `None` unless the rule is a reversible Margolus rule.
    pub(crate) fn inverse(&self) -> Option<Self> {
        let [even, odd] = self.halves().map(|half| Some(Self::new(Family::Margolus(half.margolus()?.inverse()?))));
        Self::alternating(even?, odd?).ok()
    }

    /// The Margolus or triangular rule that has this one's table for odd generations in even ones, and the reverse.
    /// That is another rule only for a pair, or if the background flashes. A rule of any other family is returned
    /// unchanged.
    pub(crate) fn with_steps_exchanged(&self) -> Self {
        match (self.family(), self.0.halves) {
            (Family::Margolus(rule), _) => Self::new(Family::Margolus(rule.with_steps_exchanged())),
            (Family::Triangular(rule), _) => Self::new(Family::Triangular(rule.with_steps_exchanged())),
            (_, Some([even, odd])) if self.reads_position() => {
                Self::new(Family::Alternating([odd.family(), even.family()]))
            }
            _ => *self,
        }
    }

    fn margolus(&self) -> Option<MargolusRule> {
        match self.family() {
            Family::Margolus(rule) => Some(*rule),
            Family::Binary(_)
            | Family::Generations { .. }
            | Family::Extended { .. }
            | Family::Range(_)
            | Family::Tree(_)
            | Family::Triangular(_)
            | Family::Alternating(_) => None,
        }
    }

    /// Whether a rule file defines the rule.
    pub(crate) fn has_file(&self) -> bool {
        self.tree_rule().is_some_and(TreeRule::has_file)
    }

    /// The text of the rule file that defines the rule, or `None` if no file does.
    pub(crate) fn source(&self) -> Option<String> {
        self.tree_rule()?.file_text()
    }

    /// The definition of a rule that is a decision tree, or `None` for any other rule.
    pub(super) fn tree_rule(&self) -> Option<&'static TreeRule> {
        match self.family() {
            Family::Tree(rule) => Some(rule),
            Family::Binary(_)
            | Family::Generations { .. }
            | Family::Extended { .. }
            | Family::Range(_)
            | Family::Alternating(_)
            | Family::Margolus(_)
            | Family::Triangular(_) => None,
        }
    }
}

impl Default for Rule {
    /// Conway's Life, B3/S23.
    fn default() -> Self {
        static LIFE: LazyLock<Rule> = LazyLock::new(|| Rule::new(Family::Binary(BinaryRule::default())));
        *LIFE
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Rule {}

impl std::hash::Hash for Rule {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}
