//! [`Export`], a world prepared for the writers, with the checks that its file can be read back.
//!
//! The cells are read in place, as bitmaps or as trees, so that saving needs no second copy of them.

use std::io::Write;

use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::comments::{self, MetadataField, write_wrapped};
use super::kind::Format;
use super::script::anchor_comment;
use crate::cells::bitmap::Bitmap;
use crate::cells::geometry::Point;
use crate::cells::tree::{BLANK_LEAF, CellRun, RunJoiner, for_each_run};
use crate::cells::{Grid, Plane, Planes, Rect};
use crate::error::{Error, Result};
use crate::limits::{COMMENT_BYTES, FILE_BYTES, FLAT_COORDINATE, NUMBER_BITS};
use crate::memory::{Budget, ByteSize};
use crate::rule::{OBSTACLE_STATE, Rule, Suffix};
use crate::world::{Metadata, Topology, World, converted};

/// The working memory that a writer may use however low the memory limit is. It counts as the program's fixed overhead.
pub(super) const LEAST_WORKING_BYTES: u64 = 12 << 20;

/// A world prepared for writing, which is what every format's writer takes.
pub(super) struct Export<'a> {
    pub(super) world: &'a World,
    /// The cells to write, with no state under an obstacle. Either all the planes are trees, or all that are not blank
    /// are bitmaps.
    pub(super) cells: Planes<Plane>,
    /// The rectangle around the cells of each plane.
    bounds: Planes<Option<Rect>>,
    /// The rule to write in the file. For a two-state world with obstacles it is an Investigator rule, which has a
    /// state for them.
    pub(super) rule: Rule,
    /// The obstacles as a separate two-state pattern, which is written in comments if the rule has no state for them.
    pub(super) obstacles_apart: Option<Box<Export<'a>>>,
    /// Whether the text of the rule's file, if it has one, is written with the cells.
    pub(super) includes_rule_file: bool,
    /// The metadata to write in place of the world's, if a script of its pastes has been added to the comments.
    pub(super) scripted_metadata: Option<Metadata>,
    pub(super) budget: Budget,
}

impl<'a> Export<'a> {
    pub(super) fn new(world: &'a World, budget: Budget) -> Result<Self> {
        let made = |plane: &Plane| {
            if matches!(plane, Plane::Soup(_)) { plane.to_tree(budget).map(Plane::Tree) } else { Ok(plane.clone()) }
        };
        // The limit is lifted here, so that existing cells can be saved however little memory is left.
        let cells = world.cells().as_ref().try_map(made)?.to_disjoint(budget.unlimited())?;
        Ok(Self {
            world,
            bounds: cells.as_ref().try_map(|plane| plane.bounds(budget))?,
            cells,
            rule: world.rule(),
            obstacles_apart: None,
            includes_rule_file: true,
            scripted_metadata: None,
            budget,
        })
    }

    /// Decides how obstacles are written: as a state of an Investigator rule if possible, and otherwise as a separate
    /// pattern in comments. In the second case it returns a warning, because Golly will not see them.
    pub(super) fn place_obstacles(&mut self) -> Option<String> {
        self.bounds.obstacles.as_ref()?;
        let is_investigator = self.rule.suffix().is_none_or(|suffix| suffix == Suffix::Investigator);
        if let Some(rule) = self.rule.with_suffix(Suffix::Investigator).ok().filter(|_| is_investigator) {
            self.rule = rule;
            return None;
        }
        let cells = Planes::new(std::mem::take(&mut self.cells.obstacles), Plane::default());
        let bounds = Planes::new(self.bounds.obstacles.clone(), None);
        self.obstacles_apart = Some(Box::new(Self {
            cells,
            bounds,
            rule: Rule::default(),
            obstacles_apart: None,
            scripted_metadata: None,
            ..*self
        }));
        Some(format!("{} has no state for obstacles, so they were saved in comments that Golly ignores", self.rule))
    }

