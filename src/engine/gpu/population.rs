//! Counts a plane's population, bounds and fingerprint on the device, so that only a few words come back. The counts
//! are kept up to date through edits without waiting for the device.

use std::collections::VecDeque;
use std::sync::Arc;

use num_bigint::BigUint;

use super::sources::EngineShader;
use crate::cells::geometry::Point;
use crate::cells::{Grid, Rect};
use crate::engine::interface::LatestCensus;
use crate::error::Result;
use crate::gpu::bands::{BandShape, Bands, OWN_BUFFER, SOURCE};
use crate::gpu::{Device, DevicePlane, PlaneLayout, Submission};
use crate::world::Census;

/// The output of `shaders/population.wgsl`.
type Totals = [u32; 8];

/// A count of one plane that has been submitted to the device.
pub(super) struct PlaneCount {
    pub(super) submission: Arc<Submission>,
    grid: Grid,
}

impl PlaneCount {
    /// Returns the population and its bounding box, after waiting for them if need be.
    pub(super) fn measure(&self) -> Result<(BigUint, Option<Rect>)> {
        let [low, high, not_left, not_top, right, bottom, ..] = self.totals()?;
        let (population, corner) = (u64::from(high) << 32 | u64::from(low), self.grid.corner());
        let bounds =
            || Rect::spanning(corner.plus(&Point::new(!not_left, !not_top)), &corner.plus(&Point::new(right, bottom)));
        Ok((population.into(), (population > 0).then(bounds)))
    }

    pub(super) fn fingerprint(&self) -> Result<u64> {
        self.totals().map(|[.., low, high]| u64::from(high) << 32 | u64::from(low))
    }

    fn totals(&self) -> Result<Totals> {
        self.submission.read(bytemuck::pod_read_unaligned)
    }
}

/// One submitted part of an edit, which flips `flipped` cells. The submission's output is how many of those cells were
/// set before.
pub(super) struct FlipCount {
    pub(super) submission: Submission,
    pub(super) flipped: u64,
    pub(super) is_obstacles: bool,
}

/// A change to the known counts, which is applied in order once its submission has finished.
enum CountUpdate {
    /// A count of all the live cells, with the number of the last event (a pass or an edit) before it, and the
    /// generation at which it was taken.
    Whole(PlaneCount, u64, BigUint),
    Flips(FlipCount),
    /// The end of an edit, with its event number and the bounding box of the cells that it set or cleared, not counting
    /// obstacles.
    Edited(u64, Option<Rect>),
}

/// The latest known counts of a world on the device, and the updates to them that are still on their way.
pub(super) struct PopulationCounter {
    bands: Bands,
    /// The newest counts that have arrived.
    known: Census,
    /// The generation of the known counts, or `None` until the first counts have arrived.
    known_generation: Option<BigUint>,
    /// The number of the event (a pass or an edit) whose result `known` describes exactly. It is `None` if `known` is
    /// only approximate, as when an edit may have shrunk the bounding box.
    exact_at: Option<u64>,
    /// Whether the edit in progress has removed a live cell.
    has_removed: bool,
    updates: VecDeque<CountUpdate>,
}

impl PopulationCounter {
    pub(super) fn new(device: &Arc<Device>, layout: &PlaneLayout, obstacles: Option<&DevicePlane>) -> Result<Self> {
        let bands = Bands::new(device, layout, EngineShader::Population.source(), BandShape::filling(layout, 16))?;
        let mut counter = Self {
            bands,
            known: Census::default(),
            known_generation: None,
            exact_at: None,
            has_removed: false,
            updates: VecDeque::new(),
        };
        if let Some(obstacles) = obstacles {
            counter.known.obstacles = counter.start(obstacles)?.measure()?.0;
        }
        Ok(counter)
    }

    pub(super) fn start(&self, plane: &DevicePlane) -> Result<PlaneCount> {
        let totals = plane.device.storage(bytemuck::bytes_of(&Totals::default()));
        let submission =
            self.bands.submit_all(&[(SOURCE, plane)], &[(OWN_BUFFER, &totals)], size_of::<Totals>() as u64)?;
        Ok(PlaneCount { submission: Arc::new(submission), grid: plane.layout.grid() })
    }

    /// Counts the current live cells, and waits for the result.
    pub(super) fn census(&self, live: &DevicePlane) -> Result<Census> {
        let (population, bounds) = self.start(live)?.measure()?;
        let mut obstacles = self.known.obstacles.clone();
        for update in &self.updates {
            if let CountUpdate::Flips(flips @ FlipCount { is_obstacles: true, .. }) = update {
                obstacles = obstacles + flips.flipped - 2 * removed_by(flips)?;
            }
        }
        Ok(Census { population, bounds, obstacles })
    }

    pub(super) fn record_flips(&mut self, flips: FlipCount) {
        self.updates.push_back(CountUpdate::Flips(flips));
    }

    pub(super) fn record_edit(&mut self, event: u64, live_flips: Option<Rect>) -> Result<()> {
        self.updates.push_back(CountUpdate::Edited(event, live_flips));
        self.receive()
    }

    /// Returns the newest counts that have arrived, and starts a new count if they are out of date. `live` is the
    /// current plane of live cells, and `event` is the number of the latest pass or edit. This blocks only for the very
    /// first count.
    pub(super) fn poll(&mut self, live: &DevicePlane, event: u64, generation: &BigUint) -> Result<LatestCensus> {
        self.receive()?;
        if self.exact_at != Some(event) && (self.updates.is_empty() || self.known_generation.is_none()) {
            let count = self.start(live)?;
            if self.known_generation.is_none() {
                count.submission.wait()?;
            }
            self.updates.push_back(CountUpdate::Whole(count, event, generation.clone()));
            self.receive()?;
        }
        Ok(LatestCensus {
            census: self.known.clone(),
            generation: self.known_generation.as_ref().unwrap_or(generation).clone(),
            is_current: self.exact_at == Some(event),
        })
    }

    fn receive(&mut self) -> Result<()> {
        while let Some(update) = self.updates.front() {
            let census = &mut self.known;
            match update {
                CountUpdate::Whole(count, ..) if !count.submission.is_done()? => break,
                CountUpdate::Flips(flips) if !flips.submission.is_done()? => break,
                CountUpdate::Whole(count, event, generation) => {
                    (census.population, census.bounds) = count.measure()?;
                    (self.exact_at, self.known_generation) = (Some(*event), Some(generation.clone()));
                }
                CountUpdate::Flips(flips) => {
                    let removed = removed_by(flips)?;
                    let count = if flips.is_obstacles { &mut census.obstacles } else { &mut census.population };
                    // Clamp at zero, because a population that is out of date may be smaller than what the edit
                    // removes.
                    *count = (&*count + flips.flipped).max((2 * removed).into()) - 2 * removed;
                    self.has_removed |= removed > 0 && !flips.is_obstacles;
                }
                CountUpdate::Edited(event, flips) => {
                    let is_inside = |(flips, bounds): (&Rect, &Rect)| bounds.contains(&flips.widened(&1.into()));
                    let keeps_bounds = !std::mem::take(&mut self.has_removed)
                        || flips.as_ref().zip(census.bounds.as_ref()).is_some_and(is_inside);
                    census.bounds = Rect::around([census.bounds.take(), flips.clone()]);
                    self.exact_at = (keeps_bounds && self.exact_at == Some(event - 1)).then_some(*event);
                }
            }
            self.updates.pop_front();
        }
        Ok(())
    }
}

fn removed_by(flips: &FlipCount) -> Result<u64> {
    flips.submission.read(bytemuck::pod_read_unaligned::<u32>).map(u64::from)
}
