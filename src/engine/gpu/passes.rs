//! Turns a pass, which is one sweep over the grid that makes one or more generations, into dispatches. It submits as
//! much of the pass as fits in one short submission.

use std::sync::Arc;

use super::block::{self, BlockPass};
use super::compiled::CompiledKernel;
use super::general::tree_entries;
use super::kernel_spec::KernelSpec;
use super::queue::{PassBatch, PassQueue};
use super::range_count::{QUARTERS, RangeCounter};
use super::seams::SeamMender;
use super::sources::{PARAMS, SleepControl};
use super::stamps::{ListReader, ListedPass, TileStamps};
use crate::circuit::wgsl::walked_tree;
use crate::error::Result;
use crate::gpu::bands::{BandCursor, BandRange, BandShape, Bands, OBSTACLES, OWN_BUFFER, RESULTS, SOURCES};
use crate::gpu::{BoundDispatch, Device, DevicePlane, PlaneLayout};
use crate::memory::Budget;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PassPurpose {
    /// The pass advances the world.
    Advance,
    /// The pass writes which cells change, instead of the cells themselves.
    ActiveCells,
    /// The pass steps a scratch copy of the world. The general kernel finds which cells are about to change by
    /// comparing that copy with the present.
    Scratch,
}

/// The settings of a pass that skips settled tiles. The device first lists the *awake* tiles, which are those near a
/// recent change, and then steps only those.
#[derive(Clone, Copy)]
pub(super) struct TileListing {
    pub(super) control: SleepControl,
    /// An estimate of the fraction of the tiles that are awake.
    pub(super) share: f64,
}

/// A pass from some planes to others, which may take several submissions.
pub(super) struct GpuPass {
    pub(super) kernel: Arc<CompiledKernel>,
    pub(super) generations: u32,
    pub(super) targets: Vec<DevicePlane>,
    /// The planes that hold the intermediate generation when the general kernel makes two generations in one pass. It
    /// then sweeps the grid twice, and each sweep is a *leg*. Any other pass has one leg, and `None` here.
    pub(super) middle: Option<Arc<[DevicePlane]>>,
    pub(super) purpose: PassPurpose,
    /// Whether the pass starts on an odd generation, which matters only to a rule that alternates between two steps.
    pub(super) is_odd: bool,
    pub(super) listing: Option<TileListing>,
    pub(super) progress: PassProgress,
}

/// How much of a pass has been submitted.
#[derive(Clone, Copy, Default)]
pub(super) struct PassProgress {
    leg: u32,
    cursor: BandCursor,
}

impl GpuPass {
    fn legs(&self) -> u32 {
        1 + u32::from(self.middle.is_some())
    }
}

/// The part of a pass that one submission covers.
struct PassPart<'a> {
    pass: &'a GpuPass,
    legs: std::ops::Range<u32>,
    shape: BandShape,
    range: BandRange,
    starts_leg: bool,
    listed: Option<ListedPass<'a>>,
}

/// Submits the passes of one world, and owns all that they use besides the planes of the state.
pub(super) struct Passes {
    device: Arc<Device>,
    layout: PlaneLayout,
    pub(super) spec: KernelSpec,
    pub(super) obstacles: Option<Arc<DevicePlane>>,
    pub(super) stamps: TileStamps,
    pub(super) queue: PassQueue,
    tree: Option<wgpu::Buffer>,
    range: Option<RangeCounter>,
    seams: Option<SeamMender>,
}

impl Passes {
    pub(super) fn new(
        device: &Arc<Device>,
        layout: &PlaneLayout,
        spec: KernelSpec,
        obstacles: Option<Arc<DevicePlane>>,
        budget: Budget,
    ) -> Result<Self> {
        Ok(Self {
            device: device.clone(),
            layout: layout.clone(),
            obstacles,
            stamps: TileStamps::new(device, layout, &spec)?,
            queue: PassQueue::new(device, layout.texels() as f64 * spec.cost, TileStamps::count(layout)),
            tree: walked_tree(spec.world.rule)
                .map(|tree| device.allocate(|_| device.storage(bytemuck::cast_slice(&tree_entries(&tree)))))
                .transpose()?,
            range: spec.range.as_ref().map(|sources| RangeCounter::new(device, layout, sources)).transpose()?,
            seams: spec.mends_seams().then(|| SeamMender::new(device, layout, spec.world, budget)).transpose()?,
            spec,
        })
    }

    /// Allocates a blank plane of obstacles for a world that had none. Kernels that were compiled without obstacles
    /// cannot step the world after this.
    pub(super) fn add_obstacles(&mut self, budget: Budget) -> Result<()> {
        self.obstacles = Some(Arc::new(DevicePlane::new(&self.device, &self.layout, budget)?));
        self.spec.obstacles = true;
        Ok(())
    }

