//! Tests of setting the generation, among edits, seeks and undoing, against a model that keeps whole worlds.

use super::*;
use crate::cells::Rect;
use crate::testing::available_engines;

/// A run, as the world at its start and after each of its edits.
type ModelRun = Vec<World>;

/// A run to return to by an undo or a redo, with the generation to go to in it.
struct Return {
    run: ModelRun,
    generation: BigUint,
    /// The generation that the opposite command goes to.
    other_generation: BigUint,
}

fn world_at(run: &ModelRun, generation: &BigUint) -> World {
    let last = run.iter().rfind(|world| world.generation() <= generation).unwrap();
    last.advanced(generation - last.generation()).unwrap()
}

#[test]
fn setting_the_generation_is_exact_among_edits_seeks_and_undoing_on_every_engine() {
    let grid = Grid::new(16, 12).unwrap();
    for (rule, topology) in
        [("B013/S2", Topology::Torus(grid)), ("B013/S2", Topology::Unbounded), ("345/2/4", Topology::Bounded(grid))]
    {
        let world = World::new(rule.parse().unwrap(), topology).with_soup(grid, 0.4, 2).unwrap();
        let world = world.with_obstacles([(5, 5)]).unwrap().advanced(0u32).unwrap();
        let mut documents: Vec<_> = available_engines(&world).map(|engine| start(&world, engine)).collect();
        let (mut run, mut now, mut rng) = (vec![world], BigUint::ZERO, fastrand::Rng::with_seed(3));
        let (mut undo, mut redo) = (Vec::<Return>::new(), Vec::<Return>::new());
        for step in 0..60 {
            let (present, before) = (world_at(&run, &now), (run.clone(), now.clone()));
            let (choice, number) = (rng.u8(..9), (BigUint::from(rng.u8(..2)) << 80u32) + rng.u8(..6));
            let (x, y) = (rng.i32(-4..4), rng.i32(-4..4));
            match choice {
                0 | 1 => now = run[0].generation() + rng.u8(..6),
                2 | 3 if number == now => continue,
                2 | 3 => (run, now) = (vec![present.with_generation(number.clone())], number),
                4 => {
                    run.retain(|world| *world.generation() <= now);
                    let inverted = present.rule().states() as u8 - 1 - present.state(x, y).unwrap();
                    run.push(present.with_state(x, y, inverted).unwrap());
                }
                _ => {
                    let (from, to) = if choice < 7 { (&mut undo, &mut redo) } else { (&mut redo, &mut undo) };
                    if let Some(Return { run: other, generation, other_generation }) = from.pop() {
                        let left = std::mem::replace(&mut run, other);
                        now = generation.clone();
                        to.push(Return { run: left, generation: other_generation, other_generation: generation });
                    }
                }
            }
            if (2..=4).contains(&choice) {
                undo.push(Return { run: before.0, generation: before.1, other_generation: now.clone() });
                redo.clear();
            }
            let expected = world_at(&run, &now);
            for document in &mut documents {
                let command = match choice {
                    0 | 1 => Command::Seek(SeekTarget::Scrub(now.clone())),
                    2 | 3 => Command::SetGeneration(now.clone()),
                    4 => Command::Edit(Edit::Invert(Rect::try_new(x, y, 1, 1).unwrap()), None),
                    5 | 6 => Command::Undo,
                    _ => Command::Redo,
                };
                let (found, status) = (after(document, command), document.status());
                assert!(contents(&found) == contents(&expected), "step {step} of {found:?} on {}", status.frame.engine);
                assert_eq!((found.generation(), &status.frame.generation), (&now, &now));
                assert_eq!(&status.span.start, run[0].generation());
                assert_eq!((status.can_undo, status.can_redo), (!undo.is_empty(), !redo.is_empty()));
                assert_eq!(status.edition == 0, undo.is_empty());
                if !undo.is_empty() {
                    let (copy, last) = (read(document, SnapshotScope::AsLastEdited), run.last().unwrap());
                    assert!(contents(&copy) == contents(last) && copy.generation() == last.generation());
                }
            }
        }
    }
}

#[test]
fn a_settled_b0_world_wakes_when_the_parity_of_its_generation_changes() {
    let grid = Grid::new(16, 12).unwrap();
    let world = World::new("B0/S".parse().unwrap(), Topology::Torus(grid));
    let world = world.with_cells([(0, 0), (1, 0), (0, 1), (1, 1)]).unwrap();
    for engine in available_engines(&world) {
        let mut document = start(&world, engine);
        let settled = seek(&mut document, SeekTarget::Generation(2000u32.into()));
        carry_out(&mut document, Command::SetGeneration(1u32.into()));
        let expected = settled.clone().with_generation(1u32.into()).advanced(31u32).unwrap();
        assert!(contents(&expected) != contents(&settled.advanced(31u32).unwrap()));
        assert_eq!(contents(&seek(&mut document, SeekTarget::Ahead(31u32.into()))), contents(&expected), "{engine}");
    }
}

#[test]
fn each_run_keeps_its_own_plot() {
    let mut document = start(&soup(Topology::Torus), EngineKind::Cpu);
    let plotted = |document: &Document| -> Vec<f64> {
        document.status().populations.points().iter().map(|point| point[0]).collect()
    };
    seek(&mut document, SeekTarget::Step);
    carry_out(&mut document, Command::SetGeneration(50u32.into()));
    assert_eq!(plotted(&document), [50.0]);
    carry_out(&mut document, Command::Undo);
    assert_eq!(plotted(&document), [0.0, 1.0]);
}

#[test]
fn the_oldest_runs_are_forgotten_when_memory_is_short() {
    let grid = Grid::new(2048, 2048).unwrap();
    let world = World::new(Rule::default(), Topology::Torus(grid)).with_cells([(0, 0), (1, 0), (2, 0)]).unwrap();
    let setup = Setup { budget: Budget::new(8 << 20).with_ledger(), ..Setup::new(&EngineKind::Cpu.into()) };
    let (mut document, mut undone) = (Document::new(world, setup).unwrap(), 0);
    for nth in 1..=20u32 {
        carry_out(&mut document, Command::Seek(SeekTarget::Step));
        carry_out(&mut document, Command::SetGeneration((100 * nth).into()));
    }
    let events = document.take_events();
    assert!(!events.is_empty() && events.iter().all(|event| matches!(event, PlaybackEvent::HistoryShortened(_))));
    while document.status().can_undo {
        undone += 1;
        let world = after(&mut document, Command::Undo);
        assert_eq!((world.generation(), contents(&world).live.len()), (&(2001 - 100 * undone as u32).into(), 3));
    }
    assert!((1..20).contains(&undone));
}
