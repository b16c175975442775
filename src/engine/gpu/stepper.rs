//! Chooses each pass of the `gpu` engine, submits it, and learns from those that the device has finished.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::compiled::{CompiledKernel, CompiledKernels, KernelUse};
use super::kernel_spec::KernelSpec;
use super::passes::{GpuPass, PassProgress, PassPurpose, Passes, TileListing};
use super::scratch::ScratchRun;
use super::skip_costs::{SKIPPING_DEPTH, SkipCosts};
use super::sources::SleepControl;
use super::stamps::TileStamps;
use super::tuner::Tuner;
use super::variant::KernelVariant;
use crate::engine::active_cells::LOOK_AHEAD;
use crate::engine::options::{Purpose, Setup};
use crate::engine::ping_pong::{PingPong, Spares};
use crate::engine::plan::gpu_writes_active_cells;
use crate::engine::run::{Effort, RunControl};
use crate::engine::sleep::SleepSchedule;
use crate::engine::wait::{Blocker, Polled, ready};
use crate::error::Result;
use crate::gpu::DevicePlane;
use crate::memory::Budget;
use crate::world::World;

/// The planes that a stepper starts with.
pub(super) struct StepperPlanes {
    pub(super) state: PingPong<DevicePlane>,
    pub(super) active_cells: Spares<DevicePlane>,
    /// The planes that hold the intermediate generation when the general kernel makes two generations in one pass, as
    /// it does to skip settled tiles. This is `None` if there is no room for them.
    pub(super) middle: Option<Arc<[DevicePlane]>>,
    /// The budget for any further planes on the device.
    pub(super) budget: Budget,
}

pub(super) struct Stepper {
    pub(super) planes: PingPong<DevicePlane>,
    active_cells: Spares<DevicePlane>,
    middle: Option<Arc<[DevicePlane]>>,
    /// Says what `middle` holds: the grid as it was after the pass or edit with this event number, stepped by one more
    /// generation. It is `None` if the contents of `middle` are incomplete.
    middle_event: Option<u64>,
    pub(super) passes: Passes,
    pub(super) schedule: SleepSchedule,
    costs: SkipCosts,
    budget: Budget,
    /// The work done and the time taken by the submissions that have finished since the engine last took this value.
    pub(super) effort: Effort,
    kernels: CompiledKernels,
    tuner: Tuner,
    fixed_kernel: Option<KernelVariant>,
    in_progress: Option<GpuPass>,
    /// The scratch copy with which active cells are found if no kernel writes them. It is made when first needed.
    scratch: Option<ScratchRun>,
    /// The fraction of the tiles that were at or near a change, in the last finished pass that looked for changes.
    disturbed: f64,
    /// The fraction of the tiles at or near a change, summed over the submissions of a pass that have finished so far.
    /// It becomes `disturbed` when the last one finishes.
    disturbed_so_far: f64,
    /// How many more cell updates may be made before the engine starts to skip settled tiles. Skipping needs a kernel
    /// of its own, and this spares a small job from compiling it.
    unskipped_allowance: u64,
    /// Whether to compile a kernel that handles obstacles after the next pass, before the world has any. That is done
    /// for a world that is open for editing, in which the user may draw an obstacle at any time.
    expects_obstacles: bool,
}

impl Stepper {
    pub(super) fn new(planes: StepperPlanes, mut passes: Passes, world: &World, setup: &Setup) -> Self {
        let DevicePlane { device, layout, .. } = &**planes.state.live();
        // A software driver's timings are unreliable, and a kernel that is named in order to check it must skip.
        let costs = SkipCosts::new(!device.is_software() && setup.kernel.is_none());
        passes.queue.listed_cost = costs.listed_cost();
        Self {
            schedule: SleepSchedule::new(setup.skips && TileStamps::fit(device, layout), costs.most_awake(), world),
            costs,
            kernels: CompiledKernels::new(device),
            tuner: Tuner::new(device, &passes.spec, setup.kernel),
            fixed_kernel: setup.kernel,
            effort: Effort::default(),
            in_progress: None,
            scratch: None,
            disturbed: 1.0,
            disturbed_so_far: 0.0,
            unskipped_allowance: if setup.kernel.is_some() { 0 } else { 1 << 28 },
            expects_obstacles: setup.purpose == Purpose::Document && device.compiles_unnoticed(),
            planes: planes.state,
            active_cells: planes.active_cells,
            middle: planes.middle,
            middle_event: None,
            budget: planes.budget,
            passes,
        }
    }

    pub(super) fn add_obstacles(&mut self) -> Result<()> {
        self.passes.add_obstacles(self.budget)?;
        self.tuner = Tuner::new(&self.planes.live().device, &self.passes.spec, self.fixed_kernel);
        self.scratch = None;
        Ok(())
    }