    /// Returns a warning if Golly would refuse the file, or would read different cells from it.
    pub(super) fn unreadable_by_golly(&self, format: Format) -> Option<String> {
        /// The widest row of plaintext that Golly reads correctly. It breaks a longer line into several rows.
        const WIDEST_ROW: u32 = 19_999;
        // Golly reads macrocell only under the rules that it has Hashlife for.
        let is_hashed = self.rule.capabilities().golly_reads_macrocell;
        let is_past_32_bits = |area: Rect| {
            let last = area.last();
            [&area.x, &area.y, &last.x, &last.y, &area.width, &area.height]
                .iter()
                .any(|&place| place.to_i32().is_none())
        };
        match format {
            Format::Rle | Format::Macrocell | Format::Life106 if !self.rule.capabilities().golly_runs => {
                let advice = match format {
                    // A Margolus or triangular pair is written with its halves exchanged instead.
                    Format::Rle
                        if self.rule.is_pair() && !self.rule.reads_position() && self.world.generation().bit(0) =>
                    {
                        ", and LifeViewer would start it with the wrong half; for LifeViewer, save an even generation"
                    }
                    Format::Rle => "; LifeViewer can",
                    _ => "; for LifeViewer, save it as RLE",
                };
                Some(format!("Golly cannot run {}{advice}", self.rule))
            }
            Format::Macrocell if !is_hashed => {
                Some(format!("Golly reads {} only from RLE, not from macrocell", self.rule))
            }
            Format::Rle | Format::Life106 if self.occupied_area().is_some_and(is_past_32_bits) => {
                let advice = if is_hashed { "; for Golly, save it as macrocell (.mc)" } else { "" };
                Some(format!("the pattern reaches past 2^31 cells, where Golly misreads {format}{advice}"))
            }
            Format::Plaintext if self.occupied_area().is_some_and(|area| area.width > WIDEST_ROW.into()) => {
                Some(format!(
                    "Golly misreads {format} that is over {WIDEST_ROW} cells wide; for Golly, save it as RLE or macrocell (.mc)"
                ))
            }
            _ => None,
        }
    }

    /// The state number to write for a cell, given its code, which has one bit from each state plane.
    pub(super) fn state_of(&self, code: u16, is_obstacle: bool) -> u8 {
        if is_obstacle { OBSTACLE_STATE } else { self.rule.state_code().decode(code) }
    }

    /// Drops whatever `format` cannot hold, and returns warnings that list all that is lost.
    pub(super) fn adapt_to(&mut self, format: Format) -> Result<Vec<String>> {
        let mut warnings = Vec::new();
        if format != Format::Vaca && !comments::for_each_line(self.world.metadata(), |_, _| Ok(()))? {
            let limit = ByteSize(COMMENT_BYTES as u64);
            warnings
                .push(format!("the name and comments were cut short, because a file holds at most {limit} of them"));
        }
        if format.keeps_everything() {
            if self.world.generation().bits() > NUMBER_BITS {
                warnings
                    .push(format!("the generation count was left out, because a file holds at most 2^{NUMBER_BITS}"));
            }
            return Ok(warnings);
        }
        let had_obstacles = self.bounds.obstacles.is_some();
        (self.cells.obstacles, self.bounds.obstacles) = Default::default();
        let had_states = self.bounds.higher.iter().any(Option::is_some);
        if had_states {
            self.cells = converted(&self.cells, self.rule, Rule::default(), self.budget)?.0;
            self.bounds = self.cells.as_ref().try_map(|plane| plane.bounds(self.budget))?;
        }
        // These formats cannot embed a rule file, and the rule's name alone would not be enough to read the file back.
        self.rule = if self.rule.has_file() { Rule::default() } else { self.rule };
        let (world, is_picture) = (self.world, format != Format::Life106);
        let losses = [
            (had_obstacles, "the obstacles".into()),
            (had_states, "every state but live and dead".into()),
            (
                (is_picture && world.rule() != Rule::default()) || self.rule != world.rule(),
                format!("the rule {}", world.rule()),
            ),
            (is_picture && world.topology() != Topology::Unbounded, format!("the grid ({})", world.topology())),
            (
                is_picture && self.area_in(format).is_some_and(|area| area.first() != Default::default()),
                "the position".into(),
            ),
            (world.generation().bits() > 0, "the generation count".into()),
            (format == Format::Vaca && *world.metadata() != Metadata::default(), "the name and comments".into()),
        ];
        let lost: Vec<String> = losses.into_iter().filter_map(|(is_lost, what)| is_lost.then_some(what)).collect();
        // A picture is lined up with the blocks of its generation, which is all that most Margolus rules need.
        let is_lined_up =
            is_picture && world.rule().has_blocks() && world.rule().with_steps_exchanged() == world.rule();
        if world.rule().alternates() && world.generation().bit(0) && !is_lined_up {
            warnings.push(format!(
                "without its odd generation count, the pattern will run differently under {}",
                world.rule()
            ));
        }
        if !lost.is_empty() {
            warnings.push(format!("{format} drops {}; RLE and macrocell keep everything", lost.join(", ")));
        }
        Ok(warnings)
    }

