//! Splits a script's words into commands with their arguments, and keeps track of which commands were followed.
//!
//! Each topic has a reader, which goes through its commands and says of each whether it followed it:
//!
//! ```text
//! let script = Script::parse(comments);
//! script.follow(ScriptTopic::Look, |command| {
//!     match command.keyword {
//!         "GRID" => look.has_grid = !command.has("OFF"),
//!         "GRIDMAJOR" => look.major = command.number_in(0, 0.0..=16.0)?,
//!         _ => return Err(SkipReason::Unsupported),
//!     }
//!     Ok(())
//! });
//! ```
//!
//! [`Script::skipped`] then lists the commands that were refused, and those that no reader looked at.

use std::cell::Cell;
use std::collections::HashSet;
use std::ops::RangeInclusive;

use super::keywords::{ArgumentForm, CAPTION, Keyword, ScriptTopic, TURNS};
use super::skipped::{SkipReason, SkippedCommands};
use super::words::{ScriptWord, is_number, number_at, text_at, words, zoom_at};
use crate::format::rle::is_spelt_as_cells;

/// The part of a script that a command stands in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScriptSection {
    /// Before the first waypoint or point of interest. `T 0` does not end this part.
    Opening,
    /// In the waypoint with this number, counted from 1. It starts with `T` or `PAUSE`.
    Waypoint(usize),
    /// In the point of interest with this number, counted from 1.
    Point(usize),
}

pub(super) struct ScriptCommand<'a> {
    /// The command's name in the table, [`CAPTION`] for a quoted text, or the empty string for an unknown word.
    pub(super) keyword: &'static str,
    pub(super) topic: ScriptTopic,
    pub(super) section: ScriptSection,
    /// The command as it is written, from its keyword to its last argument.
    pub(super) words: Vec<ScriptWord<'a>>,
    outcome: Cell<Result<(), SkipReason>>,
}

impl<'a> ScriptCommand<'a> {
    /// The words after the keyword. A caption has no keyword, so its text is its argument.
    pub(super) fn arguments(&self) -> &[ScriptWord<'a>] {
        &self.words[usize::from(self.keyword != CAPTION)..]
    }

    /// Argument `at` as it is written, or the empty string if there is none.
    pub(super) fn word(&self, at: usize) -> &'a str {
        self.arguments().get(at).map_or("", |word| word.text)
    }

    /// Whether one of the arguments is `word`, such as `OFF` or `FIXED`.
    pub(super) fn has(&self, word: &str) -> bool {
        self.arguments().iter().any(|own| own.text == word)
    }

    pub(super) fn number(&self, at: usize) -> Result<f64, SkipReason> {
        number_at(self.arguments(), at).ok_or(SkipReason::BadArguments)
    }

    pub(super) fn number_in(&self, at: usize, range: RangeInclusive<f64>) -> Result<f64, SkipReason> {
        Some(self.number(at)?).filter(|number| range.contains(number)).ok_or(SkipReason::OutOfRange)
    }

    /// Reads argument `at` as a zoom in pixels per cell.
    pub(super) fn zoom(&self, at: usize) -> Result<f64, SkipReason> {
        zoom_at(self.arguments(), at).ok_or(SkipReason::BadArguments)
    }

    /// Reads the quoted text that starts at argument `at`.
    pub(super) fn text(&self, at: usize) -> Result<String, SkipReason> {
        text_at(self.arguments(), at).ok_or(SkipReason::BadArguments)
    }

    /// Records whether the command was followed. The last report counts.
    pub(super) fn report(&self, outcome: Result<(), SkipReason>) {
        self.outcome.set(outcome);
    }

    pub(super) fn is_followed(&self) -> bool {
        self.outcome.get().is_ok()
    }
}

/// The commands of all the scripts in a pattern's comments, in order.
pub(super) struct Script<'a> {
    pub(super) commands: Vec<ScriptCommand<'a>>,
}

