//! [`CoarsePlane`], a set of cells at a lower resolution, which is small enough that many can be kept.

use std::sync::Arc;

use num_traits::ToPrimitive;

use super::bitmap::Bitmap;
use super::geometry::{Point, Rect};
use super::grid::Grid;
use super::plane::Plane;
use super::tree::LEAF_LEVEL;
use crate::error::Result;
use crate::memory::Budget;
use crate::platform::parallel::*;

/// A set of cells at low resolution: one bit for each square block 2^`level` cells wide, set if the block holds any
/// cell.
#[derive(Clone, Default)]
pub(crate) struct CoarsePlane {
    /// The blocks that are set, with one cell of this plane for each block. It is either a bitmap, whose blocks count
    /// from the grid's corner, or a tree, which is used only at level 0, where a block is a single cell.
    pub(crate) blocks: Plane,
    pub(crate) level: u32,
}

impl CoarsePlane {
    /// The lowest level, and so the finest resolution, at which a bitmap of the grid's blocks fits in `bytes`.
    pub(crate) fn level_within(grid: Grid, bytes: u64) -> u32 {
        (0..u32::BITS - 1).find(|&level| Bitmap::bytes_for(grid.in_blocks(level)) <= bytes).unwrap_or(u32::BITS - 1)
    }

    pub(crate) fn of_bitmap(bitmap: &Bitmap, level: u32, budget: Budget) -> Result<Self> {
        let mut blocks = Bitmap::new(bitmap.grid().in_blocks(level), budget)?;
        let (stride, height) = (blocks.stride(), bitmap.grid().height as usize);
        blocks.rows_mut().par_chunks_mut(stride).enumerate().for_each_init(Vec::new, |words, (y, row)| {
            words.clear();
            words.extend(bitmap.row(y << level));
            for line in (y << level) + 1..height.min((y + 1) << level) {
                words.iter_mut().zip(bitmap.row(line)).for_each(|(all, word)| *all |= word);
            }
            (0..level).for_each(|_| halve(words));
            row.iter_mut().zip(words).for_each(|(word, halved)| *word = *halved);
        });
        Ok(Self { blocks: Plane::Bitmap(Arc::new(blocks)), level })
    }

    /// Returns a copy whose blocks are at least 2^`level` cells wide. A tree is returned unchanged.
    pub(crate) fn coarsened_to(&self, level: u32, budget: Budget) -> Result<Self> {
        match self.blocks.as_bitmap() {
            Some(bitmap) if level > self.level => {
                Ok(Self { level, ..Self::of_bitmap(bitmap, level - self.level, budget)? })
            }
            _ => Ok(self.clone()),
        }
    }

    /// Returns the blocks that are set in either. Returns `None` unless both are trees, or both are bitmaps of the same
    /// size and level.
    pub(crate) fn union(&self, other: &Self, budget: Budget) -> Result<Option<Self>> {
        let blocks = match (&self.blocks, &other.blocks) {
            (Plane::Tree(ours), Plane::Tree(theirs)) => Plane::Tree(ours.union(theirs, budget)?),
            (Plane::Bitmap(ours), Plane::Bitmap(theirs))
                if (ours.grid(), self.level) == (theirs.grid(), other.level) =>
            {
                let mut both = Bitmap::clone(ours);
                both.add(theirs);
                Plane::Bitmap(Arc::new(both))
            }
            _ => return Ok(None),
        };
        Ok(Some(Self { blocks, level: self.level }))
    }

    /// The fraction of the grid's blocks that hold cells. A block here is the size of a tree's leaf, or of this plane's
    /// own blocks if those are larger.
    pub(crate) fn share_of(&self, grid: Grid, budget: Budget) -> Result<f64> {
        let (set, all) = match &self.blocks {
            Plane::Tree(tree) => (tree.occupied_leaves(), grid.in_blocks(LEAF_LEVEL)),
            _ => {
                let coarse = self.coarsened_to(LEAF_LEVEL, budget)?;
                (coarse.blocks.measure(budget)?.0.to_f64().unwrap_or(0.0), grid.in_blocks(coarse.level))
            }
        };
        Ok((set / all.cells() as f64).min(1.0))
    }

    /// Converts a rectangle of cells on `grid` to the rectangle of blocks that covers it.
    pub(crate) fn blocks_of(&self, cells: &Rect, grid: Option<Grid>) -> Rect {
        let Some((own, grid)) = self.blocks.area().zip(grid) else { return cells.clone() };
        let block = |cell: Point| {
            let place = cell.minus(&grid.corner());
            own.corner().plus(&Point::new(place.x >> self.level, place.y >> self.level))
        };
        Rect::spanning(block(cells.first()), &block(cells.last()))
    }

    /// Converts a rectangle of blocks, in the coordinates of `self.blocks`, to the rectangle of cells that it covers.
    pub(crate) fn cells_of(&self, blocks: &Rect, grid: Option<Grid>) -> Rect {
        let Some((own, grid)) = self.blocks.area().zip(grid) else { return blocks.clone() };
        let first = blocks.first().minus(&own.corner());
        let corner = grid.corner().plus(&Point::new(first.x << self.level, first.y << self.level));
        Rect::new(corner, &blocks.width << self.level, &blocks.height << self.level)
    }
}

/// Halves a row's resolution by ORing each pair of adjacent bits into one.
fn halve(words: &mut Vec<u64>) {
    const STEPS: [(u32, u64); 5] = [
        (1, 0x3333_3333_3333_3333),
        (2, 0x0f0f_0f0f_0f0f_0f0f),
        (4, 0x00ff_00ff_00ff_00ff),
        (8, 0x0000_ffff_0000_ffff),
        (16, 0x0000_0000_ffff_ffff),
    ];
    let half = |word: u64| {
        STEPS
            .iter()
            .fold((word | word >> 1) & 0x5555_5555_5555_5555, |bits, (shift, mask)| (bits | bits >> shift) & mask)
    };
    words.resize(words.len().next_multiple_of(2), 0);
    for at in 0..words.len() / 2 {
        words[at] = half(words[2 * at]) | half(words[2 * at + 1]) << 32;
    }
    words.truncate(words.len() / 2);
}
