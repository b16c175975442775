//! The sources of the engine's shaders other than the stepping kernels, the WGSL that all kernels share, and the
//! structs that the shaders have in common with the host.

use std::ops::Range;

use crate::cells::soup::DENSITY_BITS;
use crate::gpu::bands::{BAND_SOURCE, PLANE_SOURCE, RESULTS, TALLY_SOURCE, for_each_plane};
use crate::uniform::uniform;

/// The engine's own binding numbers, which follow those in `gpu/bands.rs`.
pub(super) const PARAMS: u32 = 8;
pub(super) const STAMPS: u32 = 9;
pub(super) const CONTROL: u32 = 10;

uniform! {
    pub(super) struct SoupParams {
        chance: u32,
        row_key: u32,
        digit_key: u32,
        /// 1 if the cells are copied from the source plane, and 0 if they are a soup.
        copies: u32,
        /// 1 if the cells under obstacles are to be cleared.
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
        /// The distance in cells that a change can travel in one pass.
        reach: i32,
        /// 1 if the tiles at the left and right edges are never skipped. `wakes_ends` says the same of the top and
        /// bottom. This is set for the twisted or shifted edges of a glued grid, because a change on one side of such
        /// an edge does not wake the tiles on the other.
        wakes_sides: u32,
        wakes_ends: u32,
    }
}

uniform! {
    /// The state that the dispatches of one submission hand on to each other, while they list and step the *awake*
    /// tiles, which are those near a recent change.
    pub(super) struct SleepControl {
        /// The number of the latest event (a pass or an edit). Each tile is stamped with the number of the last event
        /// that changed a cell near it, and is awake if that is among the last `events` events.
        stamp: u32,
        events: u32,
        /// How many workgroups run for every `LANES` awake tiles to compare planes and to count long-range neighbours.
        /// `shaders/launch.wgsl` needs this to work out how many workgroups should finish in all.
        dispatches: u32,
        /// The number of dispatches of the stepping kernel. One of its workgroups takes `step_tiles` tiles, and
        /// `step_layers` is its size in the y dimension.
        steps: u32,
        step_tiles: u32,
        step_layers: u32,
        /// Three counts of tiles: `listed` have been found awake so far for this pass, `stepped` have been stepped in
        /// all the submission's passes, and `disturbed` are near a cell that this pass has changed.
        listed: u32,
        stepped: u32,
        disturbed: u32,
    }
}

uniform! {
    pub(super) struct EditParams {
        /// The column and row of the rectangle's first texel. In the buffer its rows are `pitch` texels apart, and it
        /// has `count` texels in all.
        left: u32,
        top: u32,
        pitch: u32,
        count: u32,
    }
}

/// Returns the WGSL declarations that a shader needs to work on all the planes of a state.
pub(super) fn state_source(planes: usize) -> String {
    format!(
        "const PLANES = {planes};\n// A word of each plane, and a texel of each.\n\
         alias Cells = array<u32, PLANES>;\nalias Texels = array<vec4<u32>, PLANES>;\n"
    )
}

/// Returns the WGSL of `read_all`, which reads one texel from each plane of a state.
pub(super) fn read_source(planes: usize) -> String {
    for_each_plane(include_str!("../../../shaders/sources.wgsl"), planes)
}

/// Returns the WGSL of `store_planes`, which writes one texel to each of the planes in `written`.
pub(super) fn store_source(written: Range<usize>) -> String {
    let binding = |plane| {
        format!(
            "@group(0) @binding({RESULTS} + {plane}) var result{plane}: texture_storage_2d_array<rgba32uint, write>;\n"
        )
    };
    let store = |plane| format!("    textureStore(result{plane}, place.xy, place.z, texels[{plane}]);\n");
    format!(
        "{}\nfn store_planes(column: u32, row: u32, texels: Texels) {{\n    let place = locate(column, row);\n{}}}\n",
        written.clone().map(binding).collect::<String>(),
        written.map(store).collect::<String>()
    )
}

/// The engine's shaders that are the same under every rule.
#[derive(Debug, Clone, Copy)]
pub(crate) enum EngineShader {
    Soup,
    Population,
    Summary,
    Wake,
    Launch,
    Compare,
    Edit,
}

impl EngineShader {
    #[cfg(test)]
    pub(crate) const ALL: [Self; 7] =
        [Self::Soup, Self::Population, Self::Summary, Self::Wake, Self::Launch, Self::Compare, Self::Edit];

    pub(crate) fn source(self) -> String {
        let constants = format!("const DENSITY_BITS = {DENSITY_BITS}u;");
        let scramble = include_str!("../../../shaders/scramble.wgsl");
        let control = ["listed", "disturbed"].iter().fold(SleepControl::WGSL.to_owned(), |source, field| {
            source.replace(&format!("{field}: u32"), &format!("{field}: atomic<u32>"))
        });
        let stamps = &[SleepParams::WGSL, &control, include_str!("../../../shaders/stamps.wgsl")].concat();
        let parts: &[&str] = match self {
            Self::Soup => &[&BAND_SOURCE, SoupParams::WGSL, scramble, include_str!("../../../shaders/soup.wgsl")],
            Self::Population => &[&BAND_SOURCE, scramble, include_str!("../../../shaders/population.wgsl")],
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