impl<'a> Script<'a> {
    pub(super) fn parse(comments: &'a [String]) -> Self {
        let words = words(comments);
        let (mut rest, mut commands, mut recipes) = (&words[..], Vec::new(), HashSet::new());
        let (mut section, mut waypoints, mut points) = (ScriptSection::Opening, 0, 0);
        while let [first, after @ ..] = rest {
            let (keyword, topic, length) = match Keyword::find(first.text) {
                Some(Keyword { name, topic, form }) => (name, topic, 1 + argument_count(form, after, &recipes)),
                None if first.text.starts_with('"') => (CAPTION, ScriptTopic::Camera, text_length(rest)),
                None => ("", ScriptTopic::Unknown, 1 + numbers(after, usize::MAX)),
            };
            let own;
            (own, rest) = rest.split_at(length);
            match (keyword, number_at(own, 1)) {
                ("RECIPE", _) => recipes.extend(own.get(1).map(|name| name.text)),
                ("T", Some(1.0..)) | ("PAUSE", Some(0.0..)) => {
                    waypoints += 1;
                    section = ScriptSection::Waypoint(waypoints);
                }
                ("POI", _) => {
                    points += 1;
                    section = ScriptSection::Point(points);
                }
                _ => {}
            }
            let outcome = Cell::new(match topic {
                ScriptTopic::Housekeeping => Ok(()),
                ScriptTopic::Unknown => Err(SkipReason::Unknown),
                _ => Err(SkipReason::Unsupported),
            });
            commands.push(ScriptCommand { keyword, topic, section, words: own.to_vec(), outcome });
        }
        Self { commands }
    }

    /// The commands of one topic.
    pub(super) fn about(&self, topic: ScriptTopic) -> impl Iterator<Item = &ScriptCommand<'a>> {
        self.commands.iter().filter(move |command| command.topic == topic)
    }

    /// Passes each command of a topic to `reader`, and records whether it was followed.
    pub(super) fn follow(
        &self,
        topic: ScriptTopic,
        mut reader: impl FnMut(&ScriptCommand<'a>) -> Result<(), SkipReason>,
    ) {
        self.about(topic).for_each(|command| command.report(reader(command)));
    }

    /// The commands that were not followed.
    pub(super) fn skipped(&self) -> SkippedCommands {
        let mut skipped = SkippedCommands::default();
        for command in &self.commands {
            if let Err(reason) = command.outcome.get() {
                skipped.add(&command.words, reason);
            }
        }
        skipped
    }
}

/// Counts the words at the start of `words` that are a command's arguments. `recipes` names the recipes so far.
fn argument_count(form: ArgumentForm, words: &[ScriptWord], recipes: &HashSet<&str>) -> usize {
    let from = |at: usize| words.get(at..).unwrap_or_default();
    match form {
        ArgumentForm::Numbers(most, endings) => {
            let count = numbers(words, most);
            count + one_of(from(count), endings)
        }
        ArgumentForm::Name(also) => name(words).max(one_of(words, also)),
        ArgumentForm::WordAndNumbers(most) => words.len().min(1) + numbers(from(1), most),
        ArgumentForm::Text => text_length(words),
        ArgumentForm::Label => {
            let count = argument_count(ArgumentForm::Numbers(3, &["FIXED"]), words, recipes);
            count + text_length(from(count))
        }
        ArgumentForm::Colour => {
            let target = text_length(words).max(words.len().min(1));
            target + numbers(from(target), 3).max(name(from(target)))
        }
        ArgumentForm::Piece => {
            let count = piece_length(words);
            match one_of(from(count), &["XT", "YT"]) {
                0 => count,
                _ => count + 1 + numbers(from(count + 1), usize::MAX),
            }
        }
        ArgumentForm::NamedPiece => words.len().min(1) + piece_length(from(1)),
        ArgumentForm::PasteTimes => match one_of(words, &["EVERY"]) {
            0 => words.iter().take_while(|word| is_number(word.text) || recipes.contains(word.text)).count(),
            _ => 1 + numbers(from(1), 3),
        },
    }
}

/// Counts the numbers at the start of `words`, up to `most`.
fn numbers(words: &[ScriptWord], most: usize) -> usize {
    words.iter().take(most).take_while(|word| is_number(word.text)).count()
}

