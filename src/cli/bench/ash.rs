//! The time from a soup on a torus to its ash, with skipping.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use num_traits::ToPrimitive;

use super::args::BenchArgs;
use super::results::{BenchResult, require_identical};
use crate::analysis::{Machine, Measure, TimedRun};
use crate::cells::Grid;
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::numbers::grouped;

/// The generations after which a soup is taken not to settle. Life's soups settle well within this at any size that
/// fits in memory.
const MOST_GENERATIONS: u64 = 50_400;

/// Times a soup on a torus until it is ash, with skipping. `cpu` runs until the world is proved to repeat, and `gpu`
/// then goes as far. The runs are long, so each is made only once. Returns `None` if the soup does not settle.
pub(super) fn time_to_ash(args: &BenchArgs, grid: Grid, setup: &Setup) -> Result<Option<BenchResult>> {
    let (world, never) = (args.torus(grid)?, AtomicBool::new(false));
    let start = |engine: EngineKind| TimedRun::new(&world, &Setup { engine, ..setup.clone() });
    let mut cpu = start(EngineKind::Cpu)?;
    if !cpu.advance_to_ash(MOST_GENERATIONS, Duration::MAX, &never)? {
        return Ok(None);
    }
    let (generations, mut timings) = (cpu.generations(), vec![("cpu".to_owned(), vec![cpu.timing()])]);
    if Machine::of(setup).adapter.is_some() {
        let (expected, mut gpu) = (cpu.simulation.into_world()?, start(EngineKind::Gpu)?);
        gpu.advance(generations.clone(), Duration::MAX, &never)?;
        require_identical("gpu", gpu.simulation.world()?.cells(), expected.cells())?;
        timings.push(("gpu".into(), vec![gpu.timing()]));
    }
    let title = format!("{}, {} generations with skipping", args.describe_torus(grid), grouped(generations.clone()));
    Ok(Some(BenchResult {
        work: "ash",
        title,
        measure: Measure::Seconds(generations.to_u64().unwrap_or(u64::MAX)),
        timings,
    }))
}
