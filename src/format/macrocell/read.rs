//! Reads two-state and multi-state macrocell without expanding shared squares.

use super::{PICTURE_LEVEL, root_frame};
use crate::error::{Error, Result, quoted};
use crate::format::draft::{Anchor, Cells, Draft};
use crate::format::lines::Lines;
use crate::format::states::{Cell, Family};
use crate::memory::Budget;
use crate::world::tree::{BLANK_LEAF, Frame, Id, LEAF_LEVEL, Leaf, TreeBuilder, check_level};

/// The rows of a square smaller than our leaves.
type Patch = [u16; 16];

/// One numbered line. Below the level of a leaf, its ids are indices of patches.
#[derive(Clone, Copy, Default)]
struct Square {
    level: u32,
    layers: [Id; 2],
}

struct Reader {
    /// Number 0 is the empty square of any level.
    squares: Vec<Square>,
    patches: Vec<Patch>,
    builders: [TreeBuilder; 2],
}

pub(in crate::format) fn read(lines: &mut Lines, draft: &mut Draft) -> Result<Cells> {
    let mut reader = Reader::new(draft.budget);
    let mut saw_header = false;
    while lines.advance()? {
        let text = lines.whole()?;
        match text.bytes().next() {
            None => {}
            Some(b'[') if !saw_header => saw_header = true,
            Some(b'#') => read_hash_line(text, draft)?,
            Some(b'.' | b'*' | b'$') => reader.add_picture(text)?,
            Some(_) => reader.add_node(text, draft.family)?,
        }
        reader.builders[0].check_memory(size_of_val(&reader.squares[..]) + size_of_val(&reader.patches[..]))?;
    }
    reader.finish(draft)
}

fn read_hash_line(line: &str, draft: &mut Draft) -> Result<()> {
    let (mark, rest) = line.split_once([' ', '\t']).unwrap_or((line, ""));
    match mark {
        "#R" | "#r" => draft.set_rule(rest),
        "#G" | "#g" => draft.set_generation(rest),
        "#FRAME" | "#FRAMES" => {
            draft.warn("the file holds a timeline, of which only the last frame was read".into());
            Ok(())
        }
        _ => draft.add_hash_line(line),
    }
}

impl Reader {
    fn new(budget: Budget) -> Self {
        let builders = [TreeBuilder::new(budget), TreeBuilder::new(budget)];
        Self { squares: vec![Square::default()], patches: vec![Patch::default()], builders }
    }

    fn patch(&mut self, patch: Patch) -> Id {
        if patch == Patch::default() {
            return Id::EMPTY;
        }
        self.patches.push(patch);
        Id::node(self.patches.len() - 1)
    }

    fn add_picture(&mut self, text: &str) -> Result<()> {
        let (mut patch, mut x, mut y) = (Patch::default(), 0, 0);
        for symbol in text.bytes() {
            match symbol {
                b'$' => (x, y) = (0, y + 1),
                b'.' | b'*' if x < 8 && y < 8 => {
                    patch[y] |= u16::from(symbol == b'*') << x;
                    x += 1;
                }
                _ => {
                    return Err(Error::invalid(format!("{} is not a leaf of 8 by 8 cells in . * and $", quoted(text))));
                }
            }
        }
        let live = self.patch(patch);
        self.squares.push(Square { level: PICTURE_LEVEL, layers: [live, Id::EMPTY] });
        Ok(())
    }

    fn add_node(&mut self, text: &str, family: Family) -> Result<()> {
        let [level, parts @ ..] = five_numbers(text)
            .filter(|numbers| numbers[0] > 0)
            .ok_or_else(|| Error::invalid(format!("expected a level and four node numbers, found {}", quoted(text))))?;
        check_level(level)?;
        let mut layers = [Id::EMPTY; 2];
        if level == 1 {
            let mut patches = [Patch::default(); 2];
            for (at, state) in parts.into_iter().enumerate() {
                let cell = family.cell(state)?;
                patches[usize::from(cell == Cell::Obstacle)][at / 2] |= u16::from(cell != Cell::Dead) << (at % 2);
            }
            layers = patches.map(|patch| self.patch(patch));
        } else {
            let mut quarters = [Square::default(); 4];
            for (quarter, number) in quarters.iter_mut().zip(parts) {
                *quarter = self.quarter(number, level)?;
            }
            for (layer, id) in layers.iter_mut().enumerate() {
                *id = self.join(layer, level, quarters.map(|quarter| quarter.layers[layer]))?;
            }
        }
        self.squares.push(Square { level, layers });
        Ok(())
    }

    fn quarter(&self, number: u32, level: u32) -> Result<Square> {
        match self.squares.get(number as usize) {
            None => Err(Error::invalid(format!("node {number} is used before it is defined"))),
            Some(square) if number != 0 && square.level != level - 1 => Err(Error::invalid(format!(
                "node {number} has level {}, so it cannot be a quarter of a node of level {level}",
                square.level
            ))),
            Some(&square) => Ok(square),
        }
    }

    fn join(&mut self, layer: usize, level: u32, quarters: [Id; 4]) -> Result<Id> {
        if level > LEAF_LEVEL || quarters == [Id::EMPTY; 4] {
            return self.builders[layer].node(quarters);
        }
        let half = 1 << (level - 1);
        let mut rows: Leaf = BLANK_LEAF;
        for (at, id) in quarters.into_iter().enumerate() {
            for (row, &bits) in rows[at / 2 * half..].iter_mut().zip(&self.patches[id.index()]) {
                *row |= u32::from(bits) << (at % 2 * half);
            }
        }
        if level == LEAF_LEVEL {
            self.builders[layer].leaf(&rows)
        } else {
            Ok(self.patch(std::array::from_fn(|y| rows[y] as u16)))
        }
    }

    fn finish(mut self, draft: &mut Draft) -> Result<Cells> {
        let mut root = self.squares[self.squares.len() - 1];
        // The format has no end mark, but a whole file ends with its largest square.
        if self.squares.iter().rev().skip(1).any(|square| square.level > root.level) {
            return Err(Error::invalid("the file is cut off: its last node is not the root of the others"));
        }
        if self.squares.iter().rev().skip(1).any(|square| square.level == root.level) {
            draft.warn("some nodes are not part of the last one, so the file may be cut off".into());
        }
        let origin = root_frame(root.level.max(1)).origin;
        if root.level < LEAF_LEVEL {
            for layer in 0..2 {
                root.layers[layer] =
                    self.join(layer, LEAF_LEVEL, [root.layers[layer], Id::EMPTY, Id::EMPTY, Id::EMPTY])?;
            }
        }
        let frame = Frame { origin, level: root.level.max(LEAF_LEVEL) };
        let [live, obstacles] = self.builders;
        let trees = [live.finish(root.layers[0], frame.clone()), obstacles.finish(root.layers[1], frame)];
        Ok(Cells { trees, anchor: Anchor::Absolute })
    }
}

fn five_numbers(text: &str) -> Option<[u32; 5]> {
    let mut words = text.split_ascii_whitespace();
    let mut numbers = [0; 5];
    for number in &mut numbers {
        *number = words.next()?.parse().ok()?;
    }
    words.next().is_none().then_some(numbers)
}
