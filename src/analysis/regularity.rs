//! Finds the rule that a series of populations follows: in each phase of some period, a polynomial.

use num_bigint::BigInt;

/// By degree, the weights of values one period apart whose sum is zero for such a polynomial.
const DIFFERENCES: [&[i128]; 3] = [&[-1, 1], &[1, -2, 1], &[-1, 3, -3, 1]];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Regularity {
    /// 0 if the series repeats, 1 if it grows linearly, and 2 if quadratically.
    pub(super) degree: usize,
    pub(super) period: usize,
}

impl Regularity {
    /// The lowest degree, and then the shortest period, that fits the later half of a series.
    pub(super) fn of(series: &[u64]) -> Option<Self> {
        (0..DIFFERENCES.len()).find_map(|degree| Self::of_degree(degree, &series[series.len() / 2..]))
    }

    pub(super) fn of_degree(degree: usize, series: &[u64]) -> Option<Self> {
        // What spoils one period usually spoils the next, so it is tried first.
        let mut fault = 0;
        (1..=series.len() / (degree + 2)).map(|period| Self { degree, period }).find(|candidate| {
            let places = 0..series.len() - candidate.span();
            let likely = [fault, fault - candidate.span().min(fault)].into_iter().filter(|at| places.contains(at));
            let found = likely.chain(places.clone()).find(|&at| !candidate.holds_at(series, at));
            found.inspect(|&at| fault = at + candidate.span()).is_none()
        })
    }

    /// Whether the end of a series repeats: for at least one period, and at least `least` values.
    pub(super) fn ends_repeating(series: &[u64], least: usize) -> bool {
        (1..=series.len() / 2).any(|period| {
            let earlier = series.iter().rev().skip(period);
            earlier.zip(series.iter().rev()).take(period.max(least)).take_while(|(a, b)| a == b).count()
                == period.max(least)
        })
    }

    /// The first place from which it holds to the end of the series.
    pub(super) fn start_in(self, series: &[u64]) -> usize {
        (0..series.len().saturating_sub(self.span())).rfind(|&at| !self.holds_at(series, at)).map_or(0, |at| at + 1)
    }

    /// The value so many periods after the last of the series.
    pub(super) fn predict(self, series: &[u64], periods: u64) -> BigInt {
        let back = |nth: usize| BigInt::from(series[series.len() - 1 - nth.min(self.degree) * self.period]);
        let bend = if self.degree == 2 { back(0) - 2 * back(1) + back(2) } else { BigInt::ZERO };
        back(0) + (back(0) - back(1)) * periods + bend * periods * (periods + 1) / 2
    }

    fn span(self) -> usize {
        (self.degree + 1) * self.period
    }

    fn holds_at(self, series: &[u64], at: usize) -> bool {
        let values = series[at..].iter().step_by(self.period);
        DIFFERENCES[self.degree].iter().zip(values).map(|(weight, &value)| weight * i128::from(value)).sum::<i128>()
            == 0
    }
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
