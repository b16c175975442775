//! Tests of the sweep kernels, on every instruction set that the processor has.

use fearless_simd::dispatch;
use proptest::prelude::*;

use super::interpreter::Interpreter;
use super::pair::{PairNetlist, SweepShape};
use super::row_layout::{RowLayout, WIDE_VECTORS};
use crate::cells::geometry::Parity;
use crate::circuit::position_logic::OddCoordinates;
use crate::circuit::rule_logic::{Circuit, RuleLogic};
use crate::circuit::simd::{lanes_of, levels};
use crate::circuit::synthesis::SearchEffort;
use crate::circuit::tests::Bit;
use crate::testing::{Sample, Shape, any_position_model, any_short_model, seeded};

const ROWS: usize = 38;

/// Reads a cell of a row of one plane. `x` counts along the lanes, and in a wide strip along its four quarters.
fn cell_in(row: &[u64], x: usize, shape: SweepShape) -> bool {
    let (quarter, lane, bit) = (x / 64 / shape.lanes, x / 64 % shape.lanes, x % 64);
    let (vector, bit) = match shape.layout {
        RowLayout::Blocks | RowLayout::Strip => (0, bit),
        RowLayout::WideStrip => (bit % WIDE_VECTORS, bit - bit % WIDE_VECTORS + quarter),
    };
    row[vector * shape.lanes + lane] >> bit & 1 == 1
}

/// Compares the pair of cells that a sweep leaves at (x, y) and below it with the rule's logic on single bits.
fn check_pair(logic: &RuleLogic, shape: SweepShape, [before, after, blocked]: [&[u64]; 3], [x, y]: [usize; 2]) {
    let plane_words = shape.layout.vectors() * shape.lanes;
    let state = |words: &[u64], x: usize, y: usize| -> Vec<Bit<false>> {
        let planes = words[y * shape.planes * plane_words..].chunks(plane_words).take(shape.planes);
        planes.map(|row| Bit(cell_in(row, x, shape))).collect()
    };
    let signals = |down: usize, across| logic.signals(&state(before, x.wrapping_add_signed(across), y + down));
    let around = [0, 1, 2, 3].map(|down| logic.columns().map(|across| signals(down, across)).collect());
    let mut pair = [1, 2].map(|down| state(before, x, y + down));
    let odd = shape.corner.moved_by(x as i64, y as i64 + 1);
    logic.step_pair(&around, OddCoordinates { x: Bit(odd.x), y: Bit(odd.y) }, &mut pair);
    for (y, next) in (y..).zip(pair) {
        let is_free = !shape.is_masked || !cell_in(&blocked[y * plane_words..], x, shape);
        let is_same = next.iter().zip(state(after, x, y)).all(|(next, found)| found.0 == (next.0 && is_free));
        assert!(is_same, "({x}, {y}) in {shape:?}");
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The interpreter is checked on every processor. Machine code must then give the same bits as it does, even in the
    /// halo.
    #[test]
    fn every_sweep_follows_the_rules_logic(
        model in prop_oneof![3 => any_short_model(), 1 => any_position_model()], is_masked: bool, seed: u64
    ) {
        let rule = Sample::soup(model, Shape::PLANE, 2, seed).world().rule();
        let mut random = fastrand::Rng::with_seed(seed);
        prop_assume!(RuleLogic::exists_for(rule));
        let logic = RuleLogic::new(rule, seed % 2 == 1, |table| Circuit::shortest(table, SearchEffort::Draft));
        prop_assert!(!levels().is_empty());
        for (_, level) in levels() {
            for layout in [RowLayout::Blocks, RowLayout::Strip, RowLayout::WideStrip] {
                let corner = Parity { x: random.bool(), y: random.bool() };
                let shape = SweepShape { layout, planes: rule.planes(), lanes: lanes_of(level), is_masked, corner };
                let length = ROWS * shape.row_vectors() * shape.lanes;
                let mut words = || Vec::from_iter((0..length).map(|_| random.u64(..)));
                let (before, blocked) = (words(), words());
                let interpreter = Interpreter::new(&PairNetlist::new::<false>(&logic, shape), shape);
                let mut after = before.clone();
                dispatch!(level, simd => interpreter.sweep(simd, &mut after, &blocked));
                let width = 64 * shape.lanes * layout.vectors();
                let row_width = if layout == RowLayout::Blocks { 64 } else { width };
                // A sweep spoils as many cells at each end of a row as the rule reaches.
                let reach = rule.reach() as usize;
                for x in (0..width).filter(|x| (reach..row_width - reach).contains(&(x % row_width))) {
                    check_pair(&logic, shape, [&before, &after, &blocked], [x, 2 * random.usize(..ROWS / 2 - 1)]);
                }
                #[cfg(target_arch = "x86_64")]
                if level.as_avx2().is_some() {
                    let mut cells = before;
                    let native = super::native::NativeSweep::new(&logic, shape, level).unwrap();
                    native.sweep(&mut cells, ROWS, &blocked, Default::default());
                    assert!(cells == after, "the machine code for {rule} in {shape:?}");
                }
            }
        }
    }
}
