//! Writes macrocell, from the smallest squares up. Those are pictures of 8 by 8 cells under a plain two-state rule, and
//! squares of 2 by 2 states under any other.

use std::io::Write;

use num_traits::ToPrimitive;

use super::line_cache::LineCache;
use super::{PICTURE_LEVEL, RULE_FILE_MARK, centred_root};
use crate::cells::bitmap::Bitmap;
use crate::cells::geometry::Point;
use crate::cells::tree::{BLANK_LEAF, LEAF_LEVEL, Leaf, Quad, ShiftedTree, check_level};
use crate::cells::{Grid, Plane, Planes};
use crate::error::Result;
use crate::format::comments::write_wrapped;
use crate::format::export::{Export, LEAST_WORKING_BYTES};
use crate::format::state_planes::OBSTACLE_MARK;

pub(in crate::format) fn write(export: &Export, out: &mut impl Write) -> Result<()> {
    writeln!(out, "[M2] (lifescope {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "#R {}", export.rule_text(export.rule))?;
    if let Some(generation) = export.generation() {
        writeln!(out, "#G {generation}")?;
    }
    export.write_metadata(out, ["#N ", "#O ", "#C "])?;
    for line in export.rule_file().unwrap_or_default().lines() {
        write_wrapped(out, RULE_FILE_MARK, RULE_FILE_MARK, line)?;
    }
    if let Some(obstacles) = &export.obstacles_apart {
        write_squares(obstacles, OBSTACLE_MARK, out)?;
    }
    write_squares(export, "", out)
}

/// Writes the lines of all the squares, each with the prefix `mark`.
fn write_squares(export: &Export, mark: &str, out: &mut impl Write) -> Result<()> {
    let Some(area) = export.occupied_area() else {
        return Ok(());
    };
    let mut root = centred_root(LEAF_LEVEL);
    while !root.rect().contains(&area) {
        root = centred_root(root.level + 1);
        check_level(root.level)?;
    }
    let (budget, share) = (export.budget, export.budget.available().max(LEAST_WORKING_BYTES) / 3);
    let mut writer = SquareWriter {
        out,
        export,
        mark,
        lines: 0,
        squares: LineCache::new(share, budget),
        nodes: LineCache::new(share, budget),
        pictures: LineCache::new(share, budget),
    };
    if let Some(grid) = export.dense_grid() {
        let Point { x, y } = root.origin.minus(&grid.corner());
        let corner = [x, y].map(|place| place.to_i64().unwrap_or(0));
        return writer.of_bitmaps(&export.cells.as_ref().map(Plane::as_bitmap), grid, corner, root.level).map(drop);
    }
    let trees = export.cells.as_ref().try_map(|plane| plane.to_tree(budget))?;
    let trees = trees.as_ref().map(|tree| ShiftedTree::new(tree, &root));
    writer.of_trees(&trees, trees.as_ref().map(ShiftedTree::root), root.level).map(drop)
}

/// Writes each square after its quarters, reusing lines that it remembers. Each method returns the number of the line
/// that holds its square, or 0 for an empty square.
struct SquareWriter<'a, W> {
    out: &'a mut W,
    export: &'a Export<'a>,
    mark: &'a str,
    lines: u32,
    squares: LineCache<Planes<Quad>>,
    nodes: LineCache<[u32; 4]>,
    pictures: LineCache<[u8; 8]>,
}

