//! Reads a script's `PASTE` commands, with the commands that say what they paste, how and when, into timed pastes.
//!
//! A command that is wrong is left out, as in LifeViewer. But if a script passes a limit, none of its pastes are made,
//! because a part of a construction would look like the whole and be wrong.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use num_traits::ToPrimitive;

use super::commands::{Script, ScriptCommand};
use super::paste_operands::{PieceOperands, PieceRecipe, PieceSource, PieceStepper, ScriptPiece, whole_number};
use super::paste_times::PasteClock;
use super::random_cells::{RandomCells, USUAL_FILL, fill_of};
use super::saved_cells::{SAVED_WITHOUT, SavedCells};
use super::skipped::SkipReason;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::cells::tree::LEAF_SIDE;
use crate::error::Error;
use crate::format::rle::RleBody;
use crate::format::state_planes::StateReader;
use crate::format::world_builder::WorldBuilder;
use crate::limits::{PASTE_LEAVES, PASTES, RANDOM_PASTED_CELLS};
use crate::memory::Budget;
use crate::platform::threads;
use crate::rule::Rule;
use crate::world::{PasteLogic, PastePiece, PasteTimes, TimedPaste};

const KEYWORDS: [&str; 6] = ["PASTE", "RLE", "PASTET", "RECIPE", "PASTEMODE", "PASTEDELTA"];

/// Why reading a command stopped: a fault of the command, or an error, such as a lack of memory, that ends the file.
enum PasteFailure {
    Skipped(SkipReason),
    Fatal(Error),
}

impl From<SkipReason> for PasteFailure {
    fn from(reason: SkipReason) -> Self {
        Self::Skipped(reason)
    }
}

impl From<Error> for PasteFailure {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

/// A piece that has been turned and stepped.
#[derive(Clone)]
struct PreparedPiece {
    piece: Arc<PastePiece>,
    /// The position of the piece's top-left cell, relative to the position that `PASTE` gives.
    corner: Point,
    /// What one paste of the piece counts toward [`PASTE_LEAVES`].
    leaves: u64,
}

/// How much of each limit a script has left.
struct PasteAllowance {
    definitions: u64,
    pastes: u64,
    leaves: u64,
    random_cells: u64,
}

pub(super) struct PasteReader<'a> {
    rule: Rule,
    states: StateReader,
    random: &'a mut RandomCells,
    fill: f64,
    logic: PasteLogic,
    clock: PasteClock,
    /// The pieces that `RLE` has named. Random cells that all came out dead are `None`.
    named: HashMap<String, Option<ScriptPiece>>,
    /// The names of the pieces that `RLE` has turned.
    turned: HashSet<String>,
    /// Whether there is a paste that earlier releases followed too: once, at the start, with `OR`, and neither turned
    /// nor stepped. They took such a paste out of the comments, so a script that has one was not saved by them.
    has_plain_paste: bool,
    /// The pieces that have been pasted, so that each is made and held once. One that died out is `None`.
    prepared: HashMap<PieceRecipe, Option<PreparedPiece>>,
    stepper: PieceStepper,
    left: PasteAllowance,
    pastes: Vec<TimedPaste>,
    budget: Budget,
}

impl<'a> PasteReader<'a> {
    pub(super) fn new(rule: Rule, random: &'a mut RandomCells, budget: Budget) -> Self {
        Self {
            rule,
            states: StateReader::under(rule),
            random,
            fill: USUAL_FILL,
            logic: PasteLogic::OR,
            clock: PasteClock::default(),
            named: HashMap::new(),
            turned: HashSet::new(),
            has_plain_paste: false,
            prepared: HashMap::new(),
            stepper: PieceStepper::default(),
            left: PasteAllowance {
                definitions: PASTES,
                pastes: PASTES,
                leaves: PASTE_LEAVES,
                random_cells: RANDOM_PASTED_CELLS,
            },
            pastes: Vec::new(),
            budget,
        }
    }

