//! The choices that a user makes about an engine, and what they resolve to.

use std::num::NonZeroUsize;
use std::panic::RefUnwindSafe;
use std::str::FromStr;
use std::sync::Arc;

use fearless_simd::Level;

#[cfg(feature = "gpu")]
use super::gpu::KernelVariant;
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result, quoted};
#[cfg(feature = "gpu")]
use crate::gpu::GpuOptions;
use crate::memory::Budget;
use crate::platform::Clock;

impl FromStr for EngineKind {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let named = Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(text));
        named.ok_or_else(|| {
            Error::invalid(format!("engine {}: expected auto, gpu, cpu, tiles or hashlife", quoted(text)))
        })
    }
}

/// How a [`Simulation`](crate::Simulation) is to run.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// The engine to use. Naming one that cannot run the world is an error; it is never replaced by another.
    pub engine: EngineKind,
    /// Part of the name of the graphics adapter to use.
    pub adapter: Option<String>,
    /// The number of threads for `cpu`, `tiles` and `hashlife`. By default they use rayon's global pool, with a thread
    /// for each core, and a step then waits for other jobs in that pool.
    pub threads: Option<NonZeroUsize>,
    /// The bytes of memory for the engine, or for all the engines of an analysis together. By default it is half of
    /// what the machine or container has.
    pub memory: Option<u64>,
    /// Makes `gpu` and `cpu` step every cell in every generation, settled or not. The cells are the same.
    pub no_skip: bool,
}

impl From<EngineKind> for Options {
    fn from(engine: EngineKind) -> Self {
        Self { engine, ..Self::default() }
    }
}

/// The use to which a simulation is put, which decides how its memory is shared out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Purpose {
    /// The world is stepped, and looked at only between steps.
    Run,
    /// The world is counted or saved, and never stepped.
    Convert,
    /// An analysis keeps one generation while later ones are made, and may run several engines at once.
    Search,
    /// One generation is drawn while the next is made, and there is a history of edits and checkpoints.
    Document,
}

/// [`Options`] with the defaults filled in, and the choices that only this crate makes.
#[derive(Clone)]
pub(crate) struct Setup {
    pub(crate) engine: EngineKind,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) budget: Budget,
    /// Whether the user set the memory limit. If so, it covers a graphics card's memory as well as main memory.
    pub(crate) has_memory_limit: bool,
    pub(crate) purpose: Purpose,
    /// The number of generations that will be stepped, if that is known and they are asked for in one request.
    pub(crate) expected_generations: Option<f64>,
    /// Whether engines may save work on a grid, by not stepping blocks that have settled and by leaving out whole
    /// periods once the grid repeats.
    pub(crate) skips: bool,
    pub(crate) simd: Level,
    pub(crate) clock: Clock,
    /// Whether `gpu` keeps checkpoints, and goes on from one when its device is lost. A benchmark turns this off.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    pub(crate) survives_loss: bool,
    /// A callback that is told of each fault that has been put right, and so is not an error.
    #[cfg_attr(not(feature = "gpu"), expect(dead_code))]
    pub(crate) warn: Arc<dyn Fn(String) + Send + Sync + RefUnwindSafe>,
    #[cfg(feature = "gpu")]
    pub(crate) gpu: GpuOptions,
    /// The GPU kernel to use in place of the one that the tuner would choose.
    #[cfg(feature = "gpu")]
    pub(crate) kernel: Option<KernelVariant>,
}

impl Setup {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            engine: options.engine,
            threads: options.threads,
            budget: options.memory.map(Budget::new).unwrap_or_default(),
            has_memory_limit: options.memory.is_some(),
            purpose: Purpose::Run,
            expected_generations: None,
            skips: !options.no_skip,
            simd: Level::new(),
            clock: Clock::default(),
            survives_loss: true,
            warn: Arc::new(drop),
            #[cfg(feature = "gpu")]
            gpu: GpuOptions { adapter: options.adapter.clone(), ..GpuOptions::default() },
            #[cfg(feature = "gpu")]
            kernel: None,
        }
    }
}
