//! Computes the colour of each block of a raster, under a rule with more than two states.
//!
//! A block's colour is the mean of its first few live cells, so the number of cells sampled does not grow with the
//! block. A block with no live cells takes the mean of its first few cells in other states, such as History's marks.
//! `shaders/colours.wgsl` uses the same method.

use std::ops::Range;
use std::sync::Arc;

use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::framing::Region;
use crate::cells::bitmap::Bitmap;
use crate::cells::bits::bit_range;
use crate::cells::geometry::Point;
use crate::cells::tree::{Id, LEAF_LEVEL, LEAF_SIDE, Quadtree, VisitArea};
use crate::platform::parallel::*;
use crate::rule::{MOST_STATE_PLANES, Rule, StateCode};

/// The most cells that are averaged to give the colour of a block.
pub(crate) const SAMPLES: u64 = 8;

/// The colour of each state, indexed by the state's code, which has one bit from each plane.
#[derive(Clone, PartialEq)]
pub(crate) struct ColourTable {
    /// The colours as 0xRRGGBB. Pure black stands for an empty block, so a black state is stored as 0x000001.
    pub(crate) by_code: [u32; 1 << MOST_STATE_PLANES],
    /// Whether the rule has states other than 0 that do not count as live, such as History's marks.
    pub(crate) has_marks: bool,
}

impl ColourTable {
    pub(crate) fn new(rule: Rule, by_state: &[u32]) -> Self {
        let colour =
            |code: u16| by_state.get(usize::from(rule.state_code().decode(code))).map_or(1, |&colour| colour.max(1));
        Self {
            by_code: std::array::from_fn(|code| colour(code as u16)),
            has_marks: rule.state_code() != StateCode::Occupied,
        }
    }
}

/// The sums of some colours' red, green and blue, and the number of colours, packed into 16 bits each.
#[derive(Clone, Copy, Default)]
struct ColourSum(u64);

impl ColourSum {
    #[inline(always)]
    fn add(&mut self, colour: u32) {
        let colour = u64::from(colour);
        self.0 += 1 << 48 | (colour & 0xff0000) << 16 | (colour & 0xff00) << 8 | colour & 0xff;
    }

    #[inline(always)]
    fn count(self) -> u64 {
        self.0 >> 48
    }

    /// The mean colour as `[0, red, green, blue]`. The first byte is left for the block's shade.
    fn mean(self) -> [u8; 4] {
        let part = |shift: u32| u32::from((self.0 >> shift) as u16).div_ceil(self.count().max(1) as u32) as u8;
        [0, part(32), part(16), part(0)]
    }
}

/// Computes the colours of one row of `blocks`, by averaging up to [`SAMPLES`] cells of each. The blocks are 2^`level`
/// cells wide, start with block number `first`, and span the rows of cells in `lines`. `word(plane, line, index)`
/// returns word number `index`, of 64 cells, from one row of one of the state's `planes`.
fn sample(
    table: &ColourTable,
    level: u32,
    first: usize,
    lines: Range<usize>,
    planes: usize,
    word: impl Fn(usize, usize, usize) -> u64,
    blocks: &mut [[u8; 4]],
) {
    let cells = (first << level) as i64..((first + blocks.len()) << level) as i64;
    let first_word = (first << level) / 64;
    let words = first_word..(cells.end as usize).div_ceil(64);
    let mut wanted: Vec<u64> =
        words.clone().map(|at| bit_range(cells.start - 64 * at as i64..cells.end - 64 * at as i64)).collect();
    let (mut sums, mut bits) = (vec![ColourSum::default(); blocks.len()], [0; MOST_STATE_PLANES]);
    let close = |wanted: &mut [u64], block: usize| {
        let (start, end) = (block << level, (block + 1) << level);
        (start / 64..end.div_ceil(64)).for_each(|at| {
            wanted[at - first_word] &= !bit_range(start as i64 - 64 * at as i64..end as i64 - 64 * at as i64)
        });
    };
    for looked_at in [0..1, 1..planes].into_iter().take(1 + usize::from(table.has_marks)) {
        for (line, at) in lines.clone().flat_map(|line| words.clone().map(move |at| (line, at))) {
            let open @ 1.. = wanted[at - first_word] else { continue };
            let mut found = looked_at.clone().fold(0, |all, plane| all | word(plane, line, at)) & open;
            (0..planes).filter(|_| found != 0).for_each(|plane| bits[plane] = word(plane, line, at));
            while found != 0 {
                let bit = found.trailing_zeros() as usize;
                let (block, code) = (
                    (64 * at + bit) >> level,
                    bits[..planes].iter().rev().fold(0, |code, plane| 2 * code + (plane >> bit & 1)),
                );
                sums[block - first].add(table.by_code[code as usize]);
                if sums[block - first].count() == SAMPLES {
                    close(&mut wanted, block);
                }
                found &= (found - 1) & wanted[at - first_word];
            }
        }
        (first..)
            .zip(&sums)
            .filter(|(_, sum)| table.has_marks && sum.count() > 0)
            .for_each(|(block, _)| close(&mut wanted, block));
    }
    blocks.iter_mut().zip(sums).for_each(|(block, sum)| *block = sum.mean());
}

