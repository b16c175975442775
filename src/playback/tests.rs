use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::*;
use crate::memory::Budget;
use crate::testing::stepped_by_cell;
use crate::world::{Grid, Rule, Topology};

fn soup(topology: fn(Grid) -> Topology) -> World {
    let grid = Grid::new(60, 40).unwrap();
    World::new(Rule::default(), topology(grid)).with_soup(grid, 0.4, 2).unwrap()
}

fn start(world: &World, setup: Setup) -> (Playback, Receiver<()>) {
    let (sender, changes) = mpsc::channel();
    (Playback::new(world.clone(), setup, move || sender.send(()).unwrap_or_default()).unwrap(), changes)
}

fn wait_for((playback, changes): &(Playback, Receiver<()>), wanted: impl Fn(&Status) -> bool) -> Status {
    loop {
        changes.recv_timeout(Duration::from_secs(60)).expect("the status never came");
        if let Some(status) = Some(playback.status()).filter(&wanted) {
            return status;
        }
    }
}

#[test]
fn steps_add_up_and_a_reset_undoes_them() {
    let world = soup(Topology::Torus);
    let session = start(&world, Setup::new(&Default::default()));
    [1u32, 1, 64].into_iter().for_each(|generations| session.0.step(generations.into()));
    let status = wait_for(&session, |status| status.frame.generation == 66u32.into());
    assert_eq!(status.frame.census.population, stepped_by_cell(&world, 66).len().into());
    session.0.reset();
    assert_eq!(wait_for(&session, |status| status.frame.generation.bits() == 0).frame.census, world.census().unwrap());
}

#[test]
fn an_endless_step_shows_progress_and_can_be_stopped() {
    let session = start(&soup(Topology::Torus), Setup::new(&Default::default()));
    session.0.step(BigUint::from(1u32) << 100);
    let busy = wait_for(&session, |status| status.frame.generation.bits() > 0);
    assert_eq!(busy.goal, Some(BigUint::from(1u32) << 100));
    session.0.stop();
    let stopped = wait_for(&session, |status| status.goal.is_none()).frame.generation.clone();
    session.0.step(1u32.into());
    wait_for(&session, |status| status.frame.generation == &stopped + 1u32);
}

#[test]
fn running_out_of_memory_stops_the_run_and_says_so() {
    let world = soup(|_| Topology::Unbounded).with_rule("B2/S".parse().unwrap());
    let mut session = start(&world, Setup { budget: Budget(100_000), ..Setup::new(&EngineKind::Tiles.into()) });
    session.0.set_speed((0..8).fold(Speed::default(), |speed, _| speed.faster()));
    session.0.run();
    let status = wait_for(&session, |status| status.error.is_some());
    assert!(!status.is_running && status.error.unwrap().to_string().contains("--memory"));
}

#[test]
fn speeds_run_from_one_a_second_to_powers_of_two() {
    let slowest = (0..20).fold(Speed::default(), |speed, _| speed.slower());
    let names = [0, 6, 7, 206].map(|rungs| (0..rungs).fold(slowest, |speed, _| speed.faster()).to_string());
    assert_eq!(names, ["1 a second", "60 a second", "2 a frame", "2^200 a frame"]);
}
