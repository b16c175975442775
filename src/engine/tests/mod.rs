//! Tests that compare every engine with the per-cell stepper, and the helpers that they share.

mod alternating;
mod auto;
mod cpu;
#[cfg(feature = "gpu")]
mod dense_auto;
mod edits;
mod families;
#[cfg(feature = "gpu")]
mod gpu;
mod history_rule;
#[cfg(feature = "gpu")]
mod loss;
mod pastes;
mod periodic;
mod positions;
mod ranges;
mod skipping;
mod sparse;
mod threads;
mod timed_engine;

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use proptest::prelude::*;

use super::editable::EditableSimulation;
use super::options::Setup;
use super::simulation::Simulation;
use super::wait::wait_for;
use crate::cells::geometry::Point;
use crate::cells::{Grid, Planes, Rect};
use crate::circuit::simd;
use crate::engine_kind::EngineKind;
use crate::format::library;
use crate::memory::Budget;
use crate::platform::Instant;
use crate::rule::Rule;
use crate::testing::{CellSet, available_engines, contents, setup_of as setup, stepped_by_cell};
use crate::world::{Spec, Topology, World};

/// Returns a setup of `engine` for each instruction set that this processor has.
fn setups(engine: EngineKind) -> impl Iterator<Item = Setup> {
    simd::levels().into_iter().map(move |(_, simd)| Setup { simd, ..setup(engine) })
}

/// Returns a setup for each engine of this build that can run `world`.
fn every_setup(world: &World) -> impl Iterator<Item = Setup> + use<> {
    available_engines(world).map(|engine| match engine {
        #[cfg(feature = "gpu")]
        EngineKind::Gpu => gpu::on_gpu(Some("binary-4-32")),
        engine => setup(engine),
    })
}

fn topology(grid: Grid, wraps: bool) -> Topology {
    if wraps { Topology::Torus(grid) } else { Topology::Bounded(grid) }
}

fn built_in(name: &str) -> World {
    library::find(name).unwrap().world().unwrap()
}

fn glider_on(topology: Topology) -> World {
    built_in("glider").with_spec(Spec { topology, ..Spec::default() }, Budget::default()).unwrap().0
}

fn soup(rule: Rule, topology: Topology, area: Grid, obstacles: f64, seed: u64) -> World {
    World::new(rule, topology).with_soup(area, 0.4, seed).unwrap().with_random_obstacles(area, obstacles, seed).unwrap()
}

fn grid(width: u64, height: u64) -> Grid {
    Grid::new(width, height).unwrap()
}

/// Generates grids whose sizes are at and beside the widths of words, texels, halos and strips.
fn awkward_grid() -> impl Strategy<Value = Grid> {
    let edges = &[15u64, 31, 63, 95, 111, 115, 119, 127, 223, 227, 255, 479, 495][..];
    let width =
        prop_oneof![1..20u64, (prop::sample::select(edges), 0..3u64).prop_map(|(edge, past)| edge + past), 1..1000u64];
    prop_oneof![4 => (width, 1..24u64), 1 => (1..40u64, 1..600u64)].prop_map(|(width, height)| grid(width, height))
}

fn obstacle_density() -> impl Strategy<Value = f64> {
    prop::sample::select(&[0.0, 0.0, 0.02, 0.3][..])
}

fn step_counts() -> impl Strategy<Value = Vec<u32>> {
    prop::collection::vec(1..24u32, 1..4)
}

fn bounds_of(cells: &CellSet) -> Option<Rect> {
    let (left, right) = (cells.first()?.0, cells.last()?.0);
    let (top, bottom) = (cells.iter().map(|cell| cell.1).min()?, cells.iter().map(|cell| cell.1).max()?);
    Some(Rect::spanning(Point::new(left, top), &Point::new(right, bottom)))
}

/// Runs the steps one after another with each setup, and compares cells, obstacles and counts at the end.
fn check(world: &World, steps: &[u32], setups: impl IntoIterator<Item = Setup>) {
    let total = steps.iter().sum();
    let expected = Planes::new(stepped_by_cell(world, total), contents(world).obstacles);
    for setup in setups {
        let mut simulation = Simulation::with_setup(world, &setup).unwrap();
        steps.iter().for_each(|&count| simulation.advance(count).unwrap());
        let context = format!("{} with {:?} on {world:?} after {steps:?}", setup.engine, setup.simd);
        assert!(contents(&simulation.world().unwrap()) == expected, "wrong cells from {context}");
        let census = simulation.census().unwrap();
        let counts = (expected.live.len().into(), expected.obstacles.len().into(), bounds_of(&expected.live));
        assert_eq!((census.population, census.obstacles, census.bounds), counts, "{context}");
        assert_eq!(*simulation.generation(), world.generation() + total);
    }
}

/// The CPU engine that steps this world without Hashlife.
fn direct_engine(world: &World) -> EngineKind {
    if world.topology() == Topology::Unbounded { EngineKind::Tiles } else { EngineKind::Cpu }
}

fn advance(simulation: &mut EditableSimulation, generations: u32) {
    let goal = simulation.simulation().generation() + generations;
    while *simulation.simulation().generation() < goal {
        wait_for(|| {
            let left = &goal - simulation.simulation().generation();
            simulation.poll_advance(&left, &AtomicBool::new(false), Instant::now() + Duration::from_secs(9))
        })
        .unwrap();
    }
}

fn cells_after(world: &World, generations: u32, setup: &Setup) -> Planes<CellSet> {
    let mut simulation = Simulation::with_setup(world, setup).unwrap();
    simulation.advance(generations).unwrap();
    contents(&simulation.world().unwrap())
}