    /// Abandons any pass that has been only partly submitted, and gives back its target planes.
    pub(super) fn drop_pass(&mut self) {
        self.scratch.iter_mut().for_each(ScratchRun::restart);
        match self.in_progress.take() {
            Some(pass) if pass.purpose == PassPurpose::ActiveCells => {
                pass.targets.into_iter().for_each(|plane| self.active_cells.put(Arc::new(plane), None))
            }
            // The abandoned pass may already have marked some tiles as changed. That is harmless, because at worst they
            // are stepped when they could have been skipped.
            Some(pass) => self.planes.put_back(pass.targets),
            None => {}
        }
    }

    pub(super) fn free_spare_memory(&mut self) {
        self.drop_pass();
        self.planes.free_spares();
        self.active_cells.clear();
        (self.scratch, self.middle) = (None, None);
    }

    /// Records an edit, which may have woken any number of tiles.
    pub(super) fn record_edit(&mut self) {
        self.schedule.record_event(true);
        self.disturbed = self.disturbed.max(self.costs.most_awake());
    }

    /// Makes one submission toward `run`. It is pending while the queue is full or no kernel has been compiled.
    pub(super) fn step(&mut self, run: &mut RunControl) -> Result<Polled<()>> {
        let most = run.remaining_up_to(u32::MAX);
        let is_of_use = |pass: &GpuPass| pass.purpose == PassPurpose::Advance && pass.generations <= most;
        if run.is_cancelled() || !self.in_progress.as_ref().is_some_and(is_of_use) {
            self.drop_pass();
        }
        if run.is_cancelled() {
            return Ok(Polled::Ready(()));
        }
        ready!(self.poll_room()?);
        let Some(mut pass) =
            self.in_progress.take().map_or_else(|| self.next_pass(most, run.is_odd()), |pass| Ok(Some(pass)))?
        else {
            return Ok(Polled::Pending(Blocker::Compiler));
        };
        let (depth, is_stamped) = (pass.generations, pass.listing.is_some());
        let is_probe = is_stamped && self.disturbed > self.costs.most_awake();
        // A repeated pass writes back into the planes of the current generation, which must not happen while anything
        // else, such as the window, holds them.
        let is_lent = self.planes.fronts.iter().any(|front| Arc::strong_count(front) > 1);
        let passes = self.passes.submit(
            &self.planes.sources(),
            &mut pass,
            if is_probe || is_lent { 1 } else { most / depth },
        )?;
        if passes == 0 {
            self.in_progress = Some(pass);
            return Ok(Polled::Ready(()));
        }
        (0..passes).for_each(|_| self.schedule.record_pass(depth, is_stamped));
        if pass.middle.is_some() {
            self.middle_event = Some(self.schedule.now() - 1);
        }
        self.planes.flip(pass.targets, self.schedule.now() - 1);
        if is_probe {
            // This pass is a probe, which checks whether enough of the grid has settled for skipping to pay. Its result
            // arrives later, so until then assume that as many tiles are changing as last time.
            self.schedule.record_share(self.disturbed);
        }
        self.unskipped_allowance =
            self.unskipped_allowance.saturating_sub(self.pass_cells() * u64::from(passes * depth));
        run.completed(passes * depth);
        if std::mem::take(&mut self.expects_obstacles) && !self.passes.spec.obstacles {
            self.compile_for_obstacles();
        }
        Ok(Polled::Ready(()))
    }

    /// Starts to compile the kernel that the world will need if an obstacle is drawn, for which no other kernel could
    /// stand in.
    fn compile_for_obstacles(&mut self) {
        let spec = &mut self.passes.spec;
        spec.obstacles = true;
        let variant = Tuner::new(&self.planes.live().device, spec, self.fixed_kernel).best();
        // An error can be ignored here, because it comes again when the kernel is needed.
        drop(self.kernels.get(spec, variant, KernelUse::Whole));
        spec.obstacles = false;
    }

    /// Submits the passes that find the active cells, which are those that will differ [`LOOK_AHEAD`] generations on,
    /// and returns a plane that marks them. `is_odd` is the parity of the present generation. Returns `None` if
    /// `cancel` is set.
    pub(super) fn look_ahead(&mut self, is_odd: bool, cancel: &AtomicBool) -> Result<Polled<Option<Arc<DevicePlane>>>> {
        while !cancel.load(Ordering::Relaxed) {
            let variant = self.passes.spec.for_tiles(self.tuner.best());
            let Some(kernel) = self.kernels.get(&self.passes.spec, variant, KernelUse::ActiveCells)? else {
                return Ok(Polled::Pending(Blocker::Compiler));
            };
            if self.in_progress.as_ref().is_some_and(|pass| pass.purpose == PassPurpose::Advance) {
                self.drop_pass();
            }
            ready!(self.poll_room()?);
            let finished = if gpu_writes_active_cells(self.passes.spec.world.rule) {
                self.write_active_cells(kernel, is_odd)?
            } else {
                ready!(self.step_scratch(&kernel, is_odd)?)
            };
            if let Some(plane) = finished.map(Arc::new) {
                self.active_cells.put(plane.clone(), Some(self.schedule.now()));
                return Ok(Polled::Ready(Some(plane)));
            }
        }
        Ok(Polled::Ready(None))
    }

