//! Turns the netlist for a pair of rows into a software-pipelined loop, in which nothing is worked out twice.

use crate::circuit::netlist::{Netlist, Operator};
use crate::circuit::sweep::pair::{PairNetlist, SweepShape, VectorPlace};

pub(super) struct Pipeline {
    pub(super) netlist: Netlist<VectorPlace>,
    /// The stores that come before the loop, and those of each iteration. Each is a place and the gate to store there.
    pub(super) stores: [Vec<(VectorPlace, usize)>; 2],
}

impl Pipeline {
    /// Builds the loop. A gate that reads only the upper two rows was already worked out in the previous iteration,
    /// when they were the lower two, so its value is kept instead.
    pub(super) fn new(PairNetlist { netlist, outputs }: PairNetlist, shape: SweepShape) -> Self {
        let (pair_vectors, count) = (2 * shape.row_vectors(), netlist.len());
        let order = netlist.needed_for(outputs.iter().map(|&(_, gate)| gate));
        // For each gate that reads only the upper two of the four rows, `lowered` is the matching gate on the lower
        // two, whose value it will have in the next iteration. `is_read` says whether an iteration needs the gate's
        // value in any case: it is an output, or an input to a gate that has no `lowered`.
        let (mut lowered, mut is_read) = (vec![None; count], vec![false; count]);
        outputs.iter().for_each(|&(_, gate)| is_read[gate] = true);
        for &index in &order {
            let gate = netlist.gate(index);
            lowered[index] = match gate.operator {
                Operator::Input(VectorPlace::Cells(vector)) if vector < pair_vectors => {
                    Some(netlist.add(Operator::Input(VectorPlace::Cells(vector + pair_vectors)), &[]))
                }
                Operator::Input(_) => None,
                operator => Option::<Vec<_>>::from_iter(gate.inputs().iter().map(|&input| lowered[input]))
                    .map(|inputs| netlist.add(operator, &inputs)),
            };
            gate.inputs().iter().for_each(|&input| is_read[input] |= lowered[index].is_none());
        }
        let (is_leaf, mut in_loop) = (|gate: usize| netlist.gate(gate).inputs().is_empty(), Vec::from_iter(0..count));
        let mut kept = Vec::new();
        for &index in order.iter().filter(|&&index| !is_leaf(index)) {
            let gate = netlist.gate(index);
            // Carrying a value over from the previous iteration pays if that iteration computed it anyway. If it did
            // not, and the gate's inputs are available here, computing the gate here is cheaper.
            let is_at_hand = gate.inputs().iter().all(|&input| is_read[input] || is_leaf(input));
            in_loop[index] = match lowered[index].filter(|lower| order.contains(lower) || !is_at_hand) {
                Some(lower) => {
                    kept.push((index, lower));
                    netlist.add(Operator::Input(VectorPlace::Kept(index)), &[])
                }
                None => netlist.add(gate.operator, &Vec::from_iter(gate.inputs().iter().map(|&input| in_loop[input]))),
            };
        }
        // An input that is stored unchanged is first ORed with itself. That loads it into a register, which a store
        // needs, before another store can overwrite it in memory.
        let computed = |gate: usize| if is_leaf(gate) { netlist.add(Operator::Or, &[gate, gate]) } else { gate };
        let mut iteration: Vec<_> = outputs.iter().map(|&(place, gate)| (place, computed(in_loop[gate]))).collect();
        let needed = netlist.needed_for(iteration.iter().map(|&(_, gate)| gate));
        kept.retain(|&(index, _)| needed.contains(&in_loop[index]));
        iteration.extend(kept.iter().map(|&(index, lower)| (VectorPlace::Kept(index), lower)));
        let before = kept.iter().map(|&(index, _)| (VectorPlace::Kept(index), index)).collect();
        Self { netlist, stores: [before, iteration] }
    }
}
