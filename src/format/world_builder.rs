//! [`WorldBuilder`], which collects what a format's reader finds and makes the world once the file has ended.

use std::sync::Arc;

use num_bigint::{BigInt, BigUint};

use super::alignment::{PatternStart, ViewerPlacement};
use super::comments::comment_cost;
use super::read_options::{Loaded, ReadOptions};
use super::rule_search::RuleSearch;
use super::rule_text::{after_rule_mark, split_rule, stated_rule, with_room_for};
use super::script::anchor_in;
use super::state_planes::{StateReader, check_state};
use crate::cells::geometry::Point;
use crate::cells::tree::Quadtree;
use crate::cells::{Plane, Planes};
use crate::error::{Error, Result, quoted};
use crate::limits::{COMMENT_BYTES, NUMBER_BITS};
use crate::memory::{Budget, ByteSize};
use crate::rule::{Rule, Suffix, name_of_rule_file};
use crate::world::{
    Metadata, PasteSchedule, ScriptAnchor, Spec, TimedPaste, Topology, World, converted, moved, placed, renumbered,
};

/// The information that a file gives about the position of its cells.
pub(super) enum Anchor {
    /// The file gives positions, and the cells have already been placed at them.
    Absolute,
    /// The file gives the position of the top-left cell of its rows.
    Corner(Point),
    /// The file has only the size in an RLE header. As in Golly, that box is centred on a finite grid if it fits;
    /// otherwise the cells start at the grid's corner.
    Header { width: u64, height: u64 },
    /// The file has no position. On a finite grid, a box of this size is centred.
    Size { width: u64, height: u64 },
}

/// Collects the rule, topology, generation, comments and warnings while a file is read. Every format's reader fills one
/// in, and [`Self::finish`] combines it with the cells.
pub(super) struct WorldBuilder {
    pub(super) topology: Topology,
    pub(super) metadata: Metadata,
    generation: BigUint,
    /// The rule as the file spells it, without its grid, or `None` if the file gives no rule.
    rule_name: Option<String>,
    /// The first `#R` line that was kept as a comment instead of being taken as the rule. It is quoted in a warning if
    /// the file gives no other rule.
    rule_remark: Option<String>,
    pub(super) states: StateReader,
    pub(super) rules: RuleSearch,
    /// Whether the file's rule has a grid, even if the options replace it.
    has_own_grid: bool,
    /// Whether the file is laid out as lifescope never writes one, so that it is certainly not a saved world.
    pub(super) has_foreign_layout: bool,
    /// For RLE, the size of the cells as they are written, which a script's positions depend on.
    rle_size: Option<[u64; 2]>,
    /// The pastes of the file's script, at the positions that the script gives.
    pub(super) pastes: Vec<TimedPaste>,
    /// The name of the first rule file that is embedded in the pattern file.
    embedded_rule: Option<String>,
    pub(super) budget: Budget,
    options: ReadOptions,
    /// Lines of plain text that stood above the pattern.
    titles: Vec<String>,
    warnings: Vec<String>,
    comment_bytes: usize,
    /// What the script counts from, if a comment says so.
    stated_anchor: Option<ScriptAnchor>,
}

/// The cells and obstacles that a format's reader returns. Higher state planes that would be empty may be missing.
pub(super) struct ParsedCells {
    pub(super) trees: Planes<Quadtree>,
    pub(super) anchor: Anchor,
}

impl ParsedCells {
    /// Wraps the cells of a format that has two states and no obstacles.
    pub(super) fn live(tree: Quadtree, anchor: Anchor) -> Self {
        Self { trees: Planes::new(tree, Quadtree::default()), anchor }
    }
}

impl WorldBuilder {
    pub(super) fn new(options: &ReadOptions, budget: Budget) -> Self {
        Self {
            topology: options.topology.unwrap_or_default(),
            metadata: Metadata::default(),
            generation: BigUint::ZERO,
            rule_name: None,
            rule_remark: None,
            embedded_rule: None,
            states: StateReader {
                is_assumed: options.rule.is_none(),
                ..StateReader::under(options.rule.unwrap_or_default())
            },
            rules: RuleSearch::new(&options.rule_folders, budget).with_supplier(options.rule_supplier.clone()),
            has_own_grid: false,
            has_foreign_layout: false,
            rle_size: None,
            pastes: Vec::new(),
            budget,
            options: options.clone(),
            titles: Vec::new(),
            warnings: Vec::new(),
            comment_bytes: 0,
            stated_anchor: None,
        }
    }

