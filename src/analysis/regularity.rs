//! Fits a series of populations with a period and, in each phase of that period, a polynomial of degree 0, 1 or 2.
//! Also finds the period of the cells from that of the population.

use num_bigint::BigInt;

use crate::error::Result;

/// The finite-difference weights for each degree. Values one period apart, weighted so, sum to zero if they follow a
/// polynomial of that degree.
const DIFFERENCES: [&[i128]; 3] = [&[-1, 1], &[1, -2, 1], &[-1, 3, -3, 1]];

/// The degree and period of the polynomials that a series follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Regularity {
    /// The degree is 0 if the series repeats, 1 if it grows linearly, and 2 if it grows quadratically.
    pub(super) degree: usize,
    pub(super) period: usize,
}

impl Regularity {
    /// Finds the lowest degree, and then the shortest period, that fits the later half of a series.
    pub(super) fn of(series: &[u64]) -> Option<Self> {
        (0..DIFFERENCES.len()).find_map(|degree| Self::of_degree(degree, &series[series.len() / 2..]))
    }

    /// Finds the shortest period with which polynomials of this degree fit the whole series.
    pub(super) fn of_degree(degree: usize, series: &[u64]) -> Option<Self> {
        // The value that rules out one period usually rules out the next, so its index is tested first.
        let mut fault = 0;
        (1..=series.len() / (degree + 2)).map(|period| Self { degree, period }).find(|candidate| {
            let places = 0..series.len() - candidate.span();
            let likely = [fault, fault - candidate.span().min(fault)].into_iter().filter(|at| places.contains(at));
            let found = likely.chain(places.clone()).find(|&at| !candidate.holds_at(series, at));
            found.inspect(|&at| fault = at + candidate.span()).is_none()
        })
    }

    /// Whether the end of a series repeats with some period, for at least one whole period and at least `least` values.
    pub(super) fn ends_repeating(series: &[u64], least: usize) -> bool {
        (1..=series.len() / 2).any(|period| {
            let earlier = series.iter().rev().skip(period);
            earlier.zip(series.iter().rev()).take(period.max(least)).take_while(|(a, b)| a == b).count()
                == period.max(least)
        })
    }

    /// Returns the first index from which this regularity holds to the end of the series.
    pub(super) fn start_in(self, series: &[u64]) -> usize {
        (0..series.len().saturating_sub(self.span())).rfind(|&at| !self.holds_at(series, at)).map_or(0, |at| at + 1)
    }

    /// Extrapolates the series to this many periods after its last value.
    pub(super) fn predict(self, series: &[u64], periods: u64) -> BigInt {
        let back = |nth: usize| BigInt::from(series[series.len() - 1 - nth.min(self.degree) * self.period]);
        let bend = if self.degree == 2 { back(0) - 2 * back(1) + back(2) } else { BigInt::ZERO };
        back(0) + (back(0) - back(1)) * periods + bend * periods * (periods + 1) / 2
    }

    /// The distance from the first to the last of the values that one test compares.
    fn span(self) -> usize {
        (self.degree + 1) * self.period
    }

    /// Whether the values at `at` and at the next few periods fit a polynomial of this degree.
    fn holds_at(self, series: &[u64], at: usize) -> bool {
        let values = series[at..].iter().step_by(self.period);
        DIFFERENCES[self.degree].iter().zip(values).map(|(weight, &value)| weight * i128::from(value)).sum::<i128>()
            == 0
    }
}

/// Lists the multiples of the population's period that are tried as the period of the cells.
pub(super) fn candidate_periods(period: u64) -> impl Iterator<Item = u64> {
    (1..=(512 / period).max(12)).map(move |times| times * period)
}

/// Returns the least divisor of `period` that `is_period` accepts. The population's period can be longer than that of
/// the gun, puffer or rake itself, because the ships that it emits vary in population.
pub(super) fn least_period(mut period: u64, mut is_period: impl FnMut(u64) -> Result<bool>) -> Result<u64> {
    let (mut unfactored, mut factor) = (period, 2);
    while unfactored > 1 {
        if unfactored % factor == 0 {
            unfactored /= factor;
            period /= if is_period(period / factor)? { factor } else { 1 };
        } else {
            factor += 1;
        }
    }
    Ok(period)
}

#[test]
fn a_polynomial_in_each_phase_is_found_and_continued() {
    for (degree, period) in [(0, 1), (0, 15), (1, 1), (1, 30), (2, 4)] {
        let value =
            |at: u64| if at < 37 { 1_000_000 + at * at * at } else { (2 + at % period) * (1 + at).pow(degree as u32) };
        let series: Vec<u64> = (0..400).map(value).collect();
        let found = Regularity::of(&series).unwrap();
        assert_eq!((found, found.start_in(&series)), (Regularity { degree, period: period as usize }, 37));
        assert_eq!(found.predict(&series, 1000), value(399 + 1000 * period).into());
        assert_eq!(Regularity::ends_repeating(&series, 20), degree == 0);
    }
    assert_eq!(Regularity::of(&(0..400).map(|at: u64| (at * at * at).isqrt()).collect::<Vec<_>>()), None);
}
