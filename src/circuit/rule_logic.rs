//! Bit-sliced logic for any rule of short range, which takes the bit planes of the cells' states and gives those of
//! their next states. This module also chooses the two-state circuit at the heart of that logic.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::life_circuit::Life;
use super::logic::{Bits, Logic, Row};
use super::position_logic::{OddCoordinates, PositionLogic};
use super::state_logic::StateLogic;
use super::synthesis::{Network, SearchEffort, search};
use super::table_logic;
use super::totalistic::Totalistic;
use crate::rule::{BinaryRule, DecisionTree, Family, KernelKind, Neighbours, Rule};

pub(super) enum RuleLogic {
    /// A two-state circuit for births and survivals, wrapped in the logic of any further states, such as those of
    /// Generations or History.
    Sliced { states: StateLogic, circuit: Circuit, neighbours: Neighbours },
    /// A decision tree, which `table_logic` turns into gates.
    Table(Arc<DecisionTree>),
    /// A Margolus or triangular rule, wrapped in the logic of any further states.
    Positional { states: StateLogic, logic: PositionLogic },
}

impl RuleLogic {
    /// Whether a rule is stepped as logic. Long ranges and large tables are faster with a byte or more for each cell.
    pub(super) fn exists_for(rule: Rule) -> bool {
        match rule.capabilities().kernel {
            KernelKind::Logic => true,
            KernelKind::Tree(_) | KernelKind::Range(_) => false,
        }
    }

    /// Builds the logic for steps from odd generations if `is_odd`, and otherwise from even ones. `circuit_for` chooses
    /// the circuit for the rule's two-state table.
    pub(super) fn new(rule: Rule, is_odd: bool, circuit_for: impl FnOnce(&BinaryRule) -> Circuit) -> Self {
        let rule = rule.halves()[usize::from(is_odd)];
        let (base, neighbours) = match rule.family() {
            Family::Binary(base) | Family::Generations { base, .. } => (base, Neighbours::MOORE),
            Family::Extended { base, neighbours, .. } => (base, *neighbours),
            Family::Tree(definition) => return Self::Table(definition.tree()),
            Family::Margolus(definition) => {
                return Self::positional(rule, PositionLogic::Blocks { table: definition.stored(is_odd), is_odd });
            }
            Family::Triangular(definition) => {
                let (neighbours, counts) = (definition.neighbours, definition.stored(is_odd));
                return Self::positional(rule, PositionLogic::Triangles { neighbours, counts });
            }
            Family::Range(_) => unreachable!("a long range has no logic"),
            Family::Alternating(_) => unreachable!("a half of a pair is never a pair"),
        };
        let circuit = circuit_for(&base.stored()[usize::from(is_odd && rule.alternates())]);
        Self::Sliced { states: StateLogic::of(rule), circuit, neighbours }
    }

    fn positional(rule: Rule, logic: PositionLogic) -> Self {
        Self::Positional { states: StateLogic::of(rule), logic }
    }

    /// The offsets of the columns that the logic reads, from west to east.
    pub(super) fn columns(&self) -> RangeInclusive<isize> {
        let reach = if let Self::Positional { logic, .. } = self { logic.reach() as isize } else { 1 };
        -reach..=reach
    }

    fn states(&self) -> Option<StateLogic> {
        match *self {
            Self::Sliced { states, .. } | Self::Positional { states, .. } => Some(states),
            Self::Table(_) => None,
        }
    }

    /// The number of signals that [`Self::signals`] returns for a state with this many planes.
    #[cfg(feature = "gpu")]
    pub(super) fn signal_count(&self, planes: usize) -> usize {
        self.states().map_or(planes, |states| states.signal_counts().0)
    }

    /// Works out a cell's *signals* from the bit planes of its state. They are the yes-or-no facts that its neighbours
    /// need to know of it, such as whether it counts as live.
    pub(super) fn signals<B: Bits>(&self, planes: &[B]) -> Vec<B> {
        let Some(states) = self.states() else { return planes.to_vec() };
        let mut signals = vec![planes[0]; states.signal_counts().0];
        states.signals(planes, &mut signals);
        signals
    }

