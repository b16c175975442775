//! Chooses each pass of the `gpu` engine, submits it, and learns from those that the device has finished.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::kernels::{GpuPass, Kernels, PassPurpose};
use super::scratch::ScratchRun;
use super::sources::{REACH, SleepControl};
use super::stamps::TileStamps;
use super::tuner::Tuner;
use super::variant::KernelVariant;
use crate::engine::changes::LOOK_AHEAD;
use crate::engine::options::{Purpose, Setup};
use crate::engine::ping_pong::{PingPong, Spares};
use crate::engine::run::{Effort, RunControl};
use crate::engine::sleep::SleepSchedule;
use crate::error::Result;
use crate::gpu::DevicePlane;
use crate::gpu::bands::BandCursor;
use crate::memory::Budget;
use crate::world::World;

/// The share of the tiles above which stepping them all is quicker.
const MOST_AWAKE: f64 = 0.45;
/// Below this share it is worth compiling the kernel under which periods 3 and 6 sleep too.
const FEW_AWAKE: f64 = 0.1;
/// On hardware, a smaller grid is stepped in less time than the three further dispatches of skipping take.
const LEAST_CELLS_TO_SKIP: u64 = 1 << 24;

pub(super) struct Stepper {
    pub(super) planes: PingPong<DevicePlane>,
    pub(super) changes: Spares<DevicePlane>,
    pub(super) kernels: Kernels,
    pub(super) schedule: SleepSchedule,
    pub(super) may_wait: bool,
    /// For planes.
    pub(super) budget: Budget,
    /// Of the submissions that have finished, since it was last taken.
    pub(super) effort: Effort,
    tuner: Tuner,
    fixed_kernel: Option<KernelVariant>,
    in_progress: Option<GpuPass>,
    /// Made when the general kernel first looks ahead.
    scratch: Option<ScratchRun>,
    /// The share of the tiles that the last stamped pass to finish disturbed.
    disturbed: f64,
    /// The same for the parts of the next that have finished.
    disturbed_so_far: f64,
    /// Cell updates that the shallowest kernel may still make, to spare a small job from compiling a deep one.
    shallow_allowance: u64,
}

impl Stepper {
    pub(super) fn new(
        planes: PingPong<DevicePlane>,
        changes: Spares<DevicePlane>,
        kernels: Kernels,
        (budget, world): (Budget, &World),
        setup: &Setup,
    ) -> Self {
        let DevicePlane { device, layout, .. } = &**planes.live();
        let gains = device.is_software() || layout.grid().cells() >= LEAST_CELLS_TO_SKIP || setup.kernel.is_some();
        Self {
            schedule: SleepSchedule::new(setup.skips && gains && TileStamps::fit(device, layout), MOST_AWAKE, world),
            tuner: Tuner::new(device, &kernels.spec, layout.grid(), setup.kernel),
            fixed_kernel: setup.kernel,
            may_wait: setup.purpose != Purpose::Document,
            budget,
            effort: Effort::default(),
            in_progress: None,
            scratch: None,
            disturbed: 1.0,
            disturbed_so_far: 0.0,
            shallow_allowance: if setup.kernel.is_some() { 0 } else { 1 << 28 },
            planes,
            changes,
            kernels,
        }
    }

    pub(super) fn add_obstacles(&mut self) -> Result<()> {
        self.kernels.add_obstacles(self.budget)?;
        let front = self.planes.live();
        self.tuner = Tuner::new(&front.device, &self.kernels.spec, front.layout.grid(), self.fixed_kernel);
        Ok(())
    }

    /// Gives up any pass that has not been submitted whole.
    pub(super) fn drop_pass(&mut self) {
        self.scratch.iter_mut().for_each(ScratchRun::restart);
        match self.in_progress.take() {
            Some(pass) if pass.purpose == PassPurpose::Changes => {
                pass.targets.into_iter().for_each(|plane| self.changes.put(Arc::new(plane), None))
            }
            // Its stamps are those of the next event, so they wake more tiles than they need to, and no fewer.
            Some(pass) => self.planes.put_back(pass.targets),
            None => {}
        }
    }

    pub(super) fn free_spare_memory(&mut self) {
        self.drop_pass();
        self.planes.free_spares();
        self.changes.clear();
        self.scratch = None;
    }

