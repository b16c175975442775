//! Functions of the nine cells, as sets of the 512 neighbourhoods.

use std::array::from_fn;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(align(64))]
pub(super) struct TruthTable([u64; 8]);

impl TruthTable {
    pub(super) fn from_fn(holds: impl Fn(u16) -> bool) -> Self {
        Self(from_fn(|word| (0..64).fold(0, |bits, bit| bits | u64::from(holds(64 * word as u16 + bit)) << bit)))
    }

    pub(super) fn contains(&self, neighbourhood: u16) -> bool {
        self.0[usize::from(neighbourhood / 64)] >> (neighbourhood % 64) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn is_empty(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) == 0
    }

    #[inline(always)]
    pub(super) fn negated_if(self, is_negated: bool) -> Self {
        self ^ Self([u64::from(is_negated).wrapping_neg(); 8])
    }

    /// A hash under which the XOR of two tables has the XOR of their hashes.
    #[inline(always)]
    pub(super) fn linear_hash(self) -> u64 {
        self.0.iter().fold(0, |hash: u64, word| hash.rotate_left(23) ^ hash >> 5 ^ word)
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for TruthTable {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for word in 0..8 {
                    self.0[word] = self.0[word].$method(other.0[word]);
                }
                self
            }
        }
    };
}
operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl Not for TruthTable {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self.negated_if(true)
    }
}