    fn band_shape(&self, pass: &GpuPass) -> BandShape {
        let (variant, height) = (pass.kernel.variant, self.layout.slabs()[0].own_rows());
        match (self.spec.is_general(), pass.listing) {
            (false, Some(_)) => block::bands_of(variant, TileStamps::TILE_ROWS, pass.generations),
            (false, None) => block::bands_covering(variant, height, pass.generations),
            (true, Some(_)) => BandShape::columns_of(TileStamps::TILE_ROWS),
            // Under a long-range rule, counting the neighbours in even one band is slow. A submission cannot be smaller
            // than a band, so keep the bands short.
            (true, None) if self.range.is_some() => BandShape::columns_of(4),
            (true, None) => BandShape::filling(&self.layout, 1),
        }
    }

    /// Returns how many workgroups of the neighbour-counting shader run for each workgroup of the stepping shader. It
    /// is 0 unless the rule is long-range.
    fn count_workgroups(&self, shape: BandShape) -> u32 {
        if self.range.is_some() { QUARTERS * shape.rows } else { 0 }
    }

    /// Submits the next part of a pass. If the whole pass is short, one submission runs it several times, up to
    /// `most_passes`, back and forth between `sources` and the pass's targets.
    ///
    /// Returns the number of passes that the submission completes. That is 0 if the pass has parts left. Otherwise it
    /// is odd, so that the result ends up in the targets.
    pub(super) fn submit(&mut self, sources: &[&DevicePlane], pass: &mut GpuPass, most_passes: u32) -> Result<u32> {
        /// The most dispatches in a submission. Recording more would keep the host busy for as long as the device takes
        /// to run them.
        const MOST_DISPATCHES: usize = 512;
        /// Roughly the fewest workgroups in a submission, however slow the device is, so that all its cores have work.
        const LEAST_WORKGROUPS: u32 = 4;
        let (shape, PassProgress { leg, mut cursor }) = (self.band_shape(pass), pass.progress);
        let bands = Bands::of(&self.device, &self.layout, pass.kernel.steps[0][0].clone(), shape);
        let fitting = self.queue.fitting_passes(pass.generations, pass.listing.map(|listing| listing.share));
        let least = LEAST_WORKGROUPS * shape.in_workgroup / self.count_workgroups(shape).max(1);
        let (range, ends_leg) = bands.take(&mut cursor, ((fitting * bands.count() as f64) as u64).max(least.into()));
        let coverage = f64::from(range.count) / bands.count() as f64;
        let is_whole = coverage >= 1.0 && leg == 0;
        let legs = leg..if is_whole { pass.legs() } else { leg + 1 };
        let ends_pass = ends_leg && legs.end == pass.legs();

        let starts_leg = pass.progress.cursor == BandCursor::default();
        let mut part = PassPart { pass, legs: legs.clone(), shape, range, starts_leg, listed: None };
        part.listed =
            pass.listing.map(|listing| self.stamps.prepare(range, self.control(&part, listing))).transpose()?;
        let targets: Vec<_> = pass.targets.iter().collect();
        let forth = self.bind(&part, sources, &targets)?;
        // Under an alternating rule, a pass of an odd number of generations cannot be repeated as it is, because the
        // next pass must start with the opposite parity.
        let is_repeatable = is_whole && !(self.spec.world.rule.alternates() && pass.generations % 2 == 1);
        let most_passes = if is_repeatable { most_passes.min((MOST_DISPATCHES / forth.len()) as u32) } else { 1 };
        let passes = ((fitting as u32).min(most_passes).max(1) - 1) | 1;
        let back = if passes > 1 { self.bind(&part, &targets, sources)? } else { Vec::new() };

        let submission = self.device.submit(size_of::<SleepControl>() as u64, |recording| {
            let mut compute = recording.timed_compute_pass(&self.device);
            for dispatch in [&forth, &back].into_iter().cycle().take(passes as usize).flatten() {
                recording.dispatch(&mut compute, dispatch);
            }
            drop(compute);
            part.listed.iter().for_each(|listed| listed.output_counts(recording));
            if ends_leg && pass.purpose != PassPurpose::ActiveCells {
                let written = pass.middle.as_deref().filter(|_| !ends_pass).unwrap_or(&pass.targets);
                written.iter().for_each(|plane| plane.refresh_ghost_rows(&mut recording.encoder));
            }
        })?;
        let batch = PassBatch {
            variant: pass.kernel.variant,
            generations: pass.generations / pass.legs() * legs.len() as u32,
            passes,
            coverage,
            is_listed: pass.listing.is_some(),
            advances: pass.purpose == PassPurpose::Advance,
            ends_pass,
        };
        self.queue.push(submission, batch);
        pass.progress =
            if ends_leg { PassProgress { leg: legs.end, ..Default::default() } } else { PassProgress { leg, cursor } };
        Ok(if ends_pass { passes } else { 0 })
    }

