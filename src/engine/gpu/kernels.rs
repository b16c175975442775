//! The stepping kernels of one world, each compiled when it is first needed, and the submission of their passes.

use std::collections::HashMap;
use std::sync::Arc;

use super::queue::{Batch, PassQueue};
use super::sources::SleepControl;
use super::stamps::TileStamps;
use super::variant::{KernelSpec, KernelVariant};
use crate::error::Result;
use crate::gpu::bands::{BandCursor, Bands, OBSTACLES, RESULT, SOURCE};
use crate::gpu::{Device, DevicePlane, PlaneLayout};
use crate::memory::Budget;

/// A pass from the front to another plane, which may take several submissions.
pub(super) struct GpuPass {
    pub(super) variant: KernelVariant,
    pub(super) target: DevicePlane,
    /// Whether it writes which cells change, in place of the cells.
    pub(super) is_look_ahead: bool,
    /// If it covers only the tiles that are awake: which those are, and about what share.
    pub(super) listing: Option<(SleepControl, f64)>,
    pub(super) cursor: BandCursor,
}

pub(super) struct Kernels {
    device: Arc<Device>,
    layout: PlaneLayout,
    pub(super) spec: KernelSpec,
    pub(super) obstacles: Option<Arc<DevicePlane>>,
    pub(super) stamps: TileStamps,
    pub(super) queue: PassQueue,
    compiled: HashMap<(KernelVariant, bool), Bands>,
}

impl Kernels {
    pub(super) fn new(
        device: &Arc<Device>,
        layout: &PlaneLayout,
        spec: KernelSpec,
        obstacles: Option<Arc<DevicePlane>>,
    ) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            layout: layout.clone(),
            spec,
            obstacles,
            stamps: TileStamps::new(device, layout)?,
            queue: PassQueue::new(device, layout.texels(), TileStamps::count(layout)),
            compiled: HashMap::new(),
        })
    }

    /// Gives a world its first, blank plane of obstacles. The kernels then have to be compiled anew.
    pub(super) fn add_obstacles(&mut self, budget: Budget) -> Result<()> {
        self.obstacles = Some(Arc::new(DevicePlane::new(&self.device, &self.layout, budget)?));
        self.spec.obstacles = true;
        self.compiled.clear();
        Ok(())
    }

    pub(super) fn compile(&mut self, variant: KernelVariant, is_look_ahead: bool) -> Result<Bands> {
        if let Some(known) = self.compiled.get(&(variant, is_look_ahead)) {
            return Ok(known.clone());
        }
        let rows =
            Bands::filling_rows(&self.device, &self.layout, variant.relays()).max(variant.depth.next_multiple_of(4));
        let bands = Bands::new(&self.device, &self.layout, self.spec.source(variant, is_look_ahead), rows)?;
        let bands = if variant.relays() > 1 { bands.overlapping() } else { bands };
        self.compiled.insert((variant, is_look_ahead), bands.clone());
        Ok(bands)
    }

    /// Submits the next part of a pass. If a whole one is short, up to `most_passes` go back and forth between the
    /// front and the target. Returns how many passes that finishes: none, or an odd number.
    pub(super) fn submit(&mut self, front: &DevicePlane, pass: &mut GpuPass, most_passes: u32) -> Result<u32> {
        /// Recording more would keep the host for as long as the device takes.
        const MOST_DISPATCHES: u32 = 512;
        let mut kernel = self.compile(pass.variant, pass.is_look_ahead)?;
        if pass.listing.is_some() {
            kernel = kernel.with_rows(TileStamps::TILE_ROWS);
        }
        let fitting = self.queue.fitting_passes(pass.variant.depth, pass.listing.map(|(_, share)| share));
        let least = self.device.capacity() / 8;
        let (range, ends_pass) = kernel.take(&mut pass.cursor, ((fitting * kernel.count() as f64) as u64).max(least));
        let coverage = f64::from(range.count) / kernel.count() as f64;
        let most_passes = most_passes.min(if pass.listing.is_some() { MOST_DISPATCHES / 4 } else { MOST_DISPATCHES });
        let passes = if coverage < 1.0 { 1 } else { ((fitting as u32).clamp(1, most_passes) - 1) | 1 };

        let listed = pass.listing.map(|(control, _)| self.stamps.prepare(range, control)).transpose()?;
        let directions = [(front, &pass.target), (&pass.target, front)].into_iter().take(passes as usize);
        let directions: Vec<_> = directions
            .map(|(source, result)| {
                let planes =
                    [(SOURCE, source), (OBSTACLES, self.obstacles.as_deref().unwrap_or(source)), (RESULT, result)];
                let comparison = listed
                    .as_ref()
                    .filter(|_| !pass.is_look_ahead)
                    .map(|listed| listed.bind_comparison(source, result));
                (kernel.bind(range, listed.as_ref().map(|_| self.stamps.list()), &planes, &[]), comparison)
            })
            .collect();
        let submission = self.device.submit(size_of::<SleepControl>() as u64, |recording| {
            let mut compute = recording.timed_compute_pass(&self.device);
            for (bindings, comparison) in directions.iter().cycle().take(passes as usize) {
                match &listed {
                    Some(listed) => listed.record(recording, &mut compute, (&kernel, bindings), comparison.as_ref()),
                    None => kernel.dispatch(recording, &mut compute, range, bindings),
                }
            }
            drop(compute);
            listed.iter().for_each(|listed| listed.give_counts(recording));
            if ends_pass && !pass.is_look_ahead {
                pass.target.refresh_ghost_rows(&mut recording.encoder);
            }
        })?;
        let (is_listed, advances) = (listed.is_some(), !pass.is_look_ahead);
        self.queue.push(submission, Batch { variant: pass.variant, passes, coverage, is_listed, advances, ends_pass });
        Ok(if ends_pass { passes } else { 0 })
    }
}
