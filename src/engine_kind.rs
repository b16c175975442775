//! [`EngineKind`], which names the engines. It lives outside `engine/` because an error, which is a lower layer, may
//! recommend an engine.

use std::fmt;

/// A method of stepping a world. Every engine gives the same cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Uses whichever engine is fastest for the world, and may change engine during a run.
    #[default]
    Auto,
    /// Steps a finite grid with a compute shader on a graphics device.
    Gpu,
    /// Steps a finite grid with SIMD instructions on all the processor's cores.
    Cpu,
    /// Steps a growing matrix of tiles, which suits chaos on the unbounded plane.
    Tiles,
    /// Hashlife, for regular or sparse patterns in any world.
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

    /// Whether the engine stores every cell of a finite grid, however few are alive.
    pub(crate) fn is_dense(self) -> bool {
        matches!(self, Self::Gpu | Self::Cpu)
    }

    /// Lists engines as alternatives for a message, such as "gpu, cpu or hashlife".
    pub(crate) fn any_of(engines: &[Self]) -> String {
        match engines {
            [] => String::new(),
            [only] => only.name().into(),
            [first, last] => format!("{first} or {last}"),
            [first, rest @ ..] => format!("{first}, {}", Self::any_of(rest)),
        }
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
