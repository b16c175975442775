//! The netlist that steps one pair of rows.

use super::row_layout::{RowLayout, WIDE_VECTORS};
use crate::cells::geometry::Parity;
use crate::circuit::logic::Bits;
use crate::circuit::netlist::{Netlist, Operator, Wire};
use crate::circuit::position_logic::OddCoordinates;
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
    /// The parity of the first cell of the first row. It is left even unless the rule reads a cell's position.
    pub(super) corner: Parity,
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
        let beside = |row: usize, column: isize| {
            let (laps, other) = (column.div_euclid(vectors as isize), column.rem_euclid(vectors as isize));
            let signals = logic.signals(&planes_at(row, other as usize));
            signals.into_iter().map(|signal| shifted(signal, -laps as i8, shape)).collect()
        };
        for vector in 0..vectors {
            let around =
                [0, 1, 2, 3].map(|row| logic.columns().map(|across| beside(row, vector as isize + across)).collect());
            let mut cells = [1, 2].map(|row| planes_at(row, vector));
            logic.step_pair(&around, odd_coordinates(cells[0][0], vector, shape), &mut cells);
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

/// Returns constants that say which cells have odd coordinates, in one vector of the upper row of a pair. `any` only
/// supplies the netlist.
fn odd_coordinates<const TERNARY: bool>(
    any: PairWire<TERNARY>,
    vector: usize,
    shape: SweepShape,
) -> OddCoordinates<PairWire<TERNARY>> {
    const EVEN_BITS: u64 = u64::MAX / 3;
    let first = shape.corner.moved_by(vector as i64, 1);
    let x = match shape.layout {
        RowLayout::Blocks | RowLayout::Strip => any.apply(Operator::Constant(EVEN_BITS << u8::from(!first.x)), &[]),
        RowLayout::WideStrip => any.constant(first.x),
    };
    OddCoordinates { x, y: any.constant(first.y) }
}

/// Gives each cell of a vector the value of the cell that comes `places` before it in that vector, or after it if
/// `places` is negative. A wide strip's vectors move by one place at most.
fn shifted<const TERNARY: bool>(cells: PairWire<TERNARY>, places: i8, shape: SweepShape) -> PairWire<TERNARY> {
    if places == 0 {
        return cells;
    }
    let (bits, is_up) = (shape.layout.vectors() as i8, places > 0);
    let within_lanes = cells.apply(Operator::Shift(places * bits), &[cells]);
    let next_lanes = cells.apply(Operator::RotateLanes { is_up }, &[cells]);
    match shape.layout {
        RowLayout::Blocks => within_lanes,
        RowLayout::Strip if TERNARY => cells.apply(Operator::Funnel(places), &[cells, next_lanes]),
        RowLayout::Strip => within_lanes.or(cells.apply(Operator::Shift(places - 64 * places.signum()), &[next_lanes])),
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
