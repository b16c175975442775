//! Tests of a document that runs on its own thread.

use num_bigint::BigUint;

use super::handle::Playback;
use crate::cells::Grid;
use crate::cells::geometry::Point;
use crate::document::{Command, SeekTarget, SnapshotScope};
use crate::edit::{Edit, Ink};
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::rule::Rule;
use crate::testing::eventually;
use crate::world::{Topology, World};

fn start() -> Playback {
    let grid = Grid::new(60, 40).unwrap();
    let world = World::new(Rule::default(), Topology::Torus(grid)).with_soup(grid, 0.4, 2).unwrap();
    Playback::new(world, Setup { skips: false, ..Setup::new(&EngineKind::Cpu.into()) }, || {}).unwrap()
}

#[test]
fn an_endless_step_shows_progress_and_can_be_stopped() {
    let playback = start();
    playback.send(Command::Seek(SeekTarget::Ahead(BigUint::from(1u32) << 100)));
    eventually(|| playback.status().frame.generation.bits() > 0);
    assert_eq!(playback.status().seek.unwrap().goal, BigUint::from(1u32) << 100);
    playback.send(Command::Stop);
    let stopped = playback.read(SnapshotScope::Whole).wait().unwrap().generation;
    playback.send(Command::Seek(SeekTarget::Step));
    eventually(|| playback.status().frame.generation == &stopped + 1u32);
}

#[test]
fn the_status_shows_the_effect_of_a_command_as_soon_as_it_is_sent() {
    let playback = start();
    for _ in 0..200 {
        playback.send(Command::Run);
        assert!(playback.status().is_running);
        playback.send(Command::Stop);
        assert!(!playback.status().is_running);
    }
    playback.send(Command::Edit(Edit::Toggle(Point::default(), Ink::Obstacle), None));
    let status = playback.status();
    assert!(status.pending_edits == 1 || status.edition == 1);
}

#[test]
fn an_edit_goes_ahead_even_if_its_cells_are_never_given_back() {
    let playback = start();
    let held = playback.status();
    playback.send(Command::Edit(Edit::Toggle(Point::default(), Ink::Obstacle), None));
    eventually(|| playback.status().frame.census.obstacles == 1u32.into());
    assert_eq!(held.frame.census.obstacles, BigUint::ZERO);
}