    /// Makes one submission toward finding the active cells with the block kernel. Returns their plane once the last
    /// submission has been made.
    fn write_active_cells(&mut self, kernel: Arc<CompiledKernel>, is_odd: bool) -> Result<Option<DevicePlane>> {
        let mut pass = self.in_progress.take().map_or_else(|| self.next_look_ahead(kernel, is_odd), Ok)?;
        if self.passes.submit(&self.planes.sources(), &mut pass, 1)? > 0 {
            return Ok(pass.targets.pop());
        }
        self.in_progress = Some(pass);
        Ok(None)
    }

    /// Makes one submission toward finding the active cells by stepping a scratch copy of the world, and comparing it
    /// with the present. Returns their plane once the last submission has been made.
    fn step_scratch(&mut self, comparison: &CompiledKernel, is_odd: bool) -> Result<Polled<Option<DevicePlane>>> {
        let Some(kernel) = self.best_kernel()? else { return Ok(Polled::Pending(Blocker::Compiler)) };
        let present = self.planes.sources();
        let scratch = match &mut self.scratch {
            Some(scratch) => scratch,
            none => none.insert(ScratchRun::new(kernel, &present, self.budget)?),
        };
        if !scratch.step(&mut self.passes, &present, is_odd)? {
            return Ok(Polled::Ready(None));
        }
        let (active_cells, _) =
            self.active_cells.take(|| present[0].blank_like(self.budget)).inspect_err(|_| scratch.restart())?;
        scratch.finish(comparison, &present, &active_cells).map(|()| Polled::Ready(Some(active_cells)))
    }

