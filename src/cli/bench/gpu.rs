//! The parts of the benchmark that need a graphics device.

use std::io::Write;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::args::{BenchArgs, SEED, Work};
use super::dense::{self, TimedRunner, TimedRunners};
use super::drawing::{SIZE, VIEW, milliseconds};
use super::results::{BenchResult, require_identical};
use crate::analysis::{TimedRun, Timing};
use crate::cells::{Grid, Plane, Planes};
use crate::cli::output::{Stdout, tell, warn};
use crate::cli::{values, wording};
use crate::engine::gpu::{Baseline, KernelSpec, KernelVariant};
use crate::engine::{Setup, Simulation, Version};
use crate::engine_kind::EngineKind;
use crate::gpu::Device;
use crate::platform::Instant;
use crate::render::{Palette, RenderRequest, Renderer};
use crate::rule::Rule;
use crate::view::{Camera, Tiling};
use crate::world::{Topology, World};

/// The number of generations after which the engines' cells are compared. It is more than any engine steps in one pass
/// over the grid, and not a multiple of that, so that both full and partial passes are checked.
pub(super) const CHECKED_GENERATIONS: u64 = 37;
/// The number of generations after which the cells of the baseline, a simple shader with one cell to a texel, are
/// checked. On a software adapter it is too slow for more.
const BASELINE_GENERATIONS: u64 = 2;
/// The largest grid, in cells, on which the one-cell-a-texel baseline shader is run. On a larger grid it takes too much
/// memory.
const BASELINE_CELLS: u64 = 8192 * 8192;

impl TimedRunner for Baseline {
    fn time(&mut self, generations: u64) -> crate::Result<Timing> {
        let started = Instant::now();
        self.advance(generations)?;
        Ok(Timing { rate: generations as f64 / started.elapsed().as_secs_f64(), busy_share: None })
    }

    fn pass_generations(&self) -> u64 {
        1
    }
}

pub(super) fn print_kernel(args: &BenchArgs, name: &str) -> Result<()> {
    let grid = args.grids(&[65_536])?[0];
    let spec = KernelSpec::of(&args.torus(grid)?, grid);
    if let Some(nth) = values::RANGE_KERNELS.iter().position(|known| *known == name) {
        let sources = spec.range_sources().with_context(|| format!("{name} needs a Larger than Life --rule"))?;
        return Ok(write!(Stdout, "{}", sources[nth])?);
    }
    let variant = if name == "default" { spec.hardware_default() } else { name.parse()? };
    Ok(write!(Stdout, "{}", spec.source(variant))?)
}

/// Opens the graphics device if the work needs one. If that fails, the benchmark goes on without it, unless `--tune` or
/// `--adapter` was given.
pub(super) fn with_device(args: &BenchArgs, mut setup: Setup) -> Result<Setup> {
    if args.tune || args.includes(Work::Dense) || args.includes(Work::Families) || args.includes(Work::Ash) {
        match setup.gpu.device() {
            Ok(device) => setup.gpu.device = Some(device),
            Err(error) if args.tune || setup.gpu.adapter.is_some() => return Err(error.into()),
            Err(error) => warn(format_args!("the GPU is left out: {}", wording::of_library_error(&error))),
        }
    }
    Ok(setup)
}

pub(super) fn cells_after(run: &mut TimedRun, generations: u64) -> crate::Result<Planes<Plane>> {
    run.simulation.advance(generations)?;
    Ok(run.simulation.world()?.cells().clone())
}

/// Returns the runners for a dense comparison: `cpu`, then `gpu`, and the baseline if it can run the world. The cells
/// of the last two are first checked against those of `cpu`.
pub(super) fn beside_cpu(
    mut cpu: TimedRun,
    world: &World,
    device: &Arc<Device>,
    setup: &Setup,
) -> crate::Result<TimedRunners> {
    let (early, mut runners) = (cells_after(&mut cpu, BASELINE_GENERATIONS)?, TimedRunners::new());
    let fits = |grid: Grid| {
        grid.cells() <= BASELINE_CELLS && grid.width.max(grid.height) <= device.raw.limits().max_texture_dimension_2d
    };
    if let Topology::Torus(grid) = world.topology()
        && fits(grid)
        && world.rule() == Rule::default()
        && world.cells().obstacles.is_blank()
    {
        let mut baseline = Baseline::new(device, grid, &world.cells().live)?;
        baseline.advance(BASELINE_GENERATIONS)?;
        require_identical("the baseline", &Planes::new(baseline.cells()?, Plane::default()), &early)?;
        runners.push(("baseline".into(), Box::new(baseline)));
    }
    drop(early);
    let mut gpu = TimedRun::new(world, &Setup { engine: EngineKind::Gpu, ..setup.clone() })?;
    let expected = cells_after(&mut cpu, CHECKED_GENERATIONS - BASELINE_GENERATIONS)?;
    require_identical("gpu", &cells_after(&mut gpu, CHECKED_GENERATIONS)?, &expected)?;
    runners.insert(0, ("cpu".into(), Box::new(cpu)));
    runners.insert(1, ("gpu".into(), Box::new(gpu)));
    Ok(runners)
}

