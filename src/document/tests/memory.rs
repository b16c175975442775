//! Tests of undo and rewinding under a memory limit that is not much more than the engine needs.

use super::*;
use crate::cells::Grid;
use crate::cells::bitmap::Bitmap;
use crate::document::command::{Command, SeekTarget};
use crate::document::snapshot::SnapshotScope;
use crate::document::state::Document;
use crate::document::status::PlaybackEvent;
use crate::edit::Edit;
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::format::{Format, ReadOptions};
use crate::memory::Budget;
use crate::rule::Rule;
use crate::testing::available_engines;
use crate::world::{Topology, World};

const SIDE: u64 = 2048;
const LIMIT: u64 = 12 << 20;

fn tight(world: &World, engine: EngineKind) -> (Document, Budget) {
    let budget = Budget::new(LIMIT).with_ledger();
    (Document::new(world.clone(), Setup { budget, ..Setup::new(&engine.into()) }).unwrap(), budget)
}

fn is_same(ours: &World, theirs: &World) -> bool {
    ours.cells().live.is_same(&theirs.cells().live, Budget::default()).unwrap()
}

/// Returns a copy of `world` that does not count against the document's limit.
fn detached(world: World) -> World {
    let mut bytes = Vec::new();
    crate::format::write(&world, Format::Macrocell, &mut bytes).unwrap();
    crate::format::read(&bytes[..], "copy", &ReadOptions::default()).unwrap().world
}

#[test]
fn filling_again_and_again_forgets_the_oldest_edits_and_keeps_the_rest_exact() {
    let grid = Grid::new(SIDE, SIDE).unwrap();
    for topology in [Topology::Torus(grid), Topology::Unbounded] {
        let world = World::new(Rule::default(), topology);
        for (engine, steps) in available_engines(&world).zip([0u32, 1]) {
            let ((mut document, budget), mut before_last) = (tight(&world, engine), world.clone());
            for seed in 0..45 {
                carry_out(&mut document, Command::Seek(SeekTarget::Scrub((seed / 15 * steps).into())));
                if seed == 44 {
                    before_last = detached(read(&mut document, SnapshotScope::Whole));
                }
                carry_out(&mut document, Command::Edit(Edit::Fill(grid.rect(), 0.4, seed.into()), None));
                assert!(budget.held() <= LIMIT / 2 * 3, "{engine} holds {} after {seed}", budget.held());
            }
            let events = document.take_events();
            let is_shortening = |event: &PlaybackEvent| matches!(event, PlaybackEvent::HistoryShortened(_));
            assert!(!events.is_empty() && events.iter().all(is_shortening), "{engine}: {events:?}");

            let last = detached(read(&mut document, SnapshotScope::Whole));
            assert!(is_same(&after(&mut document, Command::Undo), &before_last), "{engine}");
            while document.status().can_undo {
                carry_out(&mut document, Command::Undo);
            }
            assert!(document.status().edition > 0);
            while document.status().can_redo {
                carry_out(&mut document, Command::Redo);
            }
            seek(&mut document, SeekTarget::Step);
            assert!(is_same(&seek(&mut document, SeekTarget::Back), &last), "{engine}");
        }
    }
}

#[test]
fn a_grid_that_fills_the_limit_can_be_rewound() {
    // Four planes of this grid are just within the limit.
    let grid = Grid::new(8000, 8000).unwrap();
    let world = World::new(Rule::default(), Topology::Torus(grid)).with_soup(grid, 0.4, 1).unwrap();
    let world = world.with_random_obstacles(grid, 0.01, 1).unwrap();
    let budget = Budget::new(4 * Bitmap::bytes_for(grid)).with_ledger();
    let mut document = Document::new(world, Setup { budget, ..Setup::new(&EngineKind::Cpu.into()) }).unwrap();
    let populations = [SeekTarget::Step, SeekTarget::Step, SeekTarget::Back].map(|target| {
        carry_out(&mut document, Command::Seek(target));
        assert!(budget.held() <= budget.limit());
        document.status().frame.census.population.clone()
    });
    assert!(populations[0] == populations[2] && populations[0] != populations[1] && document.take_events().is_empty());
}

#[test]
fn a_rewind_that_finds_no_room_keeps_the_world_and_goes_on_once_there_is() {
    let world = soup(Topology::Torus);
    let (mut document, budget) = tight(&world, EngineKind::Cpu);
    seek(&mut document, SeekTarget::Step);
    let mut other = budget.lease();
    other.set(10 * LIMIT);
    assert_eq!(contents(&seek(&mut document, SeekTarget::Back)), contents(&world));
    let events = document.take_events();
    assert!(matches!(&events[..], [PlaybackEvent::Stopped(error)] if error.kind() == crate::ErrorKind::OutOfMemory));
    drop(other);
    assert_eq!(contents(&seek(&mut document, SeekTarget::Step)).live, stepped_by_cell(&world, 1));
}
