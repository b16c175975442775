//! Builds a first circuit greedily, from the output inward. Each step picks a *term*, which is an available signal or
//! one gate over two signals, and leaves a simpler function to be built. It takes the term that simplifies the function
//! most for each gate that it costs.

use fastrand::Rng;
use fearless_simd::{Level, dispatch};
use rustc_hash::FxHashMap;

use super::network::{FIRST_FREE, Literal, Network, NetworkGate};
use super::truth::TruthTable;

/// A set of classes, one bit for each. A class is a group of neighbourhoods in which every available signal, such as
/// each digit of the neighbour count, has the same value.
type Classes = u128;

/// The function that is still to be built: the classes of neighbourhoods in which it must be true, and those in which
/// it must be false. In the remaining classes it may be anything.
#[derive(Clone, Copy)]
struct Goal {
    on: Classes,
    off: Classes,
}

impl Goal {
    #[inline(always)]
    fn within(self, classes: Classes) -> Self {
        Self { on: self.on & classes, off: self.off & classes }
    }

    #[inline(always)]
    fn flipped_in(self, classes: Classes) -> Self {
        let flips = (self.on | self.off) & classes;
        Self { on: self.on ^ flips, off: self.off ^ flips }
    }
}

/// The state of one greedy build.
pub(super) struct Decomposition<'a> {
    network: &'a mut Network,
    random: &'a mut Rng,
    /// One example neighbourhood from each class.
    examples: Vec<u16>,
    /// The nodes from which new gates may be built, each with the classes of neighbourhoods in which it is true.
    signals: Vec<(Literal, Classes)>,
    /// For each node, whether the circuit uses it already, so that using it again costs no gates.
    is_used: Vec<bool>,
    /// The value of `n * log2(n)` for each possible count of classes.
    n_log_n: [f32; Classes::BITS as usize + 1],
}

impl<'a> Decomposition<'a> {
    /// Adds gates to `network` that compute `function` from `signals`, at least for the neighbourhoods in `care`.
    /// Returns `None` if the signals do not decide the function, or take more than 128 combinations of values.
    pub(super) fn run(
        network: &'a mut Network,
        random: &'a mut Rng,
        signals: &[Literal],
        function: TruthTable,
        care: TruthTable,
    ) -> Option<Literal> {
        let mut classes = FxHashMap::default();
        for cells in (0..512).filter(|&cells| care.contains(cells)) {
            let value = |signal: &Literal| u128::from(network.tables[signal.node()].contains(cells));
            let example =
                *classes.entry(signals.iter().fold(0, |key, signal| key << 1 | value(signal))).or_insert(cells);
            if function.contains(example) != function.contains(cells) || classes.len() > Classes::BITS as usize {
                return None;
            }
        }
        let n_log_n = std::array::from_fn(|count| count as f32 * (count.max(1) as f32).log2());
        let examples = classes.into_values().collect();
        let mut this = Self { network, random, examples, signals: Vec::new(), is_used: Vec::new(), n_log_n };
        signals.iter().for_each(|&signal| this.add_signal(signal));
        let goal = Goal { on: this.classes_of(function), off: this.classes_of(!function) };
        Some(this.build(goal))
    }

    fn classes_of(&self, table: TruthTable) -> Classes {
        self.examples.iter().rfold(0, |classes, &cells| classes << 1 | Classes::from(table.contains(cells)))
    }

    fn add_signal(&mut self, signal: Literal) {
        if signal.node() > 0 && self.signals.iter().all(|(known, _)| known.node() != signal.node()) {
            self.signals.push((signal, self.classes_of(self.network.table(signal))));
        }
    }

    /// Marks a node and everything that it depends on as used, and returns the number of gates that were not used
    /// before.
    fn mark_used(network: &Network, is_used: &mut Vec<bool>, node: usize) -> f32 {
        is_used.resize(network.gates.len(), false);
        if node < FIRST_FREE || std::mem::replace(&mut is_used[node], true) {
            return 0.0;
        }
        1.0 + network.gates[node]
            .inputs
            .iter()
            .map(|input| Self::mark_used(network, is_used, input.node()))
            .sum::<f32>()
    }

    /// Estimates how hard a goal is to build, as the bits of information needed to say which of its classes of
    /// neighbourhoods are true and which are false.
    #[inline(always)]
    fn entropy(&self, goal: Goal) -> f32 {
        let (on, off) = (goal.on.count_ones() as usize, goal.off.count_ones() as usize);
        self.n_log_n[on + off] - self.n_log_n[on] - self.n_log_n[off]
    }

