//! The family of stepping kernels. Which is fastest depends on the adapter's registers and instructions.

use std::fmt;
use std::str::FromStr;

use crate::cells::Grid;
use crate::error::{Error, Result, quoted};
use crate::gpu::Device;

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

    /// What runs on hardware until the tuner has found better.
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
