//! The family of stepping kernels. Which is fastest depends on the adapter's registers and instructions.

use std::fmt;
use std::str::FromStr;

use super::Device;
use super::bands::BAND_SOURCE;
use super::rule_source::rule_source;
use super::texel::TEXEL_CELLS;
use crate::engine::logic::Circuit;
use crate::error::{Error, Result, quoted};
use crate::world::{Grid, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variant {
    /// Generations in a pass, from 1 to 8. Each needs about 20 registers.
    pub(crate) depth: u32,
    /// Whether the circuit is the one for hardware with a three-input logic instruction.
    pub(crate) ternary: bool,
}

impl Variant {
    const FOR_HARDWARE: Self = Self { depth: 4, ternary: false };

    /// What runs until a calibration has found better.
    pub(super) fn default_for(device: &Device) -> Self {
        const NVIDIA: u32 = 0x10de;
        match device.adapter.get_info().vendor {
            // Its "registers" are the cache, and a texture access costs as much as many generations.
            _ if device.is_software() => Self { depth: 8, ternary: false },
            vendor => Self { ternary: vendor == NVIDIA, ..Self::FOR_HARDWARE },
        }
    }

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        [1, 2, 3, 4, 6, 8].into_iter().flat_map(|depth| [false, true].map(|ternary| Self { depth, ternary }))
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{}-{}", if self.ternary { "ternary" } else { "binary" }, self.depth))
    }
}

impl FromStr for Variant {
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
pub(crate) struct Shape {
    circuit: Circuit,
    wraps: bool,
    /// A torus whose seam needs the slower, general way of reading a halo.
    ragged: bool,
    pub(super) obstacles: bool,
}

impl Shape {
    pub(crate) fn of(world: &World, grid: Grid) -> Self {
        let wraps = world.topology.wraps();
        let ragged = wraps && (!grid.width.is_multiple_of(4) || grid.width % TEXEL_CELLS == 4);
        let obstacles = !world.layers.obstacles.is_blank();
        Self { circuit: Circuit::new(&world.rule), wraps, ragged, obstacles }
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
            if self.wraps { "torus" } else { "bounded" },
            if self.obstacles { "obstacles" } else { "clear" }
        )
    }

    /// The whole shader.
    pub(crate) fn source(&self, Variant { depth, ternary }: Variant) -> String {
        let Self { wraps, ragged, obstacles, .. } = self;
        let rule = if ternary { rule_source::<true>(&self.circuit) } else { rule_source::<false>(&self.circuit) };
        format!(
            "const DEPTH = {depth}u;\nconst WRAPS = {wraps};\nconst RAGGED = {ragged};\nconst OBSTACLES = {obstacles};\n\n{rule}{}\n{}",
            *BAND_SOURCE,
            include_str!("../../../shaders/step.wgsl")
        )
    }
}