    /// Reads the script's pastes into `builder`, and reports of each command whether it was followed.
    pub(super) fn follow(
        mut self,
        script: &Script,
        saved: SavedCells,
        builder: &mut WorldBuilder,
    ) -> Result<(), Error> {
        let is_own = |command: &&ScriptCommand| KEYWORDS.contains(&command.keyword);
        let refuse_all = |reason| script.commands.iter().filter(is_own).for_each(|own| own.report(Err(reason)));
        for command in &script.commands {
            if command.keyword == "RANDFILL" {
                self.fill = fill_of(command).unwrap_or(self.fill);
            } else if is_own(&command) {
                threads::give_way_now_and_then();
                match self.read(command) {
                    Ok(()) => command.report(Ok(())),
                    Err(PasteFailure::Skipped(reason @ SkipReason::PastLimit)) => {
                        refuse_all(reason);
                        return Ok(());
                    }
                    Err(PasteFailure::Skipped(reason)) => command.report(Err(reason)),
                    Err(PasteFailure::Fatal(error)) => return Err(error),
                }
            }
        }
        if self.would_spoil(saved) {
            refuse_all(SAVED_WITHOUT);
            return Ok(());
        }
        builder.states.highest = builder.states.highest.max(self.states.highest);
        builder.pastes = self.pastes;
        Ok(())
    }

    /// Whether the pastes at the start could remove saved cells, or would add to a run that began without them.
    fn would_spoil(&self, saved: SavedCells) -> bool {
        let spoils = |paste: &TimedPaste| saved == SavedCells::Stepped || paste.logic != PasteLogic::OR;
        let mut at_start = self.pastes.iter().filter(|paste| paste.times.first() == 0);
        saved >= SavedCells::Placed && !self.has_plain_paste && at_start.any(spoils)
    }

    fn read(&mut self, command: &ScriptCommand) -> Result<(), PasteFailure> {
        match command.keyword {
            "PASTE" => self.paste(PieceOperands::read(command.arguments())?)?,
            "RLE" => self.define(command.word(0), PieceOperands::read(command.arguments().get(1..).unwrap_or(&[]))?)?,
            "PASTEMODE" => self.logic = PasteLogic::parse(command.word(0)).ok_or(SkipReason::BadArguments)?,
            _ => self.clock.follow(command)?,
        }
        Ok(())
    }

    fn define(&mut self, name: &str, PieceOperands { recipe, offset, .. }: PieceOperands) -> Result<(), PasteFailure> {
        if self.named.contains_key(name) {
            return Err(SkipReason::Because("the name is already taken").into());
        }
        spend(&mut self.left.definitions, 1)?;
        // As in LifeViewer, a definition's count of generations has no effect, nor has the place of random cells.
        let piece = match &recipe.source {
            PieceSource::Text(rle) => Some(self.parsed(rle)?.turned(recipe.turn).moved_by(&offset)),
            PieceSource::Random(size) => self.random_piece(*size)?,
        };
        self.named.insert(name.into(), piece);
        self.turned.extend((recipe.turn != 0).then(|| name.into()));
        Ok(())
    }

