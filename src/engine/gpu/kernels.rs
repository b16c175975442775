//! The stepping kernels of one world, each compiled when it is first needed.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use wgpu::BindingResource::TextureView;

use super::variant::{KernelSpec, KernelVariant};
use crate::engine::ping_pong::PingPong;
use crate::error::Result;
use crate::gpu::bands::{Bands, OBSTACLES, RESULT, SOURCE};
use crate::gpu::{Device, DevicePlane, PlaneLayout};
use crate::memory::Budget;

pub(super) struct Kernels {
    device: Arc<Device>,
    layout: PlaneLayout,
    spec: KernelSpec,
    pub(super) obstacles: Option<Arc<DevicePlane>>,
    compiled: HashMap<KernelVariant, Bands>,
    budget: Budget,
}

impl Kernels {
    pub(super) fn new(
        device: &Arc<Device>,
        layout: PlaneLayout,
        spec: KernelSpec,
        obstacles: Option<Arc<DevicePlane>>,
        budget: Budget,
    ) -> Self {
        Self { device: device.clone(), layout, spec, obstacles, compiled: HashMap::new(), budget }
    }

    /// The obstacles, in a new and blank plane if there were none. The kernels then have to be compiled anew.
    pub(super) fn obstacle_plane(&mut self) -> Result<&Arc<DevicePlane>> {
        match &mut self.obstacles {
            Some(plane) => Ok(plane),
            none => {
                let plane = none.insert(Arc::new(DevicePlane::new(&self.device, self.layout, self.budget)?));
                self.spec.obstacles = true;
                self.compiled.clear();
                Ok(plane)
            }
        }
    }

    /// Steps for about one submission, or one pass if that is longer, and at most `most` generations, which is
    /// not less than the variant's depth. Returns the generations made.
    pub(super) fn step(
        &mut self,
        variant: KernelVariant,
        planes: &mut PingPong<DevicePlane>,
        most: u32,
        cancel: &AtomicBool,
    ) -> Result<u32> {
        let bands = match self.compiled.entry(variant) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Bands::new(&self.device, &self.layout, self.spec.source(variant))?),
        };
        // The plan has allowed for this plane.
        let back = planes.take_back(|| DevicePlane::new(&self.device, self.layout, self.budget.unlimited()))?;
        let front = planes.front();
        // A front that is on loan must not be written, and an odd number of passes ends in the back.
        let fitting = if Arc::strong_count(front) > 1 { 1 } else { bands.passes_at_once().min(most / variant.depth) };
        let passes = (fitting - 1) | 1;
        let bind = |source: &DevicePlane, result: &DevicePlane| {
            let obstacles = self.obstacles.as_deref().unwrap_or(source);
            bands.bind(
                [(SOURCE, source), (OBSTACLES, obstacles), (RESULT, result)]
                    .map(|(at, plane)| (at, TextureView(&plane.view))),
            )
        };
        let directions = [bind(front, &back), bind(&back, front)];
        let sequence: Vec<_> = directions.iter().cycle().take(passes as usize).collect();
        if bands.run(&sequence, cancel)? {
            planes.flip(back);
            Ok(passes * variant.depth)
        } else {
            planes.give_back(back);
            Ok(0)
        }
    }
}
