//! Merges a netlist's two-input gates into gates of three inputs, each of which is one AVX-512 instruction.

use super::pipeline::Pipeline;
use crate::circuit::netlist::Operator;

/// One way to compute a gate in a single instruction: up to three earlier gates, the *leaves*, that together decide its
/// value, and its truth table over them.
#[derive(Clone)]
struct Cut {
    leaves: Vec<usize>,
    table: u8,
}

/// The truth tables of the three inputs themselves.
pub(super) const INPUT_TABLES: [u8; 3] = [0xf0, 0xcc, 0xaa];

/// The truth table that results from applying `table` to three functions with the truth tables `inputs`.
pub(super) fn composed(table: u8, inputs: [u8; 3]) -> u8 {
    let case = |bit: u8| inputs.iter().fold(0, |case, input| case << 1 | input >> bit & 1);
    (0..8).fold(0, |all, bit| all | (table >> case(bit) & 1) << bit)
}

impl Cut {
    /// The cut's truth table over `leaves`, which must include the cut's own leaves.
    fn over(&self, leaves: &[usize]) -> u8 {
        let input = |nth: usize| leaves.iter().position(|leaf| self.leaves.get(nth) == Some(leaf));
        composed(self.table, [0, 1, 2].map(|nth| input(nth).map_or(0, |at| INPUT_TABLES[at])))
    }

    /// The cut of a gate that applies `operation` to two cuts, or `None` if it would have more than three leaves.
    fn joined(&self, other: &Self, operation: fn(u8, u8) -> u8) -> Option<Self> {
        let mut leaves = [&self.leaves[..], &other.leaves].concat();
        leaves.sort_unstable();
        leaves.dedup();
        (leaves.len() <= 3).then(|| Self { table: operation(self.over(&leaves), other.over(&leaves)), leaves })
    }
}

/// Rewrites a pipeline with three-input gates, to save instructions. Each gate takes the [`Cut`] with the least *area
/// flow*. That is an estimate of the instructions needed to compute its leaves, in which the cost of a gate is divided
/// equally among the gates that use it.
pub(super) fn fuse(Pipeline { netlist, stores }: &mut Pipeline) {
    const MOST_CUTS: usize = 8;
    for stores in stores {
        let (order, count) = (netlist.needed_for(stores.iter().map(|&(_, gate)| gate)), netlist.len());
        let mut uses = vec![0.0f32; count];
        order.iter().for_each(|&gate| netlist.gate(gate).inputs().iter().for_each(|&input| uses[input] += 1.0));
        stores.iter().for_each(|&(_, gate)| uses[gate] += 1.0);
        let (mut cuts, mut flow, mut fused) = (vec![Vec::<Cut>::new(); count], vec![0.0; count], vec![0; count]);
        for index in order {
            let gate = netlist.gate(index);
            let operation: Option<fn(u8, u8) -> u8> = match gate.operator {
                Operator::And => Some(|first, second| first & second),
                Operator::Or => Some(|first, second| first | second),
                Operator::Xor => Some(|first, second| first ^ second),
                Operator::NotAnd => Some(|first, second| !first & second),
                _ => None,
            };
            let flow_of = |leaves: &[usize]| leaves.iter().map(|&leaf| flow[leaf]).sum::<f32>();
            let mut own = Vec::new();
            if let (Some(operation), &[first, second]) = (operation, gate.inputs()) {
                for ours in &cuts[first] {
                    own.extend(cuts[second].iter().filter_map(|theirs| ours.joined(theirs, operation)));
                }
                own.sort_by(|first, second| flow_of(&first.leaves).total_cmp(&flow_of(&second.leaves)));
                own.truncate(MOST_CUTS);
            }
            let (operator, inputs) = match own.first() {
                Some(Cut { leaves, table }) if leaves.len() == 3 => (Operator::Table(*table), &leaves[..]),
                // The best cut is the gate's own two inputs, so keep the two-input gate. Unlike the three-input
                // instruction, it need not overwrite an input.
                Some(Cut { leaves, .. }) if leaves.iter().all(|leaf| gate.inputs().contains(leaf)) => {
                    (gate.operator, gate.inputs())
                }
                Some(Cut { leaves, table }) => {
                    (Operator::Table(*table), &[leaves[0], leaves[leaves.len() - 1], leaves[0]][..])
                }
                None => (gate.operator, gate.inputs()),
            };
            flow[index] = (f32::from(!inputs.is_empty()) + flow_of(inputs)) / uses[index];
            fused[index] = netlist.add(operator, &Vec::from_iter(inputs.iter().map(|&input| fused[input])));
            own.push(Cut { leaves: vec![index], table: INPUT_TABLES[0] });
            cuts[index] = own;
        }
        stores.iter_mut().for_each(|(_, gate)| *gate = fused[*gate]);
    }
}
