//! Formats numbers for people to read.

use num_bigint::{BigInt, Sign};

/// Formats a number in full, with a comma between each group of three digits.
pub(crate) fn grouped(number: impl Into<BigInt>) -> String {
    let number = number.into();
    let digits = number.magnitude().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    format!("{}{}", if number.sign() == Sign::Minus { "-" } else { "" }, groups.join(","))
}

/// Formats a number like [`grouped`], but shortens one of over 15 digits to a form such as `1.84467e19`.
pub(crate) fn abridged(number: impl Into<BigInt>) -> String {
    const MOST_DIGITS: usize = 15;
    let number = number.into();
    match number.magnitude().to_string() {
        digits if digits.len() <= MOST_DIGITS => grouped(number),
        digits => {
            let sign = if number.sign() == Sign::Minus { "-" } else { "" };
            format!("{sign}{}.{}e{}", &digits[..1], &digits[1..6], digits.len() - 1)
        }
    }
}

/// Formats `part` of `whole` as a percentage with three significant digits, however small it is.
pub(crate) fn percentage(part: u64, whole: u64) -> String {
    let percent = 100.0 * part as f64 / whole as f64;
    format!("{percent:.*}%", (2.0 - (percent * 1.0005).log10().floor()).clamp(0.0, 18.0) as usize)
}

/// Formats a count with its noun in the singular or the plural, such as "1 soup" or "2,000 soups".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// Formats a number in about eight characters, such as `12,345`, `48.2 G` or `1.8e19`.
pub(crate) fn briefly(number: impl Into<BigInt>) -> String {
    let number = number.into();
    let (sign, digits) = (if number.sign() == Sign::Minus { "-" } else { "" }, number.magnitude().to_string());
    match digits.len() {
        ..=5 => grouped(number),
        6..=14 => {
            format!("{sign}{}", rounded(digits.parse().unwrap_or_default())).replace(".00 ", " ").replace(".0 ", " ")
        }
        length => format!("{sign}{}.{}e{}", &digits[..1], &digits[1..2], length - 1),
    }
}

/// Formats a measurement to three digits, with the prefix k, M, G or T, or with an exponent beyond those.
pub(crate) fn rounded(value: f64) -> String {
    let decimals = |value: f64| match value {
        99.95.. => 0,
        9.995.. => 1,
        _ => 2,
    };
    let mut scaled =
        ["", " k", " M", " G", " T"].into_iter().zip(0..).map(|(prefix, power)| (value / 1000f64.powi(power), prefix));
    match scaled.find(|&(scaled, _)| scaled < 999.5) {
        Some((scaled, prefix)) => format!("{scaled:.*}{prefix}", decimals(scaled)),
        None => format!("{value:.2e}"),
    }
}

#[test]
fn numbers_are_easy_to_read() {
    assert_eq!(grouped(-1_234_567), "-1,234,567");
    assert_eq!(abridged(u64::MAX), "1.84467e19");
    assert_eq!([0.5, 999.7, 48.2e9, 3e20].map(rounded), ["0.50", "1.00 k", "48.2 G", "3.00e20"]);
}
