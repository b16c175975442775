//! Tests of every family of rules on every topology, on each engine that runs it.

use super::*;
use crate::cells::patch::Patch;
use crate::testing::{
    RuleModel, Sample, Shape, any_glued_shape, any_history_model, any_model, any_range_model, any_short_model,
    any_tube_shape, range_model, seeded, states_of,
};

/// Returns a setup for `gpu` if `is_gpu` is set. Otherwise it returns one for each other engine and instruction set,
/// and one for `auto`.
pub(super) fn setups_for(world: &World, is_gpu: bool) -> Vec<Setup> {
    let engines = available_engines(world).filter(|&engine| (engine == EngineKind::Gpu) == is_gpu);
    #[cfg(feature = "gpu")]
    if is_gpu {
        return engines.map(|engine| gpu::auto_if_refused(world, setup(engine))).collect();
    }
    engines.flat_map(setups).chain([setup(EngineKind::Auto)]).collect()
}

pub(super) fn check_sample(mut sample: Sample, steps: &[u32], is_gpu: bool) {
    let world = sample.world();
    assert!(states_of(&world) == sample.states(), "misread {sample:?}");
    (0..steps.iter().sum()).for_each(|_: u32| sample.step());
    let setups = setups_for(&world, is_gpu);
    assert!(!setups.is_empty());
    for setup in setups {
        let mut simulation = Simulation::with_setup(&world, &setup).unwrap();
        steps.iter().for_each(|&count| simulation.advance(count).unwrap());
        let (found, context) =
            (simulation.world().unwrap(), format!("{} with {:?} on {sample:?}", setup.engine, setup.simd));
        assert!(states_of(&found) == sample.states(), "wrong states from {context}");
        assert!(contents(&found).obstacles == contents(&world).obstacles, "wrong obstacles from {context}");
        assert_eq!(simulation.census().unwrap(), sample.world().census().unwrap(), "{context}");
    }
}

fn plain_grid(rule: &RuleModel, sides: [i64; 2], wraps: bool) -> Shape {
    let sides = sides.map(|side| if rule.is_larger_than_life() { side.max(2 * rule.reach) } else { side });
    if wraps { Shape::Torus(sides, [0; 2]) } else { Shape::Walled(sides) }
}

fn plain_sides() -> impl Strategy<Value = [i64; 2]> {
    prop_oneof![[1..70i64, 1..40i64], [120..135i64, 1..20i64], [500..520i64, 1..5i64], [1..9i64, 120..270i64]]
}

fn few_steps() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(1..7u32, 1..3)
}

#[test]
fn a_sphere_of_several_sections_matches_the_per_cell_stepper() {
    check_sample(Sample::soup(crate::testing::life_model(""), Shape::Sphere(530), 530, 1), &[9], false);
}

/// On grids whose edges are joined with a twist or a shift, gliders and their ash keep a few places on the joins
/// changing, while the rest of each join is skipped.
#[test]
fn sleeping_seams_change_nothing() {
    for topology in ["K1100*,600", "K600,1100*+1", "T1100+37,600", "T600,1100-700", "C1100,600", "S1030"] {
        let topology: Topology = topology.parse().unwrap();
        let [width, height] = topology.sides().map(|side| i64::from(side.unwrap()));
        let places = [(0, 0), (512, 0), (width - 9, 500), (width - 4, height - 4), (100, height - 30), (20, 515)];
        let r_pentomino = |(x, y): (i64, i64)| {
            [(1, 0), (2, 0), (0, 1), (1, 1), (1, 2)].map(|cell| (x + cell.0 - width / 2, y + cell.1 - height / 2))
        };
        let world = World::new(Rule::default(), topology).with_cells(places.into_iter().flat_map(r_pentomino)).unwrap();
        let start = |skips| Simulation::with_setup(&world, &Setup { skips, ..setup(EngineKind::Cpu) }).unwrap();
        let mut pair = [start(true), start(false)];
        for generations in [700u32, 1, 1300, 5, 2000] {
            pair.iter_mut().for_each(|simulation| simulation.advance(generations).unwrap());
            assert!(contents(&pair[0].world().unwrap()) == contents(&pair[1].world().unwrap()), "{topology}");
        }
        assert!(pair[0].effort().cell_updates < pair[1].effort().cell_updates);
    }
}

