//! Numbers as people type them.

use num_bigint::BigUint;

use crate::error::{Error, Result};
use crate::limits::STEP_EXPONENT;

/// A whole number such as `1000`, `1_000`, `1,000`, `1.5e12` or `2^200`.
pub(crate) fn parse_count(text: &str) -> Result<BigUint> {
    let malformed = || Error::invalid("expected a whole number such as 1000, 1_000, 1e12 or 2^200");
    let too_large = || Error::too_large(format!("the number is too large: the limit is 2^{STEP_EXPONENT}"));
    let limit = BigUint::from(1u32) << STEP_EXPONENT;
    let number =
        |digits: &str| match BigUint::parse_bytes(&digits.as_bytes()[..digits.len().min(STEP_EXPONENT as usize)], 10) {
            Some(number) if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                if number > limit || digits.len() > STEP_EXPONENT as usize { Err(too_large()) } else { Ok(number) }
            }
            _ => Err(malformed()),
        };
    let exponent =
        |digits: &str| u32::try_from(number(digits)?).ok().filter(|&e| e <= STEP_EXPONENT).ok_or_else(too_large);

    // A comma may be a decimal point, so it is taken only where it groups thousands.
    let groups_thousands = text.trim().split(',').skip(1).all(|group| group.len() == 3);
    let text = text.trim().replace(|c| c == '_' || (c == ',' && groups_thousands), "").to_ascii_lowercase();
    let value = if let Some((base, power)) = text.split_once('^') {
        number(base)?.pow(exponent(power)?)
    } else if let Some((mantissa, power)) = text.split_once('e') {
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let fraction = fraction.trim_end_matches('0');
        let zeros =
            exponent(power.trim_start_matches('+'))?.checked_sub(fraction.len() as u32).ok_or_else(malformed)?;
        number(&format!("{whole}{fraction}"))? * BigUint::from(10u32).pow(zeros)
    } else {
        number(&text)?
    };
    if value > limit { Err(too_large()) } else { Ok(value) }
}

#[test]
fn counts_are_exact_in_every_form() {
    for (text, digits) in
        [("0", "0"), ("1_000", "1000"), ("12,345", "12345"), ("1.50E3", "1500"), ("2^64", "18446744073709551616")]
    {
        assert_eq!(parse_count(text).unwrap().to_string(), digits);
    }
    assert_eq!(parse_count("3e31").unwrap().to_string(), format!("3{}", "0".repeat(31)));
}

#[test]
fn counts_that_are_not_whole_or_are_too_large_are_refused() {
    for text in ["", "-1", "1.5", "1,5", "1.25e1", "1e-3", "e5", "2^", "ten", "é"] {
        assert_eq!(parse_count(text).unwrap_err().kind(), crate::ErrorKind::Invalid, "{text}");
    }
    for text in ["2^1025", "1e309", "9^99999999999999", &"9".repeat(100_000)] {
        assert_eq!(parse_count(text).unwrap_err().kind(), crate::ErrorKind::TooLarge);
    }
}
