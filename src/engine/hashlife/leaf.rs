//! The formats in which leaves hold cells. The costlier a rule is to step, the smaller its leaves are, so that more of
//! the work is remembered.

use super::items::ItemKind;
use crate::cells::tree::Id;

/// The level of the 4 by 4 leaves that have a byte for each cell.
pub(super) const BYTE_LEVEL: u32 = 2;

#[derive(Clone, Copy)]
pub(super) struct LeafFormat {
    /// A leaf is 2^`level` cells wide. Leaves of [`BYTE_LEVEL`] have a byte for each cell, and larger ones have bit
    /// planes.
    pub(super) level: u32,
    /// The number of bit planes in a cell's state. A leaf of bytes holds them all in one byte.
    pub(super) state_planes: usize,
    /// Whether a leaf also holds obstacles, after the states, as one more bit plane or one more byte for each cell.
    pub(super) has_obstacles: bool,
    /// Whether each future comes with the cells that change on the way, as `history.rs` explains.
    pub(super) has_changes: bool,
    /// The base-2 logarithm of the rule's reach. Each step up halves the generations for which a square decides its
    /// centre.
    pub(super) reach_level: u32,
    words: usize,
}

impl LeafFormat {
    pub(super) fn new(level: u32, state_planes: usize, reach: u32, has_obstacles: bool) -> Self {
        let bits = match level {
            BYTE_LEVEL => 8 * (1 + usize::from(has_obstacles)),
            _ => state_planes + usize::from(has_obstacles),
        };
        let words = ((bits << (2 * level)) / 64).next_multiple_of(2);
        Self {
            level,
            state_planes,
            has_obstacles,
            has_changes: false,
            reach_level: reach.next_power_of_two().ilog2(),
            words,
        }
    }

    pub(super) fn with_changes(self, has_changes: bool) -> Self {
        Self { has_changes, ..self }
    }

    /// Returns how many leaves result from stepping a quad of four: the centre, and its changes if those are recorded.
    pub(super) fn results(self, generations: usize) -> usize {
        1 + usize::from(self.has_changes && generations > 0)
    }

    pub(super) fn has_bytes(self) -> bool {
        self.level == BYTE_LEVEL
    }

    pub(super) fn planes(self) -> usize {
        self.state_planes + usize::from(self.has_obstacles)
    }

    /// Returns the most generations that a quad of four leaves can be stepped, which is the time that a change takes
    /// to cross half of a leaf.
    pub(super) fn base_generations(self) -> u32 {
        1 << (self.level - 1 - self.reach_level)
    }
}

impl ItemKind for LeafFormat {
    #[inline(always)]
    fn key_words(self) -> usize {
        self.words
    }

    #[inline(always)]
    fn words(self) -> usize {
        self.words
    }

    #[inline(always)]
    fn id(index: usize) -> Id {
        Id::leaf(index)
    }
}