    /// Returns an error, before anything is written, if the file would be too large to read back or would take hours to
    /// write.
    pub(super) fn check_size(&self, format: Format) -> Result<()> {
        let Some(area) = self.area_in(format) else { return Ok(()) };
        let least_bytes = match format {
            Format::Macrocell => return Ok(()),
            Format::Plaintext | Format::Vaca => return picture_size(&area).map(drop),
            _ if (&area.width).max(&area.height) >= &FLAT_COORDINATE.into() => f64::INFINITY,
            _ if area.x.bits().max(area.y.bits()) > NUMBER_BITS => {
                return Err(Error::too_large(format!(
                    "the pattern is too far out for {format} (the limit is 2^{NUMBER_BITS}); save it as macrocell (.mc or .mc.gz)"
                )));
            }
            Format::Rle => self.sum_over_rows(|row| (row ^ row << 1).count_ones() * 3 / 2),
            Format::Life106 => self.sum_over_rows(u32::count_ones) * (2 + format!("{}{}", area.x, area.y).len()) as f64,
        };
        if least_bytes > FILE_BYTES as f64 { Err(too_large_for(format)) } else { Ok(()) }
    }

    /// Estimates the size of the file in bytes. `cost` gives the bytes that it takes to write a word of 32 cells, and
    /// is summed over all the words.
    fn sum_over_rows(&self, cost: impl Fn(u32) -> u32) -> f64 {
        /// The least that an occupied leaf counts for, so that the estimate also bounds the time taken. Walking a leaf
        /// takes about as long as writing this many bytes.
        const LEAF_COST: f64 = 64.0;
        let sum = |rows: &[u32]| rows.iter().map(|&row| u64::from(cost(row))).sum::<u64>() as f64;
        let of_plane = |plane: &Plane| match plane {
            Plane::Tree(tree) => {
                tree.sum_over_leaves(|leaf| if *leaf == BLANK_LEAF { 0.0 } else { sum(leaf).max(LEAF_COST) })
            }
            Plane::Bitmap(bitmap) => sum(bytemuck::cast_slice(bitmap.bytes().0)),
            Plane::Soup(_) => 0.0,
        };
        // A cell is written once even if it is set in every state plane, so only the costliest of those planes counts.
        self.cells.states().map(of_plane).fold(0.0, f64::max)
            + of_plane(&self.cells.obstacles)
            + self.obstacles_apart.iter().map(|apart| of_plane(&apart.cells.live)).sum::<f64>()
    }

    pub(super) fn occupied_area(&self) -> Option<Rect> {
        Rect::around(self.bounds.iter().cloned())
    }

    /// The rectangle around the cells that are written together, which leaves out obstacles that are written apart.
    pub(super) fn written_area(&self) -> Option<Rect> {
        self.obstacles_apart
            .as_ref()
            .map_or_else(|| self.occupied_area(), |_| Rect::around(self.bounds.states().cloned()))
    }

    /// The whole grid of a finite world, or else the rectangle around the cells.
    pub(super) fn shown_area(&self) -> Option<Rect> {
        self.world.topology().grid().map(|grid| grid.rect()).or_else(|| self.occupied_area())
    }

    /// The number of empty columns to write before rows that start at `corner`, and of empty rows above them. A reader
    /// lines the top-left cell up with the rule's blocks or triangles, as `alignment.rs` explains.
    pub(super) fn margin_before(&self, corner: &Point) -> [i64; 2] {
        let (own, parity) = (corner.parity(), self.world.spec().aligned_parity(self.world.generation()));
        parity.map_or([0; 2], |parity| [own.x != parity.x, own.y != parity.y].map(i64::from))
    }

