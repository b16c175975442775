//! Shrinks a circuit by resubstitution. In each random *move*, a gate is replaced by zero, one or two new gates that
//! give the same value wherever it matters to the output. Most moves save no gates, but they wander toward circuits in
//! which some move does.

use fastrand::Rng;

use super::network::{FIRST_FREE, Literal, Network, NetworkGate};
use super::truth::TruthTable;

/// The probability that a move tries to replace a gate with one new gate rather than two.
const ONE_GATE: f32 = 0.5;
/// The probability that the outer of two new gates is an XOR.
const OUTER_XOR: f32 = 0.3;
/// The probability that a move which adds a gate is accepted.
const UPHILL: f32 = 0.07;

pub(super) struct Annealer {
    network: Network,
    cost: u32,
    /// The cheapest network so far, and its cost.
    pub(super) best: (Network, u32),
    proposed: Network,
    /// For each node that depends on the chosen gate, the truth table that it would have if that gate were negated.
    flipped_tables: Vec<TruthTable>,
    /// The nodes that do not depend on the chosen gate, and so may be inputs to its replacement.
    divisors: Vec<Literal>,
    /// The result of the last call to [`Self::find_covers`].
    covers: Vec<Literal>,
    /// The [`TruthTable::linear_hash`] of each of `divisors`, by which two whose XOR can replace the chosen gate are
    /// found without trying every pair.
    hashes: Vec<u64>,
}

impl Annealer {
    pub(super) fn new(draft: &Network) -> Self {
        let mut network = Network::new();
        let cost = network.extract(&draft.gates, draft.output);
        network.simulate();
        let (flipped_tables, divisors, covers, hashes) = Default::default();
        let (best, proposed) = ((network.clone(), cost), network.clone());
        Self { network, cost, best, proposed, flipped_tables, divisors, covers, hashes }
    }

    #[inline(always)]
    pub(super) fn run(&mut self, moves: u32, random: &mut Rng) {
        for _ in 0..moves {
            if self.network.gates.len() > FIRST_FREE {
                self.try_move(random.usize(FIRST_FREE..self.network.gates.len()), random);
            }
        }
    }

    #[inline(always)]
    fn try_move(&mut self, node: usize, random: &mut Rng) {
        let care = self.find_divisors(node);
        let (on, off) = (self.network.tables[node] & care, !self.network.tables[node] & care);
        let mut gates = self.network.gates.clone();
        let mut append = |gate: NetworkGate, is_negated: bool| {
            gates.push(gate);
            Literal::of(gates.len() - 1).negated_if(is_negated)
        };
        let replacement = if let Some(equal) = self.find_equal(on, off) {
            equal
        } else if random.f32() < ONE_GATE {
            let Some((gate, is_negated)) = self.find_gate(on, off, random) else { return };
            append(gate, is_negated)
        } else {
            let Some((outer, inner)) = self.find_two_gates(node, on, off, random) else { return };
            let inputs = [outer.0.inputs[0], append(inner.0, inner.1)];
            append(NetworkGate { inputs, ..outer.0 }, outer.1)
        };
        gates[node] = NetworkGate { is_xor: true, inputs: [replacement, Literal::FALSE] };
        let cost = self.proposed.extract(&gates, self.network.output);
        if cost <= self.cost || (cost == self.cost + 1 && random.f32() < UPHILL) {
            self.proposed.simulate();
            std::mem::swap(&mut self.network, &mut self.proposed);
            self.cost = cost;
            if cost < self.best.1 {
                self.best = (self.network.clone(), cost);
            }
        }
    }

    /// Lists in `divisors` the nodes that do not depend on `node`, and so may be inputs to its replacement. Returns the
    /// neighbourhoods in which the value of `node` affects the output.
    #[inline(always)]
    fn find_divisors(&mut self, node: usize) -> TruthTable {
        let Network { gates, tables, output } = &self.network;
        let mut depends = vec![false; gates.len()];
        self.flipped_tables.resize(gates.len(), TruthTable::default());
        (depends[node], self.flipped_tables[node]) = (true, !tables[node]);
        for later in node + 1..gates.len() {
            let [first, second] = gates[later].inputs;
            if depends[first.node()] || depends[second.node()] {
                self.flipped_tables[later] =
                    gates[later].table(|input| if depends[input] { self.flipped_tables[input] } else { tables[input] });
                depends[later] = true;
            }
        }
        self.divisors.clear();
        self.divisors.extend((0..gates.len()).filter(|&other| !depends[other]).map(Literal::of));
        self.flipped_tables[output.node()] ^ tables[output.node()]
    }