/// Writes the colour of each block of a region, from one bitmap for each state plane.
pub(super) fn fill_from_bitmaps(planes: &[&Bitmap], table: &ColourTable, region: &Region, blocks: &mut [[u8; 4]]) {
    let (grid, side) = (planes[0].grid(), 1usize << region.level);
    let [columns, rows] = [grid.width, grid.height].map(|cells| (cells as usize).div_ceil(side));
    let [left, top] = region.first.each_ref().map(|first| first.to_usize().unwrap_or(0));
    let word = |plane: usize, line: usize, at: usize| planes[plane].row(line).get(at).copied().unwrap_or(0);
    blocks.par_chunks_mut(region.size[0] as usize).enumerate().for_each(|(down, blocks)| {
        let row = (top + down) % rows;
        let (before_seam, after_seam) = blocks.split_at_mut(blocks.len().min(columns - left));
        for (first, blocks) in [(left, before_seam), (0, after_seam)] {
            sample(
                table,
                region.level,
                first,
                row * side..((row + 1) * side).min(grid.height as usize),
                planes.len(),
                word,
                blocks,
            );
        }
    });
}

/// The node ids of one square of the world, in the quadtree of each state plane.
type StateSquares = [Id; MOST_STATE_PLANES];
/// The colours of 32 by 32 blocks, which are computed once and copied wherever their square occurs.
type ColourStamp = [[[u8; 4]; LEAF_SIDE]; LEAF_SIDE];

/// Writes the colour of each block of a region, from one tree for each state plane. The trees share one root square,
/// from whose origin the region counts. The rows of `blocks` are `stride` apart.
pub(super) fn fill_from_trees(
    trees: &[Arc<Quadtree>],
    table: &ColourTable,
    region: &Region,
    blocks: &mut [[u8; 4]],
    stride: usize,
) {
    let ([width, height], [x, y]) = (region.size.map(i64::from), region.first.clone());
    let area = VisitArea { corner: Point::new(x, y), width, height, unit: region.level };
    let mut places = FxHashMap::<(i64, i64), StateSquares>::default();
    for (plane, tree) in trees.iter().enumerate() {
        tree.visit(&area, region.level + LEAF_LEVEL, &mut |left, top, id| {
            places.entry((left, top)).or_default()[plane] = id
        });
    }
    let mut painter = ColourPainter { trees, table, level: region.level, means: FxHashMap::default() };
    let mut stamps = FxHashMap::<StateSquares, Box<ColourStamp>>::default();
    for ((left, top), squares) in places {
        let stamp = stamps.entry(squares).or_insert_with(|| {
            let mut stamp = Box::new([[[0; 4]; LEAF_SIDE]; LEAF_SIDE]);
            painter.paint(squares, region.level + LEAF_LEVEL, (0, 0), &mut stamp);
            stamp
        });
        let (from, to) = (left.max(0), (left + LEAF_SIDE as i64).min(width));
        for (y, row) in (top..).zip(stamp.iter()).filter(|(y, _)| (0..height).contains(y)) {
            blocks[y as usize * stride..][from as usize..to as usize]
                .copy_from_slice(&row[(from - left) as usize..(to - left) as usize]);
        }
    }
}

struct ColourPainter<'a> {
    trees: &'a [Arc<Quadtree>],
    table: &'a ColourTable,
    level: u32,
    means: FxHashMap<StateSquares, [u8; 4]>,
}

impl ColourPainter<'_> {
    fn quarters(&self, squares: StateSquares, level: u32) -> [StateSquares; 4] {
        let mut quarters = [StateSquares::default(); 4];
        for (plane, tree) in self.trees.iter().enumerate() {
            quarters.iter_mut().zip(tree.quarters_at(squares[plane], level)).for_each(|(all, id)| all[plane] = id);
        }
        quarters
    }

    /// Colours one row of the blocks, each 2^`level` cells wide, within a leaf.
    fn sample_leaf(&self, squares: StateSquares, level: u32, row: usize, blocks: &mut [[u8; 4]]) {
        let word = |plane: usize, line: usize, _| self.trees[plane].leaf(squares[plane])[line].into();
        sample(self.table, level, 0, row << level..(row + 1) << level, self.trees.len(), word, blocks);
    }

    fn paint(&mut self, squares: StateSquares, level: u32, (x, y): (usize, usize), stamp: &mut ColourStamp) {
        let side = 1 << (level - self.level);
        match level {
            _ if squares == StateSquares::default() => {}
            _ if level == self.level => stamp[y][x] = self.mean(squares, level),
            LEAF_LEVEL => {
                (0..side).for_each(|row| self.sample_leaf(squares, self.level, row, &mut stamp[y + row][x..][..side]))
            }
            _ => {
                for (at, quarter) in self.quarters(squares, level).into_iter().enumerate() {
                    self.paint(quarter, level - 1, (x + at % 2 * side / 2, y + at / 2 * side / 2), stamp);
                }
            }
        }
    }

    /// Returns the colour of a quadtree square that is not empty. It is the mean colour of its quarters that have live
    /// cells or, if none has, of its quarters that have cells in any state but 0.
    fn mean(&mut self, squares: StateSquares, level: u32) -> [u8; 4] {
        if let Some(&known) = self.means.get(&squares) {
            return known;
        }
        let mut mean = [[0; 4]];
        if level == LEAF_LEVEL {
            self.sample_leaf(squares, level, 0, &mut mean);
        } else {
            let mut sum = ColourSum::default();
            for quarter in self.quarters(squares, level) {
                if quarter != StateSquares::default() && quarter[0].is_empty() == squares[0].is_empty() {
                    sum.add(u32::from_be_bytes(self.mean(quarter, level - 1)));
                }
            }
            mean = [sum.mean()];
        }
        *self.means.entry(squares).or_insert(mean[0])
    }
}
