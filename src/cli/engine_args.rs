//! The flags that choose an engine and its resources, which every command that steps a world shares.

use std::num::NonZeroUsize;
use std::sync::Arc;

use clap::Args;
use clap::builder::{PossibleValuesParser, RangedU64ValueParser, TypedValueParser};
use fearless_simd::Level;

use super::{output, values};
use crate::engine::{Options, Setup, Simulation};
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::world::World;

#[derive(Args)]
#[command(next_help_heading = "Engine")]
pub(super) struct EngineArgs {
    /// What steps the world
    #[arg(long, default_value = "auto", ignore_case = true,
          value_parser = PossibleValuesParser::new(EngineKind::ALL.map(EngineKind::name)).try_map(|name| name.parse::<EngineKind>()))]
    engine: EngineKind,
    #[command(flatten)]
    pub(super) resources: ResourceArgs,
}

#[derive(Args)]
pub(super) struct ResourceArgs {
    /// Part of the name of a graphics adapter, as `lifescope devices` lists them
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Threads for cpu, tiles and hashlife [default: one for each core]
    #[arg(long, value_name = "T", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    threads: Option<usize>,
    /// The most memory for the world, such as 512M or 8G [default: half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = values::memory)]
    memory: Option<u64>,
    /// Step the settled areas of a grid too, and every period of one that repeats
    #[arg(long)]
    no_skip: bool,
    /// The processor's instruction set to use, such as avx2 [default: the best that it has]
    #[arg(long, value_name = "SET", value_parser = values::instruction_set)]
    simd: Option<Level>,
}

impl ResourceArgs {
    /// Builds the settings for `engine` from these flags. Everything made from the result counts against one shared
    /// memory limit.
    pub(super) fn setup(&self, engine: EngineKind) -> Setup {
        let threads = self.threads.and_then(NonZeroUsize::new);
        let (adapter, memory, no_skip) = (self.adapter.clone(), self.memory, self.no_skip);
        if memory.is_some() {
            crate::memory::return_freed_blocks();
        }
        let setup = Setup::new(&Options { engine, adapter, threads, memory, no_skip });
        let (budget, simd) = (setup.budget.with_ledger(), self.simd.unwrap_or(setup.simd));
        Setup { budget, simd, warn: Arc::new(output::warn), ..setup }
    }
}

impl EngineArgs {
    pub(super) fn setup(&self) -> Setup {
        self.resources.setup(self.engine)
    }
}

/// Moves a world into its engine, and warns if `auto` could not use the graphics card.
pub(super) fn start(world: World, setup: &Setup) -> Result<Simulation> {
    let simulation = Simulation::with_setup(&world, setup)?;
    if let Some(refusal) = &simulation.plan().gpu_refusal {
        output::warn(format_args!("auto could not use the GPU: {}", refusal.cause()));
    }
    Ok(simulation)
}