    /// Records an edit, which may have woken any number of tiles.
    pub(super) fn record_edit(&mut self) {
        self.schedule.record_event(true);
        self.disturbed = self.disturbed.max(MOST_AWAKE);
    }

    /// Makes one submission toward `run`.
    pub(super) fn step(&mut self, run: &mut RunControl) -> Result<()> {
        let most = run.remaining_up_to(u32::MAX);
        if run.is_cancelled()
            || self
                .in_progress
                .as_ref()
                .is_none_or(|pass| pass.purpose != PassPurpose::Advance || pass.variant.depth > most)
        {
            self.drop_pass();
        }
        if run.is_cancelled() {
            return Ok(());
        }
        self.make_room()?;
        let mut pass = self.in_progress.take().map_or_else(|| self.next_pass(most, run.is_odd()), Ok)?;
        let (depth, is_stamped) = (pass.variant.depth, pass.listing.is_some());
        let is_probe = is_stamped && self.disturbed > MOST_AWAKE;
        // A front that is on loan must not be written.
        let most_passes = if is_probe || self.planes.fronts.iter().any(|front| Arc::strong_count(front) > 1) {
            1
        } else {
            most / depth
        };
        let passes = self.kernels.submit(&self.planes.sources(), &mut pass, most_passes)?;
        if passes == 0 {
            self.in_progress = Some(pass);
            return Ok(());
        }
        (0..passes).for_each(|_| self.schedule.record_pass(depth, is_stamped));
        self.planes.flip(pass.targets, self.schedule.now() - 1);
        if is_probe {
            // Its answer comes later. Until then, the last one stands.
            self.schedule.record_share(self.disturbed);
        }
        self.shallow_allowance = self.shallow_allowance.saturating_sub(self.pass_cells() * u64::from(passes * depth));
        run.completed(passes * depth);
        Ok(())
    }

    /// Submits a pass that writes the active cells, and returns their plane. Absent if it is cancelled.
    pub(super) fn look_ahead(&mut self, is_odd: bool, cancel: &AtomicBool) -> Result<Option<Arc<DevicePlane>>> {
        loop {
            if cancel.load(Ordering::Relaxed) {
                return Ok(None);
            }
            if self.in_progress.as_ref().is_some_and(|pass| pass.purpose == PassPurpose::Advance) {
                self.drop_pass();
            }
            self.make_room()?;
            let finished =
                if self.kernels.spec.is_general() { self.step_scratch(is_odd)? } else { self.write_changes(is_odd)? };
            if let Some(plane) = finished.map(Arc::new) {
                self.changes.put(plane.clone(), Some(self.schedule.now()));
                return Ok(Some(plane));
            }
        }
    }

    /// Makes one submission, and gives the plane of active cells if that was the last.
    fn write_changes(&mut self, is_odd: bool) -> Result<Option<DevicePlane>> {
        let mut pass = self.in_progress.take().map_or_else(|| self.next_look_ahead(is_odd), Ok)?;
        if self.kernels.submit(&self.planes.sources(), &mut pass, 1)? > 0 {
            return Ok(pass.targets.pop());
        }
        self.in_progress = Some(pass);
        Ok(None)
    }

