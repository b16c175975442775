//! Converts the zoom between text and the camera's logarithmic scale.
//!
//! People type and read the zoom as pixels per cell. In the camera's scale, a pixel is 2^scale cells wide.

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::parse::parse_count;

/// The base-2 logarithm of a number that may be too large for a float.
pub(crate) fn log2(number: &BigUint) -> f64 {
    let dropped = number.bits().saturating_sub(f64::MANTISSA_DIGITS.into());
    (number >> dropped).to_f64().unwrap_or(1.0).log2() + dropped as f64
}

/// Converts pixels per cell, such as `8`, `0.5`, `1/3`, `1/2^20` or `1/2^200.5`, to the camera's scale. Returns `None`
/// unless the text is a positive, finite number.
pub(crate) fn parse_scale(text: &str) -> Option<f64> {
    let exponent = |text: &str| match parse_count(text) {
        Ok(count) => Some(log2(&count)),
        Err(_) => text.strip_prefix("2^").map_or_else(|| text.parse().map(f64::log2), str::parse).ok(),
    };
    let text = text.trim();
    let scale = text.strip_prefix("1/").map_or_else(|| exponent(text).map(|pixels| -pixels), exponent);
    scale.filter(|scale| scale.is_finite())
}

/// Formats the camera's scale as pixels per cell, such as `8` or `1/16`, with at most two decimals.
pub(crate) fn scale_text(scale: f64) -> String {
    let short = |number: f64| ((number * 100.0).round() / 100.0).to_string();
    match scale {
        ..=0.0 => short((-scale).exp2()),
        ..10.0 => format!("1/{}", short(scale.exp2())),
        _ => format!("1/2^{}", short(scale)),
    }
}

#[test]
fn a_scale_reads_back_from_its_text() {
    assert_eq!([-3.0, 0.0, 4.0, 200.5].map(scale_text), ["8", "1", "1/16", "1/2^200.5"]);
    for scale in [-7.0, -0.3, 0.01, 9.99, 10.0, 1099.25] {
        assert!((parse_scale(&scale_text(scale)).unwrap() - scale).abs() < 0.01, "{scale}");
    }
    assert_eq!(
        ["0.5", "2*4", "0", "-1", "1/0", "inf", ""].map(parse_scale),
        [Some(1.0), Some(-3.0), None, None, None, None, None]
    );
}
