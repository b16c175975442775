//! Timings of soups on a torus. When every cell is stepped, each generation costs the same, so each engine can run for
//! an equal time. When settled areas are skipped, the cost varies, so each makes the same whole run from soup to ash.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use num_traits::ToPrimitive;

use super::args::BenchArgs;
use super::results::{BenchResult, EngineTimings, require_identical};
use crate::analysis::{Machine, Measure, TimedRun, Timing};
use crate::cells::Grid;
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::numbers::grouped;
use crate::platform::Instant;

/// Something whose stepping can be timed: an engine, or the baseline, a simple shader with one cell to a texel.
pub(super) trait TimedRunner {
    fn time(&mut self, generations: u64) -> Result<Timing>;

    /// Returns the number of generations that a timing should be a multiple of. A kernel may step several generations
    /// in one pass over the grid, and this is a whole number of passes for every kernel.
    fn pass_generations(&self) -> u64;
}

/// The runners to compare, each with the name that it is listed under.
pub(super) type TimedRunners = Vec<(String, Box<dyn TimedRunner>)>;

impl TimedRunner for TimedRun {
    fn time(&mut self, generations: u64) -> Result<Timing> {
        self.restart_clock();
        self.advance(generations.into(), Duration::MAX, &AtomicBool::new(false)).map(|_| self.timing())
    }

    fn pass_generations(&self) -> u64 {
        48
    }
}

/// Finds how many generations take about `seconds`, rounded up to a multiple of [`TimedRunner::pass_generations`]. The
/// trial runs also warm the runner up.
fn generations_for(runner: &mut dyn TimedRunner, seconds: f64) -> Result<u64> {
    let pass = runner.pass_generations();
    let mut generations = pass;
    runner.time(generations)?;
    loop {
        let taken = generations as f64 / runner.time(generations)?.rate;
        if taken >= seconds / 2.0 {
            return Ok(((generations as f64 * seconds / taken) as u64).max(1).next_multiple_of(pass));
        }
        generations *= if taken < seconds / 16.0 { 8 } else { 2 };
    }
}

/// Times each runner for about `length`, `rounds` times. They take turns, so that a change in the machine's load
/// affects them all alike.
pub(super) fn time_in_turn(length: Duration, rounds: u32, mut runners: TimedRunners) -> Result<EngineTimings> {
    /// A graphics card that has been idle for a few seconds runs at a fraction of its speed for about this long.
    const WARM_UP: Duration = Duration::from_millis(400);
    let started = Instant::now();
    let lengths = runners.iter_mut().map(|(_, runner)| generations_for(&mut **runner, length.as_secs_f64()));
    let lengths = lengths.collect::<Result<Vec<_>>>()?;
    while started.elapsed() < WARM_UP.min(8 * length) {
        runners
            .iter_mut()
            .zip(&lengths)
            .try_for_each(|((_, runner), &generations)| runner.time(generations).map(drop))?;
    }
    let mut timings: Vec<_> = runners.iter().map(|(name, _)| (name.clone(), Vec::new())).collect();
    for _ in 0..rounds {
        for (((_, runner), &generations), (_, samples)) in runners.iter_mut().zip(&lengths).zip(&mut timings) {
            samples.push(runner.time(generations)?);
        }
    }
    Ok(timings)
}

pub(super) fn torus_result(args: &BenchArgs, grid: Grid, timings: EngineTimings) -> BenchResult {
    let title = format!("{}, every cell stepped", args.describe_torus(grid));
    BenchResult { work: "dense", title, measure: Measure::CellUpdates(grid.cells()), timings }
}

/// The generations after which a soup is taken not to settle. Life's soups settle well within this at any size that
/// fits in memory.
const MOST_GENERATIONS: u64 = 50_400;

/// Times a soup on a torus until it is ash, with settled areas skipped. `cpu` runs until the world is proved to repeat,
/// and `gpu` then goes as far. The runs are long, so each is made only once. Returns `None` if the soup does not
/// settle.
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
