//! Interprets the netlist for a pair of rows, on any processor. Each gate is applied to many pairs at once, so that its
//! dispatch costs little.

use std::cell::Cell;

use fearless_simd::Simd;

use super::pair::{PairNetlist, SweepShape, VectorPlace};
use crate::circuit::logic::Bits;
use crate::circuit::netlist::{Gate, Operator};
use crate::circuit::simd::Vector;

/// The number of pairs of rows that go through a gate together.
const RUN: usize = 16;

/// A netlist prepared for interpreting. Values live in numbered slots, which are reused so that they stay in the cache.
pub(super) struct Interpreter {
    shape: SweepShape,
    /// The gates in order, each with the slot that it writes. Their inputs are slot numbers too.
    gates: Vec<(Gate<VectorPlace>, usize)>,
    /// The results to store after the last gate, each as a vector's offset within a pair of rows and the slot to copy
    /// there.
    outputs: Vec<(usize, usize)>,
    slots: usize,
}

impl Interpreter {
    pub(super) fn new(PairNetlist { netlist, outputs }: &PairNetlist, shape: SweepShape) -> Self {
        let order = netlist.needed_for(outputs.iter().map(|&(_, gate)| gate));
        let mut uses = vec![0; netlist.len()];
        order.iter().for_each(|&gate| netlist.gate(gate).inputs().iter().for_each(|&input| uses[input] += 1));
        outputs.iter().for_each(|&(_, gate)| uses[gate] += 1);
        let (mut slot_of, mut free, mut slots, mut gates) = (vec![0; netlist.len()], Vec::new(), 0, Vec::new());
        for index in order {
            let gate = netlist.gate(index);
            for &input in gate.inputs() {
                uses[input] -= 1;
                free.extend((uses[input] == 0).then_some(slot_of[input]));
            }
            slot_of[index] = free.pop().unwrap_or(slots);
            slots = slots.max(slot_of[index] + 1);
            let inputs: Vec<_> = gate.inputs().iter().map(|&input| slot_of[input]).collect();
            gates.push((Gate::new(gate.operator, &inputs), slot_of[index]));
        }
        let output = |&(place, gate): &(VectorPlace, usize)| match place {
            VectorPlace::Cells(vector) => (vector, slot_of[gate]),
            _ => unreachable!("a pair writes only cells"),
        };
        Self { shape, gates, outputs: outputs.iter().map(output).collect(), slots }
    }

    /// Steps the rows in `cells` by one generation.
    #[inline(always)]
    pub(super) fn sweep<S: Simd>(&self, simd: S, cells: &mut [u64], blocked: &[u64]) {
        let (lanes, zero) = (Vector::<S>::LANES, Vector::splat(simd, 0));
        let (pair_words, blocked_words) =
            (2 * self.shape.row_vectors() * lanes, 2 * self.shape.layout.vectors() * lanes);
        let pairs = cells.len() / pair_words - 1;
        let slots: Vec<[Cell<Vector<S>>; RUN]> = vec![[zero; RUN].map(Cell::new); self.slots];
        for first in (0..pairs).step_by(RUN) {
            let (count, cells) = (RUN.min(pairs - first), &mut cells[first * pair_words..]);
            for (gate, slot) in &self.gates {
                let (out, inputs) = (&slots[*slot], gate.inputs());
                let (a, b) = (&slots[*inputs.first().unwrap_or(&0)], &slots[*inputs.last().unwrap_or(&0)]);
                // Always work on `RUN` pairs of rows, because a fixed count lets the compiler unroll the loop. If fewer
                // pairs remain, the extra values are never stored.
                macro_rules! each {
                    ($at:ident => $value:expr) => {
                        for $at in 0..RUN {
                            out[$at].set($value);
                        }
                    };
                }
                match gate.operator {
                    Operator::Input(VectorPlace::Cells(vector)) => {
                        gather(simd, &cells[vector * lanes..], pair_words, &out[..count])
                    }
                    Operator::Input(VectorPlace::Blocked(vector)) => {
                        gather(simd, &blocked[first * blocked_words + vector * lanes..], blocked_words, &out[..count])
                    }
                    Operator::Constant(word) => each!(_at => Vector::splat(simd, word)),
                    Operator::And => each!(at => a[at].get().and(b[at].get())),
                    Operator::Or => each!(at => a[at].get().or(b[at].get())),
                    Operator::Xor => each!(at => a[at].get().xor(b[at].get())),
                    Operator::NotAnd => each!(at => b[at].get().and_not(a[at].get())),
                    Operator::Shift(bits @ 0..) => each!(at => a[at].get().shifted_up(bits as u32)),
                    Operator::Shift(bits) => each!(at => a[at].get().shifted_down(bits.unsigned_abs().into())),
                    Operator::RotateLanes { is_up: true } => each!(at => a[at].get().lanes_before(a[at].get())),
                    Operator::RotateLanes { is_up: false } => each!(at => a[at].get().lanes_after(a[at].get())),
                    Operator::Counts(counts) => each!(_at => Vector::load(simd, &counts.map(u64::from))),
                    Operator::ShiftEach { is_up } => each!(at => a[at].get().shifted_each(b[at].get(), is_up)),
                    operator => unreachable!("only machine code has {operator:?}"),
                }
            }
            for &(vector, slot) in &self.outputs {
                for (at, value) in slots[slot][..count].iter().enumerate() {
                    value.get().store(&mut cells[at * pair_words + vector * lanes..]);
                }
            }
        }
    }
}

#[inline(always)]
fn gather<S: Simd>(simd: S, words: &[u64], stride: usize, out: &[Cell<Vector<S>>]) {
    for (at, out) in out.iter().enumerate() {
        out.set(Vector::load(simd, &words[at * stride..]));
    }
}
