//! A figure over time, for a plot, in bounded memory.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

const MOST_POINTS: usize = 4096;

/// Generations in rising order, each with its figure. The older a stretch is, the more it has been thinned.
#[derive(Debug, Clone, Default)]
pub(crate) struct Series(Vec<[f64; 2]>);

impl Series {
    #[cfg(any(feature = "window", test))]
    pub(crate) fn points(&self) -> &[[f64; 2]] {
        &self.0
    }

    pub(crate) fn record_count(&mut self, generation: &BigUint, count: &BigUint) {
        self.record(generation, plotted(count));
    }

    pub(crate) fn record(&mut self, generation: &BigUint, figure: f64) {
        let point = [plotted(generation), figure];
        match self.0.binary_search_by(|known| known[0].total_cmp(&point[0])) {
            Ok(at) => self.0[at] = point,
            Err(at) => self.0.insert(at, point),
        }
        if self.0.len() > MOST_POINTS {
            // Dropping every second point would hide an oscillation of period 2.
            let mut places = 0..;
            self.0.retain(|_| places.next().is_some_and(|at| at % 4 < 2));
        }
    }

    /// Forgets what an edit has made untrue.
    pub(crate) fn cut_after(&mut self, generation: &BigUint) {
        self.0.truncate(self.0.partition_point(|point| point[0] <= plotted(generation)));
    }
}

/// Small enough that the difference of two is still a number.
fn plotted(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(1e300)
}

#[test]
fn a_long_series_stays_small_and_keeps_an_oscillation() {
    let mut series = Series::default();
    (0..100_000u32).for_each(|generation| series.record(&generation.into(), (generation % 2).into()));
    let odd = series.points().iter().filter(|point| point[1] == 1.0).count();
    assert!(series.points().len() <= 4096 && odd.abs_diff(series.points().len() / 2) < 4);
}
