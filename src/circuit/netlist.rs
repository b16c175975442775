//! Logic as a list of gates, which is recorded by running the logic on wires. WGSL and machine code are both written
//! from a netlist.

use std::cell::RefCell;
use std::hash::Hash;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::logic::Bits;

/// A type that identifies a netlist's inputs, such as a WGSL expression or a place in memory.
pub(super) trait InputName: Clone + Eq + Hash {}

impl<T: Clone + Eq + Hash> InputName for T {}

/// The operation of a gate. The operators from `Funnel` on exist only on the processor, where values are vectors of
/// 64-bit lanes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operator<I> {
    Input(I),
    /// A constant that has the same word in every lane.
    Constant(u64),
    And,
    Or,
    Xor,
    /// Computes `!first & second`.
    NotAnd,
    /// Applies a function of three inputs, whose truth table is laid out as for [`Bits::table`].
    Table(u8),
    /// Shifts each lane toward its high bits, or toward its low bits if the count is negative.
    Shift(i8),
    /// Shifts like `Shift`, and fills the vacated bits from the second input.
    Funnel(i8),
    /// A constant with a separate small number in each lane, to be the counts of `ShiftEach`.
    Counts([u8; 8]),
    /// Shifts each lane of the first input by the count in the same lane of the second.
    ShiftEach {
        is_up: bool,
    },
    /// Moves each lane to the place of the next lane if `is_up`, and otherwise of the previous one, wrapping round.
    RotateLanes {
        is_up: bool,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Gate<I> {
    pub(super) operator: Operator<I>,
    inputs: [usize; 3],
    input_count: usize,
}

impl<I> Gate<I> {
    pub(super) fn new(operator: Operator<I>, inputs: &[usize]) -> Self {
        Self { operator, inputs: std::array::from_fn(|nth| *inputs.get(nth).unwrap_or(&0)), input_count: inputs.len() }
    }

    /// The gate's inputs, as the indices of earlier gates.
    pub(super) fn inputs(&self) -> &[usize] {
        &self.inputs[..self.input_count]
    }
}

/// A list of gates in which each comes after its inputs. Equal gates are stored once, and an operation on a [`Wire`]
/// adds no gate if a constant input makes it needless.
pub(super) struct Netlist<I> {
    gates: RefCell<IndexSet<Gate<I>, FxBuildHasher>>,
    /// Whether [`Operator::NotAnd`] costs one instruction. On a GPU it does not, so each NOT stays where it is written.
    has_not_and: bool,
}

/// The index of the constant gate of all zeros, with which every netlist starts. The gate of all ones follows it.
const ZEROS: usize = 0;
const ONES: usize = 1;

impl<I: InputName> Netlist<I> {
    pub(super) fn new(has_not_and: bool) -> Self {
        let constants = [0, u64::MAX].map(|word| Gate::new(Operator::Constant(word), &[]));
        Self { gates: RefCell::new(constants.into_iter().collect()), has_not_and }
    }

    /// Adds a gate, unless an equal one exists, and returns its index.
    pub(super) fn add(&self, operator: Operator<I>, inputs: &[usize]) -> usize {
        let mut gate = Gate::new(operator, inputs);
        if matches!(gate.operator, Operator::And | Operator::Or | Operator::Xor) {
            gate.inputs[..2].sort_unstable();
        }
        self.gates.borrow_mut().insert_full(gate).0
    }

    pub(super) fn gate(&self, index: usize) -> Gate<I> {
        self.gates.borrow()[index].clone()
    }

    pub(super) fn len(&self) -> usize {
        self.gates.borrow().len()
    }

    pub(super) fn input<const TERNARY: bool>(&self, name: I) -> Wire<'_, I, TERNARY> {
        Wire { netlist: self, gate: self.add(Operator::Input(name), &[]) }
    }

    /// The most values that are live at once if the gates are worked out in `order`. Every input counts as live from
    /// the start.
    #[cfg(feature = "gpu")]
    pub(super) fn peak_live_values(&self, order: &[usize], outputs: &[usize]) -> usize {
        let (gates, mut last_use) = (self.gates.borrow(), vec![0; self.len()]);
        for (time, &index) in order.iter().enumerate() {
            gates[index].inputs().iter().for_each(|&input| last_use[input] = time);
        }
        outputs.iter().for_each(|&output| last_use[output] = order.len());
        let mut changes = vec![0; order.len() + 1];
        for (time, &index) in order.iter().enumerate() {
            changes[if gates[index].inputs().is_empty() { 0 } else { time }] += 1;
            changes[last_use[index]] -= 1;
        }
        changes.into_iter().fold((0, 0), |(held, most), change: isize| (held + change, most.max(held + change))).1
            as usize
    }

    /// Lists the gates that some outputs need. Inputs come in the order in which they were recorded, and every other
    /// gate comes right after the last input that it depends on.
    #[cfg(feature = "gpu")]
    pub(super) fn by_last_input(&self, outputs: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let (mut needed, mut last_inputs) = (self.needed_for(outputs), Vec::new());
        for (index, gate) in self.gates.borrow().iter().enumerate() {
            last_inputs.push(gate.inputs().iter().map(|&input| last_inputs[input]).max().unwrap_or(index));
        }
        needed.sort_unstable_by_key(|&index| (last_inputs[index], index));
        needed
    }

    /// Lists the gates that some outputs need, depth first, so that each comes soon after its inputs.
    pub(super) fn needed_for(&self, outputs: impl IntoIterator<Item = usize>) -> Vec<usize> {
        fn visit<I>(gates: &IndexSet<Gate<I>, FxBuildHasher>, index: usize, seen: &mut [bool], order: &mut Vec<usize>) {
            if !std::mem::replace(&mut seen[index], true) {
                gates[index].inputs().iter().for_each(|&input| visit(gates, input, seen, order));
                order.push(index);
            }
        }
        let (mut seen, mut order) = (vec![false; self.len()], Vec::new());
        outputs.into_iter().for_each(|output| visit(&self.gates.borrow(), output, &mut seen, &mut order));
        order
    }
}

