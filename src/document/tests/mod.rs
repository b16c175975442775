//! Tests of a document's commands, and the helpers that poll one without a thread.

mod activity;
#[cfg(feature = "gpu")]
mod device;
mod editing;
mod memory;
mod pastes;
mod renumbering;
mod reversing;
mod schedules;
mod speeds;
mod whole_edits;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use num_bigint::BigUint;

use super::command::{Command, SeekTarget};
use super::snapshot::SnapshotScope;
use super::speed::Speed;
use super::state::{Document, NextPoll};
use super::status::{PlaybackEvent, WorldConfig};
use crate::cells::Grid;
use crate::cells::geometry::Point;
use crate::edit::{Edit, Ink};
use crate::engine::{Setup, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::Remedy;
use crate::memory::Budget;
use crate::platform::{Clock, Instant};
use crate::rule::Rule;
use crate::testing::{contents, setup_of, stepped_by_cell};
use crate::world::{Spec, Topology, World};

fn soup(topology: fn(Grid) -> Topology) -> World {
    let grid = Grid::new(60, 40).unwrap();
    World::new(Rule::default(), topology(grid)).with_soup(grid, 0.4, 2).unwrap()
}

fn start(world: &World, engine: EngineKind) -> Document {
    Document::new(world.clone(), setup_of(engine)).unwrap()
}

fn poll(document: &mut Document) -> NextPoll {
    document.poll(Instant::now() + Duration::from_millis(30), &AtomicBool::new(false))
}

/// Carries out a command, and all that was sent before it.
fn carry_out(document: &mut Document, command: Command) {
    carry_out_until(document, command, |next| matches!(next, NextPoll::Never | NextPoll::At(_)));
}

/// Carries out a command like [`carry_out`], and also waits for any run to stop and for the activity to be worked out.
fn carry_out_fully(document: &mut Document, command: Command) {
    carry_out_until(document, command, |next| matches!(next, NextPoll::Never));
}

fn carry_out_until(document: &mut Document, command: Command, is_over: impl Fn(&NextPoll) -> bool) {
    document.send(command);
    loop {
        match poll(document) {
            next if is_over(&next) => return,
            // Sleeping leaves the cores free for a graphics adapter that is emulated in software.
            NextPoll::Soon | NextPoll::At(_) => std::thread::sleep(Duration::from_micros(100)),
            _ => {}
        }
    }
}

fn read(document: &mut Document, scope: SnapshotScope) -> World {
    let (command, pending) = Command::read(scope);
    carry_out(document, command);
    pending.wait().unwrap().world
}

/// Carries out a command, and returns the world that it leaves.
fn after(document: &mut Document, command: Command) -> World {
    carry_out(document, command);
    read(document, SnapshotScope::Whole)
}

fn seek(document: &mut Document, target: SeekTarget) -> World {
    after(document, Command::Seek(target))
}

#[test]
fn steps_add_up_and_a_reset_undoes_them() {
    let world = soup(Topology::Torus);
    let mut document = start(&world, EngineKind::Auto);
    for target in [SeekTarget::Step, SeekTarget::BigStep, SeekTarget::Step, SeekTarget::Back] {
        document.send(Command::Seek(target));
    }
    assert_eq!(contents(&seek(&mut document, SeekTarget::Step)).live, stepped_by_cell(&world, 66));
    assert_eq!(contents(&seek(&mut document, SeekTarget::Reset)), contents(&world));
    assert_eq!(*seek(&mut document, SeekTarget::Back).generation(), BigUint::ZERO);
}

#[test]
fn a_running_world_keeps_to_its_speed_by_the_clock() {
    let clock = Clock::manual();
    let setup = Setup { clock: clock.clone(), ..Setup::new(&EngineKind::Cpu.into()) };
    let (mut document, started) = (Document::new(soup(Topology::Torus), setup).unwrap(), clock.now());
    [Command::Faster, Command::Faster, Command::Run].into_iter().for_each(|command| document.send(command));
    while clock.since(started) < Duration::from_millis(995) {
        if let NextPoll::At(time) = document.poll(clock.now() + Duration::from_millis(30), &AtomicBool::new(false)) {
            clock.advance(time - clock.now());
        }
    }
    let status = document.status();
    assert_eq!(
        (&status.frame.generation, status.rate.map(|rate| rate.generations.round())),
        (&120u32.into(), Some(120.0))
    );
}

#[test]
fn a_skip_to_a_later_world_leaves_the_earlier_generations_within_reach() {
    let world = soup(Topology::Torus);
    let (mut document, mut other) = (start(&world, EngineKind::Cpu), start(&world, EngineKind::Hashlife));
    let later = seek(&mut other, SeekTarget::Generation(40u32.into()));
    assert_eq!(contents(&after(&mut document, Command::SkipTo(later.into()))).live, stepped_by_cell(&world, 40));
    assert_eq!(document.status().span.end, 40u32.into());
    assert_eq!(contents(&seek(&mut document, SeekTarget::Back)).live, stepped_by_cell(&world, 39));
}

#[test]
fn going_back_after_a_long_run_gives_the_very_same_cells() {
    let world = soup(Topology::Bounded).with_rule("B35/S234".parse().unwrap());
    let mut document = start(&world, EngineKind::Cpu);
    let mut simulation = Simulation::new(&world, &EngineKind::Cpu.into()).unwrap();
    seek(&mut document, SeekTarget::Generation(100_000u32.into()));
    let expected = [1u32, 50_000, 49_998].map(|more| {
        simulation.advance(more).unwrap();
        simulation.world().unwrap()
    });
    for world in expected.iter().rev() {
        assert_eq!(contents(&seek(&mut document, SeekTarget::Scrub(world.generation().clone()))), contents(world));
    }
}

#[test]
fn running_out_of_memory_stops_the_run_and_says_so() {
    let world = soup(|_| Topology::Unbounded).with_rule("B2/S".parse().unwrap());
    let setup = Setup { budget: Budget::new(150_000), ..Setup::new(&EngineKind::Tiles.into()) };
    let mut document = Document::new(world, setup).unwrap();
    (0..8).for_each(|_| document.send(Command::Faster));
    carry_out_fully(&mut document, Command::Run);
    let events = document.take_events();
    assert!(
        matches!(&events[..], [PlaybackEvent::Stopped(error)] if error.remedies().contains(&Remedy::RaiseMemoryLimit))
    );
}

#[test]
fn a_change_of_topology_keeps_the_cells_that_fit_and_can_be_undone() {
    let world = soup(Topology::Torus);
    let mut document = start(&world, EngineKind::Cpu);
    let before = seek(&mut document, SeekTarget::Ahead(5u32.into()));
    let spec = Spec { rule: "B36/S23".parse().unwrap(), topology: Topology::Bounded(Grid::new(10, 10).unwrap()) };
    let refused = after(&mut document, Command::Reconfigure(WorldConfig { spec, engine: EngineKind::Tiles }));
    assert_eq!((refused.spec(), contents(&refused)), (world.spec(), contents(&before)));
    assert!(matches!(document.take_events().last(), Some(PlaybackEvent::Refused(_))));

    document.send(Command::Reconfigure(WorldConfig { spec, engine: EngineKind::Hashlife }));
    let inside = contents(&before).live.into_iter().filter(|(x, y)| (-5..5).contains(x) && (-5..5).contains(y));
    let expected = World::new(spec.rule, spec.topology).with_cells(inside).unwrap();
    assert_eq!(contents(&seek(&mut document, SeekTarget::Ahead(3u32.into()))).live, stepped_by_cell(&expected, 3));
    let undone = after(&mut document, Command::Undo);
    assert_eq!((contents(&undone), undone.spec()), (contents(&before), world.spec()));
}

#[test]
fn cells_are_edited_far_from_the_origin() {
    let far = num_bigint::BigInt::from(1) << 100u32;
    let mut document = start(&World::default().with_cells([(0, 0), (0, 1), (1, 0), (1, 1)]).unwrap(), EngineKind::Auto);
    (-1..2).for_each(|x| {
        document.send(Command::Edit(Edit::Toggle(Point::new(&far + x, far.clone()), Ink::State(1)), None))
    });
    let census = seek(&mut document, SeekTarget::Step).census().unwrap();
    assert_eq!((census.population, census.bounds.unwrap().last()), (7u32.into(), Point::new(far.clone(), far + 1)));
}

#[test]
fn an_edit_that_waits_for_a_step_back_is_dropped_when_that_is_stopped() {
    let mut document =
        Document::new(soup(Topology::Torus), Setup { skips: false, ..setup_of(EngineKind::Cpu) }).unwrap();
    seek(&mut document, SeekTarget::Step);
    // The second seek replaces the step back, and so counts as a rewind too. Its goal is too far away ever to be
    // reached, so the edit keeps waiting.
    document.send(Command::Seek(SeekTarget::Back));
    document.send(Command::Seek(SeekTarget::Scrub(u64::MAX.into())));
    document.send(Command::Edit(Edit::Toggle(Point::default(), Ink::Obstacle), None));
    (0..4).for_each(|_| drop(poll(&mut document)));
    assert_eq!((document.status().seek.unwrap().goal, document.status().pending_edits), (u64::MAX.into(), 1));
    assert_eq!(after(&mut document, Command::Stop).census().unwrap().obstacles, BigUint::ZERO);
    assert!(document.status().pending_edits == 0 && matches!(document.take_events()[..], [PlaybackEvent::Refused(_)]));
}

#[test]
fn an_edit_asks_for_the_cells_back_and_learns_when_they_have_come() {
    let mut document = start(&soup(Topology::Torus), EngineKind::Cpu);
    let drawing = document.status();
    document.send(Command::Edit(Edit::Toggle(Point::default(), Ink::State(1)), None));
    let NextPoll::AfterRecall(recall) = poll(&mut document) else { panic!("the cells were not recalled") };
    assert_eq!(recall.try_recv(), Err(std::sync::mpsc::TryRecvError::Empty));
    drop(drawing);
    assert_eq!(recall.try_recv(), Err(std::sync::mpsc::TryRecvError::Disconnected));
    poll(&mut document);
    assert!(document.status().frame.cells.is_some() && document.status().can_undo);
}

#[test]
fn a_stop_does_not_overtake_the_commands_before_it() {
    let world = soup(Topology::Torus);
    let mut document = start(&world, EngineKind::Cpu);
    seek(&mut document, SeekTarget::BigStep);
    document.send(Command::Seek(SeekTarget::Reset));
    document.send(Command::Edit(Edit::Toggle(Point::default(), Ink::Obstacle), None));
    let stopped = after(&mut document, Command::Stop);
    assert_eq!((stopped.generation(), contents(&stopped).obstacles), (&BigUint::ZERO, [(0, 0)].into()));
}
