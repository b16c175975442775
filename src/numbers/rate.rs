//! Parses a speed in generations a second, which need not be a whole number.

use num_traits::ToPrimitive;

use super::parse::parse_count;
use crate::error::{Error, Result};
use crate::limits::SLOWEST_RATE;

/// Parses generations a second, such as `45`, `0.5`, `1/3`, `1,000` or `60*2^20`.
pub(crate) fn parse_rate(text: &str) -> Result<f64> {
    let number = |text: &str| text.trim().parse().ok().or_else(|| parse_count(text).ok()?.to_f64());
    let fraction = || text.rsplit_once('/').and_then(|(over, under)| Some(number(over)? / number(under)?));
    match number(text).or_else(fraction) {
        Some(rate) if rate.is_finite() && rate >= SLOWEST_RATE => Ok(rate),
        Some(rate) if rate.is_finite() => {
            Err(Error::invalid(format!("the slowest speed is {SLOWEST_RATE} generations a second")))
        }
        _ => Err(Error::invalid("expected generations a second, such as 45, 0.5, 1/3 or 2^20")),
    }
}

#[test]
fn a_rate_is_a_positive_number_that_may_be_a_fraction() {
    let rates = ["45", " 0.5 ", "1/4", "1,000", "60*2^20", "2^10/3", "1e-2"].map(|text| parse_rate(text).unwrap());
    assert_eq!(rates, [45.0, 0.5, 0.25, 1000.0, 62_914_560.0, 1024.0 / 3.0, 0.01]);
    for text in ["", "fast", "0", "-3", "1/0", "0/0", "inf", "NaN", "1e-9", "1e400", "2^1024"] {
        assert!(parse_rate(text).is_err(), "{text}");
    }
}