/// The output of a gate. An operation on wires computes nothing, but adds a gate to their netlist.
pub(super) struct Wire<'a, I, const TERNARY: bool> {
    netlist: &'a Netlist<I>,
    pub(super) gate: usize,
}

impl<I, const TERNARY: bool> Clone for Wire<'_, I, TERNARY> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I, const TERNARY: bool> Copy for Wire<'_, I, TERNARY> {}

impl<I: InputName, const TERNARY: bool> Wire<'_, I, TERNARY> {
    /// Adds a gate to this wire's netlist. The wire itself is an input only if it is among `inputs`.
    pub(super) fn apply(self, operator: Operator<I>, inputs: &[Self]) -> Self {
        let inputs: Vec<_> = inputs.iter().map(|wire| wire.gate).collect();
        Self { gate: self.netlist.add(operator, &inputs), ..self }
    }

    /// If this wire is the NOT of another wire, returns that wire, so that the caller can fold the NOT into its own
    /// gate. Always returns `None` unless the netlist `has_not_and`, because NOTs then stay where they are written.
    fn negated(self) -> Option<Self> {
        let gate = self.netlist.gate(self.gate);
        (self.netlist.has_not_and && gate.operator == Operator::Xor && gate.inputs[0] == ONES)
            .then_some(Self { gate: gate.inputs[1], ..self })
    }
}

/// Each operation folds constants. In a netlist with AND-NOT it also moves any NOT toward the output, where the NOT
/// usually cancels or becomes part of another gate.
impl<I: InputName, const TERNARY: bool> Bits for Wire<'_, I, TERNARY> {
    const TERNARY: bool = TERNARY;

    fn constant(self, ones: bool) -> Self {
        Self { gate: if ones { ONES } else { ZEROS }, ..self }
    }

    fn and(self, other: Self) -> Self {
        match (self.gate, other.gate, self.negated(), other.negated()) {
            (ZEROS, ..) | (_, ONES, ..) => self,
            (ONES, ..) | (_, ZEROS, ..) => other,
            (first, second, ..) if first == second => self,
            (.., Some(first), Some(second)) => first.or(second).not(),
            (.., Some(first), None) => self.apply(Operator::NotAnd, &[first, other]),
            (.., None, Some(second)) => self.apply(Operator::NotAnd, &[second, self]),
            _ => self.apply(Operator::And, &[self, other]),
        }
    }

    fn or(self, other: Self) -> Self {
        match (self.gate, other.gate) {
            (ONES, _) | (_, ZEROS) => self,
            (ZEROS, _) | (_, ONES) => other,
            (first, second) if first == second => self,
            _ if self.negated().or(other.negated()).is_some() => self.not().and(other.not()).not(),
            _ => self.apply(Operator::Or, &[self, other]),
        }
    }

    fn xor(self, other: Self) -> Self {
        match (self.gate, other.gate, self.negated(), other.negated()) {
            (_, ZEROS, ..) => self,
            (ZEROS, ..) => other,
            (first, second, ..) if first == second => self.constant(false),
            (_, ONES, Some(plain), _) | (ONES, _, _, Some(plain)) => plain,
            (.., Some(first), _) => first.xor(other).not(),
            (.., Some(second)) => self.xor(second).not(),
            _ => self.apply(Operator::Xor, &[self, other]),
        }
    }

    fn and_not(self, other: Self) -> Self {
        self.and(other.not())
    }

    fn table<const TABLE: i32>(self, second: Self, third: Self) -> Self {
        self.apply(Operator::Table(TABLE as u8), &[self, second, third])
    }

    fn select(self, ones: Self, zeros: Self) -> Self {
        match (ones.gate, zeros.gate) {
            (first, second) if first == second => ones,
            (ONES, _) => self.or(zeros),
            (_, ONES) => self.not().or(ones),
            _ => self.and(ones).or(zeros.and_not(self)),
        }
    }
}
