//! The record of what a rule can do, which engines, formats and front ends read instead of asking for its family.
//!
//! [`Capabilities::of`] gives every field for every family, with no defaults. A new family therefore fails to compile
//! until it has answered each question, and a new question until each family has answered it.

use super::binary::{BinaryRule, Neighbours};
use super::family::{Family, Suffix};
use super::range::RangeRule;
use super::state_code::StateCode;
use super::tree_rule::TreeRule;

/// The time taken to step a cell under a Larger than Life rule or a rule table, where a cell under Life takes 1.
const SLOW_FAMILY_COST: f64 = 30.0;

/// The facts about a rule that code outside `rule/` depends on. They are worked out once, when the rule is first made.
pub(crate) struct Capabilities {
    /// The number of states, from 2 to 256.
    pub(super) states: u32,
    pub(super) state_code: StateCode,
    /// The furthest that a cell's influence travels along either axis in one generation.
    pub(super) reach: u32,
    pub(super) lattice: Lattice,
    /// Whether even and odd generations are stepped differently, as they are under a pair of rules and most B0 rules.
    pub(super) alternates: bool,
    /// Whether cells are born in empty space, so that only a finite grid can hold the world. That is false for most B0
    /// rules, whose cells are stored as their difference from the background.
    pub(super) fills_empty_space: bool,
    /// How the `cpu`, `tiles` and `gpu` engines step the rule.
    pub(crate) kernel: KernelKind,
    /// A rough guess at the time that the processor takes to step one cell, where Life takes 1.
    pub(crate) cost: f64,
    /// A label such as "generations" or "range 8", which is part of the key under which engines' measured speeds are
    /// remembered. Rules with the same label are expected to run fastest on the same engine and kernel.
    pub(crate) speed_class: String,
    /// Whether the `hashlife` engine can run the rule. Hashlife needs a reach of 1 or 2, and
    /// empty space that stays empty.
    pub(crate) runs_on_hashlife: bool,
    /// Whether Hashlife's leaves are smaller than the usual 32 by 32 cells, because the rule is slow to step.
    pub(crate) has_small_hashlife_leaves: bool,
    /// Whether the rule has the limits that Golly puts on Larger than Life: it runs only on the plane, or on a plain
    /// torus or bounded grid whose sides are at least twice its reach.
    pub(crate) has_long_range_limits: bool,
    /// Whether Golly knows the rule at all, given its file if it has one.
    pub(crate) golly_runs: bool,
    /// Whether Golly can read a macrocell file under the rule, which it does only for rules that its Hashlife runs.
    pub(crate) golly_reads_macrocell: bool,
    /// Whether a macrocell file gives its smallest squares as 8 by 8 pictures, and not as nodes of four states.
    pub(crate) has_macrocell_pictures: bool,
    /// A few words for the kind of rule, which are shown where the rule's name is too long to fit.
    pub(crate) description: &'static str,
}

/// The shape of a rule's cells. All are stored on a square grid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Lattice {
    Square,
    /// Squares that are grouped in blocks of 2 by 2.
    Blocks,
    Hexagonal,
    Triangular,
}

