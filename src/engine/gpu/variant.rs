//! The family of stepping kernels. Which is fastest depends on the adapter's registers and instructions.

use std::fmt;
use std::str::FromStr;

use crate::cells::Grid;
use crate::circuit::Circuit;
use crate::circuit::wgsl::rule_source;
use crate::error::{Error, Result, quoted};
use crate::gpu::bands::BAND_SOURCE;
use crate::gpu::{Device, TEXEL_CELLS};
use crate::world::{Boundary, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct KernelVariant {
    /// Generations in a pass. Up to 8 they are all in one invocation, where each needs about 20 registers.
    pub(crate) depth: u32,
    /// Whether the circuit is the one for hardware with a three-input logic instruction.
    pub(crate) ternary: bool,
}

impl KernelVariant {
    /// The depth of the kernel whose invocations hand rows on to each other, and how many share a column.
    const RELAY: (u32, u32) = (16, 4);
    /// From this size the planes are well beyond a card's cache, and bands are tall enough for the relay's halo.
    const LEAST_RELAY_CELLS: u64 = 1 << 28;

    /// What runs on hardware until a calibration has found better.
    pub(crate) fn default_for(grid: Grid) -> Self {
        Self { depth: if grid.cells() >= Self::LEAST_RELAY_CELLS { Self::RELAY.0 } else { 4 }, ternary: false }
    }

    pub(super) fn default_on(device: &Device, grid: Grid) -> Self {
        const NVIDIA: u32 = 0x10de;
        match device.adapter.get_info().vendor {
            // Software has no limit on registers, and a texture access costs it as much as many generations.
            _ if device.is_software() => Self { depth: 8, ternary: false },
            vendor => Self { ternary: vendor == NVIDIA, ..Self::default_for(grid) },
        }
    }

    /// The invocations that share a column.
    pub(super) fn relays(self) -> u32 {
        if self.depth == Self::RELAY.0 { Self::RELAY.1 } else { 1 }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [1, 2, 3, 4, 6, 8, Self::RELAY.0]
            .into_iter()
            .flat_map(|depth| [false, true].map(|ternary| Self { depth, ternary }))
    }
}

impl fmt::Display for KernelVariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}-{}", if self.ternary { "ternary" } else { "binary" }, self.depth))
    }
}

impl FromStr for KernelVariant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Self::all().find(|variant| variant.to_string() == text).ok_or_else(|| {
            let names: Vec<String> = Self::all().map(|variant| variant.to_string()).collect();
            Error::invalid(format!("kernel {}: expected default or one of {}", quoted(text), names.join(", ")))
        })
    }
}

/// All that a kernel needs to know of its world when it is compiled.
pub(crate) struct KernelSpec {
    circuit: Circuit,
    boundary: Boundary,
    /// A torus whose seam needs the slower, general way of reading a halo.
    ragged: bool,
    /// Whether the columns at a seam are wide enough to be the halo of a relay.
    allows_relay: bool,
    /// Grids of one class are within a factor of four in size.
    size_class: u32,
    pub(super) obstacles: bool,
}

impl KernelSpec {
    pub(crate) fn of(world: &World, grid: Grid) -> Self {
        let boundary = world.topology().boundary();
        let ragged = boundary == Boundary::Periodic && (!grid.width.is_multiple_of(4) || grid.width % TEXEL_CELLS == 4);
        let obstacles = world.has_obstacles();
        /// A column that is only halo loses 4 cells in each of two relays, and must still give the last relay 4.
        const NARROWEST_HALO_COLUMN: u32 = 12;
        let last_column = (grid.width - 1) % TEXEL_CELLS + 1;
        let allows_relay = boundary == Boundary::Dead || (!ragged && last_column >= NARROWEST_HALO_COLUMN);
        let size_class = grid.cells().ilog2() / 2;
        Self { circuit: Circuit::new(&world.rule()), boundary, ragged, allows_relay, size_class, obstacles }
    }

    /// Whether a kernel gives the right cells for this world.
    pub(crate) fn allows(&self, variant: KernelVariant) -> bool {
        self.allows_relay || variant.relays() == 1
    }

    /// The same kernel, or a shallower one if that is not allowed.
    pub(crate) fn nearest_allowed(&self, variant: KernelVariant) -> KernelVariant {
        if self.allows(variant) { variant } else { KernelVariant { depth: 4, ..variant } }
    }

    /// A general circuit is so long that memory does not limit it, and a deep one takes seconds to compile.
    pub(super) fn useful_depth(&self) -> u32 {
        if matches!(self.circuit, Circuit::General(_)) { 1 } else { u32::MAX }
    }

    /// Worlds with the same description are best served by the same variant.
    pub(super) fn description(&self) -> String {
        let rule = if matches!(self.circuit, Circuit::Life) { "life" } else { "other" };
        format!(
            "{rule} {} {} size {}",
            match self.boundary {
                Boundary::Periodic => "torus",
                Boundary::Dead => "bounded",
            },
            if self.obstacles { "obstacles" } else { "clear" },
            self.size_class
        )
    }

    /// Fails if the driver cannot compile a kernel.
    #[cfg(feature = "cli")]
    pub(crate) fn compiles(&self, device: &Device, variant: KernelVariant) -> Result<()> {
        device.pipeline(self.source(variant, false)).map(drop)
    }

    /// The whole shader. With `changes`, it writes which cells have changed.
    pub(crate) fn source(&self, variant: KernelVariant, changes: bool) -> String {
        let (wraps, Self { ragged, obstacles, .. }) = (self.boundary == Boundary::Periodic, self);
        let (depth, relays) = (variant.depth, variant.relays());
        let rule =
            if variant.ternary { rule_source::<true>(&self.circuit) } else { rule_source::<false>(&self.circuit) };
        format!(
            "const DEPTH = {depth}u;\nconst RELAYS = {relays}u;\nconst WRAPS = {wraps};\nconst RAGGED = {ragged};\n\
             const OBSTACLES = {obstacles};\nconst CHANGES = {changes};\n\n{rule}{}\n{}",
            *BAND_SOURCE,
            include_str!("../../../shaders/step.wgsl")
        )
    }
}
