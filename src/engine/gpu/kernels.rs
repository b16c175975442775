//! The stepping kernels of one world, each compiled when it is first needed, and the submission of their passes.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::general::tree_entries;
use super::kernel_spec::KernelSpec;
use super::queue::{Batch, PassQueue};
use super::range::{QUARTERS, RangeCounter};
use super::sources::SleepControl;
use super::stamps::{ListedPass, TileStamps};
use super::variant::KernelVariant;
use crate::circuit::wgsl::walked_tree;
use crate::error::Result;
use crate::gpu::bands::{BandCursor, BandRange, Bands, OBSTACLES, OWN_BUFFER, RESULT, RESULTS, SOURCE, SOURCES};
use crate::gpu::{Device, DevicePlane, PlaneLayout, Recording};
use crate::memory::Budget;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PassPurpose {
    /// It moves the world on.
    Advance,
    /// It writes which cells change, in place of the cells.
    Changes,
    /// It steps a copy.
    Scratch,
}

/// A pass from some planes to others, which may take several submissions.
pub(super) struct GpuPass {
    pub(super) variant: KernelVariant,
    pub(super) targets: Vec<DevicePlane>,
    pub(super) purpose: PassPurpose,
    /// Whether an alternating rule starts with its odd step.
    pub(super) is_odd: bool,
    /// If it covers only the tiles that are awake: which those are, and about what share.
    pub(super) listing: Option<(SleepControl, f64)>,
    pub(super) cursor: BandCursor,
}

/// What the dispatches of a pass in one direction read and write.
struct PassBindings {
    /// For a long range: the copy of the rows if this part starts the pass, and the count.
    rows: Option<wgpu::BindGroup>,
    count: Option<(Bands, wgpu::BindGroup)>,
    /// For each part of the kernel.
    steps: Vec<wgpu::BindGroup>,
    /// For each plane, if the pass leaves stamps.
    comparisons: Vec<wgpu::BindGroup>,
}

