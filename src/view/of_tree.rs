//! Fills a raster of shades from a quadtree. A square that occurs many times is shaded once, as a *stamp*, and then
//! copied.

use rustc_hash::FxHashMap;

use super::framing::Region;
use super::shade;
use crate::cells::geometry::Point;
use crate::cells::tree::{Id, LEAF_LEVEL, LEAF_SIDE, Leaf, PerSquare, Quadtree, VisitArea};

/// The side, in blocks, of a *stamp*: a square of the raster that is shaded once and copied wherever it recurs. It
/// equals a leaf's side in cells, so that with one cell to a block a stamp is one leaf.
const STAMP: usize = LEAF_SIDE;
type Stamp = [[u8; STAMP]; STAMP];

/// Writes the shade of each block of a region, which counts from the tree's origin. The rows of `shades` are `stride`
/// apart.
pub(super) fn fill(tree: &Quadtree, region: &Region, shades: &mut [u8], stride: usize) {
    let [width, height] = region.size.map(i64::from);
    let [x, y] = region.first.clone();
    let area = VisitArea { corner: Point::new(x, y), width, height, unit: region.level };
    let densities = (region.level >= LEAF_LEVEL).then(|| tree.densities());
    let painter = StampPainter {
        tree,
        densities,
        level: region.level,
        by_count: std::array::from_fn(|count| shade(count as f32 / 256.0)),
    };
    let mut stamps = FxHashMap::<Id, Box<Stamp>>::default();
    tree.visit(&area, region.level + LEAF_LEVEL, &mut |left, top, id| {
        let stamp = stamps.entry(id).or_insert_with(|| {
            let mut stamp = Box::new([[0; STAMP]; STAMP]);
            painter.square(id, region.level + LEAF_LEVEL, (0, 0), &mut stamp);
            stamp
        });
        let (from, to) = (left.max(0), (left + STAMP as i64).min(width));
        for (y, row) in (top..).zip(stamp.iter()).filter(|(y, _)| (0..height).contains(y)) {
            shades[y as usize * stride..][from as usize..to as usize]
                .copy_from_slice(&row[(from - left) as usize..(to - left) as usize]);
        }
    });
}

struct StampPainter<'a> {
    tree: &'a Quadtree,
    /// The density of each square of the tree. It is needed, and computed, only if a block is at least as large as a
    /// leaf.
    densities: Option<&'a PerSquare<f32>>,
    level: u32,
    /// The shade for each density in 256ths. A block that is smaller than a leaf has at most 256 cells, so this is
    /// exact.
    by_count: [u8; 257],
}

impl StampPainter<'_> {
    /// Draws a square that is not empty into the stamp, with its top-left block at (`x`, `y`).
    fn square(&self, id: Id, level: u32, (x, y): (usize, usize), stamp: &mut Stamp) {
        match (self.densities, self.level) {
            (None, 0) => self.leaf::<32>(self.tree.leaf(id), (x, y), stamp),
            (None, 1) if level == LEAF_LEVEL => self.leaf::<16>(self.tree.leaf(id), (x, y), stamp),
            (None, 2) if level == LEAF_LEVEL => self.leaf::<8>(self.tree.leaf(id), (x, y), stamp),
            (None, 3) if level == LEAF_LEVEL => self.leaf::<4>(self.tree.leaf(id), (x, y), stamp),
            (None, _) if level == LEAF_LEVEL => self.leaf::<2>(self.tree.leaf(id), (x, y), stamp),
            (Some(densities), _) if level == self.level => {
                let beyond_root = level.saturating_sub(self.tree.root_square().level);
                stamp[y][x] = shade(densities[id] * 0.25f32.powi(beyond_root as i32)).max(1);
            }
            _ => {
                let half = 1 << (level - 1 - self.level);
                for (at, quarter) in
                    self.tree.quarters_at(id, level).into_iter().enumerate().filter(|(_, id)| !id.is_empty())
                {
                    self.square(quarter, level - 1, (x + at % 2 * half, y + at / 2 * half), stamp);
                }
            }
        }
    }

    /// Draws a leaf into the stamp as `BLOCKS` by `BLOCKS` blocks.
    fn leaf<const BLOCKS: usize>(&self, leaf: &Leaf, (x, y): (usize, usize), stamp: &mut Stamp) {
        let side = LEAF_SIDE / BLOCKS;
        for (rows, shades) in
            leaf.chunks_exact(side).zip(&mut stamp[y..]).filter(|(rows, _)| rows.iter().any(|&row| row != 0))
        {
            for (block, pixel) in shades[x..][..BLOCKS].iter_mut().enumerate() {
                let count: u32 = rows.iter().map(|row| (row >> (block * side) & ((1 << side) - 1)).count_ones()).sum();
                *pixel = self.by_count[count as usize * (256 / (side * side))];
            }
        }
    }
}
