//! Works out when it pays to skip settled tiles, from the times that the device's passes take.
//!
//! A pass over a list of tiles costs more for each cell than a pass over the whole grid. Each tile needs its own halo,
//! lies apart from the others in memory, and is read, written and compared every 6 generations instead of every 16. How
//! much more depends on the card and the rule, because the whole grid is limited by arithmetic and a list by memory.
//! A list also has a fixed cost, in which a large card could step millions of cells.

use std::time::Duration;

use super::queue::FinishedBatch;

/// The number of generations in a pass that skips settled tiles. Oscillators of period 1, 2, 3 and 6 are unchanged by
/// such a pass, so they count as settled.
pub(super) const SKIPPING_DEPTH: u32 = 6;
/// The seconds that a pass over a list takes however short the list is, as measured on an H100. It is four dispatches,
/// each of which waits for the one before.
const LISTING_SECONDS: f64 = 30e-6;
/// How many times more a cell costs in a list than in the whole grid, until that has been measured.
const ASSUMED_RATIO: f64 = 4.0;
/// The whole grid is stepped for this long before its time is trusted. The first submissions are too small to keep a
/// card busy.
const WARM_UP: Duration = Duration::from_millis(20);
/// While skipping does not pay, the whole grid is stepped this many times as long as a probe takes before the next one.
/// A *probe* is a pass that lists every tile, to find out how many have settled.
const PROBE_RATIO: f64 = 24.0;

pub(super) struct SkipCosts {
    /// Whether timings are used. If not, a list is taken to have no fixed cost, and to cost [`ASSUMED_RATIO`].
    is_timed: bool,
    /// The device's time in passes over the whole grid so far.
    whole_time: Duration,
    /// The seconds for one generation of the whole grid, by the latest passes over it.
    whole_seconds: f64,
    /// The number of generations that a pass over a list would make in place of those passes.
    depth: f64,
    /// The seconds for one generation of a list of all the tiles, without its fixed cost, if that has been measured.
    listed_seconds: Option<f64>,
}

impl SkipCosts {
    pub(super) fn new(is_timed: bool) -> Self {
        Self { is_timed, whole_time: Duration::ZERO, whole_seconds: 0.0, depth: 1.0, listed_seconds: None }
    }

    /// Learns from a submission that advanced the world.
    pub(super) fn record(&mut self, finished: &FinishedBatch) {
        let FinishedBatch { batch, stepped, time, .. } = *finished;
        let (seconds, generations) = (time.as_secs_f64(), stepped * f64::from(batch.generations));
        let fixed = LISTING_SECONDS * f64::from(batch.passes);
        if !self.is_timed || generations <= 0.0 {
            return;
        }
        if !batch.is_listed {
            self.whole_time += time;
            (self.whole_seconds, self.depth) = (seconds / generations, batch.generations.min(SKIPPING_DEPTH).into());
        } else if finished.measured_time.is_some() && seconds > 2.0 * fixed {
            // The time of a shorter list is mostly the fixed cost, and says little about the cost of a tile.
            self.listed_seconds = Some((seconds - fixed) / generations);
        }
    }

    /// Returns how many times more a cell costs in a list than in the whole grid.
    fn ratio(&self) -> f64 {
        self.listed_seconds.map_or(ASSUMED_RATIO, |listed| (listed / self.whole_seconds).clamp(1.0, 100.0))
    }

    /// Returns the fraction of the time of stepping the whole grid that is left after a list's fixed cost.
    fn margin(&self) -> f64 {
        if self.is_timed { (1.0 - LISTING_SECONDS / (self.whole_seconds * self.depth)).max(0.0) } else { 1.0 }
    }

    /// Whether skipping could save time if few enough tiles were awake. It is false until the whole grid is timed.
    pub(super) fn can_pay(&self) -> bool {
        /// A smaller saving would not repay the probes.
        const LEAST_MARGIN: f64 = 0.25;
        !self.is_timed || (self.whole_time >= WARM_UP && self.margin() >= LEAST_MARGIN)
    }

    /// Returns the fraction of the tiles that may be awake before it is quicker to step the whole grid.
    pub(super) fn most_awake(&self) -> f64 {
        self.margin() / self.ratio()
    }

    /// Returns the generations between probes that keep them a small part of the time, or 0 if they are not timed.
    pub(super) fn probe_spacing(&self) -> u32 {
        if self.is_timed { (PROBE_RATIO * self.ratio() * self.depth) as u32 } else { 0 }
    }

    /// Returns how many times more an area costs in a list than in the whole grid, in passes of the same length. It is
    /// less than [`Self::ratio`], part of which comes from the whole grid's longer passes.
    pub(super) fn listed_cost(&self) -> f64 {
        0.75 * self.ratio()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::gpu::KernelVariant;
    use crate::engine::gpu::queue::PassBatch;

    /// Records 1,000 passes that each step `share` of the tiles in `micros` microseconds.
    fn record(costs: &mut SkipCosts, is_listed: bool, share: f64, micros: u64) {
        let (variant, generations) = (KernelVariant::new(8, 2, 64), if is_listed { SKIPPING_DEPTH } else { 16 });
        let batch =
            PassBatch { variant, generations, passes: 1000, coverage: 1.0, is_listed, advances: true, ends_pass: true };
        let time = Duration::from_millis(micros);
        costs.record(&FinishedBatch {
            batch,
            stepped: 1000.0 * share,
            disturbed: 0.0,
            measured_time: Some(time),
            time,
        });
    }

    #[test]
    fn a_grid_that_is_stepped_whole_in_the_time_of_an_empty_list_never_skips() {
        let mut costs = SkipCosts::new(true);
        assert!(!costs.can_pay());
        record(&mut costs, false, 1.0, 40);
        assert!(!costs.can_pay());
        record(&mut costs, false, 1.0, 400);
        assert!(costs.can_pay());
    }

    #[test]
    fn skipping_is_allowed_up_to_the_share_at_which_a_list_is_as_slow_as_the_whole_grid() {
        let mut costs = SkipCosts::new(true);
        // Six generations take 600 microseconds on the whole grid. In a list they take 30, and 9,500 for all the tiles.
        record(&mut costs, false, 1.0, 1600);
        record(&mut costs, true, 0.5, 30 + 4750);
        assert!((costs.most_awake() - 0.06).abs() < 1e-9);
        assert!(f64::from(costs.probe_spacing()) * 100.0 > 20.0 * 9530.0);
        record(&mut costs, true, 1e-6, 35);
        assert!((costs.most_awake() - 0.06).abs() < 1e-9);
    }

    #[test]
    fn timings_are_ignored_where_they_cannot_be_trusted() {
        let mut costs = SkipCosts::new(false);
        record(&mut costs, false, 1.0, 1);
        record(&mut costs, true, 1.0, 9000);
        assert_eq!((costs.can_pay(), costs.most_awake(), costs.probe_spacing()), (true, 0.25, 0));
    }
}
