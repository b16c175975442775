//! Reads two-state and multi-state macrocell without expanding shared squares.

use super::plane_reader::{PlaneReader, SmallSquare};
use super::{PICTURE_LEVEL, RULE_FILE_MARK, centred_root};
use crate::cells::Planes;
use crate::cells::tree::{LEAF_LEVEL, RootSquare, check_level};
use crate::error::{Error, Result, quoted};
use crate::format::lines::{Lines, split_mark};
use crate::format::state_planes::{OBSTACLE_MARK, StateReader};
use crate::format::world_builder::{Anchor, ParsedCells, WorldBuilder};
use crate::memory::{Budget, Lease};
use crate::rule::Rule;

/// Reads the numbered squares of a macrocell file into one tree for each plane.
struct SquareReader {
    /// The level of each line's square, by line number. Number 0 is the empty square of any level.
    levels: Vec<u16>,
    planes: Planes<PlaneReader>,
    lease: Lease,
}

pub(in crate::format) fn read(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<ParsedCells> {
    let mut reader = SquareReader::new(builder.budget);
    let (mut saw_header, mut obstacles) = (false, None);
    while lines.advance()? {
        let text = lines.whole()?;
        match text.bytes().next() {
            None => {}
            Some(b'[') if !saw_header => saw_header = true,
            Some(b'#') => match text.strip_prefix(OBSTACLE_MARK) {
                Some(square) => obstacles
                    .get_or_insert_with(|| SquareReader::new(builder.budget))
                    .add(square, &mut StateReader::under(Rule::default()))?,
                None => read_hash_line(text, builder)?,
            },
            Some(_) => reader.add(text, &mut builder.states)?,
        }
    }
    let mut cells = reader.finish(builder)?;
    if let Some(obstacles) = obstacles {
        cells.trees.obstacles = obstacles.finish(builder)?.trees.live;
    }
    Ok(cells)
}

fn read_hash_line(line: &str, builder: &mut WorldBuilder) -> Result<()> {
    let (mark, rest) = split_mark(line);
    match mark {
        "#R" | "#r" => builder.set_rule(rest),
        "#G" | "#g" => builder.set_generation(rest),
        _ if mark == RULE_FILE_MARK.trim_end() => builder.add_rule_line(rest),
        "#FRAME" | "#FRAMES" => {
            builder.warn("the file holds a timeline, of which only the last frame was read".into());
            Ok(())
        }
        _ => builder.add_hash_line(line),
    }
}

impl SquareReader {
    fn new(budget: Budget) -> Self {
        let planes = Planes::new(PlaneReader::new(budget), PlaneReader::new(budget));
        Self { levels: vec![0], planes, lease: budget.lease() }
    }

    fn add(&mut self, text: &str, states: &mut StateReader) -> Result<()> {
        if text.starts_with(['.', '*', '$']) { self.add_picture(text) } else { self.add_node(text, states) }
    }

    /// Records the level of a new line, and returns the line's number.
    fn add_line(&mut self, level: u32) -> Result<u32> {
        let number = u32::try_from(self.levels.len()).map_err(|_| Error::too_large("the file has too many nodes"))?;
        self.levels.push(level as u16);
        self.lease.grow_to(size_of_val(&self.levels[..]) as u64).map(|()| number)
    }

    /// Adds a line that draws 8 by 8 cells with `.`, `*` and `$`.
    fn add_picture(&mut self, text: &str) -> Result<()> {
        let (mut rows, mut x, mut y) = (SmallSquare::default(), 0, 0);
        for symbol in text.bytes() {
            match symbol {
                b'$' => (x, y) = (0, y + 1),
                b'.' | b'*' if x < 8 && y < 8 => {
                    rows[y] |= u16::from(symbol == b'*') << x;
                    x += 1;
                }
                _ => {
                    return Err(Error::invalid(format!("{} is not a leaf of 8 by 8 cells in . * and $", quoted(text))));
                }
            }
        }
        let number = self.add_line(PICTURE_LEVEL)?;
        self.planes.live.add_small(number, rows)
    }

    fn add_node(&mut self, text: &str, states: &mut StateReader) -> Result<()> {
        let [level, parts @ ..] = five_numbers(text)
            .filter(|numbers| numbers[0] > 0)
            .ok_or_else(|| Error::invalid(format!("expected a level and four node numbers, found {}", quoted(text))))?;
        check_level(level)?;
        if level == 1 {
            return self.add_states(parts, states);
        }
        parts.into_iter().try_for_each(|quarter| self.check_quarter(quarter, level))?;
        let number = self.add_line(level)?;
        self.planes.iter_mut().try_for_each(|plane| plane.add_node(number, level, parts))
    }

    /// Adds a square of level 1, whose four numbers are the states of its cells.
    fn add_states(&mut self, cells: [u32; 4], states: &mut StateReader) -> Result<()> {
        let mut rows = Planes::<SmallSquare>::default();
        for (at, state) in cells.into_iter().enumerate() {
            states.spread(state, &mut rows, SmallSquare::default, |rows| {
                rows[at / 2] |= 1 << (at % 2);
                Ok(())
            })?;
        }
        let (number, budget) = (self.add_line(1)?, self.lease.budget());
        self.planes.higher.resize_with(self.planes.higher.len().max(rows.higher.len()), || PlaneReader::new(budget));
        let rows = rows.resized(self.planes.higher.len() + 1);
        self.planes.iter_mut().zip(rows.iter()).try_for_each(|(plane, &rows)| plane.add_small(number, rows))
    }

    fn check_quarter(&self, number: u32, level: u32) -> Result<()> {
        match self.levels.get(number as usize) {
            None => Err(Error::invalid(format!("node {number} is used before it is defined"))),
            Some(&own) if number != 0 && u32::from(own) != level - 1 => Err(Error::invalid(format!(
                "node {number} has level {own}, so it cannot be a quarter of a node of level {level}"
            ))),
            Some(_) => Ok(()),
        }
    }

    fn finish(self, builder: &mut WorldBuilder) -> Result<ParsedCells> {
        let root = self.levels.len() - 1;
        let (level, highest_other) = (self.levels[root], self.levels[..root].iter().copied().max());
        // The format has no end mark, but a complete file ends with its largest square.
        if highest_other > Some(level) {
            return Err(Error::invalid("the file is cut off: its last node is not the root of the others"));
        }
        if highest_other == Some(level) {
            builder.warn("some nodes are not part of the last one, so the file may be cut off".into());
        }
        let level = u32::from(level);
        let root_square = RootSquare { origin: centred_root(level.max(1)).origin, level: level.max(LEAF_LEVEL) };
        let trees = self.planes.try_map(|plane| plane.finish(root as u32, level, root_square.clone()))?;
        Ok(ParsedCells { trees, anchor: Anchor::Absolute })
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
