//! What makes the passes of one world.

use fearless_simd::Level;
use rayon::prelude::*;

use super::halo::HALO;
use super::pass::Pass;
use super::seams::Seams;
use super::strip::Strips;
use super::subgrids::Subgrids;
use crate::cells::bitmap::Bitmap;
use crate::circuit::simd::CompiledRule;
use crate::circuit::subgrid::SubgridStepper;
use crate::world::{Spec, Topology};

/// The generations in a stamped pass of a rule of range 1. Blocks whose period divides it can sleep.
const STAMPED_GENERATIONS: u32 = 12;

enum Interior {
    Strips(CompiledRule),
    Subgrids(Subgrids),
}

pub(super) struct CpuKernel {
    interior: Interior,
    seams: Option<Seams>,
    reach: u32,
}

impl CpuKernel {
    pub(super) fn new(Spec { rule, topology }: Spec, level: Level) -> Self {
        let stepper = || SubgridStepper::new(rule, level);
        let interior = match rule.binary() {
            Some(table) => Interior::Strips(CompiledRule::new(&table, level)),
            None => Interior::Subgrids(Subgrids::new(stepper(), STAMPED_GENERATIONS)),
        };
        let seams =
            if let Topology::Glued(glued) = topology { Some(Seams { glued, stepper: stepper() }) } else { None };
        Self { interior, seams, reach: rule.reach() }
    }

    pub(super) fn most_generations(&self, is_stamped: bool) -> u32 {
        match &self.interior {
            Interior::Strips(_) => [HALO as u32, STAMPED_GENERATIONS][usize::from(is_stamped)],
            Interior::Subgrids(subgrids) => subgrids.most_generations[usize::from(is_stamped)],
        }
    }

    /// The width of a strip, and how far a change is felt in a stamped pass.
    pub(super) fn stamp_geometry(&self) -> (usize, u32) {
        let strip_cells = match &self.interior {
            Interior::Strips(rule) => 8 * rule.vector_bytes() - 2 * HALO,
            Interior::Subgrids(subgrids) => subgrids.strip_cells,
        };
        (strip_cells, self.most_generations(true) * self.reach)
    }

    /// Whether a pass can write which cells it changes.
    pub(super) fn writes_changes(&self) -> bool {
        matches!((&self.interior, &self.seams), (Interior::Strips(_), None))
    }

    pub(super) fn fill(&self, pass: &Pass, targets: &mut [Bitmap]) {
        match &self.interior {
            Interior::Strips(rule) => {
                let jobs = Strips::share_out(pass, &mut targets[0], rule.vector_bytes());
                jobs.into_par_iter().with_max_len(1).for_each(|strips| rule.run(strips));
            }
            Interior::Subgrids(subgrids) => subgrids.fill(pass, targets),
        }
        self.seams.iter().for_each(|seams| seams.mend(pass, targets));
    }
}
