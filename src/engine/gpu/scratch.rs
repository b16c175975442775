//! The active cells under the general kernel, which makes one generation a pass: a copy is stepped, and then compared.

use super::general::difference_source;
use super::kernels::{GpuPass, Kernels, PassPurpose};
use super::variant::KernelVariant;
use crate::engine::changes::LOOK_AHEAD;
use crate::error::Result;
use crate::gpu::DevicePlane;
use crate::gpu::bands::{BandCursor, Bands, RESULT, RESULTS, SOURCES};
use crate::memory::Budget;

pub(super) struct ScratchRun {
    /// The generations that `reached` is ahead of the present.
    made: u32,
    reached: Vec<DevicePlane>,
    pass: GpuPass,
}

impl ScratchRun {
    pub(super) fn new(present: &[&DevicePlane], budget: Budget) -> Result<Self> {
        let planes = || {
            present.iter().map(|plane| DevicePlane::new(&plane.device, &plane.layout, budget)).collect::<Result<_>>()
        };
        let (variant, cursor) = (KernelVariant { depth: 1, ternary: false }, BandCursor::default());
        let pass = GpuPass {
            variant,
            targets: planes()?,
            purpose: PassPurpose::Scratch,
            is_odd: false,
            listing: None,
            cursor,
        };
        Ok(Self { made: 0, reached: planes()?, pass })
    }

    pub(super) fn restart(&mut self) {
        (self.made, self.pass.cursor) = (0, BandCursor::default());
    }

    /// Makes one submission, and returns whether the copy is far enough ahead. `is_odd` is that of the present.
    pub(super) fn step(&mut self, kernels: &mut Kernels, present: &[&DevicePlane], is_odd: bool) -> Result<bool> {
        let sources = if self.made == 0 { present.to_vec() } else { self.reached.iter().collect() };
        self.pass.is_odd = kernels.spec.world.rule.alternates() && is_odd != (self.made % 2 == 1);
        if kernels.submit(&sources, &mut self.pass, 1)? > 0 {
            std::mem::swap(&mut self.reached, &mut self.pass.targets);
            (self.made, self.pass.cursor) = (self.made + 1, BandCursor::default());
        }
        Ok(self.made == LOOK_AHEAD)
    }

    /// Writes where the copy differs from the present, and gets ready to start again.
    pub(super) fn finish(&mut self, present: &[&DevicePlane], changes: &DevicePlane) -> Result<()> {
        self.restart();
        let DevicePlane { device, layout, .. } = changes;
        let bands =
            Bands::new(device, layout, difference_source(present.len()), Bands::filling_rows(device, layout, 1))?;
        let states = (SOURCES..).zip(present.iter().copied()).chain((RESULTS..).zip(&self.reached));
        bands.submit_all(&states.chain([(RESULT, changes)]).collect::<Vec<_>>(), &[], 0).map(drop)
    }
}
