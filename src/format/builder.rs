//! What a reader has found so far, and its placing on a grid once the file has ended.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::metadata::comment_cost;
use super::options::{Loaded, ReadOptions};
use super::rule_text::{split_rule, stated_rule};
use super::states::Family;
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::cells::{Grid, Planes};
use crate::error::{Error, Result, quoted};
use crate::limits::{COMMENT_BYTES, NUMBER_BITS};
use crate::memory::{Budget, ByteSize};
use crate::world::{Metadata, Spec, Topology, World};

/// How a file says where its cells are.
pub(super) enum Anchor {
    /// The trees are where they belong.
    Absolute,
    /// The size in an RLE header, by which Golly centres a pattern on a finite grid.
    Header { width: u64, height: u64 },
    /// The file has no position, only a size.
    Size { width: u64, height: u64 },
}

pub(super) struct WorldBuilder {
    pub(super) spec: Spec,
    pub(super) metadata: Metadata,
    generation: BigUint,
    pub(super) family: Family,
    pub(super) budget: Budget,
    options: ReadOptions,
    titles: Vec<String>,
    warnings: Vec<String>,
    comment_bytes: usize,
}

/// The live cells and obstacles that a reader returns.
pub(super) struct ParsedCells {
    pub(super) trees: Planes<Quadtree>,
    pub(super) anchor: Anchor,
}

impl ParsedCells {
    pub(super) fn live(tree: Quadtree, anchor: Anchor) -> Self {
        Self { trees: Planes::new(tree, Quadtree::default()), anchor }
    }
}

impl WorldBuilder {
    pub(super) fn new(options: &ReadOptions, budget: Budget) -> Self {
        Self {
            spec: Spec { rule: options.rule.unwrap_or_default(), topology: options.topology.unwrap_or_default() },
            metadata: Metadata::default(),
            generation: BigUint::ZERO,
            family: Family::default(),
            budget,
            options: options.clone(),
            titles: Vec::new(),
            warnings: Vec::new(),
            comment_bytes: 0,
        }
    }

    pub(super) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Takes a rule with its family and grid suffixes. A part that the options replace may be one we cannot run.
    pub(super) fn set_rule(&mut self, text: &str) -> Result<()> {
        let (rule, family, grid) = split_rule(text);
        self.family = family;
        self.spec.rule = match self.options.rule {
            Some(replacement) => replacement,
            None if rule.is_empty() => Default::default(),
            None => rule.parse()?,
        };
        self.spec.topology = match (self.options.topology, grid) {
            (Some(replacement), _) => replacement,
            (None, Some(suffix)) => Topology::from_suffix(suffix)?,
            (None, None) => Topology::Unbounded,
        };
        Ok(())
    }

    pub(super) fn set_generation(&mut self, digits: &str) -> Result<()> {
        self.generation = BigUint::try_from(big_number(&digits.replace(',', ""), "generation")?)
            .map_err(|_| Error::invalid("a generation cannot be negative"))?;
        Ok(())
    }

    /// Takes a `#` line that states the rule or is only there for people.
    pub(super) fn add_hash_line(&mut self, line: &str) -> Result<()> {
        match stated_rule(line) {
            Some(rule) => self.set_rule(rule),
            None => self.add_hash_comment(line),
        }
    }

    /// Takes a `#` line that is only there for people.
    pub(super) fn add_hash_comment(&mut self, line: &str) -> Result<()> {
        let after_hash = &line[1..];
        match after_hash.split_at_checked(1) {
            Some((mark, text)) if text.is_empty() || text.starts_with([' ', '\t']) => match mark {
                "N" | "n" => self.add_name(&text[text.len().min(1)..]),
                "O" | "o" => self.add_author(&text[text.len().min(1)..]),
                "C" | "c" | "D" | "d" => self.add_comment(&text[text.len().min(1)..]),
                _ => self.add_comment(after_hash),
            },
            _ => self.add_comment(after_hash.trim_ascii_start()),
        }
    }

    /// Takes a comment of a format that marks the name and the author only by custom.
    pub(super) fn add_labelled_comment(&mut self, text: &str) -> Result<()> {
        match text.split_once(':') {
            Some((label, name)) if label.eq_ignore_ascii_case("name") => self.add_name(name),
            Some((label, author)) if label.eq_ignore_ascii_case("author") => self.add_author(author),
            _ => self.add_comment(text.strip_prefix(' ').unwrap_or(text)),
        }
    }

