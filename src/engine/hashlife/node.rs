//! A Hashlife node. Its key is the ids of its four quarters, and one more word holds the future that it remembers.

use super::items::ItemKind;
use crate::cells::tree::Id;

/// The kind of item that the table of nodes holds.
#[derive(Clone, Copy)]
pub(super) struct Nodes;

impl ItemKind for Nodes {
    #[inline(always)]
    fn key_words(self) -> usize {
        2
    }

    #[inline(always)]
    fn words(self) -> usize {
        3
    }

    #[inline(always)]
    fn id(index: usize) -> Id {
        Id::node(index)
    }
}

pub(super) type NodeKey = [u64; 2];

#[inline(always)]
pub(super) fn key_of(quarters: [Id; 4]) -> NodeKey {
    bytemuck::cast(quarters)
}

#[inline(always)]
pub(super) fn quarters_in(words: &[u64]) -> [Id; 4] {
    bytemuck::cast([words[0], words[1]])
}

/// The length of a leap in generations, encoded so that longer leaps compare as greater. Up to 16 generations are
/// stored as the number itself. After that, 17 stands for 32 generations, 18 for 64, and so on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Leap(u32);

impl Leap {
    const MOST_EXACT: u32 = 16;

    pub(super) fn exactly(generations: u32) -> Self {
        debug_assert!(generations <= Self::MOST_EXACT);
        Self(generations)
    }

    #[inline(always)]
    pub(super) fn power_of_two(exponent: u32) -> Self {
        if exponent < Self::MOST_EXACT.ilog2() {
            Self(1 << exponent)
        } else {
            Self(Self::MOST_EXACT + exponent - Self::MOST_EXACT.ilog2())
        }
    }

    /// Tags the leap with the parity of its first generation, which tells apart the futures of an alternating rule. A
    /// leap is cut only into parts of even length, so all of its parts start with the same parity.
    #[inline(always)]
    pub(super) fn starting(self, is_odd: bool) -> Self {
        Self(self.0 | u32::from(is_odd) << 31)
    }

    /// Returns the leap's number of generations, or `most` if that is fewer. `most` must be at most 16.
    #[inline(always)]
    pub(super) fn up_to(self, most: u32) -> u32 {
        self.0.min(most)
    }
}

/// A node's remembered future: a leap, and the node's central square after it. The two share a word, so that threads
/// see both or neither.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Future(pub(super) u64);

impl Future {
    pub(super) const UNKNOWN: Self = Self(0);

    #[inline(always)]
    pub(super) fn new(leap: Leap, result: Id) -> Self {
        Self(u64::from(leap.0) << 32 | u64::from(bytemuck::cast::<_, u32>(result)))
    }

    /// Returns the marker which says that a thread is working this future out. Its result is an id that no square has.
    #[inline(always)]
    pub(super) fn claimed(leap: Leap) -> Self {
        Self::new(leap, bytemuck::cast(u32::MAX))
    }

    pub(super) fn is_claim(self) -> bool {
        self == Self::claimed(self.leap())
    }

    /// Returns whether this is a finished result for `leap`, and neither a marker of work in progress nor the result of
    /// a leap of another length.
    #[inline(always)]
    pub(super) fn is_known_for(self, leap: Leap) -> bool {
        self.0 ^ Self::new(leap, Id::EMPTY).0 < u64::from(u32::MAX)
    }

    #[inline(always)]
    pub(super) fn leap(self) -> Leap {
        Leap((self.0 >> 32) as u32)
    }

    #[inline(always)]
    pub(super) fn result(self) -> Id {
        bytemuck::cast(self.0 as u32)
    }
}
