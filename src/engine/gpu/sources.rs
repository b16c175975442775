//! The engine's shaders, but for the stepping kernels, and the parameters that they share with it.

use std::ops::Range;

use crate::cells::soup::DENSITY_BITS;
use crate::gpu::bands::{BAND_SOURCE, PLANE_SOURCE, RESULTS, TALLY_SOURCE, for_each_plane};
use crate::uniform::uniform;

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
        /// Whether the tiles at the left and right never sleep, and those at the top and bottom. Stamps do not cross
        /// the seams of a glued grid.
        wakes_sides: u32,
        wakes_ends: u32,
    }
}

uniform! {
    /// What the dispatches of one submission hand on to each other.
    pub(super) struct SleepControl {
        /// The stamp of the event in progress, and how many before it wake a tile.
        stamp: u32,
        events: u32,
        /// The workgroups that are dispatched for each `LANES` tiles of the list, but for the step's.
        dispatches: u32,
        /// The dispatches of the step, the tiles that one of its workgroups takes, and its second side.
        steps: u32,
        step_tiles: u32,
        step_layers: u32,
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

/// The declarations that a shader needs to work on all the planes of a state.
pub(super) fn state_source(planes: usize) -> String {
    format!(
        "const PLANES = {planes};\n// A word of each plane, and a texel of each.\n\
         alias Cells = array<u32, PLANES>;\nalias Texels = array<vec4<u32>, PLANES>;\n"
    )
}

/// `read_all`, for a state that is in planes.
pub(super) fn read_source(planes: usize) -> String {
    for_each_plane(include_str!("../../../shaders/sources.wgsl"), planes)
}

/// `store_planes`, which writes some planes of a state.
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
