//! Tests that every engine makes a script's pastes as a per-cell model does, also across saving and reopening.

use fastrand::Rng;

use super::*;
use crate::cells::Plane;
use crate::engine::interface::EngineClass;
use crate::format::{self, Format, ReadOptions};
use crate::testing::{Sample, Shape, life_model, states_of};

/// Each turn's word, and where it takes the cell (x, y).
type ModelTurn = (&'static str, fn(i64, i64) -> (i64, i64));
const TURNS: [ModelTurn; 8] = [
    ("IDENTITY", |x, y| (x, y)),
    ("FLIP", |x, y| (-x, -y)),
    ("FLIPX", |x, y| (-x, y)),
    ("FLIPY", |x, y| (x, -y)),
    ("SWAPXY", |x, y| (y, x)),
    ("SWAPXYFLIP", |x, y| (-y, -x)),
    ("RCW", |x, y| (-y, x)),
    ("RCCW", |x, y| (y, -x)),
];
const GENERATIONS: i64 = 24;

/// One paste in one generation, as the position and state of each cell of its rectangle.
struct ModelPaste {
    time: i64,
    mode: u8,
    cells: Vec<((i64, i64), u8)>,
}

/// Makes the text of a random `PASTE` with its settings, and adds each time that it is made to `pastes`.
fn random_paste(rng: &mut Rng, states: u8, pastes: &mut Vec<ModelPaste>) -> String {
    let (width, mode) = (rng.usize(1..6), if states == 2 { rng.u8(..16) } else { 3 });
    let rows: Vec<Vec<u8>> = (0..rng.usize(1..6)).map(|_| (0..width).map(|_| rng.u8(..states)).collect()).collect();
    let letters = |row: &Vec<u8>| row.iter().map(|&state| char::from(b".ABCDEFG"[usize::from(state)])).collect();
    let rle = rows.iter().map(letters).collect::<Vec<String>>().join("$");
    let ((own_word, own_turn), (word, turn)) = (TURNS[rng.usize(..8)], TURNS[rng.usize(..8)]);
    let [own_x, own_y, x, y] = [3, 3, 10, 10].map(|reach| rng.i64(-reach..reach));
    // Only `OR` is followed at the start of a saved file, since the other modes could remove its cells.
    let (first, delay, dx, dy) = (rng.i64(i64::from(mode != 7)..9), rng.i64(1..7), rng.i64(-2..3), rng.i64(-2..3));
    let repeats = |count: i64, dx: i64, dy: i64| (0..count).map(|n| (first + n * delay, n * dx, n * dy)).collect();
    let (when, suffix, times): (_, _, Vec<_>) = match rng.u8(..5) {
        0 => (format!("{first}"), String::new(), repeats(1, 0, 0)),
        1 => (format!("{first} {delay} 0 {delay}"), String::new(), repeats(3, 0, 0)),
        2 => (format!("0 PASTET EVERY {delay} {first}"), String::new(), repeats(GENERATIONS + 1, dx, dy)),
        3 => (format!("0 PASTET EVERY {delay} {first} {}", first + 3 * delay - 1), String::new(), repeats(3, dx, dy)),
        _ => (format!("{first}"), format!("YT {dy} {delay} {dy} {delay}"), repeats(3, 0, dy)),
    };
    for (time, dx, dy) in times {
        let cells = (0..).zip(&rows).flat_map(|(row, states)| (0..).zip(states).map(move |own| (row, own)));
        let placed = |(row, (column, &state))| {
            let own = own_turn(column, row);
            let turned = turn(own.0 + own_x, own.1 + own_y);
            ((turned.0 + x + dx, turned.1 + y + dy), state)
        };
        pastes.push(ModelPaste { time, mode, cells: cells.map(placed).collect() });
    }
    let name = format!("piece{}", pastes.len());
    format!(
        "RLE {name} {rle}! {own_x} {own_y} {own_word} PASTEMODE {mode:04b} PASTEDELTA {dx} {dy} PASTET {when} \
         PASTE {name} {x} {y} {word} {suffix}"
    )
}

fn reopened(world: &World, format: Format) -> World {
    let mut file = Vec::new();
    format::write(world, format, &mut file).unwrap();
    let loaded = format::read(&file[..], "saved", &ReadOptions::default()).unwrap();
    assert_eq!(loaded.warnings, [""; 0]);
    loaded.world
}

#[test]
fn random_scripts_run_as_the_model_says_on_every_engine_and_across_saving() {
    let shapes = [Shape::PLANE, Shape::Torus([20, 17], [0; 2]), Shape::Walled([15, 18]), Shape::Torus([0, 16], [0; 2])];
    for seed in 0..24 {
        let (rng, is_plain) = (&mut Rng::with_seed(seed), seed % 3 > 0);
        let (rule, states) = if is_plain { (life_model(""), 2) } else { (life_model("Super"), 7) };
        let (mut sample, mut pastes) = (Sample::soup(rule, shapes[seed as usize % 4], 8, seed), Vec::new());
        let script: Vec<_> = (0..4).map(|_| random_paste(rng, states, &mut pastes)).collect();
        // A script's positions in macrocell are the world's own, even on a grid.
        let mut metadata = crate::Metadata::default();
        metadata.comments.push(format!("[[ {} ]]", script.join(" ")));
        let start = reopened(&sample.world().with_metadata(metadata), Format::Macrocell);

        let mut expected = Vec::new();
        for now in 0..=GENERATIONS {
            for ModelPaste { mode, cells, .. } in pastes.iter().filter(|paste| paste.time == now) {
                let result = |pasted: u8, old: u8| match (pasted, old) {
                    (0, _) if !is_plain => old,
                    _ if !is_plain || (pasted, old) == (0, 0) => pasted,
                    _ => u8::from(mode & (8 >> (2 * pasted + old)) != 0),
                };
                cells.iter().for_each(|&(cell, pasted)| sample.change(cell, |old| result(pasted, old)));
            }
            expected.push(sample.states());
            sample.step();
        }
        for setup in every_setup(&start).filter(|setup| setup.engine != EngineKind::Gpu || seed < 7) {
            let (mut simulation, mut now) = (Simulation::with_setup(&start, &setup).unwrap(), 0);
            while now < expected.len() {
                let world = simulation.world().unwrap();
                assert_eq!(states_of(&world), expected[now], "seed {seed}, {}, after {now}", setup.engine);
                if let Some(&format) = [Format::Rle, Format::Macrocell].get(rng.usize(..4)) {
                    simulation = Simulation::with_setup(&reopened(&world, format), &setup).unwrap();
                }
                let step = rng.usize(1..8);
                simulation.advance(step).unwrap();
                now += step;
            }
        }
    }
}

fn empty_with(rule: &str, script: &str) -> World {
    let file = format!("x = 0, y = 0, rule = {rule}\n!\n[[ {script} ]]");
    format::read(file.as_bytes(), "test", &ReadOptions::default()).unwrap().world
}

#[test]
fn a_settled_world_leaps_to_a_distant_paste_and_is_periodic_only_after_it() {
    let world = empty_with("Life:T64,64", "PASTE 3o! PASTET 1000000000000000 PASTE 2o$2o! 9 9");
    for setup in every_setup(&world) {
        let mut simulation = Simulation::with_setup(&world, &setup).unwrap();
        simulation.advance(10u64.pow(15) - 1).unwrap();
        assert!(!simulation.is_periodic() && simulation.census().unwrap().population == 3u32.into());
        simulation.advance(10u64.pow(18)).unwrap();
        assert_eq!(simulation.census().unwrap().population, 7u32.into(), "{}", setup.engine);
    }
}

#[test]
fn endless_pastes_report_progress_and_stop_at_a_generation_that_has_its_paste() {
    let mut simulation =
        Simulation::with_setup(&empty_with("Life", "PASTET EVERY 1 PASTE o!"), &setup(EngineKind::Auto));
    let (simulation, cancel) = (simulation.as_mut().unwrap(), AtomicBool::new(false));
    let progress = |reached: &crate::BigUint| cancel.store(reached.bits() > 2, std::sync::atomic::Ordering::Relaxed);
    simulation.advance_with(10u64.pow(18), &cancel, progress).unwrap();
    assert_eq!(simulation.census().unwrap().population, 1u32.into());
}

#[test]
fn pastes_stay_lined_up_with_blocks_and_triangles_across_saving() {
    for rule in ["Critters", "Critters:T20,16", "B456/S34L", "B456/S34L:T20,16"] {
        let start = empty_with(rule, "PASTE 2ob2o$b3o$o2bo! -3 -2 PASTET EVERY 3 1 PASTEDELTA 1 0 PASTE 3o$2o! -4 1");
        let mut world = start.clone();
        for generation in 1..8u32 {
            world = reopened(&world.advanced(1u32).unwrap(), Format::Rle);
            assert_eq!(contents(&world), contents(&start.advanced(generation).unwrap()), "{rule} at {generation}");
        }
    }
}

#[test]
fn a_sparse_engine_reads_only_the_cells_near_a_paste() {
    let (area, budget) = (Rect::try_new(37, -21, 40, 9).unwrap(), Budget::default());
    let mask = crate::edit::all_of(&area, Topology::Unbounded, budget).unwrap();
    for rule in ["Life", "LifeHistory", "345/2/4"] {
        let world = soup(rule.parse().unwrap(), Topology::Unbounded, grid(500, 500), 0.0, 1);
        for engine in [EngineKind::Tiles, EngineKind::Hashlife] {
            let mut simulation = Simulation::with_setup(&world, &setup(engine)).unwrap();
            simulation.advance(3u32).unwrap();
            let expected = states_of(&simulation.world().unwrap().cropped(&area).unwrap());
            assert!(expected.len() > 20 && states_of(&simulation.cropped(&area).unwrap()) == expected);
            let EngineClass::Sparse(sparse) = simulation.engine_mut().class() else { panic!("{engine} is sparse") };
            let read = Plane::bounds_of_all(sparse.cells_near(&mask).unwrap().iter(), budget).unwrap().unwrap();
            assert!(area.widened(&64.into()).contains(&read), "{engine} under {rule}");
        }
    }
}

#[test]
fn a_counted_generation_includes_its_pastes() {
    let world = empty_with("Life", "PASTET EVERY 3 2 PASTEDELTA 5 0 PASTE 2o$2o!");
    let (mut simulation, mut counts) = (Simulation::with_setup(&world, &setup(EngineKind::Tiles)).unwrap(), Vec::new());
    while counts.len() < 7 {
        let (left, deadline) = (7 - counts.len() as u32, Instant::now() + Duration::from_secs(1));
        counts.extend(simulation.advance_counting(left, &AtomicBool::new(false), deadline).unwrap().0);
    }
    assert_eq!(counts, [0, 4, 4, 4, 8, 8, 8]);
}

#[test]
fn a_paste_can_add_the_first_obstacle_and_remove_it_under_investigator() {
    let world = empty_with("LifeInvestigator:T30,30", "PASTET 2 PASTE E! 3 3 PASTEMODE ZERO PASTET 4 PASTE .! 3 3");
    for setup in every_setup(&world) {
        let mut simulation = Simulation::with_setup(&world, &setup).unwrap();
        for expected in [0, 5, 5, 0] {
            simulation.advance(1u32).unwrap();
            assert_eq!(simulation.world().unwrap().state(3, 3).unwrap(), expected, "{}", setup.engine);
        }
    }
}
