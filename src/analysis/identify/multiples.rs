//! From the period of a population to that of the cells.

use crate::error::Result;

/// Lists the multiples of the population's period that are tried as the period of the cells.
pub(super) fn multiples(period: u64) -> impl Iterator<Item = u64> {
    (1..=(512 / period).max(12)).map(move |times| times * period)
}

/// Returns the least divisor of `period` that `is_period` accepts. The population's period can be longer than a gun's
/// or an engine's, because the ships that they emit vary in population.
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