    /// The rectangle that a file in `format` covers.
    fn area_in(&self, format: Format) -> Option<Rect> {
        if format == Format::Vaca { self.shown_area() } else { self.occupied_area() }
    }

    /// The grid that the cells cover if they are stored as bitmaps, or `None` if they are trees.
    pub(super) fn dense_grid(&self) -> Option<Grid> {
        self.cells.iter().find_map(Plane::as_bitmap).map(Bitmap::grid)
    }

    /// Calls `emit` with each run of cells in reading order. Positions count from the corner of `area`, which must
    /// contain all the cells.
    pub(super) fn for_each_run(&self, area: &Rect, emit: impl FnMut(CellRun) -> Result<()>) -> Result<()> {
        let Some(grid) = self.dense_grid() else {
            let trees = self.cells.as_ref().try_map(|plane| plane.to_tree(self.budget))?;
            return for_each_run(
                trees.as_ref().map(|tree| &**tree),
                area,
                Budget::new(self.budget.limit().max(LEAST_WORKING_BYTES)),
                emit,
            );
        };
        let inset = area.first().minus(&grid.corner());
        let [left, top, width, height] =
            [&inset.x, &inset.y, &area.width, &area.height].map(|cells| cells.to_usize().unwrap_or(0));
        let (bitmaps, mut runs) = (self.cells.as_ref().map(Plane::as_bitmap), RunJoiner::new(emit));
        let mut higher = Vec::new();
        for y in 0..height {
            let rows = bitmaps.as_ref().map(|bitmap| bitmap.map_or(&[][..], |bitmap| bitmap.row(top + y)));
            for index in left / 64..(left + width).div_ceil(64) {
                let word = |row: &[u64]| row.get(index).copied().unwrap_or(0);
                higher.clear();
                higher.extend(rows.higher.iter().map(|row| word(row)));
                runs.add(64 * index as i64 - left as i64, y as i64, word(rows.live), &higher, word(rows.obstacles))?;
            }
        }
        runs.finish()
    }

    /// The generation count to write. Returns `None` if it is 0, or too large to be read back.
    pub(super) fn generation(&self) -> Option<&BigUint> {
        Some(self.world.generation()).filter(|generation| (1..=NUMBER_BITS).contains(&generation.bits()))
    }

    /// The text of `rule`, followed by the suffix of the world's grid.
    pub(super) fn rule_text(&self, rule: Rule) -> String {
        rule.spelt_for_golly() + &self.world.topology().suffix()
    }

    /// The text of the rule file to write with the cells, if there is one.
    pub(super) fn rule_file(&self) -> Option<String> {
        self.rule.source().filter(|_| self.includes_rule_file)
    }

    /// Writes the name, the author and the comments, starting each line with the given prefix for its field.
    pub(super) fn write_metadata(&self, out: &mut impl Write, [name, author, comment]: [&str; 3]) -> Result<()> {
        let write_line = |field, line: &str| {
            let mark = match field {
                MetadataField::Name => name,
                MetadataField::Author => author,
                MetadataField::Comment => comment,
            };
            write_wrapped(out, mark, comment, line)
        };
        comments::for_each_line(self.scripted_metadata.as_ref().unwrap_or(self.world.metadata()), write_line)?;
        anchor_comment(self.world, self.occupied_area())
            .map_or(Ok(()), |line| write_wrapped(out, comment, comment, &line))
    }
}

/// The width and height of an area that is to be written with one character a cell. Returns an error if the file would
/// be too large.
pub(super) fn picture_size(area: &Rect) -> Result<(i64, i64)> {
    match (area.width.to_i64(), area.height.to_i64()) {
        (Some(width), Some(height)) if (width as f64 + 1.0) * height as f64 <= FILE_BYTES as f64 => Ok((width, height)),
        _ => Err(too_large_for("a picture with one character a cell")),
    }
}

pub(super) fn too_large_for(format: impl std::fmt::Display) -> Error {
    Error::too_large(format!(
        "the pattern is too large for {format} (the limit is {}); save it as macrocell (.mc or .mc.gz)",
        ByteSize(FILE_BYTES)
    ))
}
