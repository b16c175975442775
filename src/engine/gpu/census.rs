//! Population and bounds, counted on the device so that only six words come back.

use std::sync::Arc;

use num_bigint::BigUint;

use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::error::Result;
use crate::gpu::bands::{BAND_SOURCE, Bands, OWN_BUFFER, SOURCE};
use crate::gpu::{Device, DevicePlane, PlaneLayout};

type Totals = [u32; 6];

pub(super) struct Counter {
    device: Arc<Device>,
    bands: Bands,
}

impl Counter {
    pub(super) fn new(device: &Arc<Device>, layout: &PlaneLayout) -> Result<Self> {
        let source = [&BAND_SOURCE, include_str!("../../../shaders/census.wgsl")].join("\n");
        Ok(Self { device: device.clone(), bands: Bands::new(device, layout, source)? })
    }

    pub(super) fn measure(&self, plane: &DevicePlane) -> Result<(BigUint, Option<Rect>)> {
        const SIZE: u64 = size_of::<Totals>() as u64;
        let totals = self.device.buffer(SIZE, wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC);
        self.bands.run_once([
            (SOURCE, wgpu::BindingResource::TextureView(&plane.view)),
            (OWN_BUFFER, totals.as_entire_binding()),
        ])?;
        let bytes = self
            .device
            .read_back(SIZE, |encoder, buffer| encoder.copy_buffer_to_buffer(&totals, 0, buffer, 0, SIZE))?;
        let [low, high, not_left, not_top, right, bottom]: Totals = bytemuck::pod_read_unaligned(&bytes);
        let population = u64::from(high) << 32 | u64::from(low);
        let corner = plane.layout.grid().corner();
        let bounds =
            || Rect::spanning(corner.plus(&Point::new(!not_left, !not_top)), &corner.plus(&Point::new(right, bottom)));
        Ok((population.into(), (population > 0).then(bounds)))
    }
}