/// Checks that GPU kernels give the same cells as `cpu`, on tori and a bounded grid, with and without obstacles. The
/// runs are long enough for areas to settle, so that skipping them is checked too.
fn check_kernels(args: &BenchArgs, variants: &[KernelVariant], setup: &Setup) -> crate::Result<()> {
    const GENERATIONS: u64 = 1013;
    let (even, ragged) = (Grid::new(1024, 300)?, Grid::new(1011, 300)?);
    for (topology, grid, obstacles) in [
        (Topology::Torus(even), even, 0.0),
        (Topology::Torus(ragged), ragged, 0.01),
        (Topology::Bounded(ragged), ragged, 0.01),
    ] {
        let world = World::new(args.rule, topology)
            .with_soup(grid, 0.12, SEED)?
            .with_random_obstacles(grid, obstacles, SEED)?;
        let mut cpu = TimedRun::new(&world, &Setup { engine: EngineKind::Cpu, skips: false, ..setup.clone() })?;
        let expected = cells_after(&mut cpu, GENERATIONS)?;
        for &variant in variants {
            let mut gpu = TimedRun::new(
                &world,
                &Setup { engine: EngineKind::Gpu, kernel: Some(variant), skips: true, ..setup.clone() },
            )?;
            require_identical(
                &format!("{variant} on the {}", world.topology()),
                &cells_after(&mut gpu, GENERATIONS)?,
                &expected,
            )?;
        }
    }
    Ok(())
}

/// Checks and times the kernels that suit a world, and remembers the fastest.
pub(super) fn tune(
    args: &BenchArgs,
    grid: Grid,
    setup: &Setup,
    report: impl FnOnce(BenchResult) -> Result<()>,
) -> Result<()> {
    let (world, device) = (args.torus(grid)?, setup.gpu.device()?);
    let (mut cpu, spec) =
        (TimedRun::new(&world, &Setup { engine: EngineKind::Cpu, ..setup.clone() })?, KernelSpec::of(&world, grid));
    let expected = cells_after(&mut cpu, CHECKED_GENERATIONS)?;
    let mut runners: TimedRunners = vec![("cpu".into(), Box::new(cpu))];
    let mut variants = Vec::new();
    for variant in spec.candidates(spec.default_on(&device)) {
        let mut gpu =
            TimedRun::new(&world, &Setup { engine: EngineKind::Gpu, kernel: Some(variant), ..setup.clone() })?;
        match cells_after(&mut gpu, CHECKED_GENERATIONS) {
            Err(error) if device.check().is_ok() => warn(format_args!("{variant} is left out: {}", error.cause())),
            cells => {
                require_identical(&variant.to_string(), &cells?, &expected)?;
                runners.push((variant.to_string(), Box::new(gpu)));
                variants.push(variant);
            }
        }
    }
    check_kernels(args, &variants, setup)?;
    let result = dense::torus_result(args, grid, dense::time_in_turn(args.seconds, args.rounds, runners)?);
    let fastest = result.medians().skip(1).max_by(|a, b| a.1.rate.total_cmp(&b.1.rate));
    let best: KernelVariant = fastest.context("the adapter can compile no kernel")?.0.parse()?;
    report(result)?;
    match spec.remember_fastest(&device, best) {
        true => tell(format_args!("{best} is the fastest, and will be used for such worlds")),
        false => warn(format_args!("{best} is the fastest, but the cache folder cannot be written")),
    }
    Ok(())
}

/// Prints the time of one generation of a torus, beside the times to draw all of it after a new generation and after a
/// pan.
pub(super) fn time_drawing(args: &BenchArgs, grid: Grid, setup: &Setup) -> Result<()> {
    let (world, device) = (args.torus(grid)?, setup.gpu.device()?);
    for engine in [EngineKind::Cpu, EngineKind::Gpu] {
        let mut simulation = Simulation::with_setup(&world, &Setup { engine, ..setup.clone() })?;
        simulation.advance(1u32)?;
        let step = milliseconds(args.rounds, || simulation.advance(1u32))?;
        let shown = &simulation.drawables()?;
        let mut renderer = Renderer::new(&device, wgpu::TextureFormat::Rgba8Unorm);
        let (mut camera, mut versions) =
            (Camera::fitted(&grid.rect(), VIEW, 0.0, Tiling::Squares), Planes::<Version>::default());
        let mut draw = |is_new: bool| {
            if is_new {
                versions.live = Version::default();
            }
            camera.pan([7.0, 3.0]);
            let request =
                RenderRequest::filling(SIZE, &shown.0, &shown.1, &versions, world.spec(), &camera, &Palette::DARK);
            renderer.prepare(&request).and_then(|()| device.execute(|_| {}))
        };
        draw(true)?;
        let (fresh, panned) = (milliseconds(args.rounds, || draw(true))?, milliseconds(args.rounds, || draw(false))?);
        let ratio = fresh / step;
        writeln!(
            Stdout,
            "{grid} on {engine}: a generation {step:.2} ms, its raster {fresh:.2} ms ({ratio:.1} x), a pan {panned:.2} ms"
        )?;
    }
    Ok(())
}
