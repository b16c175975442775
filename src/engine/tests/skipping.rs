//! Tests of long runs of mostly settled grids, in which blocks sleep and are woken.

use std::sync::atomic::AtomicBool;

use super::*;
use crate::cells::patch::Patch;
use crate::cells::{CoarsePlane, Plane};
use crate::engine::{ActiveCells, Drawable};
use crate::testing::{cells_of, seeded};

const PATTERNS: [&str; 7] = ["glider", "glider", "lightweight-spaceship", "pulsar", "blinker", "block", "r-pentomino"];

/// An index into [`PATTERNS`], the pattern's place in thousandths of the grid, and whether it is mirrored along each
/// axis.
type Placement = (usize, [i64; 2], [bool; 2]);

#[derive(Debug, Clone)]
enum Move {
    Advance(u32),
    /// Flips the cells of a pattern: among the obstacles if the flag is set, and otherwise among the live cells.
    Edit(Placement, bool),
    /// Keeps the present, as a window or a checkpoint does, so that the next pass needs another plane.
    Hold,
    LookAhead,
}

fn placement() -> impl Strategy<Value = Placement> {
    let place = || prop_oneof![0..1000i64, 0..20i64, 980..1000i64];
    (0..PATTERNS.len(), [place(), place()], any::<[bool; 2]>())
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let one = prop_oneof![
        4 => (1..220u32).prop_map(Move::Advance),
        4 => prop::sample::select(&[1u32, 2, 4, 6, 12, 16, 64][..]).prop_map(Move::Advance),
        2 => (placement(), prop::bool::weighted(0.3)).prop_map(|(place, is_obstacle)| Move::Edit(place, is_obstacle)),
        1 => Just(Move::Hold),
        2 => Just(Move::LookAhead),
    ];
    prop::collection::vec(one, 8..24)
}

/// Generates grids that are wide enough for several strips and texels, with a last one that may be narrower than a
/// change can reach.
fn roomy_grid() -> impl Strategy<Value = Grid> {
    let width = prop_oneof![448..460u64, 672..684u64, 960..970u64, 20..1000u64];
    (width, prop_oneof![4 => 190..330u64, 1 => 1..40u64]).prop_map(|(width, height)| grid(width, height))
}

fn placed((kind, place, mirrors): Placement, area: Grid) -> CellSet {
    let sides = [area.width(), area.height()].map(|side| side as i64);
    let along = |axis: usize, own: i64| {
        (place[axis] * sides[axis] / 1000 + if mirrors[axis] { -own } else { own }).rem_euclid(sides[axis])
            - sides[axis] / 2
    };
    contents(&built_in(PATTERNS[kind])).live.iter().map(|&(x, y)| (along(0, x), along(1, y))).collect()
}

fn cells_in(plane: &Plane) -> CellSet {
    cells_of(&plane.to_tree(Budget::default()).unwrap())
}

/// Returns the plane of active cells, in main memory, and its summary.
fn active_cells_of(simulation: &mut Simulation) -> (Plane, CoarsePlane) {
    let shown = simulation.drawables().unwrap().0;
    let ActiveCells { cells, summary } = simulation.active_cells(&shown, &AtomicBool::new(false)).unwrap().unwrap();
    match cells {
        Drawable::Host(plane) => (plane, summary),
        #[cfg(feature = "gpu")]
        Drawable::Device(plane) => (Plane::Bitmap(plane.download(Budget::default()).unwrap().into()), summary),
    }
}

/// Checks the active cells, and their summary, against six generations of the per-cell stepper.
fn check_active_cells(simulation: &mut Simulation, present: &World) {
    let (cells, summary) = active_cells_of(simulation);
    let (expected, engine) = (&contents(present).live ^ &stepped_by_cell(present, 6), simulation.engine());
    assert!(cells_in(&cells) == expected, "wrong active cells from {engine} on {present:?}");
    let (own, level) = (present.topology().grid().filter(|_| summary.blocks.area().is_some()), summary.level);
    let block = |place: i64, side: u64| ((place + side as i64 / 2) >> level) - side.div_ceil(1 << level) as i64 / 2;
    let blocks =
        expected.iter().map(|&(x, y)| own.map_or((x, y), |own| (block(x, own.width()), block(y, own.height()))));
    assert!(
        cells_in(&summary.blocks) == blocks.collect(),
        "wrong summary at level {level} from {engine} on {present:?}"
    );
}

