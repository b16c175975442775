//! Puts a layer on the device. A soup is made there, and never exists in main memory.

use std::sync::Arc;

use wgpu::BindingResource::TextureView;

use crate::cells::Layer;
use crate::cells::soup::DENSITY_BITS;
use crate::error::Result;
use crate::gpu::bands::{BAND_SOURCE, Bands, OBSTACLES, OWN_BUFFER, RESULT, SOURCE};
use crate::gpu::{Device, DevicePlane};
use crate::uniform::uniform;

uniform! {
    struct SoupParams {
        chance: u32,
        row_key: u32,
        digit_key: u32,
        /// Whether the cells come from the source plane.
        copies: u32,
        /// Whether the obstacles are to be cleared.
        masks: u32,
    }
}

/// Fills the blank `plane` with the cells of `layer` that are not in `obstacles`. `scratch` is blank too, and is
/// left so if there are no obstacles.
pub(super) fn load(
    device: &Arc<Device>,
    layer: &Layer,
    obstacles: Option<&DevicePlane>,
    plane: &DevicePlane,
    scratch: &DevicePlane,
) -> Result<()> {
    let masks = obstacles.is_some().into();
    let seed = match layer {
        Layer::Soup(soup) => {
            SoupParams { chance: soup.chance, row_key: soup.keys[0], digit_key: soup.keys[1], copies: 0, masks }
        }
        _ if obstacles.is_none() => return plane.upload(layer),
        _ => scratch.upload(layer).map(|()| SoupParams { copies: 1, masks, ..SoupParams::default() })?,
    };
    let constants = format!("const DENSITY_BITS = {DENSITY_BITS}u;");
    let source = [&BAND_SOURCE, SoupParams::WGSL, &constants, include_str!("../../../shaders/soup.wgsl")].join("\n");
    Bands::new(device, &plane.layout, source)?.run_once([
        (SOURCE, TextureView(&scratch.view)),
        (OBSTACLES, TextureView(&obstacles.unwrap_or(scratch).view)),
        (RESULT, TextureView(&plane.view)),
        (OWN_BUFFER, device.uniform(&seed).as_entire_binding()),
    ])
}