    pub(super) fn add_title(&mut self, text: &str) -> Result<()> {
        let text = self.counted(text)?;
        self.titles.push(text);
        Ok(())
    }

    fn add_name(&mut self, text: &str) -> Result<()> {
        if self.metadata.name.is_some() {
            return self.add_comment(text);
        }
        self.metadata.name = Some(self.counted(text.trim())?).filter(|name| !name.is_empty());
        Ok(())
    }

    fn add_author(&mut self, text: &str) -> Result<()> {
        if self.metadata.author.is_some() {
            return self.add_comment(text);
        }
        self.metadata.author = Some(self.counted(text.trim())?).filter(|author| !author.is_empty());
        Ok(())
    }

    pub(super) fn add_comment(&mut self, text: &str) -> Result<()> {
        let text = self.counted(text)?;
        self.metadata.comments.push(text);
        Ok(())
    }

    fn counted(&mut self, text: &str) -> Result<String> {
        self.comment_bytes += comment_cost(text);
        if self.comment_bytes > COMMENT_BYTES { Err(Self::too_many_comments()) } else { Ok(text.to_owned()) }
    }

    pub(super) fn too_many_comments() -> Error {
        Error::too_large(format!(
            "the comments and blank lines are too long: the limit is {}",
            ByteSize(COMMENT_BYTES as u64)
        ))
    }

    pub(super) fn finish(mut self, cells: ParsedCells) -> Result<Loaded> {
        let mut titles = std::mem::take(&mut self.titles);
        if self.metadata.name.is_none() && titles.len() == 1 {
            self.metadata.name = titles.pop();
        }
        self.metadata.comments.splice(..0, titles);

        let grid = self.spec.topology.grid();
        let offset = grid.map(|grid| cells.anchor.corner_on(grid)).unwrap_or_default();
        let mut trees = cells.trees.map(|tree| Arc::new(tree.moved_by(&offset)));
        trees.live = self.fitted(trees.live, "live cell")?;
        trees.obstacles = self.fitted(trees.obstacles, "obstacle")?;
        let world = World::from_cells(self.spec, &trees.into_layers(), self.budget)?;
        Ok(Loaded {
            world: world.with_generation(self.generation).with_metadata(self.metadata),
            warnings: self.warnings,
        })
    }

    fn fitted(&mut self, tree: Arc<Quadtree>, noun: &str) -> Result<Arc<Quadtree>> {
        let Some(grid) = self.spec.topology.grid() else {
            return Ok(tree);
        };
        let inside = tree.clipped(&grid.rect(), self.budget)?;
        if !Arc::ptr_eq(&inside, &tree) {
            let lost = tree.population() - inside.population();
            let verb = if lost == 1u32.into() { " lies" } else { "s lie" };
            self.warn(format!("{lost} {noun}{verb} outside the {} and will be left out", self.spec.topology));
        }
        Ok(inside)
    }
}

impl Anchor {
    fn corner_on(&self, grid: Grid) -> Point {
        let centred = |width: u64, height: u64| Point::new(-BigInt::from(width / 2), -BigInt::from(height / 2));
        match *self {
            Self::Absolute => Point::default(),
            Self::Size { width, height } => centred(width, height),
            Self::Header { width, height }
                if (1..=grid.width()).contains(&width) && (1..=grid.height()).contains(&height) =>
            {
                centred(width, height)
            }
            Self::Header { .. } => grid.corner(),
        }
    }
}

/// A signed position or generation, within the limit.
pub(super) fn big_number(digits: &str, what: &str) -> Result<BigInt> {
    let too_large = || Error::too_large(format!("the {what} is too large: the limit is 2^{NUMBER_BITS}"));
    // Parsing is quadratic, so the length is checked first.
    if digits.len() as u64 > NUMBER_BITS {
        return Err(too_large());
    }
    let number: BigInt = digits
        .trim()
        .parse()
        .map_err(|_| Error::invalid(format!("the {what} {} is not a whole number", quoted(digits))))?;
    if number.bits() > NUMBER_BITS { Err(too_large()) } else { Ok(number) }
}