/// Runs and edits a small soup in a roomy world. Skipping must change nothing.
pub(super) fn check_skipping(sample: &Sample, steps: &[u32], is_gpu: bool) {
    let world = sample.world();
    let mut setups = setups_for(&world, is_gpu);
    // With a named kernel, `gpu` skips however short the run is.
    #[cfg(feature = "gpu")]
    setups.iter_mut().for_each(|setup| setup.kernel = "binary-2-32".parse().ok());
    setups.dedup_by_key(|setup| setup.engine);
    let plain = available_engines(&world).find(|&engine| engine != EngineKind::Gpu).unwrap();
    setups.insert(0, Setup { skips: false, ..setup(plain) });
    let mut simulations: Vec<_> =
        setups.into_iter().map(|setup| EditableSimulation::new(&world, setup).unwrap()).collect();
    for (nth, &count) in (0..).zip(steps) {
        let mut worlds = simulations.iter_mut().map(|simulation| {
            advance(simulation, count);
            (simulation.setup().engine, contents(&simulation.simulation().world().unwrap()))
        });
        let expected = worlds.next().unwrap().1;
        worlds.for_each(|(engine, cells)| assert!(cells == expected, "{engine} at step {nth} of {sample:?}"));
        let is_free = |cell: &(i64, i64)| !expected.iter().any(|plane| plane.contains(cell));
        let drawn = (0..9).map(|at| (at % 3 + 40 * nth - 70, at / 3 - 1)).filter(is_free);
        let flips = world.clone().with_cells(drawn).unwrap().with_obstacles([]).unwrap();
        let patch = Patch { flips: flips.cells().to_trees(Budget::default()).unwrap() };
        simulations.iter_mut().for_each(|simulation| simulation.toggle(&patch).unwrap());
    }
}

/// Generates a small soup on a grid of which most is empty, and so falls asleep.
fn roomy_sample() -> impl Strategy<Value = Sample> {
    let shapes = &[
        Shape::Torus([700, 300], [0; 2]),
        Shape::Walled([450, 260]),
        Shape::Klein([460, 200], 0, true),
        Shape::Sphere(270),
    ];
    (any_model(), prop::sample::select(&shapes[..]), any::<u64>()).prop_map(|(rule, shape, seed)| {
        let shape = if rule.is_larger_than_life() { Shape::Torus([500, 200], [0; 2]) } else { shape };
        Sample::soup(rule, shape, 14, seed)
    })
}

proptest! {
    #![proptest_config(seeded(70))]

    #[test]
    fn the_plane_matches_the_per_cell_stepper(rule in any_model(), seed: u64, steps in few_steps()) {
        check_sample(Sample::soup(rule, Shape::PLANE, 24, seed), &steps, false);
    }

    #[test]
    fn grids_match_the_per_cell_stepper(
        rule in any_model(), sides in plain_sides(), wraps: bool, seed: u64, steps in few_steps()
    ) {
        let shape = plain_grid(&rule, sides, wraps);
        check_sample(Sample::soup(rule, shape, 600, seed), &steps, false);
    }

    #[test]
    fn long_ranges_match_the_per_cell_stepper(
        rule in any_range_model(), sides in plain_sides(), kind in 0..3, seed: u64
    ) {
        let (shape, size) = if kind == 2 { (Shape::PLANE, 20) } else { (plain_grid(&rule, sides, kind == 1), 600) };
        check_sample(Sample::soup(rule, shape, size, seed), &[1, 2], false);
    }

    #[test]
    fn glued_grids_match_the_per_cell_stepper(
        rule in any_short_model(), shape in any_glued_shape(), seed: u64, steps in few_steps()
    ) {
        check_sample(Sample::soup(rule, shape, 200, seed), &steps, false);
    }

    #[test]
    fn seams_of_several_sections_match_the_per_cell_stepper(
        rule in any_short_model(),
        (long, short, shift) in (505..1100i64, prop_oneof![1..6i64, 14..24i64], -1100..1100i64),
        (kind, axis, turns) in (0..4, 0..2usize, 0..2usize),
        seed: u64,
    ) {
        let sides = if turns == 0 { [long, short] } else { [short, long] };
        let shape = match kind {
            0 => Shape::Torus(sides, [0, 1].map(|own| if own == axis { shift % sides[axis] } else { 0 })),
            1 => Shape::CrossSurface(sides),
            _ => Shape::Klein(sides, axis, kind == 2),
        };
        check_sample(Sample::soup(rule, shape, 1100, seed), &[1, 5], false);
    }

    #[test]
    fn tubes_and_strips_match_the_per_cell_stepper(
        rule in any_short_model(), shape in any_tube_shape(), seed: u64, steps in few_steps()
    ) {
        check_sample(Sample::soup(rule, shape, 36, seed), &steps, false);
    }
}

