//! A tile's size and layout, how it refers to its neighbours, and the store of all the tiles' cells.

use bytemuck::Zeroable;

use crate::cells::bits::bit_range;
use crate::error::Result;
use crate::memory::{self, CacheLine};
use crate::rule::{KernelKind, Rule};

/// The indices of a tile and the eight around it, in reading order. Index 0 is a tile that is always empty, and stands
/// for any that does not exist.
pub(super) type Neighbourhood = [u32; 9];

/// A set of the nine places of a [`Neighbourhood`], with one bit for each.
pub(super) type NeighbourSet = u16;

/// Where a tile differs from two steps earlier.
#[derive(Clone, Copy, Default)]
pub(super) struct Disturbance {
    /// The tiles, out of this one and its eight neighbours, that have a differing cell in them or in their halo. The
    /// next step must include them.
    pub(super) places: NeighbourSet,
    /// The rows that differ, with one bit for each row of a [`TileShape::BINARY`] block. Larger tiles are always
    /// stepped whole.
    pub(super) rows: u64,
}

impl Disturbance {
    pub(super) fn of_every_row(places: NeighbourSet) -> Self {
        Self { places, rows: u64::MAX }
    }

    /// Returns `rows` as seen by the neighbour at `place` in a [`Neighbourhood`]. For a neighbour above or below, the
    /// bits are shifted by a tile's height, which leaves only the rows that lie in its halo.
    #[inline]
    pub(super) fn rows_at(self, place: usize) -> u64 {
        let side = TileShape::BINARY.side();
        [self.rows << side, self.rows, self.rows >> side][place / 3]
    }
}

/// The size and layout of a world's tiles. A tile with its halo is a square *block* of whole words. Only the tile's own
/// cells are stored, at the bit positions that they have in the block, as columns one word wide, plane after plane.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct TileShape {
    /// The width in cells of the halo that a block borrows from each neighbouring tile.
    pub(super) halo: usize,
    /// The width of a block in 64-bit words.
    pub(super) words: usize,
    pub(super) planes: usize,
}

impl TileShape {
    /// The shape under a two-state rule of range 1: 48 cells wide, in a block of 64.
    pub(super) const BINARY: Self = Self { halo: 8, words: 1, planes: 1 };

    pub(super) fn of(rule: Rule) -> Self {
        match rule.capabilities().kernel {
            KernelKind::Logic | KernelKind::Tree(_) => Self { planes: rule.planes(), ..Self::BINARY },
            KernelKind::Range(_) => {
                let halo = (rule.reach() as usize + 1).next_multiple_of(Self::BINARY.halo);
                Self { halo, words: halo.div_ceil(16).next_multiple_of(4), planes: rule.planes() }
            }
        }
    }

    /// Returns the most generations in one step, which is as many as the halo allows. Each generation spoils as much of
    /// the halo as the rule reaches. The kernel for long ranges spoils one more column in all, so that column is left
    /// spare.
    pub(super) fn most_generations(self, rule: Rule) -> u32 {
        let extra_columns = match rule.capabilities().kernel {
            KernelKind::Logic | KernelKind::Tree(_) => 0,
            KernelKind::Range(_) => 1,
        };
        (self.halo as u32 - extra_columns) / rule.reach()
    }

    /// Returns the width and height of a tile in cells, without its halo.
    pub(super) const fn side(self) -> usize {
        64 * self.words - 2 * self.halo
    }

    /// Returns the number of words that one tile takes, in all of its planes.
    pub(super) fn length(self) -> usize {
        self.planes * self.words * self.side()
    }

    /// Returns a mask of the bits in a word-wide column that are the tile's own cells and not halo.
    pub(super) fn own_bits(self, column: usize) -> u64 {
        self.bits_of(column, 0, self.side())
    }

    /// Returns a mask of the bits in a word-wide column that hold the tile's own cells from `start` up to `end`.
    fn bits_of(self, column: usize, start: usize, end: usize) -> u64 {
        let inset = self.halo as i64 - 64 * column as i64;
        bit_range(start as i64 + inset..end as i64 + inset)
    }

    /// Returns which tiles, out of one tile and its eight neighbours, can be affected in one step by the set bits of
    /// `cells`, which is laid out like the middle tile. Those are the tiles that have such a bit in them or in their
    /// halo.
    pub(super) fn reach(self, cells: &[u64]) -> NeighbourSet {
        let (side, mut places) = (self.side(), 0);
        for (rows, column) in cells.chunks(side).zip((0..self.words).cycle()) {
            let masks = [self.bits_of(column, 0, self.halo), u64::MAX, self.bits_of(column, side - self.halo, side)];
            for (down, part) in [&rows[..self.halo], rows, &rows[side - self.halo..]].into_iter().enumerate() {
                let occupied = part.iter().fold(0, |all, row| all | row);
                (0..3).for_each(|across| {
                    places |= NeighbourSet::from(occupied & masks[across] != 0) << (3 * down + across)
                });
            }
        }
        places
    }
}

/// The cells of every tile in one generation, end to end.
pub(super) struct TileStore {
    pub(super) lines: Vec<CacheLine>,
    pub(super) lines_each: usize,
}

impl TileStore {
    /// Makes a store that holds only tile 0, which is always empty.
    pub(super) fn new(shape: TileShape) -> Self {
        Self { lines: vec![CacheLine::zeroed(); shape.length() / 8], lines_each: shape.length() / 8 }
    }

    #[inline]
    pub(super) fn tile(&self, tile: usize) -> &[u64] {
        bytemuck::cast_slice(&self.lines[tile * self.lines_each..][..self.lines_each])
    }

    pub(super) fn tile_mut(&mut self, tile: usize) -> &mut [u64] {
        bytemuck::cast_slice_mut(&mut self.lines[tile * self.lines_each..][..self.lines_each])
    }

    #[inline]
    pub(super) fn is_empty(&self, tile: usize) -> bool {
        self.tile(tile).iter().fold(0, |all, row| all | row) == 0
    }

    /// Adds an empty tile. `most_tiles` is the most that the store will ever hold.
    pub(super) fn push(&mut self, most_tiles: usize) -> Result<()> {
        const SMALL: usize = 1 << 14;
        let length = self.lines.len();
        // Once the store is large, reserve room for every tile. That costs only address space, and spares later copies.
        if length == self.lines.capacity()
            && (length < SMALL || memory::reserve(&mut self.lines, most_tiles * self.lines_each).is_err())
        {
            memory::reserve(&mut self.lines, 2 * length)?;
        }
        self.lines.resize(length + self.lines_each, CacheLine::zeroed());
        Ok(())
    }
}