    fn build(&mut self, goal: Goal) -> Literal {
        if goal.on == 0 || goal.off == 0 {
            return Literal::FALSE.negated_if(goal.on != 0);
        }
        let (gate, is_flip) = dispatch!(Level::new(), _simd => self.best_term(goal));
        let term = self.network.add(gate);
        Self::mark_used(self.network, &mut self.is_used, term.node());
        self.add_signal(term);
        let classes = self.classes_of(self.network.table(term));
        let result = if is_flip {
            let rest = self.build(goal.flipped_in(classes));
            self.network.xor(term, rest)
        } else {
            let is_swapped = self.entropy(goal.within(classes)) > self.entropy(goal.within(!classes));
            let (term, classes) = if is_swapped { (!term, !classes) } else { (term, classes) };
            self.split(goal, term, classes)
        };
        self.add_signal(result);
        result
    }

    /// Builds the goal as two cases: first for where `term` is false, and then a correction for where it is true.
    /// `classes` is the set of classes of neighbourhoods in which `term` is true.
    fn split(&mut self, goal: Goal, term: Literal, classes: Classes) -> Literal {
        let (outside, inside) = (self.build(goal.within(!classes)), goal.within(classes));
        if inside.off == 0 {
            return self.network.or(term, outside);
        }
        if inside.on == 0 {
            return self.network.and(!term, outside);
        }
        let difference = self.build(inside.flipped_in(self.classes_of(self.network.table(outside))));
        let mend = self.network.and(term, difference);
        self.network.xor(outside, mend)
    }

    /// Picks the *term*, an existing signal or one gate over two signals, that best simplifies the goal. Also returns
    /// how to use it: true to build the XOR of the goal and the term next, and false to build the cases where the term
    /// is true and false separately.
    #[inline(always)]
    fn best_term(&mut self, goal: Goal) -> (NetworkGate, bool) {
        /// A signal that is new to the circuit will probably be of use again, so only part of its cost counts.
        const NEW_SIGNAL: f32 = 0.4;
        const NOISE: f32 = 0.5;
        let mut costs = Vec::new();
        for (signal, _) in &self.signals {
            let gates = Self::mark_used(self.network, &mut self.is_used.clone(), signal.node());
            costs.push(NEW_SIGNAL * gates + NOISE * self.random.f32());
        }
        let mut best = BestTerm { goal, entropy: self.entropy(goal), merit: f32::MIN, term: Default::default() };
        for (nth, &(first, ones)) in self.signals.iter().enumerate() {
            best.consider(self, NetworkGate { is_xor: true, inputs: [first, Literal::FALSE] }, ones, costs[nth]);
            for (&(second, others), cost) in self.signals[..nth].iter().zip(&costs) {
                let cost = 1.0 + costs[nth] + cost;
                for (is_xor, inputs, classes) in [
                    (true, [first, second], ones ^ others),
                    (false, [first, second], ones & others),
                    (false, [first, !second], ones & !others),
                    (false, [!first, second], !ones & others),
                    (false, [!first, !second], !ones & !others),
                ] {
                    best.consider(self, NetworkGate { is_xor, inputs }, classes, cost);
                }
            }
        }
        best.term
    }
}

/// The best candidate so far in [`Decomposition::best_term`]. Its merit is the fall in the goal's entropy, divided by
/// the gates that it costs.
struct BestTerm {
    goal: Goal,
    entropy: f32,
    merit: f32,
    term: (NetworkGate, bool),
}

impl BestTerm {
    #[inline(always)]
    fn consider(&mut self, search: &Decomposition, gate: NetworkGate, classes: Classes, cost: f32) {
        let (inside, outside) = (self.goal.within(classes), self.goal.within(!classes));
        if inside.on | inside.off == 0 || outside.on | outside.off == 0 {
            return;
        }
        let parts = [search.entropy(inside), search.entropy(outside)];
        let joining = f32::from(u8::from(parts[0] > 0.0) + u8::from(parts[1] > 0.0));
        let split = (self.entropy - parts[0] - parts[1]) / (cost + joining.max(0.5));
        let flip = (self.entropy - search.entropy(self.goal.flipped_in(classes))) / (cost + 1.0);
        let is_flip = flip > split.max(0.01);
        let merit = if is_flip { flip } else { split };
        if merit > self.merit {
            (self.merit, self.term) = (merit, (gate, is_flip));
        }
    }
}
