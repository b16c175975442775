//! Random cells as a pure function of seed and position. `shaders/soup.wgsl` computes the same function, so a
//! graphics device makes a soup in place, and every engine gets the same cells.

use fearless_simd::{Level, dispatch};

use super::grid::Grid;
use crate::error::{Error, Result};

/// The number of binary digits to which a soup's density is rounded.
pub(crate) const DENSITY_BITS: u32 = 24;
const GOLDEN_RATIO: u32 = 0x9e37_79b9;

/// Selects one of two random streams, so that the live cells and the obstacles made from one seed are independent.
#[derive(Debug, Clone, Copy)]
pub(crate) enum SoupStream {
    Live = 1,
    Obstacles = 2,
}

/// The parameters of a rectangle of random cells, from which any row can be generated on demand.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Soup {
    pub(crate) area: Grid,
    /// The probability that a cell is set, in units of 2^-[`DENSITY_BITS`].
    pub(crate) chance: u32,
    /// The keys of the hash that turns a position into random bits. They are derived from the seed and the
    /// [`SoupStream`].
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

    /// Generates row `y` from its left edge, with 32 cells in each word. The caller must clear any cells past the right
    /// edge.
    pub(crate) fn fill_row(&self, y: u32, words: &mut [u32]) {
        self.fill_words(y, 0, words);
    }

    /// Like [`Self::fill_row`], but starts at the row's 32-bit word number `first`.
    pub(crate) fn fill_words(&self, y: u32, first: u32, words: &mut [u32]) {
        if self.chance >> DENSITY_BITS != 0 {
            return words.fill(u32::MAX);
        }
        words.fill(0);
        let row_key = mix(y ^ self.keys[0]);
        // For each binary digit of the probability, from the lowest up, the cells are ORed with fair random bits if the
        // digit is 1, and ANDed with them if it is 0. Each cell then ends up set with exactly that probability.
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

/// Hashes a word with a bijection that mixes its bits well. The constants are Chris Wellons's "lowbias32".
#[inline(always)]
fn mix(value: u32) -> u32 {
    let value = (value ^ value >> 16).wrapping_mul(0x7feb_352d);
    let value = (value ^ value >> 15).wrapping_mul(0x846c_a68b);
    value ^ value >> 16
}
