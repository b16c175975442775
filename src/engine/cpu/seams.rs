//! Steps the edges of a glued grid, such as a Klein bottle or a sphere.
//!
//! Elsewhere, a copied margin of cells (a halo) is stepped along with the grid for several generations. That fails
//! here: across a twisted edge the copy is a mirror image, and at some corners the neighbours do not fit on a flat
//! grid. A pass therefore treats the grid as bounded, which is wrong only near the edges. Then bands along the edges
//! are stepped again, one generation at a time. Before each generation, the *ghost* cells just outside the grid are
//! copied from the cells that they are glued to.
//!
//! The edges are done a few sections at a time (`rim.rs`), so that the memory does not grow with the grid. A section is
//! skipped if the pass has skipped all the blocks along it.

use std::sync::atomic::Ordering;

use super::area::GridArea;
use super::pass::{Pass, PassOutput};
use super::rim::{Rim, RimPart};
use crate::cells::bitmap::Bitmap;
use crate::circuit::subgrid::{Subgrid, SubgridStepper};
use crate::platform::parallel::*;
use crate::platform::threads;

/// The most sections of the grid's edges that are copied into subgrids at once, which bounds the memory.
const BATCH: usize = 8;

/// Locates one cell, as the index of a band and the index of a bit within a plane of that band's subgrid.
type BandBit = (usize, usize);

pub(super) struct Seams {
    pub(super) rim: Rim,
    pub(super) stepper: SubgridStepper,
}

/// A section of the rim that has been stepped to the end of a pass, and is ready to be written to the targets.
struct SteppedSection {
    section: RimPart,
    /// The section together with the surrounding rim that had to be stepped with it.
    stepped: RimPart,
    /// The subgrid of each range of `stepped`, with the area of the grid that it holds.
    bands: Vec<(Subgrid, GridArea)>,
}

impl Seams {
    /// Overwrites the cells near the edges of `targets`, which the pass has filled as if the grid were bounded.
    pub(super) fn mend(&self, pass: &Pass, targets: &mut [Bitmap]) {
        let sections = (0..self.rim.sections()).map(|nth| self.rim.section(nth));
        let mut awake = sections
            .map(|section| (self.rim.with_surroundings(section.clone(), self.distance(pass)), section))
            .filter(|(stepped, _)| self.is_awake(pass, stepped));
        while !pass.cancel.load(Ordering::Relaxed) {
            let batch: Vec<_> = awake.by_ref().take(BATCH).collect();
            if batch.is_empty() {
                return;
            }
            let step = |(stepped, section)| SteppedSection { bands: self.step(pass, &stepped), section, stepped };
            let batch: Vec<_> = batch.into_par_iter().map(step).collect();
            batch.iter().for_each(|finished| self.store(pass, finished, targets));
        }
    }

    /// Returns the furthest that a change can travel in a pass.
    fn distance(&self, pass: &Pass) -> i64 {
        pass.generations as i64 * self.rim.reach
    }

    /// Returns whether a part of the grid's edges must be stepped again with its gluing. It must unless the pass has
    /// skipped every block along it, because its cells may change, or may have been stepped wrongly as the edge of a
    /// bounded grid.
    fn is_awake(&self, pass: &Pass, part: &RimPart) -> bool {
        pass.awake.is_none_or(|(stamps, awake)| {
            self.rim.bands(part, 2 * self.distance(pass)).iter().any(|band| stamps.may_be_stepped(band, awake))
        })
    }

    fn step(&self, pass: &Pass, part: &RimPart) -> Vec<(Subgrid, GridArea)> {
        let areas = self.rim.bands(part, 2 * self.distance(pass));
        let mut bands: Vec<_> = areas.iter().map(|area| (Subgrid::default(), area.widened(self.rim.reach))).collect();
        bands.iter_mut().for_each(|(subgrid, loaded)| loaded.load(pass, &self.stepper, subgrid));
        let bit_of = |band: usize, [x, y]: [i64; 2]| -> BandBit {
            let (subgrid, loaded) = &bands[band];
            (band, (y - loaded.rows.start) as usize * 64 * subgrid.stride() + (x - loaded.columns.start) as usize)
        };
        let mut ghosts = Vec::new();
        for (band, area) in areas.iter().enumerate() {
            // List which real cell each ghost (a position just outside the grid) copies. A ghost whose real cell is in
            // none of these bands is left out, because it is too far from the section to affect it.
            self.rim.for_each_ghost(area, |ghost, edge, cell| {
                ghosts.extend(part.position(edge, cell).map(|holder| [bit_of(holder, cell), bit_of(band, ghost)]));
            });
        }
        for done in 0..pass.generations {
            threads::give_way();
            for plane in 0..pass.sources.len() {
                let mut words: Vec<_> = bands.iter_mut().map(|(subgrid, _)| subgrid.plane_mut(plane)).collect();
                for &[(holder, from), (band, to)] in &ghosts {
                    let bit = words[holder][from / 64] >> (from % 64) & 1;
                    words[band][to / 64] = words[band][to / 64] & !(1 << (to % 64)) | bit << (to % 64);
                }
            }
            bands.iter_mut().for_each(|(subgrid, _)| self.stepper.step(subgrid, 1, pass.is_odd != (done % 2 == 1)));
        }
        bands
    }

    fn store(&self, pass: &Pass, finished: &SteppedSection, targets: &mut [Bitmap]) {
        let SteppedSection { section, stepped, bands } = finished;
        for (band, holder) in self.rim.bands(section, self.distance(pass)).iter().zip(stepped.holders_of(section)) {
            let (subgrid, loaded) = &bands[holder];
            for (plane, target) in targets.iter_mut().enumerate() {
                band.store(subgrid, loaded, plane, target.rows_mut(), 0, pass.source.stride());
            }
            if let PassOutput::Stamped(stamps, stamp) = pass.output {
                let disturbed = band.stamp_changes(subgrid, loaded, pass, stamps, stamp);
                pass.counts.disturbed_blocks.fetch_add(disturbed, Ordering::Relaxed);
            }
        }
    }
}
