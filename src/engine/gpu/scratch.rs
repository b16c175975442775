//! Finds the active cells, which are those that will differ a few generations on, for rules whose kernel cannot make
//! that many generations in one pass. A scratch copy of the world is stepped ahead, and then compared with
//! the present.

use std::sync::Arc;

use super::compiled::CompiledKernel;
use super::passes::{GpuPass, PassProgress, PassPurpose, Passes};
use crate::engine::active_cells::LOOK_AHEAD;
use crate::error::Result;
use crate::gpu::DevicePlane;
use crate::gpu::bands::{BandShape, Bands, RESULT, RESULTS, SOURCES};
use crate::memory::Budget;

pub(super) struct ScratchRun {
    /// The number of generations by which the planes in `reached` are ahead of the present.
    made: u32,
    reached: Vec<DevicePlane>,
    pass: GpuPass,
}

impl ScratchRun {
    pub(super) fn new(kernel: Arc<CompiledKernel>, present: &[&DevicePlane], budget: Budget) -> Result<Self> {
        let planes = || present.iter().map(|plane| plane.blank_like(budget)).collect::<Result<_>>();
        let pass = GpuPass {
            kernel,
            generations: 1,
            targets: planes()?,
            middle: None,
            purpose: PassPurpose::Scratch,
            is_odd: false,
            listing: None,
            progress: PassProgress::default(),
        };
        Ok(Self { made: 0, reached: planes()?, pass })
    }

    pub(super) fn restart(&mut self) {
        (self.made, self.pass.progress) = (0, PassProgress::default());
    }

    /// Makes one submission, and returns whether the copy is far enough ahead. `is_odd` is the parity of the present
    /// generation.
    pub(super) fn step(&mut self, passes: &mut Passes, present: &[&DevicePlane], is_odd: bool) -> Result<bool> {
        let sources = if self.made == 0 { present.to_vec() } else { self.reached.iter().collect() };
        self.pass.is_odd = is_odd != (self.made % 2 == 1);
        if passes.submit(&sources, &mut self.pass, 1)? > 0 {
            std::mem::swap(&mut self.reached, &mut self.pass.targets);
            (self.made, self.pass.progress) = (self.made + 1, PassProgress::default());
        }
        Ok(self.made == LOOK_AHEAD)
    }

    /// Writes the cells in which the copy differs from the present to `active_cells`, and resets the run for its next
    /// use.
    pub(super) fn finish(
        &mut self,
        comparison: &CompiledKernel,
        present: &[&DevicePlane],
        active_cells: &DevicePlane,
    ) -> Result<()> {
        self.restart();
        let DevicePlane { device, layout, .. } = active_cells;
        let bands = Bands::of(device, layout, comparison.steps[0][0].clone(), BandShape::filling(layout, 4));
        let states = (SOURCES..).zip(present.iter().copied()).chain((RESULTS..).zip(&self.reached));
        bands.submit_all(&states.chain([(RESULT, active_cells)]).collect::<Vec<_>>(), &[], 0).map(drop)
    }
}
