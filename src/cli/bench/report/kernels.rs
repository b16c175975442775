//! The report's sections on the GPU's kernels: whether they give the right cells under each family of rules, how fast
//! they are beside `cpu`, and how fast Life is with each kernel.

use std::time::Duration;

use super::section::{SectionContext, table_head};
use crate::analysis::TimedRun;
use crate::cells::Grid;
use crate::cli::bench::dense::{self, TimedRunners};
use crate::cli::bench::families::{FamilySample, LIFE, SAMPLES};
use crate::cli::bench::gpu::{CHECKED_GENERATIONS, cells_after};
use crate::cli::bench::results::{median_rate, require_identical};
use crate::engine::Setup;
use crate::engine::gpu::{KernelSpec, KernelVariant};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::numbers::rounded;
use crate::platform::Instant;
use crate::world::World;

/// The length of one timing.
const TIMING: Duration = Duration::from_millis(60);
/// The number of timings of each engine.
const ROUNDS: u32 = 3;

fn samples() -> impl Iterator<Item = FamilySample> {
    [LIFE].into_iter().chain(SAMPLES)
}

/// Writes the section that checks `gpu` against `cpu` under each family, and gives the times taken to compile.
pub(super) fn check_families(context: &SectionContext) -> Result<String> {
    const GENERATIONS: u64 = 301;
    // The width is not a whole number of words, but it is even, as Margolus and triangular rules need.
    let (grid, device) = (Grid::new(1010, 300)?, context.setup.gpu.device()?);
    let measure = |sample: &FamilySample| {
        // An engine puts off looking for settled areas to skip in a soup that it has generated itself. The soup is
        // therefore turned into ordinary cells, so that skipping is checked from the start.
        let soup = sample.soup(grid, 0.01)?;
        let world =
            soup.with_planes(&soup.cells().to_trees(context.setup.budget)?.into_planes(), context.setup.budget)?;
        let spec = KernelSpec::of(&world, grid);
        let kernel = spec.default_on(&device);
        let on = |engine, skips| {
            TimedRun::new(&world, &Setup { engine, skips, kernel: Some(kernel), ..context.setup.clone() })
        };
        let expected = cells_after(&mut on(EngineKind::Cpu, false)?, GENERATIONS)?;
        let mut row = vec![if spec.is_general() { "general".into() } else { kernel.to_string() }];
        for skips in [false, true] {
            let (mut gpu, started) = (on(EngineKind::Gpu, skips)?, Instant::now());
            gpu.simulation.advance(1u32)?;
            let compiled = started.elapsed();
            let is_exact = require_identical("gpu", &cells_after(&mut gpu, GENERATIONS - 1)?, &expected).is_ok();
            row.extend([
                if is_exact { "exact" } else { "**WRONG**" }.into(),
                format!("{:.2} s", compiled.as_secs_f64()),
            ]);
        }
        Ok(row)
    };
    let rows: String = samples().map(|sample| context.row(&sample.name(), || measure(&sample))).collect();
    Ok(format!(
        "A {grid} soup with obstacles on gpu, against cpu after {GENERATIONS} generations. Compiling is the time until \
         the first generation, which a cache of ours or of the driver's may have shortened.\n\n{}{rows}",
        table_head(&["Family", "Kernel", "Every cell stepped", "Compiling", "With skipping", "Compiling"])
    ))
}

/// Writes the section that compares the speeds of `gpu` and `cpu` under each family.
pub(super) fn compare_families(context: &SectionContext) -> Result<String> {
    let is_software = context.setup.gpu.device()?.is_software();
    let small = context.args.grids(&[1024])?[0];
    let mut text =
        "Cell updates a second with every cell stepped, by the median of interleaved timings. The cells were \
                    compared first. Under a large table cpu passes over cells beside which nothing has changed, so \
                    that row gives generations a second.\n\n"
            .to_owned()
            + &table_head(&["Family", "Grid", "gpu", "cpu", "gpu over cpu"]);
    // The large size comes first, because it matters more if the time runs out.
    for is_large in [true, false] {
        for sample in samples() {
            let side = if is_software {
                2048
            } else if sample.is_slow {
                4096
            } else {
                16_384
            };
            let grid = if is_large { context.large_grid(side)? } else { small };
            text += &context.row(&sample.name(), || {
                let rates = rates(&sample.soup(grid, 0.0)?, context.setup)?;
                let [gpu, cpu] = rates.map(|rate| rounded(sample.measure(grid).of(rate)));
                Ok(vec![grid.to_string(), gpu, cpu, rounded(rates[0] / rates[1])])
            });
        }
    }
    Ok(text)
}

/// Measures the generations a second on `gpu` and on `cpu`, in that order, after checking that their cells agree.
fn rates(world: &World, setup: &Setup) -> Result<[f64; 2]> {
    let (mut runners, mut expected) = (TimedRunners::new(), None);
    for engine in [EngineKind::Gpu, EngineKind::Cpu] {
        let mut run = TimedRun::new(world, &Setup { engine, skips: false, ..setup.clone() })?;
        let cells = cells_after(&mut run, CHECKED_GENERATIONS)?;
        require_identical(engine.name(), &cells, expected.get_or_insert_with(|| cells.clone()))?;
        runners.push((engine.to_string(), Box::new(run)));
    }
    drop(expected);
    let timings = dense::time_in_turn(TIMING, ROUNDS, runners)?;
    Ok([0, 1].map(|nth| median_rate(&timings[nth].1)))
}

/// Writes the section that times Life with each kernel that the tuner would try. On a hardware GPU, it also times the
/// first two kernels on a 65,536 by 65,536 grid.
pub(super) fn compare_variants(context: &SectionContext) -> Result<String> {
    let device = context.setup.gpu.device()?;
    let candidates = |grid: Grid| -> Result<Vec<_>> {
        let spec = KernelSpec::of(&LIFE.soup(grid, 0.0)?, grid);
        Ok(spec.candidates(spec.default_on(&device)).into_iter().map(|kernel| (grid, kernel)).collect())
    };
    let mut trials = candidates(context.large_grid(if device.is_software() { 4096 } else { 16_384 })?)?;
    if context.args.sizes.is_empty() && !device.is_software() {
        trials.splice(0..0, candidates(Grid::new(65_536, 65_536)?)?.into_iter().take(2));
    }
    let row = |(grid, kernel): (Grid, KernelVariant)| {
        context.row(&kernel.to_string(), || time_variant(grid, kernel, context.setup))
    };
    Ok(format!(
        "A soup on a torus with every cell stepped. The first kernel for each grid is the default.\n\n{}{}",
        table_head(&["Kernel", "Grid", "Cell updates a second", "Compiling"]),
        trials.into_iter().map(row).collect::<String>()
    ))
}

/// Times Life with one kernel, and returns the cells of its row in the table.
fn time_variant(grid: Grid, kernel: KernelVariant, setup: &Setup) -> Result<Vec<String>> {
    let setup = Setup { engine: EngineKind::Gpu, skips: false, kernel: Some(kernel), ..setup.clone() };
    let (mut run, started) = (TimedRun::new(&LIFE.soup(grid, 0.0)?, &setup)?, Instant::now());
    run.simulation.advance(1u32)?;
    let compiled = started.elapsed().as_secs_f64();
    let rate = median_rate(&dense::time_in_turn(TIMING, ROUNDS, vec![(String::new(), Box::new(run))])?[0].1);
    Ok(vec![grid.to_string(), rounded(rate * grid.cells() as f64), format!("{compiled:.2} s")])
}
