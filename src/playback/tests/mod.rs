mod editing;

use super::*;
use crate::memory::Budget;
use crate::testing::{contents, eventually, stepped_by_cell};
use crate::world::Grid;
use crate::world::geometry::Point;

fn soup(topology: fn(Grid) -> Topology) -> World {
    let grid = Grid::new(60, 40).unwrap();
    World::new(Rule::default(), topology(grid)).with_soup(grid, 0.4, 2).unwrap()
}

fn start(world: &World, engine: EngineKind) -> Playback {
    Playback::new(world.clone(), Setup::new(&engine.into()), || {}).unwrap()
}

/// The world once all that was sent has been done.
fn settled(playback: &Playback) -> World {
    playback.read(Part::Whole).wait().unwrap();
    eventually(|| playback.status().errand.is_none());
    playback.read(Part::Whole).wait().unwrap().world
}

fn go(playback: &Playback, target: Target) -> World {
    playback.send(Command::Go(target));
    settled(playback)
}

#[test]
fn steps_add_up_and_a_reset_undoes_them() {
    let world = soup(Topology::Torus);
    let playback = start(&world, EngineKind::Auto);
    [Target::Step, Target::BigStep, Target::Step, Target::Back]
        .into_iter()
        .for_each(|target| playback.send(Command::Go(target)));
    assert_eq!(contents(&go(&playback, Target::Step))[0], stepped_by_cell(&world, 66));
    assert_eq!(contents(&go(&playback, Target::Reset)), contents(&world));
    assert_eq!(go(&playback, Target::Back).generation, BigUint::ZERO);
}

#[test]
fn an_endless_step_shows_progress_and_can_be_stopped() {
    let playback = start(&soup(Topology::Torus), EngineKind::Auto);
    playback.send(Command::Go(Target::Ahead(BigUint::from(1u32) << 100)));
    eventually(|| playback.status().frame.generation.bits() > 0);
    assert_eq!(playback.status().errand.unwrap().goal, BigUint::from(1u32) << 100);
    playback.send(Command::Stop);
    let stopped = settled(&playback).generation;
    assert_eq!(go(&playback, Target::Step).generation, stopped + 1u32);
}

#[test]
fn going_back_after_a_long_run_gives_the_very_same_cells() {
    let world = soup(Topology::Bounded).with_rule("B35/S234".parse().unwrap());
    let playback = start(&world, EngineKind::Cpu);
    let mut simulation = crate::Simulation::new(&world, &EngineKind::Cpu.into()).unwrap();
    go(&playback, Target::Generation(100_000u32.into()));
    let expected = [1u32, 50_000, 49_998].map(|more| {
        simulation.advance(more).unwrap();
        simulation.world().unwrap()
    });
    for world in expected.iter().rev() {
        assert_eq!(contents(&go(&playback, Target::Scrub(world.generation.clone()))), contents(world));
    }
}

#[test]
fn running_out_of_memory_stops_the_run_and_says_so() {
    let world = soup(|_| Topology::Unbounded).with_rule("B2/S".parse().unwrap());
    let playback =
        Playback::new(world, Setup { budget: Budget(150_000), ..Setup::new(&EngineKind::Tiles.into()) }, || {})
            .unwrap();
    (0..8).for_each(|_| playback.send(Command::Faster));
    playback.send(Command::Run);
    eventually(|| !playback.status().is_running);
    assert!(matches!(&playback.take_news()[..], [News::Stopped(error)] if error.to_string().contains("--memory")));
}

#[test]
fn a_change_of_shape_keeps_the_cells_that_fit_and_can_be_undone() {
    let world = soup(Topology::Torus);
    let (playback, small) = (start(&world, EngineKind::Cpu), Topology::Bounded(Grid::new(10, 10).unwrap()));
    let before = go(&playback, Target::Ahead(5u32.into()));
    let shape = Shape { rule: "B36/S23".parse().unwrap(), topology: small, engine: EngineKind::Tiles };
    playback.send(Command::Reshape(shape));
    assert_eq!(settled(&playback).topology, world.topology);
    assert!(matches!(playback.take_news().last(), Some(News::Refused(_))));

    playback.send(Command::Reshape(Shape { engine: EngineKind::Hashlife, ..shape }));
    let inside = contents(&before)[0].clone().into_iter().filter(|(x, y)| (-5..5).contains(x) && (-5..5).contains(y));
    let expected = World::new(shape.rule, small).with_cells(inside).unwrap();
    assert_eq!(contents(&go(&playback, Target::Ahead(3u32.into())))[0], stepped_by_cell(&expected, 3));
    playback.send(Command::Undo);
    let undone = settled(&playback);
    assert_eq!((contents(&undone), undone.rule, undone.topology), (contents(&before), world.rule, world.topology));
}

#[test]
fn cells_are_edited_far_from_the_origin() {
    let far = num_bigint::BigInt::from(1) << 100u32;
    let playback = start(&World::default().with_cells([(0, 0), (0, 1), (1, 0), (1, 1)]).unwrap(), EngineKind::Auto);
    (-1..2)
        .for_each(|x| playback.send(Command::Edit(Edit::Toggle(Point::new(&far + x, far.clone()), Ink::Live), None)));
    let census = go(&playback, Target::Step).census().unwrap();
    assert_eq!((census.population, census.bounds.unwrap().last()), (7u32.into(), Point::new(far.clone(), far + 1)));
}

#[test]
fn speeds_run_from_one_a_second_to_powers_of_two() {
    let slowest = (0..20).fold(Speed::default(), |speed, _| speed.slower());
    let names = [0, 6, 7, 206].map(|rungs| (0..rungs).fold(slowest, |speed, _| speed.faster()).to_string());
    assert_eq!(names, ["1 a second", "60 a second", "2 a frame", "2^200 a frame"]);
}

#[test]
fn an_edit_that_waits_for_a_step_back_is_dropped_when_that_is_stopped() {
    let playback = start(&soup(Topology::Torus), EngineKind::Cpu);
    go(&playback, Target::Step);
    // The second goal is still part of the return, and is never reached.
    let commands = [
        Command::Go(Target::Back),
        Command::Go(Target::Scrub(u64::MAX.into())),
        Command::Edit(Edit::Toggle(Point::default(), Ink::Obstacle), None),
    ];
    // The stepper waits here during the first edit, so it finds all the commands queued.
    let hold = lock(&playback.shared.populations);
    playback.send(Command::Edit(Edit::Toggle(Point::new(5, 5), Ink::Live), None));
    commands.into_iter().for_each(|command| playback.send(command));
    drop(hold);
    eventually(|| playback.status().errand.is_some_and(|errand| errand.goal == u64::MAX.into()));
    playback.send(Command::Stop);
    assert_eq!(settled(&playback).census().unwrap().obstacles, BigUint::ZERO);
    assert!(playback.status().edits_to_come == 0 && matches!(playback.take_news()[..], [News::Refused(_)]));
}
