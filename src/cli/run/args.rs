//! The flags of `lifescope run`.

use std::path::{Path, PathBuf};

use clap::Args;
use num_bigint::BigUint;

use crate::cli::engine_args::EngineArgs;
use crate::cli::seeds::SeedArgs;
use crate::cli::values;
use crate::cli::world_args::WorldArgs;
use crate::numbers::parse_count;

#[derive(Args)]
pub(in crate::cli) struct RunArgs {
    /// Steps after loading: 1000, 1_000, 1e12 or 2^200; 0 converts a file
    #[arg(short = 'n', long, value_name = "N", value_parser = parse_count, allow_negative_numbers = true)]
    pub(super) generations: BigUint,
    /// Step backward, under a reversible Margolus rule such as Critters
    #[arg(long, conflicts_with_all = ["csv", "seeds"])]
    pub(super) backward: bool,
    /// Save the result as .rle, .mc, .cells, .lif or .vaca, with .gz to compress; - writes RLE to standard output
    #[arg(short, long, value_name = "FILE", conflicts_with = "seeds")]
    pub(super) output: Option<PathBuf>,
    /// Print the result, with three characters for live, dead and obstacle [default: O.#]
    #[arg(long, value_name = "CHARS", num_args = 0..=1, require_equals = true, default_missing_value = "O.#", value_parser = values::symbols,
          conflicts_with = "seeds")]
    pub(super) ascii: Option<[char; 3]>,
    /// Print the statistics as one JSON object, or one line of JSON for each seed
    #[arg(long)]
    pub(super) json: bool,
    /// Write the population over time as it runs; - is standard output
    #[arg(long, value_name = "FILE", conflicts_with = "seeds")]
    pub(super) csv: Option<PathBuf>,
    /// Generations between the rows of --csv
    #[arg(long, value_name = "K", default_value = "1", requires = "csv", value_parser = values::positive_count)]
    pub(super) every: BigUint,
    #[command(flatten)]
    pub(super) seeds: SeedArgs,
    #[command(flatten)]
    pub(super) world: WorldArgs,
    #[command(flatten)]
    pub(super) engine: EngineArgs,
}

pub(super) fn is_stdout(path: &Option<PathBuf>) -> bool {
    path.as_deref() == Some(Path::new("-"))
}