/// Returns 1 if `words` starts with one of `choices`, and otherwise 0.
fn one_of(words: &[ScriptWord], choices: &[&str]) -> usize {
    words.first().is_some_and(|word| choices.contains(&word.text)).into()
}

/// Returns 1 if `words` starts with a word that is neither a command nor a quoted text, and otherwise 0.
fn name(words: &[ScriptWord]) -> usize {
    words.first().is_some_and(|word| Keyword::find(word.text).is_none() && !word.text.starts_with('"')).into()
}

/// Counts the words of the quoted text that `words` starts with. A text is one word unless it runs over several lines.
fn text_length(words: &[ScriptWord]) -> usize {
    match words.first().and_then(|word| word.text.strip_prefix('"')) {
        None => 0,
        Some(text) if text.ends_with('"') => 1,
        Some(_) => words[1..].iter().position(|word| word.text.ends_with('"')).map_or(words.len(), |last| last + 2),
    }
}

/// Counts the words of a piece: its cells, at most two numbers for its position, and a turn.
fn piece_length(words: &[ScriptWord]) -> usize {
    let cells = cells_length(words);
    let placed = cells + numbers(&words[cells..], 2);
    placed + one_of(&words[placed..], &TURNS)
}

/// Counts the words at the start of `words` that give a piece's cells: `RANDCELLS` with its size, a name, or RLE. RLE
/// may be wrapped anywhere, so it runs on until its `!`, a number, a turn or a command. A count of generations in
/// square brackets may follow.
pub(super) fn cells_length(words: &[ScriptWord]) -> usize {
    if one_of(words, &["RANDCELLS"]) == 1 {
        return 1 + numbers(&words[1..], 2);
    }
    let continues = |pair: &&[ScriptWord]| {
        let (before, text) = (pair[0].text, pair[1].text);
        let is_other = is_number(text) || Keyword::find(text).is_some() || TURNS.contains(&text);
        let is_cells = is_spelt_as_cells(text.split('[').next().unwrap_or(text)) && !["XT", "YT"].contains(&text);
        !before.contains('[') && (text.starts_with('[') || (is_cells && !is_other && !before.contains('!')))
    };
    words.len().min(1) + words.windows(2).take_while(continues).count()
}

#[test]
fn arguments_that_are_also_keywords_stay_with_their_command() {
    let commands = [
        "COLOR GRID 1 2 3",
        "GRID",
        "COLOUR LABEL Red",
        "COLOR 2 #ff0000",
        "COLOR \"a state\" Blue",
        "AUTOSTART OFF",
        "LABELT ALL",
        "LINEAR X",
        "X -1/2",
        "PASTEMODE Y",
        "RECIPE slow 1 2",
        "PASTET 0 slow 5",
        "PASTET EVERY 30 1",
        "RLE g bo$2b o$3o! 1 2 RCW",
        "PASTE g[2] 3 4 FLIPX XT 1 2 3 4",
        "PASTE 2A$ BA",
        "T 5",
        "PASTE RANDCELLS 4 4 1 1",
        "SHADER RAINBOW",
        "THEME",
        "LABEL 1 2 3 FIXED \"LOOP 5\"",
        "\"a caption\"",
        "NONSENSE 1 2",
    ];
    let comments = [format!("[[ {} ]]", commands.join(" "))];
    let script = Script::parse(&comments);
    let written = |command: &ScriptCommand| command.words.iter().map(|word| word.text).collect::<Vec<_>>().join(" ");
    assert_eq!(script.commands.iter().map(written).collect::<Vec<_>>(), commands);
}

#[test]
fn a_text_may_run_over_lines() {
    let comments = ["[[ T 4 \"Now LOOP", "and STOP\" GRID ]]"].map(String::from);
    let Script { commands } = Script::parse(&comments);
    assert_eq!(commands[1].text(0), Ok("Now LOOP and STOP".into()));
    assert_eq!((commands[2].keyword, commands[2].section), ("GRID", ScriptSection::Waypoint(1)));
}