    /// Takes the submissions that have finished, and uses their outcomes to update the effort, the sleep schedule and
    /// the tuner.
    pub(super) fn collect(&mut self) -> Result<()> {
        let cells = self.planes.live().layout.grid().cells() as f64;
        while let Some(finished) = self.passes.queue.take_finished()? {
            let (batch, generations) = (finished.batch, finished.stepped * f64::from(finished.batch.generations));
            let cell_updates = if batch.advances { generations * cells } else { 0.0 };
            self.effort.add(Effort { cell_updates, device_time: finished.time, detours: 0 });
            if batch.advances {
                self.costs.record(&finished);
                self.schedule.set_limits(self.costs.most_awake(), self.costs.probe_spacing());
                self.passes.queue.listed_cost = self.costs.listed_cost();
            }
            match finished.measured_time {
                _ if !batch.advances => {}
                _ if batch.is_listed => self.record_disturbed(finished.disturbed, batch.ends_pass),
                Some(time) if batch.generations == self.passes.spec.depth_of(batch.variant) => {
                    self.tuner.record(batch.variant, generations, time, &self.planes.live().device.outcomes)
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn record_disturbed(&mut self, share: f64, ends_pass: bool) {
        self.disturbed_so_far += share;
        if ends_pass {
            let (before, share) = (self.disturbed, self.disturbed_so_far);
            (self.disturbed, self.disturbed_so_far) = (share, 0.0);
            if before.min(share) <= self.costs.most_awake() {
                self.schedule.record_share(share);
            }
        }
    }

    /// Learns from the submissions that have finished, and is ready if the queue then has room for another.
    fn poll_room(&mut self) -> Result<Polled<()>> {
        self.collect().map(|()| self.passes.queue.poll_room())
    }

    /// Returns the cost of one generation in cell updates. That is the number of cells, unless the grid is so small
    /// that the overhead of a dispatch costs more.
    fn pass_cells(&self) -> u64 {
        /// A dispatch costs about as much as stepping this many cells.
        const DISPATCH_CELLS: u64 = 1 << 17;
        self.planes.live().layout.grid().cells().max(DISPATCH_CELLS)
    }

    /// Returns the whole-grid kernel of the variant that `choose` gets from the tuner, or `None` if there is no such
    /// variant or it is still compiling. A variant that the driver cannot compile is passed over.
    fn tuned_kernel(&mut self, choose: fn(&Tuner) -> Option<KernelVariant>) -> Result<Option<Arc<CompiledKernel>>> {
        while let Some(variant) = choose(&self.tuner) {
            let device = &self.planes.live().device;
            match self.kernels.get(&self.passes.spec, variant, KernelUse::Whole) {
                Err(_) if device.check().is_ok() && self.tuner.reject(variant, &device.outcomes) => {}
                outcome => return outcome,
            }
        }
        Ok(None)
    }

    fn best_kernel(&mut self) -> Result<Option<Arc<CompiledKernel>>> {
        self.tuned_kernel(|tuner| Some(tuner.best()))
    }

    /// Returns the kernel for a pass of at most `most` generations, and whether that pass skips settled tiles. While
    /// the preferred kernel is being compiled, one that is ready stands in for it. Returns `None` if none is ready.
    fn next_kernel(&mut self, most: u32) -> Result<Option<(Arc<CompiledKernel>, bool)>> {
        let is_small = self.pass_cells().saturating_mul(most.into()) <= self.unskipped_allowance;
        if self.schedule.is_stamping() && !is_small && self.costs.can_pay() {
            let variant = self.passes.spec.for_tiles(self.tuner.best());
            let listed = self.kernels.get(&self.passes.spec, variant, KernelUse::Listed)?;
            // While the kernel that skips tiles is compiling, fall through and step the whole grid instead. But wait
            // for it if no whole-grid kernel has been asked for, or if the user has named a variant in order to check
            // it.
            if listed.is_some() || self.fixed_kernel.is_some() || !self.kernels.has_whole(&self.passes.spec) {
                return Ok(listed.map(|kernel| (kernel, true)));
            }
            self.effort.detours += 1;
        }
        let on_trial = if most >= KernelVariant::MOST_DEPTH { self.tuned_kernel(Tuner::on_trial)? } else { None };
        let tuned = on_trial.map_or_else(|| self.best_kernel(), |kernel| Ok(Some(kernel)))?;
        self.effort.detours += u64::from(tuned.is_none());
        let stand_in = || self.kernels.stand_in(&self.passes.spec).filter(|_| self.fixed_kernel.is_none());
        Ok(tuned.or_else(stand_in).map(|kernel| (kernel, false)))
    }

    /// Sets up the next pass, of at most `most` generations. Returns `None` while no kernel is ready for it.
    fn next_pass(&mut self, most: u32, is_odd: bool) -> Result<Option<GpuPass>> {
        let Some((kernel, is_stamped)) = self.next_kernel(most)? else { return Ok(None) };
        let middle = self.middle.clone().filter(|_| is_stamped && most >= KernelSpec::GENERAL_DEPTH);
        let generations = match self.passes.spec.depth_of(kernel.variant) {
            _ if middle.is_some() => KernelSpec::GENERAL_DEPTH,
            _ if self.passes.spec.is_general() => 1,
            depth if is_stamped && most > depth => SKIPPING_DEPTH.min(depth),
            depth => depth.min(most),
        };
        // The planes were all allocated at the start. A new one is needed only if the spares have been freed or
        // something else still holds them, so the budget is not checked again.
        let (front, budget) = (self.planes.live().clone(), self.budget.unlimited());
        let (targets, mut event) = self.planes.take(|| front.blank_like(budget))?;
        if middle.is_some() {
            // A skipped tile is not written, so both the middle planes and the targets must already hold its cells. Go
            // by whichever has the older contents. The middle planes then count as incomplete until this pass ends.
            event = event.min(self.middle_event.take());
        }
        let awake = self.schedule.awake(generations, event);
        let control = SleepControl::before(self.schedule.next_stamp(), awake);
        let listing = is_stamped.then_some(TileListing { control, share: self.expected_share(awake.is_some()) });
        let (purpose, progress) = (PassPurpose::Advance, PassProgress::default());
        Ok(Some(GpuPass { kernel, generations, targets, middle, purpose, is_odd, listing, progress }))
    }

    fn next_look_ahead(&mut self, kernel: Arc<CompiledKernel>, is_odd: bool) -> Result<GpuPass> {
        let (target, event) = self.active_cells.take(|| self.planes.live().blank_like(self.budget))?;
        let awake = self.schedule.disturbed_since(event);
        // Assume that many tiles are awake, because the changes since the last look ahead may cover much more than
        // those of one pass.
        const SHARE: f64 = 0.25;
        let listing = TileListing { control: SleepControl::before(self.schedule.next_stamp(), awake), share: SHARE };
        Ok(GpuPass {
            kernel,
            generations: LOOK_AHEAD,
            targets: vec![target],
            middle: None,
            purpose: PassPurpose::ActiveCells,
            is_odd,
            listing: awake.map(|_| listing),
            progress: PassProgress::default(),
        })
    }

    /// Returns a cautious estimate of the fraction of the tiles that will be awake in the next pass, which sets the
    /// size of its submissions. `can_sleep` is false if the pass must step every tile.
    fn expected_share(&self, can_sleep: bool) -> f64 {
        /// Listing the awake tiles costs about as much as stepping this fraction of all the tiles.
        const LISTING: f64 = 0.01;
        if can_sleep { (1.5 * self.disturbed + LISTING).min(1.0) } else { 1.0 }
    }
}
