//! The neighbourhoods of Larger than Life, as a weight for each offset.

use crate::error::{Error, Result};

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) enum RangeShape {
    /// A standard neighbourhood, identified by its lower-case character in [`LETTERS`].
    Named(char),
    /// A neighbourhood that the rule string spells out, after `N@` or `NW`.
    Custom(CustomShape),
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct CustomShape {
    /// The part of the rule string that follows `N`, up to any state weights.
    pub(super) text: String,
    /// The weight of each cell of the whole square, row by row.
    weights: Vec<i32>,
}

/// The characters that name the standard neighbourhoods. In order they are Moore, von Neumann, circular, Euclidean,
/// checkerboard, aligned checkerboard, cross, saltire, star, hash, hexagonal, asterisk, tripod, triangular and
/// Gaussian.
const LETTERS: &str = "mnc2bd+x*#ha3lg";

impl RangeShape {
    /// Reads the part of a lower-case rule string that follows `N`.
    pub(super) fn parse(text: &str, range: u32) -> Result<Self> {
        let digits =
            text.trim_end_matches(['h', 'l']).chars().skip(1).map(|digit| digit.to_digit(16).map(|value| value as i32));
        let (digits, cells) = (digits.collect::<Option<Vec<_>>>().unwrap_or_default(), (2 * range as usize + 1).pow(2));
        let signed = |value: i32, sign: i32| if value & sign == 0 { value } else { sign - value };
        let weights = match text.chars().next() {
            Some(letter) if text.len() == 1 && LETTERS.contains(letter) => return Ok(Self::Named(letter)),
            Some('@') if digits.len() == cells / 4 => {
                let mut weights: Vec<i32> =
                    digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1)).collect();
                weights.insert(cells / 2, 0);
                weights
            }
            Some('w') if digits.len() == cells => digits.iter().map(|&digit| signed(digit, 8)).collect(),
            Some('w') if digits.len() == 2 * cells => {
                digits.chunks(2).map(|pair| signed(16 * pair[0] + pair[1], 128)).collect()
            }
            Some('@') => return Err(Error::invalid(format!("N@ is followed by {} hexadecimal digits", cells / 4))),
            Some('w') => {
                return Err(Error::invalid(format!("NW is followed by {cells} or {} hexadecimal digits", 2 * cells)));
            }
            _ => {
                return Err(Error::invalid(format!(
                    "N is followed by one of {}, or by @ or W",
                    LETTERS.to_ascii_uppercase()
                )));
            }
        };
        Ok(Self::Custom(CustomShape { text: text.into(), weights }))
    }

    /// The text that follows `N` in the canonical rule string.
    pub(super) fn text(&self) -> String {
        match self {
            Self::Named(letter) => letter.to_ascii_uppercase().into(),
            Self::Custom(custom) => {
                custom.text.chars().map(|c| if "whl".contains(c) { c.to_ascii_uppercase() } else { c }).collect()
            }
        }
    }

    pub(super) fn longest_range(&self) -> u32 {
        match self {
            Self::Named('l') => 250,
            Self::Named('g') => 50,
            _ => 500,
        }
    }

    /// Whether the rule string lists a weight for each cell, after `NW`. The list includes the centre, so the field
    /// `M1`, which otherwise makes a cell count itself, has no effect.
    pub(super) fn is_weighted(&self) -> bool {
        matches!(self, Self::Custom(custom) if custom.text.starts_with('w'))
    }

    /// Whether cells whose coordinates have an odd sum see the shape upside down.
    pub(super) fn is_triangular(&self) -> bool {
        self.text().ends_with('L')
    }

    /// The weight of the neighbour at an offset, from a cell whose coordinates have an even sum.
    pub(super) fn weight(&self, range: u32, dx: i32, dy: i32) -> i32 {
        let (r, a, b) = (range as i32, dx.abs(), dy.abs());
        let is_member = match self {
            Self::Named('l') => b <= r && a <= 2 * r - b + i32::from(dy < 0),
            _ if a.max(b) > r => false,
            Self::Custom(custom) => return custom.weights[((dy + r) * (2 * r + 1) + dx + r) as usize],
            Self::Named('g') => return (r + 1 - a) * (r + 1 - b),
            Self::Named('n') => a + b <= r,
            Self::Named('c') => a * a + b * b <= r * r + r,
            Self::Named('2') => a * a + b * b <= r * r,
            Self::Named('b') => (a + b) % 2 == 1,
            Self::Named('d') => (a + b) % 2 == 0,
            Self::Named('+') => a == 0 || b == 0,
            Self::Named('x') => a == b,
            Self::Named('*') => a == 0 || b == 0 || a == b,
            Self::Named('#') => a == 1 || b == 1,
            Self::Named('h') => (dx - dy).abs() <= r,
            Self::Named('a') => dx == 0 || dy == 0 || dx == dy,
            Self::Named('3') => (dx == 0 && dy < 0) || (dy == 0 && dx < 0) || (dx == dy && dx > 0),
            Self::Named(_) => true,
        };
        i32::from(is_member && (dx, dy) != (0, 0))
    }
}
