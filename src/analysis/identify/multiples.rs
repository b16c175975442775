//! From the period of a population to that of the cells.

use crate::error::Result;

/// The multiples of the population's period that are tried as the true one.
pub(super) fn multiples(period: u64) -> impl Iterator<Item = u64> {
    (1..=(512 / period).max(12)).map(move |times| times * period)
}

/// The least divisor of a period that is a period too. The population's can be longer, as ships change their size.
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
