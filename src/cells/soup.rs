//! Random cells as a pure function of seed and position. `shaders/soup.wgsl` computes the same function.

use fearless_simd::{Level, dispatch};

use super::grid::Grid;
use crate::error::{Error, Result};

/// Binary digits to which a density is rounded.
pub(crate) const DENSITY_BITS: u32 = 24;
const GOLDEN_RATIO: u32 = 0x9e37_79b9;

/// Keeps the live cells and the obstacles of one seed independent.
#[derive(Debug, Clone, Copy)]
pub(crate) enum SoupStream {
    Live = 1,
    Obstacles = 2,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Soup {
    pub(crate) area: Grid,
    /// The chance of a set cell, in units of 2^-[`DENSITY_BITS`].
    pub(crate) chance: u32,
    pub(crate) keys: [u32; 2],
}

impl Soup {
    pub(crate) fn new(area: Grid, density: f64, seed: u64, stream: SoupStream) -> Result<Self> {
        check_density(density)?;
        let first = mix(mix(seed as u32) ^ (stream as u32).wrapping_mul(GOLDEN_RATIO));
        let second = mix(first ^ mix((seed >> 32) as u32 ^ GOLDEN_RATIO));
        let chance = (density * f64::from(1 << DENSITY_BITS)).round() as u32;
        Ok(Self { area, chance, keys: [mix(first.wrapping_add(second)), second] })
    }

    /// Fills `words` with a row, 32 cells each from the left edge. The caller clears what lies past the right edge.
    pub(crate) fn fill_row(&self, y: u32, words: &mut [u32]) {
        self.fill_words(y, 0, words);
    }

    /// The same from the row's word `first` on.
    pub(crate) fn fill_words(&self, y: u32, first: u32, words: &mut [u32]) {
        if self.chance >> DENSITY_BITS != 0 {
            return words.fill(u32::MAX);
        }
        words.fill(0);
        let row_key = mix(y ^ self.keys[0]);
        // From the lowest digit of the chance up: OR with fair bits for a 1 and AND for a 0 gives each bit that chance.
        dispatch!(Level::new(), _simd => {
            for digit in self.chance.trailing_zeros()..DENSITY_BITS {
                let digit_key = mix(self.keys[1].wrapping_add(digit.wrapping_mul(GOLDEN_RATIO)));
                let adds = (self.chance >> digit & 1).wrapping_neg();
                for (column, word) in words.iter_mut().enumerate() {
                    let fair = mix(mix(first.wrapping_add(column as u32) ^ digit_key).wrapping_add(row_key));
                    *word = (*word & fair) | (adds & (*word | fair));
                }
            }
        });
    }
}

pub(crate) fn check_density(density: f64) -> Result<()> {
    match density {
        0.0..=1.0 => Ok(()),
        _ => Err(Error::invalid(format!("a density is from 0 to 1, not {density}"))),
    }
}

/// A bijection with good avalanche; the constants are Chris Wellons's "lowbias32".
#[inline(always)]
fn mix(value: u32) -> u32 {
    let value = (value ^ value >> 16).wrapping_mul(0x7feb_352d);
    let value = (value ^ value >> 15).wrapping_mul(0x846c_a68b);
    value ^ value >> 16
}
