//! The form that a circuit over the nine cells has during the search: AND and XOR gates, with free negation on every
//! wire.

use std::ops::Not;
use std::sync::LazyLock;

use super::truth::TruthTable;
use crate::circuit::logic::{Bits, Logic, Row};

/// A reference to a node or to its negation. The lowest bit is set for the negation.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Literal(u16);

impl Literal {
    pub(super) const FALSE: Self = Self(0);

    #[inline(always)]
    pub(super) const fn of(node: usize) -> Self {
        Self(2 * node as u16)
    }

    /// The literal for one of the nine cells, by its index in reading order.
    pub(super) const fn cell(place: usize) -> Self {
        Self::of(1 + place)
    }

    #[inline(always)]
    pub(super) fn node(self) -> usize {
        usize::from(self.0 / 2)
    }

    #[inline(always)]
    pub(super) fn is_negated(self) -> bool {
        self.0 % 2 == 1
    }

    #[inline(always)]
    pub(super) fn negated_if(self, is_negated: bool) -> Self {
        Self(self.0 ^ u16::from(is_negated))
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.negated_if(true)
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct NetworkGate {
    pub(super) is_xor: bool,
    pub(super) inputs: [Literal; 2],
}

impl NetworkGate {
    #[inline(always)]
    pub(super) fn table(self, of_node: impl Fn(usize) -> TruthTable) -> TruthTable {
        let [first, second] = self.inputs;
        let (first, second) = (
            of_node(first.node()).negated_if(first.is_negated()),
            of_node(second.node()).negated_if(second.is_negated()),
        );
        if self.is_xor { first ^ second } else { first & second }
    }
}

/// The index of the first gate. The nodes before it are the constant and the nine cells.
const FIRST_GATE: usize = 10;
/// The number of *row terms*: fixed gates over the three cells of one row, which every network has for each of its
/// three rows. A row is a neighbour of three rows of results, but a kernel works its terms out only once for all of
/// them.
const ROW_TERMS: usize = 11;
/// The index of the row term that is the low digit of the row's sum. `HIGH` is the high digit.
const LOW: usize = 3;
const HIGH: usize = 4;
/// The index of the first node that the search may change. The nodes before it are the same in every network.
pub(super) const FIRST_FREE: usize = FIRST_GATE + 3 * ROW_TERMS;

/// A circuit from the nine cells to the centre's next state. Each node comes after its inputs.
#[derive(Clone)]
pub(crate) struct Network {
    pub(super) gates: Vec<NetworkGate>,
    /// The truth table of each node.
    pub(super) tables: Vec<TruthTable>,
    pub(super) output: Literal,
}

impl Network {
    pub(super) fn new() -> Self {
        static SHARED: LazyLock<Network> = LazyLock::new(|| {
            let cells = (0..9).map(|place| TruthTable::from_fn(|cells| cells >> (8 - place) & 1 == 1));
            let tables = [TruthTable::default()].into_iter().chain(cells).collect();
            let mut network = Network { gates: vec![Default::default(); FIRST_GATE], tables, output: Literal::FALSE };
            for row in 0..3 {
                let [west, centre, east] = [0, 1, 2].map(|column| Literal::cell(3 * row + column));
                let differ = network.xor(west, east);
                let (both, carry) = (network.and(west, east), network.and(differ, centre));
                network.xor(differ, centre);
                network.xor(both, carry);
                network.or(west, east);
                network.and(both, centre);
                for side in [west, east] {
                    network.xor(side, centre);
                    network.and(side, centre);
                }
            }
            assert_eq!(network.gates.len(), FIRST_FREE);
            network
        });
        SHARED.clone()
    }

    #[inline(always)]
    pub(super) fn table(&self, literal: Literal) -> TruthTable {
        self.tables[literal.node()].negated_if(literal.is_negated())
    }

    /// Returns a literal with the gate's function. A node is added only if no node has that function or its negation.
    pub(super) fn add(&mut self, gate: NetworkGate) -> Literal {
        let table = gate.table(|node| self.tables[node]);
        let known = self.tables.iter().position(|&known| known == table || known == !table);
        let node = known.unwrap_or_else(|| {
            self.gates.push(gate);
            self.tables.push(table);
            self.tables.len() - 1
        });
        Literal::of(node).negated_if(self.tables[node] != table)
    }

    pub(super) fn and(&mut self, first: Literal, second: Literal) -> Literal {
        self.add(NetworkGate { is_xor: false, inputs: [first, second] })
    }

    pub(super) fn or(&mut self, first: Literal, second: Literal) -> Literal {
        !self.and(!first, !second)
    }

    pub(super) fn xor(&mut self, first: Literal, second: Literal) -> Literal {
        self.add(NetworkGate { is_xor: true, inputs: [first, second] })
    }

    /// Replaces this network's gates with those of `gates` that `output` needs, sorted so that inputs come first. An
    /// XOR with the constant false is left out. Returns the number of gates that stepping a cell costs, in which a gate
    /// that several rows have in common counts once. The truth tables are stale until [`Self::simulate`] is called.
    #[inline(always)]
    pub(super) fn extract(&mut self, gates: &[NetworkGate], output: Literal) -> u32 {
        struct Extraction<'a> {
            from: &'a [NetworkGate],
            to: &'a mut Vec<NetworkGate>,
            moved: Vec<Option<Literal>>,
            row_terms: u32,
        }
        impl Extraction<'_> {
            fn take(&mut self, literal: Literal) -> Literal {
                let node = literal.node();
                let moved = self.moved[node].unwrap_or_else(|| {
                    if node < FIRST_GATE {
                        return Literal::of(node);
                    }
                    let NetworkGate { is_xor, inputs: [first, second] } = self.from[node];
                    let inputs = [self.take(first), self.take(second)];
                    if node < FIRST_FREE {
                        self.row_terms |= 1 << ((node - FIRST_GATE) % ROW_TERMS);
                        Literal::of(node)
                    } else if is_xor && second == Literal::FALSE {
                        inputs[0]
                    } else {
                        self.to.push(NetworkGate { is_xor, inputs });
                        Literal::of(self.to.len() - 1)
                    }
                });
                self.moved[node] = Some(moved);
                moved.negated_if(literal.is_negated())
            }
        }
        self.gates.truncate(FIRST_FREE);
        let mut extraction =
            Extraction { from: gates, to: &mut self.gates, moved: vec![None; gates.len()], row_terms: 0 };
        self.output = extraction.take(output);
        extraction.row_terms.count_ones() + (self.gates.len() - FIRST_FREE) as u32
    }