impl<W: Write> SquareWriter<'_, W> {
    fn of_trees(&mut self, trees: &Planes<ShiftedTree>, square: Planes<Quad>, level: u32) -> Result<u32> {
        if square.iter().all(|quad| quad.is_blank()) {
            return Ok(0);
        }
        if let Some(number) = self.squares.get(level, square.clone()) {
            return Ok(number);
        }
        let key = square.clone();
        let number = if level == LEAF_LEVEL {
            self.of_leaves(|| trees.as_ref().zip(square).map(|(tree, quad)| tree.leaf(quad)))?
        } else {
            let quarters = trees.as_ref().zip(square).map(|(tree, quad)| tree.quarters(quad, level));
            self.node(level, |writer, at| writer.of_trees(trees, quarters.as_ref().map(|all| all[at]), level - 1))?
        };
        self.squares.insert(level, key, number);
        Ok(number)
    }

    /// Writes the square of `level` whose top-left cell is in column `x` and row `y` of the grid.
    fn of_bitmaps(
        &mut self,
        bitmaps: &Planes<Option<&Bitmap>>,
        grid: Grid,
        [x, y]: [i64; 2],
        level: u32,
    ) -> Result<u32> {
        let (side, half) = (1 << level, 1 << (level - 1));
        if x + side <= 0 || y + side <= 0 || x >= grid.width.into() || y >= grid.height.into() {
            return Ok(0);
        }
        if level == LEAF_LEVEL {
            return self
                .of_leaves(|| bitmaps.as_ref().map(|bitmap| bitmap.map_or(BLANK_LEAF, |bitmap| bitmap.leaf_at(x, y))));
        }
        let corner = |at: usize| [x + at as i64 % 2 * half, y + at as i64 / 2 * half];
        self.node(level, |writer, at| writer.of_bitmaps(bitmaps, grid, corner(at), level - 1))
    }

    /// Writes a square the size of a leaf. It is never inlined, to keep the leaves out of the recursion's stack frames.
    #[inline(never)]
    fn of_leaves(&mut self, leaves: impl FnOnce() -> Planes<Leaf>) -> Result<u32> {
        let leaves = leaves();
        if leaves.iter().all(|leaf| *leaf == BLANK_LEAF) { Ok(0) } else { self.part(&leaves, 0, 0, LEAF_LEVEL) }
    }

    /// Writes the square of `level` at (`x`, `y`) within a leaf. At level 0 it writes nothing, and returns the cell's
    /// state.
    fn part(&mut self, leaves: &Planes<Leaf>, x: usize, y: usize, level: u32) -> Result<u32> {
        if level == 0 {
            let code = leaves.states().enumerate().fold(0, |code, (plane, leaf)| code | (leaf[y] >> x & 1) << plane);
            return Ok(self.export.state_of(code as u16, leaves.obstacles[y] >> x & 1 == 1).into());
        }
        if level == PICTURE_LEVEL && self.export.rule.capabilities().has_macrocell_pictures {
            return self.picture(std::array::from_fn(|row| (leaves.live[y + row] >> x) as u8));
        }
        let half = 1 << (level - 1);
        self.node(level, |writer, at| writer.part(leaves, x + at % 2 * half, y + at / 2 * half, level - 1))
    }

    fn node(&mut self, level: u32, mut quarter: impl FnMut(&mut Self, usize) -> Result<u32>) -> Result<u32> {
        let quarters @ [nw, ne, sw, se] = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        if quarters == [0; 4] {
            return Ok(0);
        }
        if let Some(number) = self.nodes.get(level, quarters) {
            return Ok(number);
        }
        writeln!(self.out, "{}{level} {nw} {ne} {sw} {se}", self.mark)?;
        self.lines += 1;
        self.nodes.insert(level, quarters, self.lines);
        Ok(self.lines)
    }

    fn picture(&mut self, rows: [u8; 8]) -> Result<u32> {
        let Some(last) = rows.iter().rposition(|&row| row != 0) else {
            return Ok(0);
        };
        if let Some(number) = self.pictures.get(PICTURE_LEVEL, rows) {
            return Ok(number);
        }
        self.out.write_all(self.mark.as_bytes())?;
        for row in &rows[..=last] {
            let cells: [u8; 8] = std::array::from_fn(|x| if row >> x & 1 == 1 { b'*' } else { b'.' });
            self.out.write_all(&cells[..8 - row.leading_zeros() as usize])?;
            self.out.write_all(b"$")?;
        }
        self.out.write_all(b"\n")?;
        self.lines += 1;
        self.pictures.insert(PICTURE_LEVEL, rows, self.lines);
        Ok(self.lines)
    }
}
