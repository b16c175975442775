//! The choices that a user makes about an engine, and what they resolve to.

use std::fmt;
use std::num::NonZeroUsize;
use std::str::FromStr;

use fearless_simd::Level;

use crate::error::{Error, Result, quoted};
use crate::memory::Budget;
use crate::world::{Topology, World};

/// A way of stepping a world. All give the same cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever is fastest for the world; on the unbounded plane that may change during a run.
    #[default]
    Auto,
    /// A compute shader, for a torus or a bounded grid.
    Gpu,
    /// SIMD on all cores, for a torus or a bounded grid.
    Cpu,
    /// A growing matrix of tiles, for chaos on the unbounded plane.
    Tiles,
    /// Hashlife, for regular patterns on the unbounded plane or a bounded grid.
    Hashlife,
}

impl EngineKind {
    pub(crate) const ALL: [Self; 5] = [Self::Auto, Self::Gpu, Self::Cpu, Self::Tiles, Self::Hashlife];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Auto => "auto",
            Self::Gpu => "gpu",
            Self::Cpu => "cpu",
            Self::Tiles => "tiles",
            Self::Hashlife => "hashlife",
        }
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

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
    /// An engine that is named and cannot run the world is an error; it is never replaced.
    pub engine: EngineKind,
    /// Part of the name of the graphics adapter to use.
    pub adapter: Option<String>,
    /// Threads for `cpu` and `tiles`; by default one for each core.
    pub threads: Option<NonZeroUsize>,
    /// Bytes of memory for the engine; by default half of what the machine or container has.
    pub memory: Option<u64>,
}

impl From<EngineKind> for Options {
    fn from(engine: EngineKind) -> Self {
        Self { engine, ..Self::default() }
    }
}

/// [`Options`] with the defaults filled in, and the choices that only this crate makes.
#[derive(Clone)]
pub(crate) struct Setup {
    pub(crate) engine: EngineKind,
    pub(crate) threads: Option<NonZeroUsize>,
    pub(crate) budget: Budget,
    pub(crate) simd: Level,
    /// A window holds on to one generation while the next is made.
    pub(crate) is_watched: bool,
    #[cfg(feature = "gpu")]
    pub(crate) gpu: super::gpu::Choice,
}

impl Setup {
    pub(crate) fn new(options: &Options) -> Self {
        Self {
            engine: options.engine,
            threads: options.threads,
            budget: options.memory.map(Budget).unwrap_or_default(),
            simd: Level::new(),
            is_watched: false,
            #[cfg(feature = "gpu")]
            gpu: super::gpu::Choice { adapter: options.adapter.clone(), ..Default::default() },
        }
    }

    /// The same, but with `auto` in place of an engine that cannot run this topology.
    pub(crate) fn able_to_run(&self, topology: Topology) -> Self {
        let engine = if super::engines_for(topology).contains(&self.engine) { self.engine } else { EngineKind::Auto };
        Self { engine, ..self.clone() }
    }

    /// The bits for each cell that a dense engine needs.
    pub(super) fn planes_for(&self, world: &World) -> u64 {
        2 + u64::from(self.is_watched) + u64::from(!world.layers.obstacles.is_blank())
    }
}
