//! The names of the engines. They are apart from `engine/`, because an error may recommend one.

use std::fmt;

/// A way of stepping a world. All give the same cells.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum EngineKind {
    /// Whichever is fastest for the world, which may change during a run.
    #[default]
    Auto,
    /// A compute shader, for a torus or a bounded grid.
    Gpu,
    /// SIMD on all cores, for a torus or a bounded grid.
    Cpu,
    /// A growing matrix of tiles, for chaos on the unbounded plane.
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

    /// Whether the engine holds every cell of a grid.
    pub(crate) fn is_dense(self) -> bool {
        matches!(self, Self::Gpu | Self::Cpu)
    }

    /// Such as "gpu, cpu or hashlife".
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
