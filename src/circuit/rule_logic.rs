//! A whole rule of range 1 as logic, from the planes of its cells to their next planes.

use std::sync::Arc;

use super::life_circuit::Life;
use super::logic::{Bits, Logic, Row};
use super::state_logic::StateLogic;
use super::synthesis::{Network, SearchEffort, search};
use super::table_logic;
use super::totalistic::Totalistic;
use crate::rule::{BinaryRule, DecisionTree, Family, KernelKind, Neighbours, Rule};

pub(super) enum RuleLogic {
    Sliced { states: StateLogic, circuit: Circuit, neighbours: Neighbours },
    Table(Arc<DecisionTree>),
}

impl RuleLogic {
    /// Whether a rule has logic. Long ranges and large tables are better off with a byte or more for each cell.
    pub(super) fn exists_for(rule: Rule) -> bool {
        match rule.capabilities().kernel {
            KernelKind::Logic => true,
            KernelKind::Tree(_) | KernelKind::Range(_) => false,
        }
    }

    /// For the steps from even generations or from odd ones.
    pub(super) fn new(rule: Rule, is_odd: bool, circuit_for: impl FnOnce(&BinaryRule) -> Circuit) -> Self {
        let (base, neighbours) = match rule.family() {
            Family::Binary(base) | Family::Generations { base, .. } => (base, Neighbours::MOORE),
            Family::Extended { base, neighbours, .. } => (base, *neighbours),
            Family::Tree(definition) => return Self::Table(definition.tree()),
            Family::Range(_) => unreachable!("a long range has no logic"),
        };
        let circuit = circuit_for(&base.stored()[usize::from(is_odd && rule.alternates())]);
        Self::Sliced { states: StateLogic::of(rule), circuit, neighbours }
    }

    /// The length of [`Self::signals`] for a state of so many planes.
    #[cfg(feature = "gpu")]
    pub(super) fn signal_count(&self, planes: usize) -> usize {
        if let Self::Sliced { states, .. } = self { states.signal_counts().0 } else { planes }
    }

    /// What a cell's neighbours need to know of it.
    pub(super) fn signals<B: Bits>(&self, planes: &[B]) -> Vec<B> {
        let Self::Sliced { states, .. } = self else { return planes.to_vec() };
        let mut signals = vec![planes[0]; states.signal_counts().0];
        states.signals(planes, &mut signals);
        signals
    }

    /// Steps the planes of two cells, one above the other. Their signals are by row of four, then from west to east.
    pub(super) fn step_pair<B: Bits>(&self, around: &[[Vec<B>; 3]; 4], cells: &mut [Vec<B>; 2]) {
        let (states, mut circuit, neighbours) = match self {
            Self::Sliced { states, circuit, neighbours } => (states, circuit, neighbours),
            Self::Table(tree) => {
                for (top, planes) in cells.iter_mut().enumerate() {
                    *planes = table_logic::next(tree, std::array::from_fn(|at| &around[top + at / 3][at % 3][..]));
                }
                return;
            }
        };
        let ((count, counted), nothing) = (states.signal_counts(), cells[0][0].constant(false));
        let mut answer = |signal: usize| {
            let rows = around.each_ref().map(|row| row.each_ref().map(|signals| signals[signal]));
            if signal < counted {
                return circuit.next_pair(rows.map(|[west, centre, east]| circuit.row(west, centre, east)));
            }
            // Row by row, so that the pair shares what it can.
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

pub(crate) enum Circuit {
    Life,
    Totalistic(Totalistic),
    Searched(Network),
}

impl Circuit {
    /// Life's own circuit, or else the shortest that a search with this effort finds.
    pub(super) fn shortest(rule: &BinaryRule, effort: SearchEffort) -> Self {
        if *rule == BinaryRule::default() { Self::Life } else { Self::Searched(search(rule, effort)) }
    }

    /// A circuit that counts the neighbours, if that decides the rule. It keeps little of each row, and can be
    /// compiled ahead.
    pub(super) fn counting(rule: &BinaryRule) -> Option<Self> {
        let counts = rule.counts()?;
        Some(if *rule == BinaryRule::default() { Self::Life } else { Self::Totalistic(Totalistic::new(counts)) })
    }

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
