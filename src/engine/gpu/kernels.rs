//! The stepping kernels of one world, each compiled when it is first needed.

use std::collections::hash_map::{Entry, HashMap};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use wgpu::BindingResource::TextureView;

use super::bands::{Bands, OBSTACLES, RESULT, SOURCE};
use super::plane::Layout;
use super::{Device, Plane, Shape, Variant};
use crate::engine::ping_pong::PingPong;
use crate::error::Result;

pub(super) struct Kernels {
    device: Arc<Device>,
    layout: Layout,
    shape: Shape,
    pub(super) obstacles: Option<Arc<Plane>>,
    compiled: HashMap<Variant, Bands>,
}

impl Kernels {
    pub(super) fn new(device: &Arc<Device>, layout: Layout, shape: Shape, obstacles: Option<Arc<Plane>>) -> Self {
        Self { device: device.clone(), layout, shape, obstacles, compiled: HashMap::new() }
    }

    /// The obstacles, in a new and blank plane if there were none. The kernels then have to be compiled anew.
    pub(super) fn obstacle_plane(&mut self) -> Result<&Arc<Plane>> {
        match &mut self.obstacles {
            Some(plane) => Ok(plane),
            none => {
                let plane = none.insert(Arc::new(Plane::new(&self.device, self.layout)?));
                self.shape.obstacles = true;
                self.compiled.clear();
                Ok(plane)
            }
        }
    }

    /// Steps for about one submission, or one pass if that is longer, and at most `most` generations, which is
    /// not less than the variant's depth. Returns the generations made.
    pub(super) fn step(
        &mut self,
        variant: Variant,
        planes: &mut PingPong<Plane>,
        most: u32,
        cancel: &AtomicBool,
    ) -> Result<u32> {
        let bands = match self.compiled.entry(variant) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Bands::new(&self.device, &self.layout, self.shape.source(variant))?),
        };
        let back = planes.take_back(|| Plane::new(&self.device, self.layout))?;
        let front = planes.front();
        // A front that is on loan must not be written, and an odd number of passes ends in the back.
        let fitting = if Arc::strong_count(front) > 1 { 1 } else { bands.passes_at_once().min(most / variant.depth) };
        let passes = (fitting - 1) | 1;
        let bind = |source: &Plane, result: &Plane| {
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