    pub(super) fn warn(&mut self, warning: String) {
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Records the file's rule string, which may end with a grid suffix. If the options replace the rule or the grid,
    /// that part of the string need not be valid.
    pub(super) fn set_rule(&mut self, text: &str) -> Result<()> {
        let (rule, grid) = split_rule(text);
        self.rule_name = Some(rule.to_owned()).filter(|rule| !rule.is_empty());
        self.states.is_assumed = rule.is_empty() && self.options.rule.is_none();
        self.states.rule =
            if rule.is_empty() { Some(self.options.rule.unwrap_or_default()) } else { Rule::from_notation(rule).ok() };
        // A rule that is not known yet may still be defined by a rule file embedded after the cells. But text with
        // these characters is a notation and not a name, so its error is reported at once.
        if self.states.rule.is_none() && self.options.rule.is_none() && rule.contains(['/', ',', '|']) {
            self.find_rule()?;
        }
        self.has_own_grid = grid.is_some();
        self.topology = match (self.options.topology, grid) {
            (Some(replacement), _) => replacement,
            (None, suffix) => suffix.map_or(Ok(Topology::Unbounded), str::parse)?,
        };
        Ok(())
    }

    /// Reads the cells under LifeHistory, if neither the file nor the options give a rule. People post pieces of
    /// LifeHistory patterns with no header. If no state above 1 turns up, the rule goes back to Life.
    pub(super) fn presume_history(&mut self) {
        if self.states.is_assumed {
            self.states.rule = Rule::default().with_suffix(Suffix::History).ok();
        }
    }

    /// Resolves the file's rule, using the embedded rule files read so far and then the rule folders.
    pub(super) fn find_rule(&mut self) -> Result<Rule> {
        let is_attached = |name: &str| self.rules.attached_text(name).is_some();
        let rule = match (&self.rule_name, self.states.rule) {
            (Some(name), Some(known)) if !is_attached(name) || known.suffix().is_some() => known,
            (Some(name), _) => self.rules.find(name)?,
            (None, known) => known.unwrap_or_default(),
        };
        Ok(*self.states.rule.insert(rule))
    }

    /// Stores the cells' states as their rule does, if they were read while it was only a name. A name such as
    /// `GlideLifeHistory` means that rule only if no rule file has it, which is not known until the file has ended.
    pub(super) fn recode_for_named_rule(&mut self, cells: &mut ParsedCells) -> Result<()> {
        let (code, budget) = (self.states.code(), self.budget);
        let has_suffix = |name: &String| matches!(Rule::from_alias(name), Some(Ok(rule)) if rule.suffix().is_some());
        if self.states.rule.is_none()
            && self.rule_name.as_ref().is_some_and(has_suffix)
            && let Ok(rule) = self.find_rule()
        {
            check_state(self.states.highest.into(), rule)?;
            let planes = renumbered(&std::mem::take(&mut cells.trees).map(Plane::from), code, rule, budget)?;
            cells.trees = planes.try_map(|plane| plane.to_tree(budget))?.map(Arc::unwrap_or_clone);
        }
        Ok(())
    }

    /// The rule whose states the file's cells have. It is the options' rule if the file's own cannot be found.
    pub(super) fn rule_of_cells(&mut self) -> Option<Rule> {
        self.find_rule().ok().or(self.options.rule)
    }

    /// Records one line of a rule file that is embedded in the pattern file. A line `@RULE Name` starts a new rule
    /// file.
    pub(super) fn add_rule_line(&mut self, line: &str) -> Result<()> {
        /// The most rule files in one pattern file. Each may be as long as a separate rule file.
        const MOST_RULES: usize = 8;
        if let Some(name) = name_of_rule_file(line) {
            if self.rules.attached_files() >= MOST_RULES {
                return Err(Error::too_large(format!("a pattern file holds at most {MOST_RULES} rules")));
            }
            self.rules.attach(name, String::new())?;
            self.embedded_rule.get_or_insert_with(|| name.to_owned());
        }
        if self.embedded_rule.is_some() { self.rules.extend_attached(line) } else { Ok(()) }
    }

    pub(super) fn set_generation(&mut self, digits: &str) -> Result<()> {
        self.generation = BigUint::try_from(big_number(&digits.replace(',', ""), "generation")?)
            .map_err(|_| Error::invalid("a generation cannot be negative"))?;
        Ok(())
    }

    /// Records the [size](super::rle::RleBody::written_size) of an RLE file's cells.
    pub(super) fn set_rle_size(&mut self, [width, height]: [u64; 2]) {
        self.rle_size = Some([width, height]);
        self.metadata.script_anchor.middle = Some(Point::new(width / 2, height / 2));
    }

    /// Whether the file gives a generation other than 0.
    pub(super) fn has_generation(&self) -> bool {
        self.generation.bits() > 0
    }

    /// Records a `#` line, as the rule if it states one, and otherwise as a comment.
    pub(super) fn add_hash_line(&mut self, line: &str) -> Result<()> {
        match stated_rule(line) {
            Some(rule) => self.set_rule(rule),
            None => self.add_hash_comment(line),
        }
    }

    /// Records a `#` line as the name (`#N`), the author (`#O`) or a comment.
    pub(super) fn add_hash_comment(&mut self, line: &str) -> Result<()> {
        self.rule_remark = self.rule_remark.take().or_else(|| after_rule_mark(line).map(quoted));
        let after_hash = &line[1..];
        match after_hash.split_at_checked(1) {
            Some((mark, text)) if text.is_empty() || text.starts_with([' ', '\t']) => match mark {
                "N" | "n" => self.add_name(&text[text.len().min(1)..]),
                "O" | "o" => self.add_author(&text[text.len().min(1)..]),
                "C" | "c" | "D" | "d" => self.add_comment(&text[text.len().min(1)..]),
                _ => self.add_comment(after_hash),
            },
            // People draw a ruled line straight after the mark, with no space.
            Some(("C" | "D", text)) if ["--", "==", "**"].iter().any(|line| text.starts_with(line)) => {
                self.add_comment(text)
            }
            _ => self.add_comment(after_hash.trim_ascii_start()),
        }
    }

    /// Records a comment, or the name or the author if it starts with `Name:` or `Author:`. This is for formats that
    /// have no special lines for those.
    pub(super) fn add_labelled_comment(&mut self, text: &str) -> Result<()> {
        match text.split_once(':') {
            Some((label, name)) if label.eq_ignore_ascii_case("name") => self.add_name(name),
            Some((label, author)) if label.eq_ignore_ascii_case("author") => self.add_author(author),
            _ => self.add_comment(text.strip_prefix(' ').unwrap_or(text)),
        }
    }

    /// Records a line of plain text from above the pattern. If it is the only one, is not a script, and the file gives
    /// no name, it becomes the name; otherwise it becomes a comment.
    pub(super) fn add_title(&mut self, text: &str) -> Result<()> {
        let text = self.charged_comment(text)?;
        self.titles.push(text);
        self.has_foreign_layout = true;
        Ok(())
    }

    /// Turns the [titles](Self::add_title) into the name or into comments, once the whole file has been read.
    pub(super) fn place_titles(&mut self) {
        let mut titles = std::mem::take(&mut self.titles);
        if self.metadata.name.is_none() && matches!(&titles[..], [only] if !only.starts_with("[[ ")) {
            self.metadata.name = titles.pop();
        }
        self.metadata.comments.splice(..0, titles);
    }

    fn add_name(&mut self, text: &str) -> Result<()> {
        if self.metadata.name.is_some() {
            return self.add_comment(text);
        }
        self.metadata.name = Some(self.charged_comment(text.trim())?).filter(|name| !name.is_empty());
        Ok(())
    }

    fn add_author(&mut self, text: &str) -> Result<()> {
        if self.metadata.author.is_some() {
            return self.add_comment(text);
        }
        self.metadata.author = Some(self.charged_comment(text.trim())?).filter(|author| !author.is_empty());
        Ok(())
    }

    pub(super) fn add_comment(&mut self, text: &str) -> Result<()> {
        if let Some(anchor) = anchor_in(text) {
            self.stated_anchor = Some(anchor);
            return Ok(());
        }
        let text = self.charged_comment(text)?;
        self.metadata.comments.push(text);
        Ok(())
    }

    /// Returns a copy of a comment, after counting it toward the limit on a file's comments.
    fn charged_comment(&mut self, text: &str) -> Result<String> {
        self.comment_bytes += comment_cost(text);
        if self.comment_bytes > COMMENT_BYTES { Err(Self::too_many_comments()) } else { Ok(text.to_owned()) }
    }

    pub(super) fn too_many_comments() -> Error {
        Error::too_large(format!(
            "the comments and blank lines are too long: the limit is {}",
            ByteSize(COMMENT_BYTES as u64)
        ))
    }

    /// Makes the world: resolves the rule, places the cells on the grid, and converts their states.
    pub(super) fn finish(mut self, cells: ParsedCells) -> Result<Loaded> {
        self.place_titles();
        self.metadata.script_anchor.generation = self.generation.clone();

        let own_rule = self.find_rule();
        let rule = self.options.rule.map_or_else(|| own_rule.clone(), Ok)?;
        let name = self.rule_name.as_ref().filter(|_| self.options.rule.is_none());
        if let Some(doubt) = name.and_then(|name| self.rules.other_meaning(name, rule).or(rule.icon_warning())) {
            self.warn(doubt);
        }
        if let (Some(remark), None, None) = (self.rule_remark.take(), &self.rule_name, self.options.rule) {
            self.warn(format!("{remark} was kept as a comment and not taken for the rule, which is {rule}"));
        }
        if let Some(unused) =
            self.embedded_rule.clone().filter(|name| own_rule.as_ref().is_ok_and(|rule| rule.to_string() != *name))
        {
            self.warn(format!(
                "the file holds the rule {}, but its header does not name it, so it was left out",
                quoted(&unused)
            ));
        }
        if self.options.topology.is_none()
            && let enlarged = with_room_for(rule, self.topology)?
            && enlarged != self.topology
        {
            self.topology = enlarged;
            self.warn(format!(
                "the grid is too small for the rule's range, so as in Golly it became a {}",
                self.topology
            ));
        }
        let (offset, rule) = self.placement(&cells.anchor, *own_rule.as_ref().unwrap_or(&rule));
        let script_origin = self.script_origin(&cells.anchor, &offset, *own_rule.as_ref().unwrap_or(&rule));
        let cells = self.lined_up(cells, &offset)?.into_planes();
        let (rule, cells) = self.under_rule(cells, own_rule, rule)?;
        let world = World::from_cells(Spec { rule, topology: self.topology }, &cells, self.budget)?;
        let world = world.starting_pastes(&PasteSchedule::new(self.pastes, 0).moved_by(&script_origin), self.budget)?;
        let anchor = &mut self.metadata.script_anchor;
        if let Some(stated) = self.stated_anchor {
            *anchor = stated;
        } else if anchor.middle.is_none() && self.metadata.comments.iter().any(|comment| comment.contains("[[")) {
            anchor.middle = Plane::bounds_of_all(cells.iter(), self.budget)?.map(|area| area.middle());
        }
        Ok(Loaded {
            world: world.with_generation(self.generation).with_metadata(self.metadata),
            warnings: self.warnings,
        })
    }

    /// Returns the offset by which the cells must be moved, and the rule that they then follow. `own_rule` is the rule
    /// that they were written for, which may need them to start at a certain parity.
    fn placement(&mut self, anchor: &Anchor, own_rule: Rule) -> (Point, Rule) {
        let (spec, generation) = (Spec { rule: own_rule, topology: self.topology }, self.generation.clone());
        let stated = PatternStart { corner: anchor.corner_on(self.topology), generation, spec };
        let start = if matches!(anchor, Anchor::Absolute) { stated } else { stated.aligned() };
        if start.generation != self.generation {
            self.warn(
                "the pattern's blocks are those of an even generation, so its generation count was lowered by 1".into(),
            );
        }
        self.generation = start.generation;
        (start.corner, self.options.rule.unwrap_or(start.spec.rule))
    }

    /// The cell from which the positions of the script's pastes count, if the cells are to be moved by `offset`.
    fn script_origin(&self, anchor: &Anchor, offset: &Point, own_rule: Rule) -> Point {
        // If the options replace the file's grid with the plane, or the reverse, the pastes move with the pattern.
        let is_placed = self.topology != Topology::Unbounded || matches!(anchor, Anchor::Corner(_));
        let has_grid = self.has_own_grid && is_placed;
        let stated = anchor.corner_on(if has_grid { self.topology } else { Topology::Unbounded });
        match self.rle_size {
            Some(size) => ViewerPlacement { stated, size, has_grid }.script_origin(offset, own_rule),
            None => offset.minus(&anchor.corner_on(Topology::Unbounded)),
        }
    }

    /// Converts the cells from `own_rule`, which the file names, to `rule`, which the options may have put in its
    /// place. Returns the rule that the world should have, and the cells. If `own_rule` was not found, the states keep
    /// their numbers.
    ///
    /// A two-state world with obstacles is saved under an Investigator rule. So if such a file has no states but 0, 1
    /// and the obstacle, and the options give no rule, the world gets the plain two-state rule back.
    fn under_rule(
        &mut self,
        cells: Planes<Plane>,
        own_rule: Result<Rule>,
        rule: Rule,
    ) -> Result<(Rule, Planes<Plane>)> {
        check_state(self.states.highest.into(), *own_rule.as_ref().unwrap_or(&rule))?;
        let Ok(own_rule) = own_rule else {
            return Ok((rule, renumbered(&cells, self.states.code(), rule, self.budget)?));
        };
        if self.options.rule.is_none() && rule.suffix() == Some(Suffix::Investigator) && self.states.highest < 2 {
            return Ok((rule.without_suffix(), cells));
        }
        if self.states.is_assumed && rule != Rule::default() {
            if self.states.highest < 2 {
                return Ok((Rule::default(), cells.resized(1)));
            }
            self.warn(format!("the cells have several states but the file names no rule, so {rule} was assumed"));
        }
        let (cells, loss) = converted(&cells, own_rule, rule, self.budget)?;
        loss.into_iter().for_each(|loss| self.warn(loss));
        Ok((rule, cells))
    }

    /// Moves the cells by `offset`, and fits them to the topology. On a torus or a tube, cells that cross an edge only
    /// because they are lined up with the rule's blocks or triangles come in at the opposite edge.
    fn lined_up(&mut self, cells: ParsedCells, offset: &Point) -> Result<Planes<Arc<Quadtree>>> {
        let (topology, budget, stated) = (self.topology, self.budget, cells.anchor.corner_on(self.topology));
        let may_wrap = *offset != stated && topology.periods() != [None; 2] && topology.original(&stated) == stated;
        let Some(extent) = topology.extent().filter(|_| may_wrap) else {
            return self.fitted(cells.trees.map(|tree| Arc::new(tree.moved_by(offset))));
        };
        let (trees, shift) = (cells.trees.map(|tree| Arc::new(tree.moved_by(&stated))), offset.minus(&stated));
        self.fitted(trees)?.try_map(|tree| placed(&moved(tree, &shift), &extent.moved_by(&shift), topology, budget))
    }

    /// Drops the cells and obstacles that lie outside the topology, and warns if there were any.
    fn fitted(&mut self, trees: Planes<Arc<Quadtree>>) -> Result<Planes<Arc<Quadtree>>> {
        let Some(extent) = self.topology.extent() else { return Ok(trees) };
        let inside = trees.as_ref().try_map(|tree| tree.clipped(&extent, self.budget))?;
        if inside.iter().zip(trees.iter()).all(|(inside, all)| Arc::ptr_eq(inside, all)) {
            return Ok(inside);
        }
        let lost_cells = trees.occupied(self.budget)?.population() - inside.occupied(self.budget)?.population();
        let lost_obstacles = trees.obstacles.population() - inside.obstacles.population();
        for (lost, noun) in
            [(lost_cells, if trees.higher.is_empty() { "live cell" } else { "cell" }), (lost_obstacles, "obstacle")]
        {
            let verb = if lost == 1u32.into() { " lies" } else { "s lie" };
            if lost.bits() > 0 {
                self.warn(format!("{lost} {noun}{verb} outside the {} and will be left out", self.topology));
            }
        }
        Ok(inside)
    }
}

impl Anchor {
    /// The offset by which the cells that were read must be moved on this topology.
    fn corner_on(&self, topology: Topology) -> Point {
        let centred = |[width, height]: [u64; 2]| Point::new(-BigInt::from(width / 2), -BigInt::from(height / 2));
        let sides = topology.sides().map(|side| side.map(u64::from));
        let fits = |length: u64, side: Option<u64>| (1..=side.unwrap_or(u64::MAX)).contains(&length);
        match *self {
            Self::Corner(ref corner) => corner.clone(),
            _ if topology == Topology::Unbounded => Point::default(),
            Self::Absolute => Point::default(),
            Self::Size { width, height } => centred([width, height]),
            Self::Header { width, height } if fits(width, sides[0]) && fits(height, sides[1]) => {
                centred([width, height])
            }
            Self::Header { .. } => centred(sides.map(|side| side.unwrap_or(0))),
        }
    }
}

/// Parses a signed position or generation count of at most [`NUMBER_BITS`] bits. `what` names it in an error.
pub(super) fn big_number(digits: &str, what: &str) -> Result<BigInt> {
    let too_large = || Error::too_large(format!("the {what} is too large: the limit is 2^{NUMBER_BITS}"));
    // Parsing takes time quadratic in the number of digits, so the length is checked first.
    if digits.len() as u64 > NUMBER_BITS {
        return Err(too_large());
    }
    let number: BigInt = digits
        .trim()
        .parse()
        .map_err(|_| Error::invalid(format!("the {what} {} is not a whole number", quoted(digits))))?;
    if number.bits() > NUMBER_BITS { Err(too_large()) } else { Ok(number) }
}
