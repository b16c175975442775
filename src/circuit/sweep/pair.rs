//! The netlist that steps one pair of rows.

use super::row_layout::{RowLayout, WIDE_VECTORS};
use crate::circuit::logic::Bits;
use crate::circuit::netlist::{Netlist, Operator, Wire};
use crate::circuit::rule_logic::RuleLogic;

/// The position of a vector in memory. Offsets are counted in vectors.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum VectorPlace {
    /// A vector of cells, by its offset from the start of the first of the four rows.
    Cells(usize),
    /// A vector of the mask of cells that must stay dead, by its offset from the mask for the second of the four rows.
    Blocked(usize),
    /// A value that is computed for one pair of rows and kept for the next pair, named by the index of its gate.
    #[cfg(target_arch = "x86_64")]
    Kept(usize),
}

/// Everything about a sweep's rows that its kernel depends on.
#[derive(Debug, Clone, Copy)]
pub(super) struct SweepShape {
    pub(super) layout: RowLayout,
    pub(super) planes: usize,
    pub(super) lanes: usize,
    /// Whether there is a mask of *blocked* cells, such as obstacles, which stay in state 0.
    pub(super) is_masked: bool,
}

impl SweepShape {
    pub(super) fn row_vectors(self) -> usize {
        self.planes * self.layout.vectors()
    }
}

pub(super) struct PairNetlist {
    pub(super) netlist: Netlist<VectorPlace>,
    /// The results, each as the place to store it and the gate that computes it.
    pub(super) outputs: Vec<(VectorPlace, usize)>,
}

type PairWire<'a, const TERNARY: bool> = Wire<'a, VectorPlace, TERNARY>;

impl PairNetlist {
    pub(super) fn new<const TERNARY: bool>(logic: &RuleLogic, shape: SweepShape) -> Self {
        let (netlist, mut outputs, vectors) = (Netlist::new(true), Vec::new(), shape.layout.vectors());
        let place = |row: usize, plane: usize, vector: usize| {
            VectorPlace::Cells(row * shape.row_vectors() + plane * vectors + vector)
        };
        let planes_at = |row: usize, vector: usize| -> Vec<PairWire<TERNARY>> {
            (0..shape.planes).map(|plane| netlist.input(place(row, plane, vector))).collect()
        };
        let beside = |row: usize, vector: usize, is_west: bool| {
            let other = (vector + if is_west { vectors - 1 } else { 1 }) % vectors;
            let signals = logic.signals(&planes_at(row, other));
            let goes_round = if is_west { other >= vector } else { other <= vector };
            signals
                .into_iter()
                .map(|signal| if goes_round { shifted(signal, is_west, shape) } else { signal })
                .collect()
        };
        for vector in 0..vectors {
            let around = [0, 1, 2, 3].map(|row| {
                [beside(row, vector, true), logic.signals(&planes_at(row, vector)), beside(row, vector, false)]
            });
            let mut cells = [1, 2].map(|row| planes_at(row, vector));
            logic.step_pair(&around, &mut cells);
            for (row, planes) in cells.into_iter().enumerate() {
                let blocked = shape.is_masked.then(|| netlist.input(VectorPlace::Blocked(row * vectors + vector)));
                for (plane, wire) in planes.into_iter().enumerate() {
                    outputs
                        .push((place(row, plane, vector), blocked.map_or(wire, |blocked| wire.and_not(blocked)).gate));
                }
            }
        }
        Self { netlist, outputs }
    }
}

/// Gives each cell of a vector the value of the previous cell in that vector if `is_up`, and otherwise of the next
/// cell.
fn shifted<const TERNARY: bool>(cells: PairWire<TERNARY>, is_up: bool, shape: SweepShape) -> PairWire<TERNARY> {
    let (bits, sign) = (shape.layout.vectors() as i8, if is_up { 1 } else { -1 });
    let within_lanes = cells.apply(Operator::Shift(sign * bits), &[cells]);
    let next_lanes = cells.apply(Operator::RotateLanes { is_up }, &[cells]);
    match shape.layout {
        RowLayout::Blocks => within_lanes,
        RowLayout::Strip if TERNARY => cells.apply(Operator::Funnel(sign), &[cells, next_lanes]),
        RowLayout::Strip => within_lanes.or(cells.apply(Operator::Shift(-63 * sign), &[next_lanes])),
        RowLayout::WideStrip => {
            // In this layout, the four bits of each group belong to the four quarters of the row. The group that is
            // carried round from one end of the vector to the other is shifted by one bit less, so that the cell at the
            // end of each quarter becomes the neighbour of the first cell of the adjacent quarter.
            let mut counts = [64 - WIDE_VECTORS as u8; 8];
            counts[if is_up { 0 } else { shape.lanes - 1 }] -= 1;
            let counts = cells.apply(Operator::Counts(counts), &[]);
            let carried = cells.apply(Operator::ShiftEach { is_up: !is_up }, &[next_lanes, counts]);
            let group = if is_up { !(u64::MAX << bits) } else { !(u64::MAX >> bits) };
            within_lanes.or(carried.and(cells.apply(Operator::Constant(group), &[])))
        }
    }
}