    /// The same under the general kernel.
    fn step_scratch(&mut self, is_odd: bool) -> Result<Option<DevicePlane>> {
        let present = self.planes.sources();
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(ScratchRun::new(&present, self.budget)?),
        };
        if !scratch.step(&mut self.kernels, &present, is_odd)? {
            return Ok(None);
        }
        let taken = self.changes.take(|| DevicePlane::new(&present[0].device, &present[0].layout, self.budget));
        let (changes, _) = taken.inspect_err(|_| scratch.restart())?;
        scratch.finish(&present, &changes).map(|()| Some(changes))
    }

    /// Learns from the submissions that have finished.
    pub(super) fn collect(&mut self) -> Result<()> {
        let cells = self.planes.live().layout.grid().cells() as f64;
        while let Some(finished) = self.kernels.queue.take_finished()? {
            let (batch, generations) = (finished.batch, finished.stepped * f64::from(finished.batch.variant.depth));
            let cell_updates = if batch.advances { generations * cells } else { 0.0 };
            self.effort.add(Effort { cell_updates, device_time: finished.time });
            match finished.measured_time {
                _ if !batch.advances => {}
                _ if batch.is_listed => self.record_disturbed(finished.disturbed, batch.ends_pass),
                Some(time) => self.tuner.record(batch.variant, generations, time),
                None => {}
            }
        }
        Ok(())
    }

    fn record_disturbed(&mut self, share: f64, ends_pass: bool) {
        self.disturbed_so_far += share;
        if ends_pass {
            let (before, share) = (self.disturbed, self.disturbed_so_far);
            (self.disturbed, self.disturbed_so_far) = (share, 0.0);
            if before.min(share) <= MOST_AWAKE {
                self.schedule.record_share(share);
            }
        }
    }

    fn make_room(&mut self) -> Result<()> {
        self.collect()?;
        self.kernels.queue.make_room(self.may_wait)?;
        self.collect()
    }

    /// What a pass costs, in cells.
    fn pass_cells(&self) -> u64 {
        /// A dispatch costs about as much as stepping this many.
        const DISPATCH_CELLS: u64 = 1 << 17;
        self.planes.live().layout.grid().cells().max(DISPATCH_CELLS)
    }

    /// The tuner's kernel. One that is on trial and that the driver cannot compile is passed over.
    fn tuned_kernel(&mut self, is_odd: bool) -> Result<KernelVariant> {
        loop {
            let variant = self.tuner.current();
            match self.kernels.compile(variant, false, is_odd) {
                Err(error) if !self.tuner.reject(variant) => return Err(error),
                Err(_) => {}
                Ok(_) => return Ok(variant),
            }
        }
    }

    fn next_pass(&mut self, most: u32, is_odd: bool) -> Result<GpuPass> {
        let is_small = self.pass_cells().saturating_mul(most.into()) <= self.shallow_allowance;
        let (best, is_stamped) = (self.tuner.best(), self.schedule.is_stamping() && !is_small);
        let wanted = match best.depth {
            _ if is_small => 1,
            _ if !is_stamped => self.tuner.current().depth,
            // Blinkers sleep only through an even number of generations.
            ..=2 => 2,
            _ if self.disturbed < FEW_AWAKE => 6,
            depth if depth > REACH || depth % 2 == 1 => 4,
            depth => depth,
        };
        let variant = match most {
            few if few < wanted => KernelVariant { depth: 1 << few.min(4).ilog2(), ..best },
            _ if is_small || is_stamped => KernelVariant { depth: wanted, ..best },
            _ => Some(self.tuned_kernel(is_odd)?)
                .filter(|tuned| tuned.depth <= most)
                .unwrap_or(KernelVariant { depth: 1, ..best }),
        };
        let (variant, budget) = (self.kernels.spec.nearest_allowed(variant), self.budget.unlimited());
        let (device, layout) = (self.planes.live().device.clone(), self.planes.live().layout.clone());
        // All were reserved at the start, so another is made only after they have been given up or kept by others.
        let (targets, event) = self.planes.take(|| DevicePlane::new(&device, &layout, budget))?;
        let awake = self.schedule.awake(variant.depth, event);
        let listing = (SleepControl::before(self.schedule.next_stamp(), awake), self.expected_share(awake.is_some()));
        Ok(GpuPass {
            variant,
            targets,
            purpose: PassPurpose::Advance,
            is_odd,
            listing: is_stamped.then_some(listing),
            cursor: BandCursor::default(),
        })
    }

    fn next_look_ahead(&mut self, is_odd: bool) -> Result<GpuPass> {
        let front = self.planes.live();
        let (target, event) = self.changes.take(|| DevicePlane::new(&front.device, &front.layout, self.budget))?;
        let awake = self.schedule.disturbed_since(event);
        // Changes since the last look ahead may cover much more than those of one pass.
        let listing = awake.map(|_| (SleepControl::before(self.schedule.next_stamp(), awake), MOST_AWAKE));
        let variant = KernelVariant { depth: LOOK_AHEAD, ..self.tuner.best() };
        Ok(GpuPass {
            variant,
            targets: vec![target],
            purpose: PassPurpose::Changes,
            is_odd,
            listing,
            cursor: BandCursor::default(),
        })
    }

    /// A cautious guess at the share of the tiles that a listed pass will step, which sets the size of its submissions.
    fn expected_share(&self, can_sleep: bool) -> f64 {
        /// Listing the tiles costs as much as stepping this share of them.
        const LISTING: f64 = 0.01;
        if can_sleep { (1.5 * self.disturbed + LISTING).min(1.0) } else { 1.0 }
    }
}
