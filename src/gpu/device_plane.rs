//! A plane on a graphics device: one bit for each cell of a grid, in textures.

use std::sync::Arc;

use super::device::{Device, texture_descriptor};
use super::plane_layout::{PlaneLayout, SlabLayout};
use crate::error::Result;
use crate::memory::{Budget, Lease};

pub(crate) struct Slab {
    pub(crate) layout: SlabLayout,
    pub(super) texture: wgpu::Texture,
    pub(crate) view: wgpu::TextureView,
}

impl Slab {
    pub(super) fn at(&self, origin: wgpu::Origin3d) -> wgpu::TexelCopyTextureInfo<'_> {
        wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() }
    }
}

/// Frees the texture at once. A browser would otherwise keep it until its next garbage collection.
#[cfg(browser)]
impl Drop for Slab {
    fn drop(&mut self) {
        self.texture.destroy();
    }
}

pub(crate) struct DevicePlane {
    pub(crate) layout: PlaneLayout,
    pub(crate) device: Arc<Device>,
    pub(crate) slabs: Vec<Slab>,
    _lease: Lease,
}

impl DevicePlane {
    /// Allocates a plane of dead cells.
    pub(crate) fn new(device: &Arc<Device>, layout: &PlaneLayout, budget: Budget) -> Result<Self> {
        use wgpu::TextureUsages as Usage;
        let mut lease = budget.lease();
        lease.grow_to(layout.bytes())?;
        let usage = Usage::TEXTURE_BINDING | Usage::STORAGE_BINDING | Usage::COPY_SRC | Usage::COPY_DST;
        let slab = |&layout: &SlabLayout| {
            let descriptor = texture_descriptor(layout.size(), wgpu::TextureFormat::Rgba32Uint, usage);
            let texture = device.allocate(|raw| raw.create_texture(&descriptor))?;
            Ok(Slab { layout, view: texture.create_view(&Default::default()), texture })
        };
        let slabs = layout.slabs().iter().map(slab).collect::<Result<_>>()?;
        Ok(Self { layout: layout.clone(), device: device.clone(), slabs, _lease: lease })
    }

    /// Allocates another plane of dead cells for the same grid.
    pub(crate) fn blank_like(&self, budget: Budget) -> Result<Self> {
        Self::new(&self.device, &self.layout, budget)
    }

    /// Brings the *ghost rows* up to date. A large plane is split into several textures, called slabs, and each keeps a
    /// copy of the nearest rows of its neighbours. Anything that writes the plane must end with this.
    pub(crate) fn refresh_ghost_rows(&self, encoder: &mut wgpu::CommandEncoder) {
        for (upper, lower) in self.slabs.iter().zip(self.slabs.iter().cycle().skip(1)) {
            let (ghost, own) = (upper.layout.ghost_rows, upper.layout.own_rows());
            for row in 0..ghost {
                copy_row(encoder, upper, own + row, lower, row);
                copy_row(encoder, lower, ghost + row, upper, ghost + own + row);
            }
        }
    }
}

/// Copies one row from a slab to another. Rows are counted from the first that each slab stores.
fn copy_row(encoder: &mut wgpu::CommandEncoder, from: &Slab, from_row: u32, to: &Slab, to_row: u32) {
    for source in from.layout.pages_of(0..from.layout.columns, from_row..from_row + 1) {
        for target in to.layout.pages_of(source.columns.clone(), to_row..to_row + 1) {
            let origin =
                wgpu::Origin3d { x: source.origin.x + target.columns.start - source.columns.start, ..source.origin };
            let size = wgpu::Extent3d { width: target.columns.len() as u32, height: 1, depth_or_array_layers: 1 };
            encoder.copy_texture_to_texture(from.at(origin), to.at(target.origin), size);
        }
    }
}