    /// Returns how many planes this part of a pass compares before and after, to find the tiles that changed. It is all
    /// of them if the part includes the last generation of a pass that advances the world, and otherwise none.
    fn compared_planes(part: &PassPart) -> usize {
        let PassPart { pass, legs, .. } = part;
        if pass.purpose == PassPurpose::Advance && legs.end == pass.legs() { pass.targets.len() } else { 0 }
    }

    fn control(&self, part: &PassPart, listing: TileListing) -> SleepControl {
        let legs = part.legs.len() as u32;
        SleepControl {
            dispatches: legs * self.count_workgroups(part.shape) + Self::compared_planes(part) as u32,
            steps: legs * part.pass.kernel.steps[0].len() as u32,
            step_tiles: part.shape.in_workgroup,
            step_layers: part.shape.layers(part.range),
            ..listing.control
        }
    }

    /// Prepares the dispatches of one part of a pass from `sources` to `results`, in the order in which they run.
    fn bind(&self, part: &PassPart, sources: &[&DevicePlane], results: &[&DevicePlane]) -> Result<Vec<BoundDispatch>> {
        let middle = part.pass.middle.as_ref().map(|planes| Vec::from_iter(planes.iter()));
        let stops: Vec<_> = [sources].into_iter().chain(middle.as_deref()).chain([results]).collect();
        let mut dispatches: Vec<_> = part.listed.iter().flat_map(|listed| listed.listing.clone()).collect();
        for leg in part.legs.clone().map(|leg| leg as usize) {
            let is_odd = self.spec.world.rule.alternates() && part.pass.is_odd != (leg == 1);
            dispatches.extend(self.bind_leg(part, stops[leg], stops[leg + 1], is_odd)?);
        }
        if let Some(listed) = &part.listed {
            let compared = sources.iter().zip(results).take(Self::compared_planes(part));
            dispatches.extend(compared.map(|(source, result)| listed.bind_comparison(source, result)));
        }
        Ok(dispatches)
    }

    fn bind_leg(
        &self,
        &PassPart { pass, shape, range, starts_leg, ref listed, .. }: &PassPart,
        sources: &[&DevicePlane],
        results: &[&DevicePlane],
        is_odd: bool,
    ) -> Result<Vec<BoundDispatch>> {
        let list = |reader| listed.as_ref().map(|listed| listed.list_for(reader));
        let (obstacles, kernel) = (self.obstacles.as_deref().unwrap_or(sources[0]), &*pass.kernel);
        let (mut dispatches, mut buffers) =
            (Vec::new(), Vec::from_iter(self.tree.iter().map(|tree| (OWN_BUFFER, tree))));
        if let Some(counter) = &self.range {
            dispatches.extend(starts_leg.then(|| counter.bind_rows(sources)).transpose()?);
            dispatches.push(counter.bind_count(shape, range, list(ListReader::RangeCount), is_odd)?);
            buffers.push((OWN_BUFFER, &counter.answers));
        }
        let seams = self.seams.as_ref().map(|seams| seams.pass(pass.generations));
        if let Some((seams, pipelines)) = seams.as_ref().zip(kernel.seams.as_ref()) {
            dispatches
                .extend(starts_leg.then(|| seams.bind(pipelines, sources, obstacles, is_odd)).into_iter().flatten());
            buffers.extend(seams.results());
        }
        let block_pass = (!self.spec.is_general())
            .then(|| self.device.uniform(&BlockPass::new(kernel.variant, shape, pass.generations, is_odd)));
        buffers.extend(block_pass.iter().map(|uniform| (PARAMS, uniform)));

        let read: Vec<_> = (SOURCES..).zip(sources.iter().copied()).chain([(OBSTACLES, obstacles)]).collect();
        let written: Vec<_> = (RESULTS..).zip(results.iter().copied()).collect();
        for (pipeline, written) in
            kernel.steps[usize::from(is_odd)].iter().zip(written.chunks(self.device.most_written()))
        {
            let bands = Bands::of(&self.device, &self.layout, pipeline.clone(), shape);
            dispatches.push(bands.bind(range, list(ListReader::Step), &[&read, written].concat(), &buffers));
        }
        Ok(dispatches)
    }
}
