//! A world made ready for the writers, and the check that its file will be of a usable size.

use std::io::Write;
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::Format;
use super::states::Family;
use crate::error::{Error, Result};
use crate::limits::{FILE_BYTES, FLAT_COORDINATE};
use crate::memory::{Budget, Size};
use crate::world::tree::{BLANK_LEAF, Leaf, Quadtree, Run, for_each_run};
use crate::world::{Rect, Rule, Topology, World};

pub(super) struct Source<'a> {
    pub(super) world: &'a World,
    /// Live cells and obstacles, in one frame.
    pub(super) trees: [Arc<Quadtree>; 2],
    pub(super) budget: Budget,
}

impl<'a> Source<'a> {
    pub(super) fn new(world: &'a World, budget: Budget) -> Result<Self> {
        Ok(Self { world, trees: world.layers.to_trees(budget)?, budget })
    }

    /// Drops the obstacles if `format` cannot hold them, and says everything that it will lose.
    pub(super) fn adapt_to(&mut self, format: Format) -> Vec<String> {
        if matches!(format, Format::Rle | Format::Macrocell) {
            return Vec::new();
        }
        let had_obstacles = self.has_obstacles();
        self.trees[1] = Arc::new(Quadtree::empty(self.trees[0].frame().clone()));
        let world = self.world;
        let is_picture = format != Format::Life106;
        let area = if format == Format::Vaca { self.shown_area() } else { self.occupied_area() };
        let losses = [
            (had_obstacles, "the obstacles".into()),
            (is_picture && world.rule != Rule::default(), format!("the rule {}", world.rule)),
            (is_picture && world.topology != Topology::Unbounded, format!("the grid ({})", world.topology)),
            (is_picture && area.is_some_and(|area| area.first() != Default::default()), "the position".into()),
            (world.generation.bits() > 0, "the generation count".into()),
            (format == Format::Vaca && world.metadata != Default::default(), "the name and comments".into()),
        ];
        let lost: Vec<String> = losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)).collect();
        if lost.is_empty() {
            lost
        } else {
            vec![format!("{format} drops {}; RLE and macrocell keep everything", lost.join(", "))]
        }
    }

    /// Refuses at once a file that could not be read back, or that would take hours to write.
    pub(super) fn check_size(&self, format: Format) -> Result<()> {
        // Walking a leaf costs about as much as writing this many bytes.
        const LEAF_COST: f64 = 64.0;
        let sum = |per_row: fn(u32) -> u32| -> f64 {
            let of_leaf = |leaf: &Leaf| match *leaf == BLANK_LEAF {
                true => 0.0,
                false => LEAF_COST.max(leaf.iter().map(|&row| per_row(row)).sum::<u32>().into()),
            };
            self.trees.iter().map(|tree| tree.sum_over_leaves(of_leaf)).sum()
        };
        let Some(area) = (if format == Format::Vaca { self.shown_area() } else { self.occupied_area() }) else {
            return Ok(());
        };
        let at_least = match format {
            Format::Macrocell => return Ok(()),
            Format::Plaintext | Format::Vaca => return self.picture_size(&area).map(drop),
            _ if area.width.clone().max(area.height) >= FLAT_COORDINATE.into() => f64::INFINITY,
            Format::Rle => sum(|row| (row ^ row << 1).count_ones() * 3 / 2),
            Format::Life106 => sum(u32::count_ones) * (2 + format!("{}{}", area.x, area.y).len()) as f64,
        };
        if at_least > FILE_BYTES as f64 { Err(too_large_for(format)) } else { Ok(()) }
    }

    pub(super) fn picture_size(&self, area: &Rect) -> Result<(i64, i64)> {
        match (area.width.to_i64(), area.height.to_i64()) {
            (Some(width), Some(height)) if (width as f64 + 1.0) * height as f64 <= FILE_BYTES as f64 => {
                Ok((width, height))
            }
            _ => Err(too_large_for("a picture with one character a cell")),
        }
    }

    pub(super) fn has_obstacles(&self) -> bool {
        !self.trees[1].is_empty()
    }

    pub(super) fn occupied_area(&self) -> Option<Rect> {
        Rect::around(self.trees.iter().map(|tree| tree.bounds()))
    }

    /// The whole of a finite world, or what is occupied of the plane.
    pub(super) fn shown_area(&self) -> Option<Rect> {
        self.world.topology.grid().map(|grid| grid.rect()).or_else(|| self.occupied_area())
    }

    pub(super) fn for_each_run(&self, area: Option<&Rect>, emit: impl FnMut(Run) -> Result<()>) -> Result<()> {
        area.map_or(Ok(()), |area| for_each_run([&self.trees[0], &self.trees[1]], area, emit))
    }

    pub(super) fn rule_text(&self, with_obstacles: bool) -> String {
        let family = if with_obstacles { Family::Investigator } else { Family::TwoState };
        format!("{}{}{}", self.world.rule, family.suffix(), self.world.topology.suffix())
    }

    /// Writes the name, the author and the comments, with the mark of each on every one of its lines.
    pub(super) fn write_metadata(&self, out: &mut impl Write, [name, author, comment]: [&str; 3]) -> Result<()> {
        let metadata = &self.world.metadata;
        let names =
            metadata.name.iter().map(|text| (name, text)).chain(metadata.author.iter().map(|text| (author, text)));
        for (mark, text) in names.chain(metadata.comments.iter().map(|text| (comment, text))) {
            for line in text.replace("\r\n", "\n").split(['\n', '\r']) {
                writeln!(out, "{}", format!("{mark}{line}").trim_end())?;
            }
        }
        Ok(())
    }
}

pub(super) fn too_large_for(format: impl std::fmt::Display) -> Error {
    Error::too_large(format!(
        "the pattern is too large for {format} (the limit is {}); save it as macrocell (.mc or .mc.gz)",
        Size(FILE_BYTES)
    ))
}
