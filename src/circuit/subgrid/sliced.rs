//! Rules that are built on a two-state circuit, as `circuit/states.rs` describes.

use std::ops::Range;

use fearless_simd::{Level, Simd};

use super::cells::{Subgrid, SubgridShape};
use super::sweeps::{give_signals, spread, update_states, with_neighbours};
use crate::circuit::logic::{Logic, Row};
use crate::circuit::simd::{CompiledRule, SimdKernel, Vector};
use crate::circuit::states::StateLogic;
use crate::rule::{BinaryRule, Neighbours, Rule};

pub(super) struct SlicedKernel {
    level: Level,
    logic: StateLogic,
    neighbours: Neighbours,
    /// For even and for odd generations.
    circuits: [CompiledRule; 2],
}

impl SlicedKernel {
    pub(super) fn new(rule: Rule, base: &BinaryRule, neighbours: Neighbours, level: Level) -> Self {
        let circuits = base.stored().map(|table| CompiledRule::new(&table, level));
        Self { level, logic: StateLogic::of(rule), neighbours, circuits }
    }

    /// Steps some rows once.
    pub(super) fn step(&self, subgrid: &mut Subgrid, rows: Range<usize>, is_odd: bool) {
        let (shape, (count, counted)) = (subgrid.shape, self.logic.signal_counts());
        let given = give_signals(self.level, self.logic, subgrid, rows.start - 1..rows.end + 1);
        for (nth, (signal, answer)) in subgrid.signals.iter().zip(&mut subgrid.answers).take(count).enumerate() {
            if given >> nth & 1 == 0 {
                answer[shape.words_of(rows.clone())].fill(0);
            } else if nth < counted {
                self.circuits[usize::from(is_odd)].run(CircuitSweep { shape, rows: rows.clone(), signal, answer });
            } else {
                spread(self.level, (shape, rows.clone()), signal, self.neighbours.mask, answer);
            }
        }
        update_states(self.level, self.logic, subgrid, rows);
    }
}

/// One generation of the two-state rule. With an odd number of rows it writes one more.
struct CircuitSweep<'a> {
    shape: SubgridShape,
    rows: Range<usize>,
    signal: &'a [u64],
    answer: &'a mut [u64],
}

impl SimdKernel for CircuitSweep<'_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S, mut logic: impl Logic<Vector<S>>) {
        let Self { shape, rows, signal, answer } = self;
        let stride = shape.stride;
        for column in (0..stride).step_by(Vector::<S>::LANES) {
            let mut at = shape.start_of(rows.start) + column;
            let (mut above, mut upper) = (row(simd, &logic, signal, at - stride), row(simd, &logic, signal, at));
            for _ in 0..rows.len().div_ceil(2) {
                let (lower, below) =
                    (row(simd, &logic, signal, at + stride), row(simd, &logic, signal, at + 2 * stride));
                let [first, second] = logic.next_pair([above, upper, lower, below]);
                first.store(&mut answer[at..]);
                second.store(&mut answer[at + stride..]);
                (above, upper, at) = (lower, below, at + 2 * stride);
            }
        }
    }
}

#[inline(always)]
fn row<S: Simd>(simd: S, logic: &impl Logic<Vector<S>>, plane: &[u64], at: usize) -> Row<Vector<S>> {
    let [west, centre, east] = with_neighbours(simd, plane, at);
    logic.row(west, centre, east)
}
