//! Timings on the unbounded plane. There the cost changes as a pattern runs, so each engine makes the same whole run.

use super::args::SEED;
use super::dense::TimedRunner;
use super::results::{BenchResult, require_identical};
use crate::analysis::{Measure, TimedRun};
use crate::cells::Grid;
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::format::library;
use crate::numbers::grouped;
use crate::world::World;

pub(super) fn chaotic(rounds: u32, setup: &Setup) -> Result<BenchResult> {
    let area = Grid::new(1024, 1024)?;
    compare("chaotic", &format!("{area} soup"), &World::default().with_soup(area, 0.5, SEED)?, 5000, rounds, setup)
}

pub(super) fn regular(rounds: u32, setup: &Setup) -> Result<BenchResult> {
    let gun = library::find("gosper-glider-gun").map(library::Pattern::world).transpose()?.unwrap_or_default();
    compare("regular", "Gosper glider gun", &gun, 100_000, rounds, setup)
}

fn compare(
    work: &'static str,
    name: &str,
    world: &World,
    generations: u32,
    rounds: u32,
    setup: &Setup,
) -> Result<BenchResult> {
    let engines = [EngineKind::Tiles, EngineKind::Hashlife, EngineKind::Auto];
    let mut timings = Vec::from(engines.map(|engine| (engine.to_string(), Vec::new())));
    let mut expected = None;
    for _ in 0..rounds {
        for (engine, (name, samples)) in engines.into_iter().zip(&mut timings) {
            let mut run = TimedRun::new(world, &Setup { engine, ..setup.clone() })?;
            samples.push(run.time(generations.into())?);
            let cells = run.simulation.world()?.cells().clone();
            require_identical(name, &cells, expected.get_or_insert_with(|| cells.clone()))?;
        }
    }
    Ok(BenchResult {
        work,
        title: format!("{name}, unbounded, {} generations", grouped(generations)),
        measure: Measure::Generations,
        timings,
    })
}