    /// Steps two cells, one above the other, whose bit planes are in `cells`. `around` has the result of
    /// [`Self::signals`] for each of [`Self::columns`], in the four rows that surround and include them.
    pub(super) fn step_pair<B: Bits>(
        &self,
        around: &[Vec<Vec<B>>; 4],
        odd: OddCoordinates<B>,
        cells: &mut [Vec<B>; 2],
    ) {
        let (states, mut circuit, neighbours) = match self {
            Self::Sliced { states, circuit, neighbours } => (states, circuit, neighbours),
            Self::Table(tree) => {
                for (top, planes) in cells.iter_mut().enumerate() {
                    *planes = table_logic::next(tree, std::array::from_fn(|at| &around[top + at / 3][at % 3][..]));
                }
                return;
            }
            Self::Positional { states, logic } => {
                let live = |row: usize, across: isize| around[row][logic.reach().wrapping_add_signed(across)][0];
                let answers = logic.next_pair(&live, odd);
                return cells.iter_mut().zip(answers).for_each(|(planes, answer)| states.update(planes, &[answer]));
            }
        };
        let ((count, counted), nothing) = (states.signal_counts(), cells[0][0].constant(false));
        let mut answer = |signal: usize| {
            let rows = around.each_ref().map(|row| [0, 1, 2].map(|column| row[column][signal]));
            if signal < counted {
                return circuit.next_pair(rows.map(|[west, centre, east]| circuit.row(west, centre, east)));
            }
            // The answer is whether any neighbour gives this signal. The OR is taken row by row, so that the two cells
            // share the gates of their common rows.
            let in_row = |top: usize, down: usize| {
                let columns = [0, 2, 1].into_iter().filter(|across| neighbours.mask & 256 >> (3 * down + across) != 0);
                columns.fold(nothing, |any, across| any.or(rows[top + down][across]))
            };
            [0, 1].map(|top| in_row(top, 0).or(in_row(top, 1)).or(in_row(top, 2)))
        };
        let answers: Vec<_> = (0..count).map(&mut answer).collect();
        for (which, planes) in cells.iter_mut().enumerate() {
            states.update(planes, &answers.iter().map(|pair| pair[which]).collect::<Vec<_>>());
        }
    }
}

/// The circuit that steps a two-state table.
pub(crate) enum Circuit {
    Life,
    Totalistic(Totalistic),
    Searched(Network),
}

impl Circuit {
    /// Returns Life's own circuit for Life, and for any other rule the shortest circuit that a search with this effort
    /// finds.
    pub(super) fn shortest(rule: &BinaryRule, effort: SearchEffort) -> Self {
        if *rule == BinaryRule::default() { Self::Life } else { Self::Searched(search(rule, effort)) }
    }

    /// Returns a circuit that counts the neighbours, or `None` if the count alone does not decide the rule. Such a
    /// circuit needs only each row's cells and their sums, and its gates do not depend on a search, so it can be
    /// compiled ahead of time.
    pub(super) fn counting(rule: &BinaryRule) -> Option<Self> {
        let counts = rule.counts()?;
        Some(if *rule == BinaryRule::default() { Self::Life } else { Self::Totalistic(Totalistic::new(counts)) })
    }

    /// Returns the circuit for a shader. The search for it always takes the middle effort, of about 10 milliseconds.
    #[cfg(feature = "gpu")]
    pub(crate) fn for_shader(rule: &BinaryRule) -> Self {
        Self::shortest(rule, SearchEffort::Brief)
    }
}

impl<B: Bits> Logic<B> for &Circuit {
    fn row(&self, west: B, centre: B, east: B) -> Row<B> {
        match self {
            Circuit::Life => Life.row(west, centre, east),
            Circuit::Totalistic(_) => Row::summed(west, centre, east),
            Circuit::Searched(network) => network.row(west, centre, east),
        }
    }

    fn next_pair(&mut self, rows: [Row<B>; 4]) -> [B; 2] {
        match self {
            Circuit::Life => Life.next_pair(rows),
            Circuit::Totalistic(totalistic) => totalistic.evaluator(rows[0].centre).next_pair(rows),
            // The braces copy the reference, so that it can be borrowed mutably.
            Circuit::Searched(network) => { network }.next_pair(rows),
        }
    }
}