    /// Finds an existing node among `divisors`, or its negation, that is true for all the neighbourhoods in `on` and
    /// false for all those in `off`.
    #[inline(always)]
    fn find_equal(&self, on: TruthTable, off: TruthTable) -> Option<Literal> {
        for &divisor in self.divisors.iter().rev() {
            let values = self.network.tables[divisor.node()] & (on | off);
            if values == on || values == off {
                return Some(divisor.negated_if(values != on));
            }
        }
        None
    }

    /// Lists in `covers` the nodes of `divisors`, plain or negated, that are true wherever `on` is. Only those can be
    /// inputs to an AND that is true throughout `on`.
    #[inline(always)]
    fn find_covers(&mut self, on: TruthTable) {
        self.covers.clear();
        for &divisor in &self.divisors[1..] {
            let values = self.network.tables[divisor.node()] & on;
            if values == on || values.is_empty() {
                self.covers.push(divisor.negated_if(values != on));
            }
        }
    }

    /// Picks at random a gate whose two inputs are among `divisors`, and which is true for all the neighbourhoods in
    /// `on` and false for all those in `off`. Also returns whether the gate must be negated to be so.
    #[inline(always)]
    fn find_gate(&mut self, on: TruthTable, off: TruthTable, random: &mut Rng) -> Option<(NetworkGate, bool)> {
        let (mut chosen, mut found) = (None, 0);
        let mut offer = |is_xor: bool, inputs: [Literal; 2], is_negated: bool| {
            found += 1;
            if random.u32(..found) == 0 {
                chosen = Some((NetworkGate { is_xor, inputs }, is_negated));
            }
        };
        for (on, off, is_negated) in [(on, off, false), (off, on, true)] {
            self.find_covers(on);
            for (nth, &first) in self.covers.iter().enumerate() {
                let excess = self.network.table(first) & off;
                for &second in &self.covers[..nth] {
                    if (self.network.table(second) & excess).is_empty() {
                        offer(false, [first, second], is_negated);
                    }
                }
            }
        }
        const SLOTS: usize = 512;
        let (care, mut slots) = (on | off, [0u16; SLOTS]);
        let slot = |hash: u64| (hash.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOTS.ilog2())) as usize;
        let goals = [on.linear_hash(), off.linear_hash()];
        self.hashes.clear();
        for (nth, &first) in self.divisors.iter().enumerate() {
            let hash = (self.network.tables[first.node()] & care).linear_hash();
            self.hashes.push(hash);
            for goal in goals {
                let other = usize::from(slots[slot(hash ^ goal)]);
                if self.hashes[other] == hash ^ goal {
                    let values = (self.network.table(first) ^ self.network.table(self.divisors[other])) & care;
                    if values == on || values == off {
                        offer(true, [first, self.divisors[other]], values != on);
                    }
                }
            }
            slots[slot(hash)] = nth as u16;
        }
        chosen
    }

    /// Finds two gates to replace `node`, which together are true for all the neighbourhoods in `on` and false for all
    /// those in `off`. Returns the outer gate and then the inner one, each with whether it must be negated. The outer
    /// gate's first input is an existing node, and the caller must set its second to the inner gate.
    #[inline(always)]
    fn find_two_gates(
        &mut self,
        node: usize,
        on: TruthTable,
        off: TruthTable,
        random: &mut Rng,
    ) -> Option<((NetworkGate, bool), (NetworkGate, bool))> {
        let is_negated = random.bool();
        let (on, off) = if is_negated { (off, on) } else { (on, off) };
        self.find_covers(on);
        let is_xor = self.covers.is_empty() || random.f32() < OUTER_XOR;
        let (first, on, off) = if is_xor {
            // Pick the XOR's first input. Only a node close to the gate being replaced is likely to work, so walk back
            // from that gate through one to three random inputs.
            let mut near = Literal::of(node);
            for _ in 0..random.u32(1..4) {
                if near.node() >= FIRST_FREE {
                    near = self.network.gates[near.node()].inputs[random.usize(..2)];
                }
            }
            let flips = self.network.table(near) & (on | off);
            (near, on ^ flips, off ^ flips)
        } else {
            let cover = self.covers[random.usize(..self.covers.len())];
            (cover, on, off & self.network.table(cover))
        };
        let inner = self.find_gate(on, off, random)?;
        Some(((NetworkGate { is_xor, inputs: [first; 2] }, is_negated), inner))
    }
}
