use fearless_simd::dispatch;
use proptest::prelude::*;

use super::interpreter::Interpreter;
use super::layout::{Lookahead, RowLayout};
use super::native::NativeSweep;
use super::pair::{PairNetlist, SweepShape};
use crate::circuit::choice::Circuit;
use crate::circuit::rule_logic::RuleLogic;
use crate::circuit::simd::{lanes_of, levels};
use crate::circuit::synthesis::SearchEffort;
use crate::testing::{Sample, Shape, any_short_model, seeded};

proptest! {
    #![proptest_config(seeded(40))]

    /// On any bits at all, so that what the two leave in a halo agrees too.
    #[test]
    fn machine_code_does_what_the_interpreter_does(model in any_short_model(), is_masked: bool, seed: u64) {
        const ROWS: usize = 38;
        let (rule, mut random) = (Sample::soup(model, Shape::PLANE, 2, seed).world().rule(), fastrand::Rng::with_seed(seed));
        prop_assume!(RuleLogic::exists_for(rule));
        let logic = RuleLogic::new(rule, seed % 2 == 1, |table| Circuit::shortest(table, SearchEffort::Draft));
        for (name, level) in levels().into_iter().filter(|&(_, level)| level.as_avx2().is_some()) {
            for layout in [RowLayout::Blocks, RowLayout::Strip, RowLayout::WideStrip] {
                let shape = SweepShape { layout, planes: rule.planes(), lanes: lanes_of(level), is_masked };
                let mut words = || Vec::from_iter((0..ROWS * shape.row_vectors() * shape.lanes).map(|_| random.u64(..)));
                let (mut cells, blocked) = (words(), words());
                let (mut expected, interpreter) = (cells.clone(), Interpreter::new(&PairNetlist::new::<false>(&logic, shape), shape));
                dispatch!(level, simd => interpreter.sweep(simd, &mut expected, &blocked));
                NativeSweep::new(&logic, shape, level).unwrap().sweep(&mut cells, ROWS, &blocked, Lookahead::default());
                assert!(cells == expected, "{rule} with {name} in {shape:?}");
            }
        }
    }
}
