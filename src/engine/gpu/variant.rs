//! The shapes that the block kernel can be compiled in. Which is fastest depends on the adapter's registers, its
//! instructions and its memory.

use std::fmt;
use std::str::FromStr;

use crate::error::{Error, Result, quoted};

/// A shape of the block kernel. Its name is the kind of gates, then the rows, then `x2` if it is two texels wide, and
/// then the invocations unless they are 64: `binary-4`, or `ternary-8x2-128`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct KernelVariant {
    /// The number of rows in a block, which one invocation keeps in registers.
    pub(crate) rows: u32,
    /// The width of a block in texels: one or two.
    pub(crate) texels: u32,
    /// The number of invocations in a workgroup.
    pub(crate) invocations: u32,
    /// Whether the circuit is the one for hardware with a three-input logic instruction.
    pub(crate) ternary: bool,
}

impl KernelVariant {
    /// The most generations in one pass for each texel of a block's width. A texel's spare bits hold a halo of this
    /// many cells on each side, and each generation uses up one.
    pub(super) const TEXEL_DEPTH: u32 = 8;
    pub(super) const MOST_DEPTH: u32 = 2 * Self::TEXEL_DEPTH;
    const USUAL_INVOCATIONS: u32 = 64;
    const MOST_ROWS: u32 = 64;
    /// The most invocations in a workgroup, which is as many as every adapter allows.
    pub(super) const MOST_INVOCATIONS: u32 = 256;

    pub(super) const fn new(rows: u32, texels: u32, invocations: u32) -> Self {
        Self { rows, texels, invocations, ternary: false }
    }

    /// Returns the most generations that this variant can make in one pass, under a rule that reaches one column.
    pub(crate) fn depth(self) -> u32 {
        Self::TEXEL_DEPTH * self.texels
    }
}

impl fmt::Display for KernelVariant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gates = if self.ternary { "ternary" } else { "binary" };
        let texels = if self.texels > 1 { format!("x{}", self.texels) } else { String::new() };
        let invocations =
            if self.invocations == Self::USUAL_INVOCATIONS { String::new() } else { format!("-{}", self.invocations) };
        f.pad(&format!("{gates}-{}{texels}{invocations}", self.rows))
    }
}

impl FromStr for KernelVariant {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let parsed = || {
            let (gates, shape) = text.split_once('-')?;
            let (block, invocations) = match shape.split_once('-') {
                Some((block, invocations)) => (block, invocations.parse().ok()?),
                None => (shape, Self::USUAL_INVOCATIONS),
            };
            let (rows, texels) = block.strip_suffix("x2").map_or((block, 1), |rows| (rows, 2));
            let ternary = ["binary", "ternary"].iter().position(|&known| known == gates)? == 1;
            Some(Self { ternary, ..Self::new(rows.parse().ok()?, texels, invocations) })
        };
        let is_in_range = |variant: &Self| {
            (1..=Self::MOST_ROWS).contains(&variant.rows) && (1..=Self::MOST_INVOCATIONS).contains(&variant.invocations)
        };
        parsed().filter(is_in_range).ok_or_else(|| {
            Error::invalid(format!(
                "kernel {}: expected default, or a name such as binary-4 or ternary-8x2-128, \
                 with up to {} rows and {} invocations",
                quoted(text),
                Self::MOST_ROWS,
                Self::MOST_INVOCATIONS
            ))
        })
    }
}

#[test]
fn names_are_read_back_and_bad_ones_refused() {
    for name in ["binary-4", "ternary-16", "binary-8x2", "ternary-8x2-128", "binary-32-8"] {
        assert_eq!(name.parse::<KernelVariant>().unwrap().to_string(), name);
    }
    for name in ["binary", "binary-0", "binary-65", "unary-4", "binary-4x3", "binary-4-0", "binary-4-512", "binary-4-"]
    {
        assert!(name.parse::<KernelVariant>().is_err(), "{name}");
    }
}
