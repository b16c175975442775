//! The size of a world's tiles, and the store of their cells.

use bytemuck::Zeroable;

use crate::cells::bits::bit_range;
use crate::error::Result;
use crate::memory::{self, CacheLine};
use crate::rule::{KernelKind, Rule};

/// A tile and those around it in reading order, by index. Index 0 is a tile that is always empty.
pub(super) type Neighbourhood = [u32; 9];

/// A set of the nine places of [`Neighbourhood`].
pub(super) type NeighbourSet = u16;

/// Where a tile differs from two steps earlier.
#[derive(Clone, Copy, Default)]
pub(super) struct Disturbance {
    /// The tiles that see it.
    pub(super) places: NeighbourSet,
    /// A bit for each row of a block of [`TileShape::BINARY`]. Larger tiles are always stepped whole.
    pub(super) rows: u64,
}

impl Disturbance {
    pub(super) fn of_every_row(places: NeighbourSet) -> Self {
        Self { places, rows: u64::MAX }
    }

    /// Its rows in the block of the tile at one of the nine places.
    #[inline]
    pub(super) fn rows_at(self, place: usize) -> u64 {
        let side = TileShape::BINARY.side();
        [self.rows << side, self.rows, self.rows >> side][place / 3]
    }
}

/// A tile with its halo is a square *block* of whole words. The tile's own cells sit where they will in that, and are
/// stored as columns one word wide, plane after plane.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct TileShape {
    /// The cells borrowed from each neighbour.
    pub(super) halo: usize,
    /// Across the block.
    pub(super) words: usize,
    pub(super) planes: usize,
}

impl TileShape {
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

    /// In one step. A long range spoils one more column than it reaches.
    pub(super) fn most_generations(self, rule: Rule) -> u32 {
        let extra_columns = match rule.capabilities().kernel {
            KernelKind::Logic | KernelKind::Tree(_) => 0,
            KernelKind::Range(_) => 1,
        };
        (self.halo as u32 - extra_columns) / rule.reach()
    }

    pub(super) const fn side(self) -> usize {
        64 * self.words - 2 * self.halo
    }

    /// The words of a tile.
    pub(super) fn length(self) -> usize {
        self.planes * self.words * self.side()
    }

    /// The bits of a column that are the tile's own.
    pub(super) fn own_bits(self, column: usize) -> u64 {
        self.bits_of(column, 0, self.side())
    }

    /// The bits of a column that are from one of the tile's own cells up to another.
    fn bits_of(self, column: usize, start: usize, end: usize) -> u64 {
        let inset = self.halo as i64 - 64 * column as i64;
        bit_range(start as i64 + inset..end as i64 + inset)
    }

    /// The tiles whose blocks hold any of a tile's cells.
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

/// One generation of every tile.
pub(super) struct TileStore {
    pub(super) lines: Vec<CacheLine>,
    pub(super) lines_each: usize,
}

impl TileStore {
    /// With the tile that is always empty.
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

    /// Adds an empty tile, of at most `most_tiles`.
    pub(super) fn push(&mut self, most_tiles: usize) -> Result<()> {
        const SMALL: usize = 1 << 14;
        let length = self.lines.len();
        // Reserving everything costs only address space, and spares the copies.
        if length == self.lines.capacity()
            && (length < SMALL || memory::reserve(&mut self.lines, most_tiles * self.lines_each).is_err())
        {
            memory::reserve(&mut self.lines, 2 * length)?;
        }
        self.lines.resize(length + self.lines_each, CacheLine::zeroed());
        Ok(())
    }
}
