//! The logarithm of a number that may be too large for a float.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

pub(crate) fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(f64::MANTISSA_DIGITS.into());
    (number >> dropped).to_f64().unwrap_or(1.0).log2() + dropped as f64
}
