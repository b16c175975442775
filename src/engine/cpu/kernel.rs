//! The `cpu` engine's kernel, which fills the target bitmaps of a pass. It steps most rules as bit-sliced logic
//! (`strip.rs`), and long ranges and large rule tables as subgrids (`subgrids.rs`).

use std::sync::Arc;

use super::band_pieces::BandPiece;
use super::pass::{HALO, Pass};
use super::rim::Rim;
use super::seams::Seams;
use super::strip::fill_piece;
use super::subgrids::Subgrids;
use crate::cells::bitmap::Bitmap;
use crate::circuit::subgrid::SubgridStepper;
use crate::circuit::sweep::Sweeper;
use crate::engine::options::Setup;
use crate::platform::parallel::*;
use crate::world::{Spec, Topology};

/// The number of generations, under a rule of range 1, in a *stamped* pass: one that records which blocks of the grid
/// change, so that later passes can skip the rest. A block whose period divides 12 looks unchanged, and is skipped.
const STAMPED_GENERATIONS: u32 = 12;

/// How the grid is stepped, before any glued edges are corrected. `Strips` runs the rule as bit-sliced logic, and
/// `Subgrids` is for the long ranges and large rule tables that have no such logic.
enum Interior {
    Strips(Arc<Sweeper>),
    Subgrids(Box<Subgrids>),
}

pub(super) struct CpuKernel {
    interior: Interior,
    /// Corrects the edges of a glued grid, such as a Klein bottle, after the interior has been stepped. Other
    /// topologies have `None`.
    seams: Option<Seams>,
    /// The distance in cells that a change can travel in one generation.
    reach: u32,
}

impl CpuKernel {
    pub(super) fn new(Spec { rule, topology }: Spec, setup: &Setup) -> Self {
        let stepper = || SubgridStepper::new(rule, setup.simd);
        let interior = match Sweeper::of(rule, setup.simd) {
            Some(sweeper) => Interior::Strips(sweeper),
            None => Interior::Subgrids(Box::new(Subgrids::new(stepper(), STAMPED_GENERATIONS, setup.budget))),
        };
        let seams = if let Topology::Glued(glued) = topology {
            Some(Seams { rim: Rim { glued, reach: rule.reach().into() }, stepper: stepper() })
        } else {
            None
        };
        Self { interior, seams, reach: rule.reach() }
    }

    /// Returns the most generations that one pass can make. `is_stamped` says whether the pass records which blocks
    /// change, so that settled ones can be skipped.
    pub(super) fn most_generations(&self, is_stamped: bool) -> u32 {
        match &self.interior {
            Interior::Strips(_) => [HALO as u32, STAMPED_GENERATIONS][usize::from(is_stamped)] / self.reach,
            Interior::Subgrids(subgrids) => subgrids.most_generations[usize::from(is_stamped)],
        }
    }

    /// Returns the width in cells of the blocks in which settled parts of the grid are skipped. It is the width of the
    /// narrowest strip, without its halo.
    pub(super) fn strip_cells(&self) -> usize {
        match &self.interior {
            Interior::Strips(sweeper) => 64 * sweeper.lanes() - 2 * HALO,
            Interior::Subgrids(subgrids) => subgrids.strip_cells,
        }
    }

    /// Returns the distance in cells that a change can travel in one pass that records its changes in
    /// [`Stamps`](super::stamps::Stamps).
    pub(super) fn stamp_reach(&self) -> u32 {
        self.most_generations(true) * self.reach
    }

    /// Returns whether a pass supports the outputs `Counted` and `ActiveCells`. It supports neither under a long range
    /// or a large rule table, or on a glued grid.
    pub(super) fn has_every_output(&self) -> bool {
        matches!((&self.interior, &self.seams), (Interior::Strips(_), None))
    }

    /// Runs a pass on all threads, and writes its output to `targets`.
    pub(super) fn fill(&self, pass: &Pass, targets: &mut [Bitmap]) {
        match &self.interior {
            Interior::Strips(sweeper) => {
                let pieces = BandPiece::share_out(pass, sweeper, targets);
                pieces.into_par_iter().with_max_len(1).for_each(|piece| fill_piece(pass, sweeper, piece));
            }
            Interior::Subgrids(subgrids) => subgrids.fill(pass, targets),
        }
        self.seams.iter().for_each(|seams| seams.mend(pass, targets));
    }
}
