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
    /// Generations in a pass, from 1 to 8. Each needs about 20 registers.
    pub(crate) depth: u32,
    /// Whether the circuit is the one for hardware with a three-input logic instruction.
    pub(crate) ternary: bool,
}

impl KernelVariant {
    const FOR_HARDWARE: Self = Self { depth: 4, ternary: false };

    /// What runs until a calibration has found better.
    pub(super) fn default_for(device: &Device) -> Self {
        const NVIDIA: u32 = 0x10de;
        match device.adapter.get_info().vendor {
            // Software has no limit on registers, and a texture access costs it as much as many generations.
            _ if device.is_software() => Self { depth: 8, ternary: false },
            vendor => Self { ternary: vendor == NVIDIA, ..Self::FOR_HARDWARE },
        }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [1, 2, 3, 4, 6, 8].into_iter().flat_map(|depth| [false, true].map(|ternary| Self { depth, ternary }))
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
        let default = (text == "default").then_some(Self::FOR_HARDWARE);
        default.or_else(|| Self::all().find(|variant| variant.to_string() == text)).ok_or_else(|| {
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
    pub(super) obstacles: bool,
}

impl KernelSpec {
    pub(crate) fn of(world: &World, grid: Grid) -> Self {
        let boundary = world.topology().boundary();
        let ragged = boundary == Boundary::Periodic && (!grid.width.is_multiple_of(4) || grid.width % TEXEL_CELLS == 4);
        let obstacles = !world.cells().obstacles.is_blank();
        Self { circuit: Circuit::new(&world.rule()), boundary, ragged, obstacles }
    }

    /// A general circuit is so long that memory does not limit it, and a deep one takes seconds to compile.
    pub(super) fn useful_depth(&self) -> u32 {
        if matches!(self.circuit, Circuit::General(_)) { 1 } else { u32::MAX }
    }

    /// Worlds with the same description are best served by the same variant.
    pub(super) fn description(&self) -> String {
        let rule = if matches!(self.circuit, Circuit::Life) { "life" } else { "other" };
        format!(
            "{rule} {} {}",
            match self.boundary {
                Boundary::Periodic => "torus",
                Boundary::Dead => "bounded",
            },
            if self.obstacles { "obstacles" } else { "clear" }
        )
    }

    /// The whole shader.
    pub(crate) fn source(&self, KernelVariant { depth, ternary }: KernelVariant) -> String {
        let (wraps, Self { ragged, obstacles, .. }) = (self.boundary == Boundary::Periodic, self);
        let rule = if ternary { rule_source::<true>(&self.circuit) } else { rule_source::<false>(&self.circuit) };
        format!(
            "const DEPTH = {depth}u;\nconst WRAPS = {wraps};\nconst RAGGED = {ragged};\nconst OBSTACLES = {obstacles};\n\n{rule}{}\n{}",
            *BAND_SOURCE,
            include_str!("../../../shaders/step.wgsl")
        )
    }
}
