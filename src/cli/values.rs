//! The values of flags. clap quotes the input, so the messages give only the accepted form.

use std::path::PathBuf;

use crate::error::{Error, Result};
use crate::numbers::parse_count;
use crate::world::Grid;

/// `WxH`, or one number for a square.
pub(super) fn grid(text: &str) -> Result<Grid> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| match parse_count(text) {
        Ok(side) => Ok(u64::try_from(side).unwrap_or(u64::MAX)),
        Err(_) => Err(Error::invalid("expected a width and a height, as in 1920x1080")),
    };
    Grid::new(side(width)?, side(height)?)
}

pub(super) fn density(text: &str) -> Result<f64> {
    let value = text
        .strip_suffix('%')
        .map_or_else(|| text.parse(), |percent| percent.parse().map(|percent: f64| percent / 100.0));
    value
        .ok()
        .filter(|value| (0.0..=1.0).contains(value))
        .ok_or_else(|| Error::invalid("expected a density from 0 to 1, such as 0.3 or 30%"))
}

#[derive(Clone)]
pub(super) enum Obstacles {
    Random(f64),
    Pattern(PathBuf),
}

pub(super) fn obstacles(text: &str) -> Result<Obstacles> {
    match text.trim_end_matches('%').parse::<f64>() {
        Ok(_) => density(text).map(Obstacles::Random),
        Err(_) => Ok(Obstacles::Pattern(text.into())),
    }
}

/// Bytes, with K, M, G or T for powers of 1024.
pub(super) fn memory(text: &str) -> Result<u64> {
    let lower = text.to_ascii_lowercase();
    let (number, unit) = lower.split_at(lower.find(char::is_alphabetic).unwrap_or(lower.len()));
    let power = ["", "k", "m", "g", "t"]
        .iter()
        .position(|&prefix| ["", "b", "ib"].iter().any(|end| unit.strip_prefix(prefix) == Some(end)));
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => Ok((number * 1024f64.powi(power as i32)).ceil() as u64),
        _ => Err(Error::invalid("expected a size such as 512M or 8G")),
    }
}

pub(super) fn symbols(text: &str) -> Result<[char; 3]> {
    <[char; 3]>::try_from(text.chars().collect::<Vec<_>>())
        .map_err(|_| Error::invalid("expected three characters, for live, dead and obstacle, such as O.#"))
}

pub(super) fn seconds(text: &str) -> Result<std::time::Duration> {
    let duration =
        text.parse().ok().filter(|seconds| (0.001..=3600.0).contains(seconds)).map(std::time::Duration::from_secs_f64);
    duration.ok_or_else(|| Error::invalid("expected seconds from 0.001 to 3600"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_take_the_usual_units() {
        assert_eq!(
            ["4096", "2k", "512M", "1.5 GiB", "8GB"].map(|text| memory(text).unwrap()),
            [4096, 2048, 512 << 20, 3 << 29, 8 << 30]
        );
        assert!(["", "0", "-1G", "G", "5 parsecs", "nan"].iter().all(|text| memory(text).is_err()));
    }

    #[test]
    fn densities_are_fractions_or_percentages() {
        assert_eq!(["0", "0.25", "50%"].map(|text| density(text).unwrap()), [0.0, 0.25, 0.5]);
        assert!(["30", "-0.1", "NaN", "101%"].iter().all(|text| density(text).is_err()));
    }
}
