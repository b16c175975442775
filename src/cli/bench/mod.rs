//! `lifescope bench`: every engine on the same work, checked against each other and timed in turn.

mod dense;
mod drawing;
mod editing;
mod results;
mod sparse;

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::{Args, ValueEnum};
use serde_json::json;

use self::results::Comparison;
use super::output::{Results, warn};
use super::world_args::ResourceArgs;
use super::{listings, values};
use crate::engine::gpu::{KernelMemory, Shape, Variant};
use crate::engine::{EngineKind, Setup};
use crate::error::ErrorKind;
use crate::world::{Grid, Rule, Topology, World};

const SEED: u64 = 1;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Work {
    /// Soups on a torus: cpu, gpu and the one-cell-a-texel baseline
    Dense,
    /// A soup on the unbounded plane: tiles, hashlife and auto
    Chaotic,
    /// A glider gun on the unbounded plane: tiles, hashlife and auto
    Regular,
}

#[derive(Args)]
pub(super) struct BenchArgs {
    /// Print the results as one JSON object
    #[arg(long)]
    json: bool,
    /// Run only these kinds of work
    #[arg(long, value_name = "WORK", value_delimiter = ',')]
    only: Vec<Work>,
    /// The tori, each a side or WxH [default: 1024,4096,8192, and 32768,65536 with a hardware GPU]
    #[arg(long, value_name = "SIZES", value_delimiter = ',', value_parser = values::grid)]
    sizes: Vec<Grid>,
    /// The rule on the tori
    #[arg(long, default_value = "B3/S23")]
    rule: Rule,
    /// The density of obstacles on the tori
    #[arg(long, value_name = "DENSITY", default_value = "0", value_parser = values::density)]
    obstacles: f64,
    /// The length of one timing on a torus
    #[arg(long, default_value = "0.3", value_parser = values::seconds)]
    seconds: Duration,
    /// Timings of each engine, taken in turn; the median counts
    #[arg(long, default_value = "3", value_parser = clap::value_parser!(u32).range(1..=1000))]
    rounds: u32,
    /// Check and time every GPU kernel, and remember the fastest for this adapter
    #[arg(long, conflicts_with = "only")]
    tune: bool,
    /// Time drawing in place of stepping: these pattern files at every zoom, or else the tori
    #[arg(long, value_name = "FILE", num_args = 0.., conflicts_with_all = ["tune", "only", "json"])]
    drawing: Option<Vec<PathBuf>>,
    /// Time strokes of the brush in place of stepping: on the tori, and far out on the plane
    #[arg(long, conflicts_with_all = ["tune", "only", "json", "drawing", "print_kernel"])]
    editing: bool,
    /// Print the WGSL of a GPU kernel, such as binary-4 or ternary-2, and do nothing else
    #[arg(long, value_name = "KERNEL", num_args = 0..=1, default_missing_value = "default", conflicts_with_all = ["tune", "only", "json"])]
    print_kernel: Option<Variant>,
    #[command(flatten)]
    resources: ResourceArgs,
}

impl BenchArgs {
    fn torus(&self, grid: Grid) -> crate::Result<World> {
        World::new(self.rule, Topology::Torus(grid)).with_soup(grid, 0.5, SEED)?.with_random_obstacles(
            grid,
            self.obstacles,
            SEED,
        )
    }

    fn includes(&self, work: Work) -> bool {
        !self.tune && (self.only.is_empty() || self.only.contains(&work))
    }

    fn grids(&self, sides: &[u64]) -> crate::Result<Vec<Grid>> {
        if self.sizes.is_empty() {
            sides.iter().map(|&side| Grid::new(side, side)).collect()
        } else {
            Ok(self.sizes.clone())
        }
    }
}

pub(super) fn bench(args: &BenchArgs) -> Result<()> {
    if let Some(variant) = args.print_kernel {
        let grid = args.grids(&[65_536])?[0];
        return Ok(write!(Results, "{}", Shape::of(&args.torus(grid)?, grid).source(variant))?);
    }
    let mut setup = args.resources.setup(EngineKind::Auto);
    if args.tune || args.includes(Work::Dense) {
        match setup.gpu.device() {
            Ok(device) => setup.gpu.device = Some(device),
            Err(error) if args.tune || setup.gpu.adapter.is_some() => return Err(error.into()),
            Err(error) => warn(format_args!("the GPU is left out: {error}")),
        }
    }
    let processor = listings::processor(setup.threads.map_or_else(rayon::current_num_threads, Into::into));
    let device = setup.gpu.device.clone();
    if !args.json {
        writeln!(Results, "cpu: {processor}")?;
        if let Some(device) = &device {
            writeln!(Results, "gpu: {}", device.name())?;
            if device.is_software() {
                writeln!(
                    Results,
                    "This adapter is software: it runs on the processor, and its figures say nothing about a real GPU."
                )?;
            }
        }
    }
    match args.drawing.as_deref() {
        Some([]) => {
            return args.grids(&[4096, 16_384])?.into_iter().try_for_each(|grid| drawing::grid(args, grid, &setup));
        }
        Some(files) => return files.iter().try_for_each(|file| drawing::pattern(args, file, &setup)),
        None if args.editing => return editing::all(args, &setup),
        None => {}
    }
    let mut all = Vec::new();
    compare(args, &setup, |comparison| {
        all.push(comparison.json());
        Ok(if args.json { Ok(()) } else { writeln!(Results, "\n{}", comparison.table()) }?)
    })?;
    if args.json {
        let gpu = device.map(|device| json!({ "name": device.name(), "software": device.is_software() }));
        writeln!(Results, "{}", json!({ "cpu": processor, "gpu": gpu, "results": all }))?;
    }
    Ok(())
}

fn compare(args: &BenchArgs, setup: &Setup, mut report: impl FnMut(Comparison) -> Result<()>) -> Result<()> {
    let has_hardware = setup.gpu.device.as_ref().is_some_and(|device| !device.is_software());
    if let Some(device) = setup.gpu.device.as_ref().filter(|_| args.tune) {
        for grid in args.grids(&[if has_hardware { 16_384 } else { 4096 }])? {
            let (comparison, best) = dense::compare_kernels(args, grid, setup)?;
            report(comparison)?;
            match KernelMemory::new(device, &Shape::of(&args.torus(grid)?, grid)).remember(best) {
                true => super::output::tell(format_args!("{best} is the fastest, and will be used for such worlds")),
                false => warn(format_args!("{best} is the fastest, but the cache folder cannot be written")),
            }
        }
    }
    if args.includes(Work::Dense) {
        for grid in args.grids(if has_hardware { &[1024, 4096, 8192, 32_768, 65_536] } else { &[1024, 4096, 8192] })? {
            match dense::compare_engines(args, grid, setup) {
                Err(error) if args.sizes.is_empty() && error.kind() == ErrorKind::OutOfMemory => {
                    warn(format_args!("{grid} is left out: {error}"))
                }
                comparison => report(comparison?)?,
            }
        }
    }
    if args.includes(Work::Chaotic) {
        report(sparse::chaotic(args.rounds, setup)?)?;
    }
    if args.includes(Work::Regular) {
        report(sparse::regular(args.rounds, setup)?)?;
    }
    Ok(())
}