/// The method by which a rule's cells are stepped.
#[derive(Clone, Copy)]
pub(crate) enum KernelKind {
    /// Boolean logic on bit planes, which steps as many cells at once as a word has bits.
    Logic,
    /// A walk down a decision tree for each cell, for a rule table that is too large to be logic.
    Tree(&'static TreeRule),
    /// A weighted count over a large neighbourhood.
    Range(&'static RangeRule),
}

impl Capabilities {
    pub(super) fn of(family: &'static Family) -> Self {
        match family {
            Family::Binary(table) => {
                let alternates = table.flashes();
                let speed_class = match table.counts() {
                    _ if *table == BinaryRule::default() => "life",
                    Some(_) => "totalistic",
                    None => "isotropic",
                };
                Self {
                    states: 2,
                    state_code: StateCode::Occupied,
                    reach: 1,
                    lattice: Lattice::of_tables(&[*table]),
                    alternates,
                    fills_empty_space: false,
                    kernel: KernelKind::Logic,
                    cost: 1.0,
                    speed_class: speed_class.into(),
                    runs_on_hashlife: true,
                    has_small_hashlife_leaves: false,
                    has_long_range_limits: false,
                    golly_runs: true,
                    golly_reads_macrocell: !alternates,
                    has_macrocell_pictures: true,
                    description: "Non-totalistic rule",
                }
            }
            Family::Generations { base, states } => Self {
                states: (*states).into(),
                state_code: StateCode::Occupied,
                reach: 1,
                lattice: Lattice::of_tables(&[*base]),
                alternates: false,
                fills_empty_space: false,
                kernel: KernelKind::Logic,
                cost: StateCode::Occupied.planes((*states).into()) as f64,
                speed_class: "generations".into(),
                runs_on_hashlife: true,
                has_small_hashlife_leaves: false,
                has_long_range_limits: false,
                golly_runs: true,
                golly_reads_macrocell: true,
                has_macrocell_pictures: false,
                description: "Generations rule",
            },
            Family::Extended { base, neighbours, suffix } => {
                let (states, state_code, has_small_hashlife_leaves) = match suffix {
                    Suffix::History => (7, StateCode::Odd, false),
                    Suffix::Super => (26, StateCode::Odd, true),
                    Suffix::Investigator => (21, StateCode::First, true),
                };
                Self {
                    states,
                    state_code,
                    reach: 1,
                    lattice: if *neighbours == Neighbours::HEXAGONAL { Lattice::Hexagonal } else { Lattice::Square },
                    alternates: base.flashes(),
                    fills_empty_space: false,
                    kernel: KernelKind::Logic,
                    cost: state_code.planes(states) as f64,
                    speed_class: suffix.name().to_lowercase(),
                    runs_on_hashlife: true,
                    has_small_hashlife_leaves,
                    has_long_range_limits: false,
                    golly_runs: !base.flashes(),
                    golly_reads_macrocell: !base.flashes(),
                    has_macrocell_pictures: false,
                    description: "Non-totalistic rule",
                }
            }
            Family::Range(range) => Self {
                states: range.states.into(),
                state_code: StateCode::Occupied,
                reach: range.reach(),
                lattice: Lattice::of_range(range),
                alternates: range.live_counts(false) != range.live_counts(true),
                fills_empty_space: range.fills_empty_space(),
                kernel: KernelKind::Range(range),
                cost: SLOW_FAMILY_COST,
                speed_class: format!("range {}", range.reach().next_power_of_two()),
                runs_on_hashlife: false,
                has_small_hashlife_leaves: false,
                has_long_range_limits: true,
                golly_runs: true,
                golly_reads_macrocell: false,
                has_macrocell_pictures: false,
                description: "Long-range rule",
            },
            Family::Tree(tree) => {
                let fills_empty_space = tree.two_state_table.lives(0);
                let (kernel, speed_class) = match tree.is_small() {
                    true => (KernelKind::Logic, "small table"),
                    false => (KernelKind::Tree(tree), "large table"),
                };
                Self {
                    states: tree.states as u32,
                    state_code: StateCode::Occupied,
                    reach: 1,
                    lattice: if tree.display.is_hexagonal { Lattice::Hexagonal } else { Lattice::Square },
                    alternates: false,
                    fills_empty_space,
                    kernel,
                    cost: SLOW_FAMILY_COST,
                    speed_class: speed_class.into(),
                    runs_on_hashlife: !fills_empty_space,
                    has_small_hashlife_leaves: true,
                    has_long_range_limits: false,
                    golly_runs: !tree.is_wolfram(),
                    golly_reads_macrocell: !tree.is_wolfram(),
                    has_macrocell_pictures: false,
                    description: "Rule file",
                }
            }
            Family::Margolus(_) => Self {
                states: 2,
                state_code: StateCode::Occupied,
                reach: 1,
                lattice: Lattice::Blocks,
                alternates: true,
                fills_empty_space: false,
                kernel: KernelKind::Logic,
                cost: 1.0,
                speed_class: "margolus".into(),
                runs_on_hashlife: true,
                has_small_hashlife_leaves: false,
                has_long_range_limits: false,
                golly_runs: false,
                golly_reads_macrocell: false,
                has_macrocell_pictures: true,
                description: "Margolus rule",
            },
            Family::Triangular(rule) => Self {
                states: rule.states.into(),
                state_code: StateCode::Occupied,
                reach: rule.neighbours.reach(),
                lattice: Lattice::Triangular,
                alternates: rule.stored(false) != rule.stored(true),
                fills_empty_space: false,
                kernel: KernelKind::Logic,
                cost: 1.0 + StateCode::Occupied.planes(rule.states.into()) as f64,
                speed_class: "triangular".into(),
                runs_on_hashlife: true,
                has_small_hashlife_leaves: false,
                has_long_range_limits: false,
                golly_runs: false,
                golly_reads_macrocell: false,
                has_macrocell_pictures: rule.states == 2,
                description: "Triangular rule",
            },
            Family::Alternating([even, odd]) => {
                let [first, second] = [even, odd].map(|half| Self::of(half));
                let kernel = match (first.kernel, second.kernel) {
                    (KernelKind::Range(even), KernelKind::Range(odd)) => {
                        KernelKind::Range(Box::leak(Box::new(even.alternating_with(odd))))
                    }
                    (kernel, _) => kernel,
                };
                let lattice = match (even.base(), odd.base()) {
                    (Some(even), Some(odd)) if first.lattice != second.lattice => Lattice::of_tables(&[even, odd]),
                    _ => first.lattice,
                };
                // The halves have the same states and neighbourhood, so the first answers the other questions.
                Self {
                    lattice,
                    alternates: true,
                    kernel,
                    speed_class: format!("{} and {}", first.speed_class, second.speed_class),
                    golly_runs: false,
                    golly_reads_macrocell: false,
                    description: "Alternating rule",
                    ..first
                }
            }
        }
    }
}

impl Lattice {
    /// A rule's tables are hexagonal if they ignore NE and SW, unless they ignore all four corners as von Neumann rules
    /// do, or are Wolfram's rules.
    fn of_tables(tables: &[BinaryRule]) -> Self {
        let needs_hexagons = |table: &BinaryRule| {
            !table.reads_only(Neighbours::VON_NEUMANN)
                && table.wolfram_number().or(table.moving_wolfram_number()).is_none()
        };
        let is_hexagonal =
            tables.iter().all(|table| table.reads_only(Neighbours::HEXAGONAL)) && tables.iter().any(needs_hexagons);
        if is_hexagonal { Self::Hexagonal } else { Self::Square }
    }

    fn of_range(range: &RangeRule) -> Self {
        if range.is_triangular() {
            Self::Triangular
        } else if range.is_hexagonal() {
            Self::Hexagonal
        } else {
            Self::Square
        }
    }
}
