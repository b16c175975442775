//! A figure such as the population, recorded over generations for a plot, in bounded memory.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

/// A series that grows past this many points is thinned.
const MOST_POINTS: usize = 6000;
/// The detail of a plot, as the number of intervals across the whole series. Gaps are filled with about one point for
/// each interval, and thinning keeps the lowest and highest point of each.
const RESOLUTION: f64 = 2048.0;

/// The points `[generation, figure]` of a plot, in order of generation.
#[derive(Debug, Clone, Default)]
pub(crate) struct Series(Vec<[f64; 2]>);

impl Series {
    #[cfg(test)]
    pub(crate) fn points(&self) -> &[[f64; 2]] {
        &self.0
    }

    /// Splits the series into runs of points that are close enough to be joined by a line. Between two runs the figure
    /// is not known.
    pub(crate) fn runs(&self) -> impl Iterator<Item = &[[f64; 2]]> {
        let widest = self.widest_join();
        self.0.chunk_by(move |one, next| next[0] - one[0] <= widest)
    }

    /// Returns the first generation after `after` that should be sampled to close a gap between two runs.
    pub(crate) fn next_missing(&self, after: f64) -> Option<f64> {
        let (spacing, widest) = (self.spacing(), self.widest_join());
        let later = &self.0[self.0.partition_point(|point| point[0] <= after).saturating_sub(1)..];
        let gaps = later.windows(2).filter(|pair| pair[1][0] - pair[0][0] > widest);
        let wanted = gaps.map(|pair| (pair[0][0].max(after) + spacing, pair[1][0]));
        wanted.filter(|&(wanted, end)| after < wanted && wanted < end).map(|(wanted, _)| wanted).next()
    }

    /// The generations between the points that fill a gap. A short spacing is odd, so as not to hide an oscillation of
    /// period 2. A long spacing is a power of two, which Hashlife makes in one leap.
    fn spacing(&self) -> f64 {
        match (self.span() / RESOLUTION).ceil() {
            short @ ..=64.0 => (short as u32 | 1).into(),
            long => long.log2().ceil().exp2(),
        }
    }

    /// The widest gap, in generations, that a line may join. It is 1 in a short series. In a long series it is about a
    /// pixel, and wider than the gaps that thinning leaves.
    fn widest_join(&self) -> f64 {
        if self.spacing() == 1.0 { 1.0 } else { 4.0 * self.spacing() }
    }

    fn span(&self) -> f64 {
        self.0.first().zip(self.0.last()).map_or(0.0, |(first, last)| last[0] - first[0])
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
            self.thin();
        }
    }

    /// Thins the series to the lowest and highest point of each interval, which keeps every peak and the whole swing of
    /// an oscillation.
    fn thin(&mut self) {
        // The width is a power of two, so each interval is a union of the last thinning's intervals and opens no new
        // gap.
        let (first, last, width) =
            (self.0[0], self.0[self.0.len() - 1], (self.span() / RESOLUTION).log2().ceil().exp2());
        let stretch = |point: &[f64; 2]| (point[0] / width).floor();
        let by_figure = |one: &&[f64; 2], other: &&[f64; 2]| one[1].total_cmp(&other[1]);
        let stretches = self.0.chunk_by(|one, next| stretch(one) == stretch(next));
        let extremes = stretches.flat_map(|points| [points.iter().min_by(by_figure), points.iter().max_by(by_figure)]);
        self.0 = extremes.flatten().copied().chain([first, last]).collect();
        self.0.sort_by(|one, other| one[0].total_cmp(&other[0]));
        self.0.dedup();
    }

    /// Forgets the points after `generation`, which an edit in that generation has made wrong.
    pub(crate) fn cut_after(&mut self, generation: &BigUint) {
        self.0.truncate(self.0.partition_point(|point| point[0] <= plotted(generation)));
    }
}

/// Converts a count to `f64` for a plot. The value is capped, so that the difference of any two is still finite.
pub(crate) fn plotted(count: &BigUint) -> f64 {
    count.to_f64().unwrap_or(f64::MAX).min(1e300)
}

#[test]
fn a_long_series_stays_small_and_keeps_an_oscillation_and_a_peak() {
    let mut series = Series::default();
    let figure = |generation: u32| if generation == 777 { 9 } else { generation % 2 };
    (0..100_000).for_each(|generation| series.record(&generation.into(), figure(generation).into()));
    let odd = series.points().iter().filter(|point| point[1] == 1.0).count();
    assert!(series.points().len() <= MOST_POINTS && odd.abs_diff(series.points().len() / 2) < 100);
    assert!(series.points().contains(&[777.0, 9.0]));
    assert_eq!((series.runs().count(), series.next_missing(0.0)), (1, None));
}

#[test]
fn distant_points_are_not_joined_until_the_gap_is_filled() {
    use num_traits::FromPrimitive;
    for end in [2, 1152, 2049, 100_000, 1 << 100] {
        let (mut series, mut reached, mut samples) = (Series::default(), 0.0, 0);
        [0, end].into_iter().for_each(|generation: u128| series.record(&generation.into(), 1.0));
        assert_eq!(series.runs().count(), 2);
        while let Some(wanted) = series.next_missing(reached) {
            series.record(&BigUint::from_f64(wanted).unwrap(), 1.0);
            (reached, samples) = (wanted, samples + 1);
        }
        assert!(series.runs().count() == 1 && samples <= 2048, "{samples} samples up to {end}");
    }
}
