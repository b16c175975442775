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
use crate::platform::{parallel, threads};
use crate::world::GluedGrid;

/// With fewer cells round the edge, handing work to another thread costs more than it saves.
const LEAST_TO_SHARE: usize = 2000;

/// A band, and a bit of its subgrid.
type BandBit = (usize, usize);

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
        let ghosts = self.ghosts(&loaded, subgrids.each_ref().map(Subgrid::stride));
        for done in 0..generations {
            threads::give_way();
            for plane in 0..targets.len() {
                let words = subgrids.each_mut().map(|subgrid| subgrid.plane_mut(plane));
                for &[(holder, from), (band, to)] in &ghosts {
                    let bit = words[holder][from / 64] >> (from % 64) & 1;
                    words[band][to / 64] = words[band][to / 64] & !(1 << (to % 64)) | bit << (to % 64);
                }
            }
            let is_odd = pass.is_odd != (done % 2 == 1);
            let step = |subgrid: &mut Subgrid| self.stepper.step(subgrid, 1, is_odd);
            if ghosts.len() < LEAST_TO_SHARE {
                subgrids.iter_mut().for_each(step);
            } else {
                // A band along the rows is much quicker than one down the columns, so each half has one of each.
                let [top, bottom, left, right] = &mut subgrids;
                parallel::join(|| [top, left].map(step), || [bottom, right].map(step));
            }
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

    /// Each edge cell, with a cell just beyond the grid that stands for it.
    fn ghosts(&self, loaded: &[GridArea; 4], strides: [usize; 4]) -> Vec<[BandBit; 2]> {
        let (width, height) = (i64::from(self.glued.grid.width), i64::from(self.glued.grid.height));
        let mut ghosts = Vec::new();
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
                ghosts.push([(holder, bit_of(holder, source)), (band, bit_of(band, ghost))]);
            }
        }
        ghosts
    }
}