proptest! {
    #![proptest_config(seeded(10))]

    /// State 6 is the only History state that acts on live cells, so without it Hashlife steps the live cells alone and
    /// works out the history from which cells changed. The step of 64 is long enough for it to combine the changes of
    /// two half leaps, at two levels of the tree.
    #[test]
    fn history_without_state_6_matches_the_per_cell_stepper(rule in any_history_model(), is_walled: bool, seed: u64) {
        let shape = if is_walled { Shape::Walled([90, 70]) } else { Shape::PLANE };
        check_sample(Sample::soup(rule, shape, 30, seed).without_state(6), &[3, 64], false);
    }

    /// Tests ranges at which the border of neighbouring cells that an engine keeps (its halo) is only just wide enough,
    /// and Gaussian weights that overflow 16 bits.
    #[test]
    fn longer_ranges_match_the_per_cell_stepper(
        rule in prop_oneof![range_model("MNCX", 7..9), range_model("MNG", 16..17)], kind in 0..3, seed: u64
    ) {
        let (shape, size) = if kind == 2 { (Shape::PLANE, 12) } else { (plain_grid(&rule, [70, 9], kind == 1), 600) };
        check_sample(Sample::soup(rule, shape, size, seed), &[2], false);
    }
}

proptest! {
    #![proptest_config(seeded(30))]

    /// The widths are around those of one and two wide strips, with AVX2 and with AVX-512.
    #[test]
    fn wide_grids_match_the_per_cell_stepper(
        rule in any_short_model(), width in prop_oneof![990..1030i64, 1980..2050i64], height in 1..5i64,
        wraps: bool, seed: u64
    ) {
        let shape = plain_grid(&rule, [width, height], wraps);
        check_sample(Sample::soup(rule, shape, 2100, seed), &[1, 16], false);
    }

    #[test]
    fn skipping_changes_no_state_on_a_grid(sample in roomy_sample(), steps in prop::collection::vec(1..70u32, 3)) {
        check_skipping(&sample, &steps, false);
    }

    #[test]
    fn skipping_changes_no_state_on_the_plane(
        rule in any_model(), seed: u64, steps in prop::collection::vec(1..40u32, 3)
    ) {
        check_skipping(&Sample::soup(rule, Shape::PLANE, 14, seed), &steps, false);
    }
}

#[cfg(feature = "gpu")]
proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn gpu_grids_match_the_per_cell_stepper(
        rule in any_short_model(), sides in plain_sides(), wraps: bool, seed: u64, steps in few_steps()
    ) {
        let shape = plain_grid(&rule, sides, wraps);
        check_sample(Sample::soup(rule, shape, 600, seed), &steps, true);
    }

    #[test]
    fn gpu_long_ranges_match_the_per_cell_stepper(
        rule in any_range_model(), sides in plain_sides(), wraps: bool, seed: u64
    ) {
        let shape = plain_grid(&rule, sides, wraps);
        check_sample(Sample::soup(rule, shape, 600, seed), &[1, 2], true);
    }

    #[test]
    fn gpu_glued_grids_match_the_per_cell_stepper(
        rule in any_short_model(), shape in any_glued_shape(), seed: u64, steps in few_steps()
    ) {
        check_sample(Sample::soup(rule, shape, 200, seed), &steps, true);
    }

    /// When a pass makes several generations, `gpu` steps the strips along the joined edges separately. These grids are
    /// large enough to have a middle outside those strips. The last column of texels may be narrower than a strip.
    #[test]
    fn gpu_mends_the_seams_of_deep_passes(
        rule in any_short_model(), width in prop_oneof![448..470i64, 225..448i64], height in 65..80i64,
        kind in 0..6usize, seed: u64
    ) {
        let (sides, shift) = ([width, height], (seed % 300) as i64 % height);
        let shapes = [
            Shape::Torus(sides, [shift, 0]),
            Shape::Torus(sides, [0, -shift]),
            Shape::Klein(sides, 0, width % 2 == 0),
            Shape::Klein(sides, 1, false),
            Shape::CrossSurface(sides),
            Shape::Sphere(width / 2),
        ];
        let mut sample = Sample::soup(rule, shapes[kind], 500, seed);
        let world = sample.world();
        (0..19).for_each(|_| sample.step());
        let setup = gpu::auto_if_refused(&world, Setup { skips: false, ..gpu::on_gpu(Some("binary-2x2-32")) });
        let mut simulation = Simulation::with_setup(&world, &setup).unwrap();
        simulation.advance(19u32).unwrap();
        assert!(states_of(&simulation.world().unwrap()) == sample.states(), "{sample:?}");
    }

    #[test]
    fn gpu_skipping_changes_no_state(sample in roomy_sample(), steps in prop::collection::vec(1..50u32, 3)) {
        check_skipping(&sample, &steps, true);
    }
}
