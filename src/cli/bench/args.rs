//! The flags of `lifescope bench`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::cells::Grid;
use crate::cli::engine_args::ResourceArgs;
use crate::cli::values;
use crate::error::Result;
use crate::rule::Rule;
use crate::world::{Topology, World};

/// The seed of every benchmark soup.
pub(super) const SEED: u64 = 1;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub(super) enum Work {
    /// Soups on a torus, every cell stepped: cpu, gpu and the one-cell-a-texel baseline
    Dense,
    /// A soup on a torus under a rule of each family, and on a Klein bottle: cpu and gpu
    Families,
    /// A soup on a torus until it has settled, with skipping: cpu and gpu
    Ash,
    /// A soup on the unbounded plane: tiles, hashlife and auto
    Chaotic,
    /// A glider gun on the unbounded plane: tiles, hashlife and auto
    Regular,
}

#[derive(Args)]
pub(in crate::cli) struct BenchArgs {
    /// Print the results as one JSON object
    #[arg(long)]
    pub(super) json: bool,
    /// Print the results as Markdown tables
    #[arg(long, conflicts_with_all = ["json", "drawing", "editing", "print_kernel"])]
    pub(super) markdown: bool,
    /// Run only these kinds of work
    #[arg(long, value_name = "WORK", value_delimiter = ',')]
    pub(super) only: Vec<Work>,
    /// The tori, each a side or WxH [default: 1024,4096,8192, and 32768,65536 with a hardware GPU]
    #[arg(long, value_name = "SIZES", value_delimiter = ',', value_parser = values::grid)]
    pub(super) sizes: Vec<Grid>,
    /// The rule on the tori
    #[arg(long, default_value = "B3/S23")]
    pub(super) rule: Rule,
    /// The density of obstacles on the tori
    #[arg(long, value_name = "DENSITY", default_value = "0", value_parser = values::density)]
    pub(super) obstacles: f64,
    /// The length of one timing on a torus
    #[arg(long, default_value = "0.3", value_parser = values::seconds)]
    pub(super) seconds: Duration,
    /// Timings of each engine, taken in turn; the median counts
    #[arg(long, default_value = "3", value_parser = clap::value_parser!(u32).range(1..=1000))]
    pub(super) rounds: u32,
    /// Print one Markdown page about this machine, to send to the authors: its GPU's cells and speed, and its threads
    #[arg(long, conflicts_with_all = [
        "json", "only", "rule", "obstacles", "seconds", "rounds", "tune", "drawing", "editing", "print_kernel"
    ])]
    pub(super) report: bool,
    /// Check and time the GPU kernels that suit the tori, and remember the fastest for this adapter
    #[arg(long, conflicts_with = "only")]
    pub(super) tune: bool,
    /// Time drawing in place of stepping: these pattern files at every zoom, or else the tori
    #[arg(long, value_name = "FILE", num_args = 0.., conflicts_with_all = ["tune", "only", "json"])]
    pub(super) drawing: Option<Vec<PathBuf>>,
    /// Time strokes of the brush in place of stepping: on the tori, and far out on the plane
    #[arg(long, conflicts_with_all = ["tune", "only", "json", "drawing", "print_kernel"])]
    pub(super) editing: bool,
    /// Print the WGSL of a GPU kernel, such as binary-4 or ternary-8x2, and do nothing else
    #[arg(long, value_name = "KERNEL", num_args = 0..=1, default_missing_value = "default", conflicts_with_all = ["tune", "only", "json"], value_parser = values::kernel)]
    pub(super) print_kernel: Option<String>,
    #[command(flatten)]
    pub(super) resources: ResourceArgs,
}

impl BenchArgs {
    /// Builds the benchmark's soup on a torus, with the rule and obstacles that the flags give.
    pub(super) fn torus(&self, grid: Grid) -> Result<World> {
        World::new(self.rule, Topology::Torus(grid)).with_soup(grid, 0.5, SEED)?.with_random_obstacles(
            grid,
            self.obstacles,
            SEED,
        )
    }

    pub(super) fn describe_torus(&self, grid: Grid) -> String {
        let obstacles = if self.obstacles > 0.0 { format!(", obstacles {}", self.obstacles) } else { String::new() };
        format!("{grid} torus, {} soup{obstacles}", self.rule)
    }

    pub(super) fn includes(&self, work: Work) -> bool {
        !self.tune && (self.only.is_empty() || self.only.contains(&work))
    }

    /// Returns the grids for a slow benchmark: those of `--sizes`, or else one square of this `side`. To keep a full
    /// run short, just the smallest is used unless `--only` was given.
    pub(super) fn long_work_grids(&self, side: u64) -> Result<Vec<Grid>> {
        let mut grids = self.grids(&[side])?;
        grids.sort_by_key(|grid| grid.cells());
        grids.truncate(if self.only.is_empty() { 1 } else { usize::MAX });
        Ok(grids)
    }

    /// Returns the grids of `--sizes`, or else squares with these default sides.
    pub(super) fn grids(&self, sides: &[u64]) -> Result<Vec<Grid>> {
        if self.sizes.is_empty() {
            sides.iter().map(|&side| Grid::new(side, side)).collect()
        } else {
            Ok(self.sizes.clone())
        }
    }
}
