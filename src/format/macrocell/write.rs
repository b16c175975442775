//! Writes each different square once: down to 8 by 8 pictures, or to 2 by 2 states where there are obstacles.

use std::io::Write;

use rustc_hash::FxHashMap;

use super::{PICTURE_LEVEL, root_frame};
use crate::error::Result;
use crate::format::source::Source;
use crate::format::states::OBSTACLE_STATE;
use crate::world::tree::{Id, LEAF_LEVEL, Leaf, Quadtree, check_level};

pub(in crate::format) fn write(source: &Source, out: &mut impl Write) -> Result<()> {
    writeln!(out, "[M2] (lifescope {})", env!("CARGO_PKG_VERSION"))?;
    writeln!(out, "#R {}", source.rule_text(source.has_obstacles()))?;
    if source.world.generation.bits() > 0 {
        writeln!(out, "#G {}", source.world.generation)?;
    }
    source.write_metadata(out, ["#N ", "#O ", "#C "])?;
    let Some(area) = source.occupied_area() else {
        return Ok(());
    };
    let mut frame = root_frame(LEAF_LEVEL);
    while !frame.rect().contains(&area) {
        frame = root_frame(frame.level + 1);
        check_level(frame.level)?;
    }
    let [live, obstacles] = &source.trees;
    let (live, obstacles) = (live.reframed(&frame, source.budget)?, obstacles.reframed(&frame, source.budget)?);
    let mut writer = Writer {
        out,
        trees: [&live, &obstacles],
        lines: 0,
        squares: FxHashMap::default(),
        nodes: FxHashMap::default(),
        pictures: FxHashMap::default(),
    };
    writer.square([live.root(), obstacles.root()], frame.level)?;
    Ok(())
}

/// Each map gives the number of the line that was written for its key.
struct Writer<'a, W> {
    out: &'a mut W,
    trees: [&'a Quadtree; 2],
    lines: u32,
    squares: FxHashMap<[Id; 2], u32>,
    nodes: FxHashMap<(u32, [u32; 4]), u32>,
    pictures: FxHashMap<[u8; 8], u32>,
}

impl<W: Write> Writer<'_, W> {
    fn square(&mut self, ids: [Id; 2], level: u32) -> Result<u32> {
        if ids == [Id::EMPTY; 2] {
            return Ok(0);
        }
        if let Some(&number) = self.squares.get(&ids) {
            return Ok(number);
        }
        let trees = self.trees;
        let number = if level == LEAF_LEVEL {
            self.part([trees[0].leaf(ids[0]), trees[1].leaf(ids[1])], 0, 0, level)?
        } else {
            let (live, obstacles) = (trees[0].quarters(ids[0]), trees[1].quarters(ids[1]));
            self.node(level, |writer, at| writer.square([live[at], obstacles[at]], level - 1))?
        };
        self.squares.insert(ids, number);
        Ok(number)
    }

    /// The square of a leaf at (`x`, `y`); for a single cell, its state.
    fn part(&mut self, leaves: [&Leaf; 2], x: usize, y: usize, level: u32) -> Result<u32> {
        if level == 0 {
            return Ok((leaves[0][y] >> x & 1) + OBSTACLE_STATE * (leaves[1][y] >> x & 1));
        }
        if level == PICTURE_LEVEL && self.trees[1].is_empty() {
            return self.picture(std::array::from_fn(|row| (leaves[0][y + row] >> x) as u8));
        }
        let half = 1 << (level - 1);
        self.node(level, |writer, at| writer.part(leaves, x + at % 2 * half, y + at / 2 * half, level - 1))
    }

    fn node(&mut self, level: u32, mut quarter: impl FnMut(&mut Self, usize) -> Result<u32>) -> Result<u32> {
        let quarters = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        if quarters == [0; 4] {
            return Ok(0);
        }
        let number = *self.nodes.entry((level, quarters)).or_insert(self.lines + 1);
        if number > self.lines {
            let [nw, ne, sw, se] = quarters;
            writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?;
            self.lines = number;
        }
        Ok(number)
    }

    fn picture(&mut self, rows: [u8; 8]) -> Result<u32> {
        let Some(last) = rows.iter().rposition(|&row| row != 0) else {
            return Ok(0);
        };
        let number = *self.pictures.entry(rows).or_insert(self.lines + 1);
        if number > self.lines {
            for row in &rows[..=last] {
                let cells: [u8; 8] = std::array::from_fn(|x| if row >> x & 1 == 1 { b'*' } else { b'.' });
                self.out.write_all(&cells[..8 - row.leading_zeros() as usize])?;
                self.out.write_all(b"$")?;
            }
            self.out.write_all(b"\n")?;
            self.lines = number;
        }
        Ok(number)
    }
}
