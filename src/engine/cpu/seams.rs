//! The edges of a glued grid.
//!
//! Beyond a twisted edge a rule acts in a mirror, and at some corners no neighbourhood is flat, so a halo cannot be
//! stepped several generations. A pass therefore treats the grid as bounded, which is wrong only near the edges. Then
//! a band along each edge is stepped again one generation at a time, with the cells beyond it filled in before each.

use std::sync::atomic::Ordering;

use super::exchange::GridArea;
use super::pass::{Pass, PassOutput};
use crate::cells::bitmap::Bitmap;
use crate::circuit::subgrid::{Subgrid, SubgridStepper};
use crate::world::GluedGrid;

pub(super) struct Seams {
    pub(super) glued: GluedGrid,
    pub(super) stepper: SubgridStepper,
}

impl Seams {
    /// The top, bottom, left and right bands.
    fn bands(&self, thickness: i64) -> [GridArea; 4] {
        let (width, height) = (i64::from(self.glued.grid.width), i64::from(self.glued.grid.height));
        let (across, down) = (thickness.min(width), thickness.min(height));
        [
            (0..width, 0..down),
            (0..width, height - down..height),
            (0..across, 0..height),
            (width - across..width, 0..height),
        ]
        .map(|(columns, rows)| GridArea { columns, rows })
    }

    pub(super) fn mend(&self, pass: &Pass, targets: &mut [Bitmap]) {
        let generations = pass.generations as i64;
        let loaded = self.bands(2 * generations).map(|band| band.widened(1));
        let mut subgrids: [Subgrid; 4] = Default::default();
        loaded.iter().zip(&mut subgrids).for_each(|(area, subgrid)| area.load(pass, &self.stepper, subgrid));
        for done in 0..generations {
            self.fill_ghosts(&loaded, &mut subgrids, targets.len());
            subgrids.iter_mut().for_each(|subgrid| self.stepper.step(subgrid, 1, pass.is_odd != (done % 2 == 1)));
        }
        for (band, held) in self.bands(generations).iter().zip(subgrids.iter().zip(&loaded)) {
            for (plane, target) in targets.iter_mut().enumerate() {
                band.store(held, plane, target.rows_mut(), 0, pass.source.stride());
            }
            if let PassOutput::Stamped(stamps, stamp) = pass.output {
                pass.counts
                    .disturbed_blocks
                    .fetch_add(band.stamp_changes(held, pass, stamps, stamp), Ordering::Relaxed);
            }
        }
    }

    /// Gives each cell just beyond the grid the state of the edge cell that it stands for.
    fn fill_ghosts(&self, loaded: &[GridArea; 4], subgrids: &mut [Subgrid; 4], planes: usize) {
        let (width, height) = (i64::from(self.glued.grid.width), i64::from(self.glued.grid.height));
        let strides = subgrids.each_ref().map(Subgrid::stride);
        let bit_of = |band: usize, [x, y]: [i64; 2]| {
            (y - loaded[band].rows.start) as usize * 64 * strides[band] + (x - loaded[band].columns.start) as usize
        };
        for (band, GridArea { columns, rows }) in loaded.iter().enumerate() {
            let beyond_rows = [-1, height]
                .into_iter()
                .filter(|y| rows.contains(y))
                .flat_map(|y| columns.clone().map(move |x| [x, y]));
            let beyond_columns =
                [-1, width].into_iter().filter(|x| columns.contains(x)).flat_map(|x| rows.clone().map(move |y| [x, y]));
            for ghost in beyond_rows.chain(beyond_columns) {
                let source @ [x, y] = self.glued.source(ghost);
                let holder = [y == 0, y == height - 1, x == 0].iter().position(|&holds| holds).unwrap_or(3);
                let (from, to) = (bit_of(holder, source), bit_of(band, ghost));
                for plane in 0..planes {
                    let bit = subgrids[holder].plane(plane)[from / 64] >> (from % 64) & 1;
                    let word = &mut subgrids[band].plane_mut(plane)[to / 64];
                    *word = *word & !(1 << (to % 64)) | bit << (to % 64);
                }
            }
        }
    }
}
