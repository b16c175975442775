//! The commands.

use clap::{Parser, Subcommand};

use super::bench::BenchArgs;
use super::run::RunArgs;
use super::world_args::{EngineArgs, WorldArgs};

/// A Game of Life explorer: huge dense grids on the GPU, huge sparse patterns with Hashlife.
///
/// Without a command it opens the window.
#[derive(Parser)]
#[command(
    name = "lifescope",
    version,
    args_conflicts_with_subcommands = true,
    max_term_width = 110,
    after_help = "\
Examples:
  lifescope                                     a running demonstration
  lifescope gemini.mc.gz                        open a pattern, paused
  lifescope --grid 16384x16384 --soup 0.4 --obstacles 0.01 --play
  lifescope run gosper-glider-gun -n 1e30       no window"
)]
pub(super) struct Args {
    #[command(subcommand)]
    pub(super) command: Option<Command>,
    /// Start running at once
    #[arg(long)]
    pub(super) play: bool,
    #[command(flatten)]
    pub(super) world: WorldArgs,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Step a world without a window, then report or save it
    #[command(after_help = "\
Examples:
  lifescope run acorn -n 5206
  lifescope run gosper-glider-gun -n 2^200 --json
  lifescope run --grid 40x12 --soup 0.4 --obstacles 0.05 -n 100 --ascii
  lifescope run old.lif -n 0 -o new.rle         convert a file")]
    Run(RunArgs),
    /// Time every engine on the same work, GPU beside CPU
    #[command(after_help = "\
Examples:
  lifescope bench
  lifescope bench --only dense --sizes 4096,32768 --obstacles 0.01 --json
  lifescope bench --tune
  lifescope bench --print-kernel binary-4")]
    Bench(BenchArgs),
    /// List the graphics adapters and the processor
    #[command(after_help = "Example:\n  lifescope devices")]
    Devices,
    /// List the built-in patterns
    #[command(after_help = "Example:\n  lifescope patterns")]
    Patterns,
}