pub(super) struct Kernels {
    device: Arc<Device>,
    layout: PlaneLayout,
    pub(super) spec: KernelSpec,
    pub(super) obstacles: Option<Arc<DevicePlane>>,
    pub(super) stamps: TileStamps,
    pub(super) queue: PassQueue,
    tree: Option<wgpu::Buffer>,
    range: Option<RangeCounter>,
    /// By variant, whether it writes changes, and whether it starts with an odd step.
    compiled: HashMap<(KernelVariant, bool, bool), Vec<Bands>>,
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
            obstacles,
            stamps: TileStamps::new(device, layout, &spec)?,
            queue: PassQueue::new(device, layout.texels() as f64 * spec.cost(), TileStamps::count(layout)),
            tree: walked_tree(spec.world.rule)
                .map(|tree| device.allocate(|_| device.storage(bytemuck::cast_slice(&tree_entries(tree)))))
                .transpose()?,
            range: spec.range.as_ref().map(|sources| RangeCounter::new(device, layout, sources)).transpose()?,
            compiled: HashMap::new(),
            spec,
        })
    }

    /// Gives a world its first, blank plane of obstacles. The kernels then have to be compiled anew.
    pub(super) fn add_obstacles(&mut self, budget: Budget) -> Result<()> {
        self.obstacles = Some(Arc::new(DevicePlane::new(&self.device, &self.layout, budget)?));
        self.spec.obstacles = true;
        self.compiled.clear();
        Ok(())
    }

    /// The parts of the kernel, each of which writes some planes of the state. There is one, unless that is too many.
    pub(super) fn compile(&mut self, variant: KernelVariant, writes_changes: bool, is_odd: bool) -> Result<Vec<Bands>> {
        if let Some(known) = self.compiled.get(&(variant, writes_changes, is_odd)) {
            return Ok(known.clone());
        }
        // The count of a long range has invocations for each row, and a band of it may take long.
        let rows =
            if self.range.is_some() { 0 } else { Bands::filling_rows(&self.device, &self.layout, variant.relays()) };
        let part = |planes| {
            let source = self.spec.source_writing(planes, variant, writes_changes, is_odd);
            let bands = Bands::new(&self.device, &self.layout, source, rows.max(variant.depth.next_multiple_of(4)))?;
            Ok(if variant.relays() > 1 { bands.overlapping() } else { bands })
        };
        let parts = self.written_planes().map(part).collect::<Result<Vec<_>>>()?;
        self.compiled.insert((variant, writes_changes, is_odd), parts.clone());
        Ok(parts)
    }

    /// By part of the kernel.
    fn written_planes(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let (planes, most) = (self.spec.world.rule.planes(), self.device.most_written());
        (0..planes).step_by(most).map(move |first| first..planes.min(first + most))
    }

    /// Submits the next part of a pass. If a whole one is short, up to `most_passes` go back and forth between the
    /// sources and the targets. Returns how many passes that finishes: none, or an odd number.
    pub(super) fn submit(&mut self, sources: &[&DevicePlane], pass: &mut GpuPass, most_passes: u32) -> Result<u32> {
        /// Recording more would keep the host for as long as the device takes.
        const MOST_DISPATCHES: u32 = 512;
        let mut parts = self.compile(pass.variant, pass.purpose == PassPurpose::Changes, pass.is_odd)?;
        if pass.listing.is_some() {
            parts = parts.iter().map(|part| part.with_rows(TileStamps::TILE_ROWS)).collect();
        }
        let (kernel, steps) = (&parts[0], parts.len() as u32);
        let fitting = self.queue.fitting_passes(pass.variant.depth, pass.listing.map(|(_, share)| share));
        let counts = if self.range.is_some() { QUARTERS * kernel.band_rows } else { 0 };
        let (least, starts_pass) =
            (self.device.capacity() / 8 / u64::from(counts.max(1)), pass.cursor == BandCursor::default());
        let (range, ends_pass) = kernel.take(&mut pass.cursor, ((fitting * kernel.count() as f64) as u64).max(least));
        let coverage = f64::from(range.count) / kernel.count() as f64;
        let comparisons =
            if pass.listing.is_some() && pass.purpose == PassPurpose::Advance { sources.len() as u32 } else { 0 };
        let dispatches = steps + comparisons + 2 * u32::from(pass.listing.is_some()) + 2 * u32::from(counts > 0);
        // After an odd number of generations, an alternating rule needs the other kernel.
        let is_repeatable = coverage >= 1.0 && !(self.spec.world.rule.alternates() && pass.variant.depth % 2 == 1);
        let passes = if is_repeatable {
            ((fitting as u32).clamp(1, most_passes.min(MOST_DISPATCHES / dispatches)) - 1) | 1
        } else {
            1
        };

        let control =
            pass.listing.map(|(control, _)| SleepControl { dispatches: steps + comparisons + counts, ..control });
        let listed = control.map(|control| self.stamps.prepare(range, control)).transpose()?;
        let targets: Vec<_> = pass.targets.iter().collect();
        let bind = |[sources, results]: [&[&DevicePlane]; 2]| {
            let (list, compared) =
                (listed.as_ref().map(|_| self.stamps.list()), sources.iter().zip(results).take(comparisons as usize));
            PassBindings {
                rows: self.range.as_ref().filter(|_| starts_pass).map(|counter| counter.bind_rows(sources)),
                count: self
                    .range
                    .as_ref()
                    .map(|counter| counter.bind_count((range, kernel.band_rows), list, pass.is_odd)),
                steps: (parts.iter().zip(self.written_planes()))
                    .map(|(part, written)| self.bind_step(part, (range, list), sources, (results, written)))
                    .collect(),
                comparisons: compared
                    .filter_map(|(source, result)| Some(listed.as_ref()?.bind_comparison(source, result)))
                    .collect(),
            }
        };
        let directions: Vec<_> =
            [[sources, &targets], [&targets, sources]].into_iter().take(passes as usize).map(bind).collect();
        let submission = self.device.submit(size_of::<SleepControl>() as u64, |recording| {
            let mut compute = recording.timed_compute_pass(&self.device);
            for bindings in directions.iter().cycle().take(passes as usize) {
                self.record(recording, &mut compute, (&parts, range, listed.as_ref()), bindings);
            }
            drop(compute);
            listed.iter().for_each(|listed| listed.output_counts(recording));
            if ends_pass && pass.purpose != PassPurpose::Changes {
                pass.targets.iter().for_each(|target| target.refresh_ghost_rows(&mut recording.encoder));
            }
        })?;
        let (is_listed, advances) = (listed.is_some(), pass.purpose == PassPurpose::Advance);
        self.queue.push(submission, Batch { variant: pass.variant, passes, coverage, is_listed, advances, ends_pass });
        Ok(if ends_pass { passes } else { 0 })
    }

    fn bind_step(
        &self,
        kernel: &Bands,
        (range, list): (BandRange, Option<&wgpu::Buffer>),
        sources: &[&DevicePlane],
        (results, written): (&[&DevicePlane], Range<usize>),
    ) -> wgpu::BindGroup {
        let (first_source, first_result) = if self.spec.is_general() { (SOURCES, RESULTS) } else { (SOURCE, RESULT) };
        let results = (first_result..).zip(results.iter().copied()).take(written.end).skip(written.start);
        let states = (first_source..).zip(sources.iter().copied()).chain(results);
        let planes: Vec<_> = states.chain([(OBSTACLES, self.obstacles.as_deref().unwrap_or(sources[0]))]).collect();
        let own = self.tree.as_ref().or(self.range.as_ref().map(|counter| &counter.answers));
        kernel.bind(range, list, &planes, own.map(|buffer| (OWN_BUFFER, buffer)).as_slice())
    }

    fn record(
        &self,
        recording: &mut Recording,
        compute: &mut wgpu::ComputePass,
        (parts, range, listed): (&[Bands], BandRange, Option<&ListedPass>),
        bindings: &PassBindings,
    ) {
        if let Some((counter, rows)) = self.range.as_ref().zip(bindings.rows.as_ref()) {
            counter.copy_rows(recording, compute, rows);
        }
        let steps = parts.iter().zip(&bindings.steps);
        let Some(listed) = listed else {
            bindings
                .count
                .iter()
                .for_each(|(count, bindings)| count.dispatch_rows(recording, compute, range, bindings, QUARTERS));
            return steps.for_each(|(part, bindings)| part.dispatch(recording, compute, range, bindings));
        };
        listed.list(recording, compute);
        let [by_tile, by_row] = listed.sizes();
        bindings.count.iter().for_each(|(count, bindings)| count.dispatch_listed(compute, by_row, bindings));
        steps.for_each(|(part, bindings)| part.dispatch_listed(compute, by_tile, bindings));
        bindings.comparisons.iter().for_each(|comparison| listed.compare(compute, comparison));
    }
}