fn play(topology: Topology, placements: &[Placement], moves: &[Move], setups: Vec<Setup>) {
    let area = topology.grid().unwrap();
    let start = placements.iter().flat_map(|&placement| placed(placement, area));
    let mut expected = World::new(Rule::default(), topology).with_cells(start).unwrap();
    let mut simulations: Vec<_> =
        setups.into_iter().map(|setup| EditableSimulation::new(&expected, setup).unwrap()).collect();
    let mut held = Vec::new();
    for step in moves {
        let Planes { live, obstacles, .. } = contents(&expected);
        match *step {
            Move::Advance(generations) => {
                expected = expected.clone().with_cells(stepped_by_cell(&expected, generations)).unwrap();
                simulations.iter_mut().for_each(|simulation| advance(simulation, generations));
            }
            Move::Edit(placement, is_obstacle) => {
                let (cells, before) = (placed(placement, area), expected.cells().to_trees(Budget::default()).unwrap());
                let (live, obstacles) =
                    if is_obstacle { (live, &obstacles ^ &cells) } else { (&live ^ &cells, obstacles) };
                expected = expected.with_cells(&live - &obstacles).unwrap().with_obstacles(obstacles).unwrap();
                let patch =
                    Patch::between(&before, &expected.cells().to_trees(Budget::default()).unwrap(), Budget::default());
                held.clear();
                simulations.iter_mut().for_each(|simulation| simulation.toggle(patch.as_ref().unwrap()).unwrap());
            }
            Move::Hold => {
                held = simulations.iter_mut().map(|simulation| simulation.drawables().unwrap().0.clone()).collect()
            }
            Move::LookAhead => {
                simulations.iter_mut().for_each(|simulation| check_active_cells(simulation.simulation_mut(), &expected))
            }
        }
        for simulation in &simulations {
            let setup = simulation.setup();
            assert!(
                contents(&simulation.simulation().world().unwrap()) == contents(&expected),
                "{} with {:?} after {step:?}",
                setup.engine,
                setup.simd
            );
            assert_eq!(simulation.simulation().census().unwrap(), expected.census().unwrap());
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn cpu_and_hashlife_match_the_per_cell_stepper_through_sleep_and_edits(
        grid in roomy_grid(), wraps: bool, placements in prop::collection::vec(placement(), 1..9), moves in moves()
    ) {
        let engines = setups(EngineKind::Cpu).chain([setup(EngineKind::Hashlife)]).collect();
        play(topology(grid, wraps), &placements, &moves, engines);
    }
}

#[cfg(feature = "gpu")]
proptest! {
    #![proptest_config(seeded(14))]

    #[test]
    fn gpu_matches_the_per_cell_stepper_through_sleep_and_edits(
        grid in roomy_grid(), wraps: bool, placements in prop::collection::vec(placement(), 1..9), moves in moves()
    ) {
        play(topology(grid, wraps), &placements, &moves, vec![gpu::on_gpu(Some("binary-4"))]);
    }
}

/// Returns a torus with a narrow soup down its whole height, under a rule table that is too large to be compiled into
/// bitwise logic.
#[cfg(feature = "gpu")]
fn soup_of_table(area: Grid) -> World {
    let (world, strip) = (World::new("JvN29".parse().unwrap(), Topology::Torus(area)), grid(9, area.height()));
    let states: Vec<u8> = (0..strip.cells()).map(|at| ((at * at / 7 + at) % 29) as u8).collect();
    world.with_states(&strip.rect(), &states).unwrap()
}

#[cfg(feature = "gpu")]
#[test]
fn gpu_planes_that_are_split_into_slabs_give_the_same_cells() {
    let area = grid(5712, 2100);
    let seams = [0, 455, 458, 912, 998].into_iter().enumerate();
    let placements: Vec<Placement> = seams
        .flat_map(|(nth, y)| [(0, [100 * nth as i64, y], [false, nth % 2 == 1]), (6, [990, y], [false; 2])])
        .collect();
    let moves = [Move::Advance(61), Move::Edit((3, [500, 454], [false; 2]), false), Move::LookAhead, Move::Advance(30)];
    let setup = gpu::with_small_allocations("binary-4");
    assert_eq!(
        crate::gpu::PlaneLayout::new(area, &setup.gpu.device.as_ref().unwrap().limits).unwrap().slabs().len(),
        3
    );
    play(Topology::Torus(area), &placements, &moves, vec![setup]);
    let soup = soup(Rule::default(), Topology::Bounded(area), area, 0.01, 1);
    let table = soup_of_table(area);
    let skipping = gpu::with_small_allocations("binary-4");
    assert!(cells_after(&table, 21, &skipping) == cells_after(&table, 21, &super::setup(EngineKind::Cpu)));
    let [split, whole] = [gpu::with_small_allocations("binary-4x2"), super::setup(EngineKind::Cpu)].map(|setup| {
        let mut simulation = Simulation::with_setup(&soup, &setup).unwrap();
        simulation.advance(32u32).and_then(|()| simulation.world()).unwrap().cells().live.clone()
    });
    assert!(split.is_same(&whole, Budget::default()).unwrap());
}

#[test]
fn a_settling_soup_is_the_same_with_and_without_skipping() {
    let area = grid(700, 450);
    for (rule, wraps, obstacles) in [("B3/S23", true, 0.0), ("B3/S23", false, 0.002), ("B3678/S34678", true, 0.0)] {
        let world = soup(rule.parse().unwrap(), topology(area, wraps), area, obstacles, 9);
        let expected = cells_after(&world, 3001, &Setup { skips: false, ..setup(EngineKind::Cpu) });
        for setup in every_setup(&world).filter(|setup| setup.engine != EngineKind::Hashlife) {
            assert!(cells_after(&world, 3001, &setup) == expected, "{} on {world:?}", setup.engine);
        }
    }
}

#[test]
fn ash_sleeps_and_only_the_cells_that_are_stepped_are_counted() {
    let area = grid(2016, 1024);
    let ash = (0..400)
        .flat_map(|nth| placed((3 + nth as usize % 3, [25 + nth % 20 * 50, 25 + nth / 20 * 50], [false; 2]), area));
    let world = World::new(Rule::default(), Topology::Torus(area))
        .with_cells(ash.chain(placed((0, [0, 2], [false; 2]), area)))
        .unwrap();
    for setup in every_setup(&world).filter(|setup| setup.engine != EngineKind::Hashlife) {
        let [skipping, all] = [true, false].map(|skips| {
            let mut simulation = Simulation::with_setup(&world, &Setup { skips, ..setup.clone() }).unwrap();
            simulation.advance(48u32).unwrap();
            let before = simulation.effort();
            simulation.advance(48u32).unwrap();
            simulation.effort().since(before).cell_updates / (48 * area.cells()) as f64
        });
        assert!(
            skipping > 0.0 && skipping < 0.05 && (all - 1.0).abs() < 1e-9,
            "{}: {skipping} and {all}",
            setup.engine
        );
    }
}

#[test]
fn every_engine_finds_the_same_active_cells_at_any_resolution() {
    let area = grid(333, 90);
    for (topology, rule) in
        [(Topology::Torus(area), "B3/S23"), (Topology::Bounded(area), "B36/S23"), (Topology::Unbounded, "B2/S")]
    {
        let world = World::new(rule.parse().unwrap(), topology)
            .with_soup(area, 0.03, 4)
            .unwrap()
            .with_random_obstacles(area, 0.01, 4)
            .unwrap();
        for setup in every_setup(&world) {
            let tight: &[u64] = if setup.engine == EngineKind::Gpu || setup.engine == EngineKind::Cpu {
                &[500, 150, 70, 46, 40]
            } else {
                &[]
            };
            for budget in tight.iter().map(|kib| Budget::new(kib << 10)).chain([Budget::default()]) {
                check_active_cells(
                    &mut Simulation::with_setup(&world, &Setup { budget, ..setup.clone() }).unwrap(),
                    &world,
                );
            }
        }
    }
}

#[test]
fn every_engine_finds_the_active_blocks_and_triangles() {
    let area = grid(142, 38);
    for (rule, generation) in [("Critters", 0u32), ("Critters", 1), ("B345/S2345L", 0), ("B2/S12LE", 1)] {
        let world = World::new(rule.parse().unwrap(), Topology::Torus(area)).with_soup(area, 0.15, 4).unwrap();
        let world = world.with_generation(generation.into());
        let expected = &contents(&world).live ^ &contents(&world.advanced(6u32).unwrap()).live;
        for setup in every_setup(&world) {
            let (cells, _) = active_cells_of(&mut Simulation::with_setup(&world, &setup).unwrap());
            assert!(cells_in(&cells) == expected, "wrong active cells from {} under {rule}", setup.engine);
        }
    }
}

/// A rule and topology for each kind of GPU kernel, with a pattern that has period 2 under it.
#[cfg(feature = "gpu")]
const BLINKERS: [(&str, &str); 7] = [
    ("B2n3/S23-q:T1792,1024", "3o!"),
    ("LifeHistory:P1792,1024", "3A!"),
    ("B3/S23:K1792*,1024", "3o!"),
    ("B3/S23:C3584,1024", "3o!"),
    ("LifeInvestigator:T1792,1024", "3A!"),
    ("R1,C0,M1,S3..4,B3..3,NM:T1792,1024", "3o!"),
    ("R2,C0,S2-3,B3,NW0000001110010100111000000:P1792,1024", "3o!"),
];

#[cfg(feature = "gpu")]
#[test]
fn blinkers_sleep_on_gpu_under_every_kernel() {
    let table = "@RULE Blink\n@TABLE\nn_states:60\nneighborhood:vonNeumann\nsymmetries:none\n".to_owned()
        + &(1..59)
            .map(|state| format!("{state},0,0,0,0,{}\n{state},{state},{state},{state},{state},0\n", 3 - state.min(2)))
            .collect::<String>();
    let read = |text: String| crate::format::read(text.as_bytes(), "sample", &Default::default()).unwrap().world;
    let worlds = BLINKERS.map(|(rule, cells)| read(format!("x = 0, y = 0, rule = {rule}\n{cells}")));
    let under_table = read(format!("x = 0, y = 0, rule = Blink:T1792,1024\nA!\n{table}"));
    assert!(crate::engine::gpu::KernelSpec::of(&under_table, grid(1792, 1024)).is_general());
    for one in worlds.into_iter().chain([under_table]) {
        // Puts a copy of the oscillator in each tile, except those at the edges.
        let (area, cells) = (one.topology().grid().unwrap(), contents(&one).live);
        let places = (1..area.width() as i64 / 112 - 1)
            .flat_map(|column| (1..31).map(move |row| (112 * column + 50, 32 * row + 14)));
        let all = places.flat_map(|(left, top)| {
            cells.iter().map(move |(x, y)| (x + left - area.width() as i64 / 2, y + top - 512))
        });
        let world = one.clone().with_cells(all).unwrap();
        let [now, next, later] = [2, 3, 4].map(|generations| cells_after(&world, generations, &setup(EngineKind::Cpu)));
        assert!(now != next && now == later, "nothing blinks in {world:?}");
        let mut simulation = Simulation::with_setup(&world, &gpu::on_gpu(Some("binary-4-32"))).unwrap();
        simulation.advance(48u32).unwrap();
        let before = simulation.effort();
        simulation.advance(48u32).unwrap();
        let share = simulation.effort().since(before).cell_updates / (48 * area.cells()) as f64;
        // The tiles along a seam never sleep.
        assert!(
            share < if matches!(world.topology(), Topology::Glued(_)) { 0.13 } else { 1e-9 },
            "{share} of {world:?}"
        );
        assert!(
            contents(&simulation.world().unwrap()) == cells_after(&world, 96, &setup(EngineKind::Cpu)),
            "{world:?}"
        );
    }
}

#[cfg(feature = "gpu")]
#[test]
fn gpu_looks_ahead_like_cpu_under_many_states_and_across_seams() {
    let worlds = ["345/2/4:T460,200", "LifeHistory:K340*,200", "B03/S2:C230,150", "B2-a/S12:S200", "Bugs:T300,100"];
    for text in worlds {
        let (rule, topology) = text
            .split_once(':')
            .map(|(rule, edges)| (rule.parse().unwrap(), edges.parse::<Topology>().unwrap()))
            .unwrap();
        let area = topology.grid().unwrap();
        let patch = soup(rule, topology, grid(30, area.height()), 0.02, 5);
        let world = patch
            .with_planes(&patch.cells().to_trees(Budget::default()).unwrap().into_planes(), Budget::default())
            .unwrap();
        let mut simulations = [gpu::on_gpu(Some("binary-4-32")), setup(EngineKind::Cpu)]
            .map(|setup| Simulation::with_setup(&world, &setup).unwrap());
        for generations in [3u32, 12, 7] {
            let [found, expected] = simulations.each_mut().map(|simulation| {
                simulation.advance(generations).unwrap();
                cells_in(&active_cells_of(simulation).0)
            });
            assert!(found == expected && !found.is_empty(), "{text}");
        }
    }
}