    /// Adds a paste, and then one for each pair of numbers after `XT` or `YT`, which are a distance and a delay.
    fn paste(&mut self, PieceOperands { recipe, mut offset, rest }: PieceOperands) -> Result<(), PasteFailure> {
        let numbers = (1..rest.len()).map(|at| whole_number(rest, at)).collect::<Result<Vec<_>, _>>()?;
        let (pairs, []) = numbers.as_chunks() else { return Err(SkipReason::BadArguments.into()) };
        let mut piece = self.prepare(&recipe)?;
        let is_unturned = matches!(&recipe.source, PieceSource::Text(name) if !self.turned.contains(name));
        let is_plain = is_unturned && (recipe.turn, recipe.generations, self.logic) == (0, 0, PasteLogic::OR);
        for times in self.clock.times()? {
            self.has_plain_paste |= is_plain && matches!(&times, PasteTimes::Listed(times) if **times == [0]);
            self.add(piece.as_ref(), &offset, times)?;
        }
        for &[distance, delay] in pairs {
            let step = if rest[0].text == "XT" { Point::new(distance, 0) } else { Point::new(0, distance) };
            offset = offset.plus(&step);
            if matches!(recipe.source, PieceSource::Random(_)) {
                piece = self.prepare(&recipe)?;
            }
            if let Some(time) = self.clock.delayed_by(delay)? {
                self.add(piece.as_ref(), &offset, time)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, prepared: Option<&PreparedPiece>, offset: &Point, times: PasteTimes) -> Result<(), SkipReason> {
        spend(&mut self.left.pastes, 1)?;
        let Some(PreparedPiece { piece, corner, leaves }) = prepared else { return Ok(()) };
        spend(&mut self.left.leaves, *leaves)?;
        self.pastes.push(TimedPaste { piece: piece.clone(), corner: corner.plus(offset), logic: self.logic, times });
        Ok(())
    }

    /// Makes the piece that a `PASTE` asks for. Returns `None` if it has no rectangle, because no cell is left in it.
    fn prepare(&mut self, recipe: &PieceRecipe) -> Result<Option<PreparedPiece>, PasteFailure> {
        let piece = match (&recipe.source, self.prepared.get(recipe)) {
            (PieceSource::Random(size), _) => self.random_piece(*size)?,
            (_, Some(known)) => return Ok(known.clone()),
            (PieceSource::Text(name), None) if self.named.contains_key(name) => self.named[name].clone(),
            (PieceSource::Text(rle), None) => Some(self.parsed(rle)?),
        };
        let piece = match piece.map(|piece| piece.turned(recipe.turn)) {
            Some(piece) if recipe.generations > 0 => self.advanced(piece, recipe.generations)?,
            piece => piece,
        };
        let mut prepared = None;
        if let Some(ScriptPiece { trees, area }) = piece {
            // A piece is held and pasted one state at a time, and each plane above the first may double their number.
            let states = 1 << trees.higher.iter().filter(|plane| !plane.is_empty()).count();
            let leaves = leaves_in(&area).saturating_mul(states);
            spend(&mut self.left.leaves.clone(), leaves)?;
            let piece = Arc::new(PastePiece::new(&trees, &area, self.rule, self.budget)?);
            prepared = Some(PreparedPiece { piece, corner: area.first(), leaves });
        }
        self.prepared.insert(recipe.clone(), prepared.clone());
        Ok(prepared)
    }

    /// Steps a piece alone on the plane. As in LifeViewer it is centred meanwhile, which matters under a rule whose
    /// step depends on a cell's position.
    fn advanced(&mut self, piece: ScriptPiece, generations: u32) -> Result<Option<ScriptPiece>, PasteFailure> {
        if self.rule.fills_empty_space() {
            return Err(SkipReason::Because("under this rule a piece cannot be stepped alone").into());
        }
        // LifeViewer's blocks start at odd coordinates, and ours at even ones.
        let shift = i32::from(self.rule.has_blocks());
        let middle =
            piece.area.first().plus(&Point::new(&piece.area.width / 2 + shift, &piece.area.height / 2 + shift));
        let centred = piece.moved_by(&Point::default().minus(&middle)).trees;
        let later = self.stepper.advanced(centred, self.rule, generations, self.budget)?;
        Ok(ScriptPiece::around(later.ok_or(SkipReason::PastLimit)?).map(|piece| piece.moved_by(&middle)))
    }

    /// Reads a piece's RLE. Its rectangle includes any dead cells and empty rows that are written at its edges.
    fn parsed(&mut self, rle: &str) -> Result<ScriptPiece, SkipReason> {
        if rle.contains(|c: char| c.is_ascii_lowercase() && !"bo".contains(c)) && !rle.contains(['$', '!']) {
            return Err(SkipReason::Because("no piece has this name"));
        }
        // The piece is read with a copy of `states`, so that a rejected piece does not raise the file's highest state.
        let (mut body, mut states) = (RleBody::new(self.budget), self.states);
        let size = body.read(rle, &mut states).map(|()| body.written_size());
        let (Ok([width, height]), Ok(trees)) = (size, body.finish()) else {
            return Err(SkipReason::Because("the piece is neither a name nor RLE for this rule"));
        };
        // A piece's obstacles are a state of an Investigator rule, so the world must not be given the plain rule.
        let obstacle_state = if trees.obstacles.is_empty() { 0 } else { self.rule.obstacle_state() };
        self.states.highest = states.highest.max(obstacle_state);
        Ok(ScriptPiece { trees: trees.map(Arc::new), area: Rect::new(Point::default(), width, height) })
    }

    fn random_piece(&mut self, size: [u32; 2]) -> Result<Option<ScriptPiece>, PasteFailure> {
        spend(&mut self.left.random_cells, u64::from(size[0] * size[1]))?;
        let trees = self.random.piece(size, self.fill, &mut self.states, self.budget)?.finish()?;
        Ok(ScriptPiece::around(trees.map(Arc::new)))
    }
}

/// Takes `amount` from what is `left` of a limit.
fn spend(left: &mut u64, amount: u64) -> Result<(), SkipReason> {
    left.checked_sub(amount).map(|rest| *left = rest).ok_or(SkipReason::PastLimit)
}

/// The number of a quadtree's leaves that it takes to cover a rectangle of this size.
fn leaves_in(area: &Rect) -> u64 {
    let [across, down] =
        [&area.width, &area.height].map(|side| side.to_u64().unwrap_or(u64::MAX).div_ceil(LEAF_SIDE as u64));
    across.saturating_mul(down)
}
