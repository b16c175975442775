//! The section that times Life under each kernel that the tuner would try, and on the largest usual grid.

use super::families::{ROUNDS, TIMING};
use super::page::{SectionContext, table_head};
use crate::analysis::TimedRun;
use crate::cells::Grid;
use crate::cli::bench::dense;
use crate::cli::bench::families::LIFE;
use crate::cli::bench::results::median_rate;
use crate::engine::Setup;
use crate::engine::gpu::{KernelSpec, KernelVariant};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::numbers::rounded;
use crate::platform::Instant;

/// Writes the section that times Life with each kernel that the tuner would try. On a hardware GPU, it also times the
/// first two kernels on a 65,536 by 65,536 grid.
pub(super) fn compare(context: &SectionContext) -> Result<String> {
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
        context.row(&kernel.to_string(), || measure(grid, kernel, context.setup))
    };
    Ok(format!(
        "A soup on a torus with every cell stepped. The first kernel for each grid is the default.\n\n{}{}",
        table_head(&["Kernel", "Grid", "Cell updates a second", "Compiling"]),
        trials.into_iter().map(row).collect::<String>()
    ))
}

/// Times Life with one kernel, and returns the cells of its row in the table.
fn measure(grid: Grid, kernel: KernelVariant, setup: &Setup) -> Result<Vec<String>> {
    let setup = Setup { engine: EngineKind::Gpu, skips: false, kernel: Some(kernel), ..setup.clone() };
    let (mut run, started) = (TimedRun::new(&LIFE.soup(grid, 0.0)?, &setup)?, Instant::now());
    run.simulation.advance(1u32)?;
    let compiled = started.elapsed().as_secs_f64();
    let rate = median_rate(&dense::time_in_turn(TIMING, ROUNDS, vec![(String::new(), Box::new(run))])?[0].1);
    Ok(vec![grid.to_string(), rounded(rate * grid.cells() as f64), format!("{compiled:.2} s")])
}