    /// Works out the truth table of every gate that the search may have changed.
    #[inline(always)]
    pub(super) fn simulate(&mut self) {
        self.tables.truncate(FIRST_FREE);
        for gate in &self.gates[FIRST_FREE..] {
            self.tables.push(gate.table(|node| self.tables[node]));
        }
    }

    /// Runs the network on three rows. Each node is computed either plain or negated, whichever is 0 in empty space, so
    /// that no gate needs a NOT.
    fn evaluate<B: Bits>(&self, rows: [Row<B>; 3]) -> B {
        let mut values = vec![rows[0].centre.constant(false)];
        values.extend(rows.iter().flat_map(|row| [row.west, row.centre, row.east]));
        let is_flipped = |literal: Literal| self.table(literal).contains(0);
        for (nth, &NetworkGate { is_xor, inputs }) in self.gates[FIRST_GATE..].iter().enumerate() {
            if let (Some(row), term @ (LOW | HIGH)) = (rows.get(nth / ROW_TERMS), nth % ROW_TERMS) {
                values.push(if term == LOW { row.low } else { row.high });
                continue;
            }
            let [first, second] = inputs.map(|input| values[input.node()]);
            values.push(match inputs.map(is_flipped) {
                _ if is_xor => first.xor(second),
                [false, false] => first.and(second),
                [false, true] => first.and_not(second),
                [true, false] => second.and_not(first),
                [true, true] => first.or(second),
            });
        }
        let value = values[self.output.node()];
        if is_flipped(self.output) { value.not() } else { value }
    }
}

impl<B: Bits> Logic<B> for &Network {
    /// Sums the row with exactly the gates that every network has for that purpose, so that a netlist sees that they
    /// are equal and holds each of them once.
    fn row(&self, west: B, centre: B, east: B) -> Row<B> {
        let differ = west.xor(east);
        Row { west, centre, east, low: differ.xor(centre), high: west.and(east).xor(differ.and(centre)) }
    }

    fn next_pair(&mut self, [above, upper, lower, below]: [Row<B>; 4]) -> [B; 2] {
        [self.evaluate([above, upper, lower]), self.evaluate([upper, lower, below])]
    }
}
