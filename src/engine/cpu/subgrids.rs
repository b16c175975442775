//! Runs a pass under a long range or a large rule table, which have no bit-sliced logic. The grid is cut into
//! rectangles, and each is copied with its halo into a small buffer (a subgrid), stepped there, and copied back.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::area::GridArea;
use super::pass::{HALO, Pass, PassOutput};
use super::stamps::BLOCK_ROWS;
use crate::cells::bitmap::Bitmap;
use crate::circuit::subgrid::SubgridStepper;
use crate::memory::Budget;
use crate::platform::parallel::*;

/// The greatest width in cells of a strip in a pass that skips nothing, unless a large halo calls for more. A pass that
/// skips settled blocks needs strips only one block wide, but wider ones are quicker.
const WIDE_CELLS: usize = 2048;

pub(super) struct Subgrids {
    stepper: SubgridStepper,
    /// The most generations in a pass: first in an ordinary pass, then in a stamped one, which records the blocks that
    /// change so that settled ones can be skipped.
    pub(super) most_generations: [u32; 2],
    /// The columns that a strip borrows on each side. They make whole bytes, so that rows are copied without shifting.
    halo: usize,
    pub(super) strip_cells: usize,
    band_rows: usize,
    budget: Budget,
}

impl Subgrids {
    /// Chooses the sizes of strips and passes for a rule. `stamped` sets the length of a pass that records which blocks
    /// change. It is the distance in cells that a change may travel in such a pass, so the pass makes `stamped / reach`
    /// generations, but at least one.
    pub(super) fn new(stepper: SubgridStepper, stamped: u32, budget: Budget) -> Self {
        const LEAST_WIDTH: usize = 512;
        const LEAST_ROWS: usize = 256;
        let reach = stepper.rule().reach();
        // A triangular rule makes one generation a pass. On a torus with an odd side, the triangles of the halo would
        // point the wrong way, so the halo cannot be stepped.
        let stamped = if stepper.rule().is_triangular() { 1 } else { stamped };
        let most_generations = [if reach == 1 && stamped > 1 { HALO as u32 } else { stamped }, stamped]
            .map(|cells| (cells / reach).max(1));
        let halo = ((most_generations[0] * reach) as usize + 1).next_multiple_of(8);
        // Make a subgrid's side 16 times the width of its halo, so that the share of the work that is wasted on halos
        // does not grow with the range. Use 8 or 4 times if the threads' subgrids would not otherwise fit in memory.
        let fits = |halos: &usize| stepper.most_at_once([halos * halo; 2], budget) >= rayon::current_num_threads();
        let side = [16, 8].into_iter().find(fits).unwrap_or(4) * halo;
        let strip_cells = side.next_multiple_of(LEAST_WIDTH) - 2 * halo;
        Self { stepper, most_generations, halo, strip_cells, band_rows: LEAST_ROWS.max(side), budget }
    }

    pub(super) fn fill(&self, pass: &Pass, targets: &mut [Bitmap]) {
        let (height, stride) = (pass.source.grid().height as usize, pass.source.stride());
        let bands = height.div_ceil(self.band_rows).next_multiple_of(rayon::current_num_threads());
        let band_rows = height.div_ceil(bands).max(2 * self.halo).next_multiple_of(BLOCK_ROWS);
        let mut bands: Vec<Vec<&mut [u64]>> = (0..height).step_by(band_rows).map(|_| Vec::new()).collect();
        for target in targets {
            bands
                .iter_mut()
                .zip(target.rows_mut().chunks_mut(band_rows.saturating_mul(stride)))
                .for_each(|(band, rows)| band.push(rows));
        }
        let width = self.strip_cells.max(WIDE_CELLS).min(pass.source.grid().width as usize);
        let size = [width, band_rows].map(|side| side + 2 * self.halo);
        let share = self.stepper.least_share(bands.len(), size, self.budget);
        let bands = bands.into_par_iter().enumerate().with_min_len(share).with_max_len(share);
        bands
            .for_each(|(nth, planes)| self.fill_band(pass, nth * band_rows..height.min((nth + 1) * band_rows), planes));
    }

    fn fill_band(&self, pass: &Pass, band: Range<usize>, mut planes: Vec<&mut [u64]>) {
        let (width, mut areas) = (pass.source.grid().width as usize, Vec::new());
        let widest = self.strip_cells.max(WIDE_CELLS);
        let strip_cells = if pass.awake.is_some() {
            self.strip_cells
        } else {
            width.div_ceil(width.div_ceil(widest)).next_multiple_of(8)
        };
        for (strip, left) in (0..width).step_by(strip_cells).enumerate() {
            let columns = left as i64..width.min(left + strip_cells) as i64;
            let mut add = |rows: Range<usize>| {
                areas.push(GridArea { columns: columns.clone(), rows: rows.start as i64..rows.end as i64 })
            };
            match pass.awake {
                Some((stamps, awake)) => stamps.for_each_awake(strip, band.clone(), awake, add),
                None => add(band.clone()),
            }
        }
        let spoilt = (pass.generations * self.stepper.rule().reach() as usize) as i64;
        self.stepper.with_subgrid(|subgrid| {
            for area in areas.iter().take_while(|_| !pass.cancel.load(Ordering::Relaxed)) {
                let loaded = GridArea { columns: area.widened(self.halo as i64).columns, ..area.widened(spoilt) };
                loaded.load(pass, &self.stepper, subgrid);
                self.stepper.step_unless(pass.cancel, subgrid, pass.generations as u32, pass.is_odd);
                for (plane, rows) in planes.iter_mut().enumerate() {
                    area.store(subgrid, &loaded, plane, rows, band.start as i64, pass.source.stride());
                }
                if let PassOutput::Stamped(stamps, stamp) = pass.output {
                    let disturbed = area.stamp_changes(subgrid, &loaded, pass, stamps, stamp);
                    pass.counts.disturbed_blocks.fetch_add(disturbed, Ordering::Relaxed);
                }
                pass.counts.stepped_cells.fetch_add(area.width() * area.rows.clone().count(), Ordering::Relaxed);
            }
        });
    }
}
