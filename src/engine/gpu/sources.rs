//! The engine's shaders, but for the stepping kernels, and the parameters that they share with it.

use crate::cells::soup::DENSITY_BITS;
use crate::gpu::bands::{BAND_SOURCE, PLANE_SOURCE, TALLY_SOURCE};
use crate::uniform::uniform;

/// The most generations in a pass that skips, and so how far a change is felt under a plain two-state rule.
pub(super) const REACH: u32 = 8;

/// Bindings, after those that all shaders have in common.
pub(super) const PARAMS: u32 = 8;
pub(super) const STAMPS: u32 = 9;
pub(super) const CONTROL: u32 = 10;

uniform! {
    pub(super) struct SoupParams {
        chance: u32,
        row_key: u32,
        digit_key: u32,
        /// Whether the cells come from the source plane.
        copies: u32,
        /// Whether the obstacles are to be cleared.
        masks: u32,
    }
}

uniform! {
    pub(super) struct SummaryParams {
        level: u32,
        row_words: u32,
    }
}

uniform! {
    pub(super) struct SleepParams {
        tile_rows: u32,
        /// How far a change is felt in one pass.
        reach: i32,
        /// Whether the tiles at the edges never sleep, because stamps do not cross the joins of a glued grid.
        wakes_edges: u32,
    }
}

uniform! {
    /// What the dispatches of one submission hand on to each other.
    pub(super) struct SleepControl {
        /// The stamp of the event in progress, and how many before it wake a tile.
        stamp: u32,
        events: u32,
        /// The workgroups that are dispatched for each one that covers the list.
        dispatches: u32,
        /// Tiles: those listed so far for this pass, those stepped in all passes, and those disturbed in this one.
        listed: u32,
        stepped: u32,
        disturbed: u32,
    }
}

uniform! {
    pub(super) struct EditParams {
        /// The rectangle's first texel, the texels from one of its rows to the next, and those in all.
        left: u32,
        top: u32,
        pitch: u32,
        count: u32,
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum EngineShader {
    Soup,
    Census,
    Summary,
    Wake,
    Launch,
    Compare,
    Edit,
}

impl EngineShader {
    #[cfg(test)]
    pub(crate) const ALL: [Self; 7] =
        [Self::Soup, Self::Census, Self::Summary, Self::Wake, Self::Launch, Self::Compare, Self::Edit];

    pub(crate) fn source(self) -> String {
        let constants = format!("const DENSITY_BITS = {DENSITY_BITS}u;");
        let scramble = include_str!("../../../shaders/scramble.wgsl");
        let control = ["listed", "disturbed"].iter().fold(SleepControl::WGSL.to_owned(), |source, field| {
            source.replace(&format!("{field}: u32"), &format!("{field}: atomic<u32>"))
        });
        let stamps = &[SleepParams::WGSL, &control, include_str!("../../../shaders/stamps.wgsl")].concat();
        let parts: &[&str] = match self {
            Self::Soup => &[&BAND_SOURCE, SoupParams::WGSL, scramble, include_str!("../../../shaders/soup.wgsl")],
            Self::Census => &[&BAND_SOURCE, scramble, include_str!("../../../shaders/census.wgsl")],
            Self::Summary => &[&BAND_SOURCE, SummaryParams::WGSL, include_str!("../../../shaders/summary.wgsl")],
            Self::Wake => &[&BAND_SOURCE, stamps, include_str!("../../../shaders/wake.wgsl")],
            Self::Launch => &[&BAND_SOURCE, stamps, include_str!("../../../shaders/launch.wgsl")],
            Self::Compare => &[&BAND_SOURCE, stamps, include_str!("../../../shaders/compare.wgsl")],
            Self::Edit => {
                &[&PLANE_SOURCE, &TALLY_SOURCE, EditParams::WGSL, stamps, include_str!("../../../shaders/edit.wgsl")]
            }
        };
        [constants, parts.join("\n")].join("\n")
    }
}
