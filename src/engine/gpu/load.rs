//! Puts a layer on the device. A soup is made there, and never exists in main memory.

use std::sync::Arc;

use super::sources::{EngineShader, SoupParams};
use crate::cells::Plane;
use crate::error::Result;
use crate::gpu::bands::{BandShape, Bands, OBSTACLES, OWN_BUFFER, RESULT, SOURCE};
use crate::gpu::{Device, DevicePlane};

/// Fills the blank `plane` with the cells of `layer` that are not in `obstacles`. `scratch` is blank too, and is
/// left so if there are no obstacles.
pub(super) fn load(
    device: &Arc<Device>,
    layer: &Plane,
    obstacles: Option<&DevicePlane>,
    plane: &DevicePlane,
    scratch: &DevicePlane,
) -> Result<()> {
    let masks = obstacles.is_some().into();
    let seed = match layer {
        Plane::Soup(soup) => {
            SoupParams { chance: soup.chance, row_key: soup.keys[0], digit_key: soup.keys[1], copies: 0, masks }
        }
        _ if obstacles.is_none() => return plane.upload(layer),
        _ => scratch.upload(layer).map(|()| SoupParams { copies: 1, masks, ..SoupParams::default() })?,
    };
    let planes = [(SOURCE, scratch), (OBSTACLES, obstacles.unwrap_or(scratch)), (RESULT, plane)];
    let bands = Bands::new(device, &plane.layout, EngineShader::Soup.source(), BandShape::filling(&plane.layout, 4))?;
    bands.submit_all(&planes, &[(OWN_BUFFER, &device.uniform(&seed))], 0)?;
    device.execute(|encoder| plane.refresh_ghost_rows(encoder))
}
