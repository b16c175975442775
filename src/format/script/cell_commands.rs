//! Follows the commands of a LifeViewer script that change cells, as a file is read.
//!
//! What such a command does becomes part of the world: its cells, or its schedule of pastes. The command is then taken
//! out of the comments, so that it is not followed again when the world is saved and reopened, and so that editing the
//! comments cannot change a run that is under way. `paste_script.rs` writes the pastes that are left when it is saved.

use std::collections::HashSet;

use super::commands::{Script, ScriptCommand};
use super::keywords::{OF_RANDOM_RULES, ScriptTopic};
use super::paste_operands::whole_number;
use super::pastes::PasteReader;
use super::random_cells::{RandomCells, RandomSettings};
use super::saved_cells::{SAVED_WITHOUT, SavedCells};
use super::words::without_words;
use crate::cells::geometry::Point;
use crate::error::Result;
use crate::format::world_builder::{Anchor, ParsedCells, WorldBuilder};
use crate::rule::Rule;
use crate::world::Topology;

/// Replaces or moves `cells` as the script asks, and gives the script's pastes to `builder`. Warns of any command that
/// would change cells and is not followed.
pub(in crate::format) fn follow_cell_commands(cells: &mut ParsedCells, builder: &mut WorldBuilder) -> Result<()> {
    let comments = std::mem::take(&mut builder.metadata.comments);
    let mut script = Script::parse(&comments);
    script
        .commands
        .retain(|command| command.topic == ScriptTopic::Cells && !OF_RANDOM_RULES.contains(&command.keyword));
    // If the rule cannot be found, the file is about to be refused for that.
    let Some(rule) = script.commands.first().and_then(|_| builder.rule_of_cells()) else {
        builder.metadata.comments = comments;
        return Ok(());
    };
    let saved = SavedCells::of(cells, &comments, builder);
    let mut random = follow_randomize(&script, rule, saved, cells, builder)?;
    follow_offsets(&script, saved, cells, builder);
    PasteReader::new(rule, &mut random, builder.budget).follow(&script, saved, builder)?;

    let skipped = script.skipped().lines();
    if !skipped.is_empty() {
        let skipped = skipped.join("; ");
        builder.warn(format!("the LifeViewer script has commands that change cells and were not followed: {skipped}"));
    }
    // A piece that was never pasted is not part of the world, so its definition stays.
    let followed = || script.commands.iter().filter(|command| command.is_followed());
    let pastes = followed().filter(|command| command.keyword == "PASTE");
    let pasted: HashSet<_> = pastes.filter_map(|command| command.word(0).split('[').next()).collect();
    let spent = followed().filter(|command| command.keyword != "RLE" || pasted.contains(command.word(0)));
    builder.metadata.comments = without_words(&comments, spent.flat_map(|command| &command.words));
    Ok(())
}

/// Replaces the cells with a soup if the script has `RANDOMIZE`. Returns the source of its other random cells.
fn follow_randomize(
    script: &Script,
    rule: Rule,
    saved: SavedCells,
    cells: &mut ParsedCells,
    builder: &mut WorldBuilder,
) -> Result<RandomCells> {
    let (mut settings, mut asked) = (RandomSettings::default(), None);
    let is_refused = saved > SavedCells::None && script.commands.iter().any(|own| own.keyword.starts_with("RANDOMIZE"));
    for command in script.commands.iter().filter(|command| command.keyword.starts_with("RAND")) {
        let outcome = settings.follow(command);
        asked = command.keyword.starts_with("RANDOMIZE").then_some(command.keyword).or(asked);
        command.report(if is_refused { Err(SAVED_WITHOUT) } else { outcome });
    }
    let mut random = RandomCells::new(&settings.seed, rule);
    let Some(keyword) = asked.filter(|_| !is_refused) else { return Ok(random) };
    if !script.commands.iter().any(|command| command.keyword == "RANDSEED") {
        builder.warn(format!("{keyword} has no RANDSEED, so it gives the same soup each time, unlike in LifeViewer"));
    }
    let soup = random.soup(&settings, keyword == "RANDOMIZE2", &mut builder.states, builder.budget)?;
    builder.set_rle_size(soup.written_size());
    cells.trees = soup.finish()?;
    if !matches!(cells.anchor, Anchor::Corner(_)) {
        // A side that is longer than the grid's starts at the grid's edge.
        let fitted = |axis: usize| settings.size[axis].min(builder.topology.sides()[axis].unwrap_or(u32::MAX)).into();
        cells.anchor = Anchor::Size { width: fitted(0), height: fitted(1) };
    }
    Ok(random)
}

/// Moves the pattern by `XOFFSET` and `YOFFSET`. As in LifeViewer, they move neither the pastes nor a pattern that is
/// centred on a grid.
fn follow_offsets(script: &Script, saved: SavedCells, cells: &mut ParsedCells, builder: &WorldBuilder) {
    let mut offset = [0; 2];
    let mut follow = |command: &ScriptCommand, axis: usize| {
        let distance = whole_number(command.arguments(), 0)?;
        offset[axis] = if saved >= SavedCells::Placed { Err(SAVED_WITHOUT) } else { Ok(distance) }?;
        Ok(())
    };
    for command in &script.commands {
        if let Some(axis) = ["XOFFSET", "YOFFSET"].iter().position(|keyword| *keyword == command.keyword) {
            command.report(follow(command, axis));
        }
    }
    let offset = Point::new(offset[0], offset[1]);
    match &cells.anchor {
        Anchor::Absolute => cells.trees = std::mem::take(&mut cells.trees).map(|tree| tree.moved_by(&offset)),
        Anchor::Corner(corner) => cells.anchor = Anchor::Corner(corner.plus(&offset)),
        _ if builder.topology == Topology::Unbounded && offset != Point::default() => {
            cells.anchor = Anchor::Corner(offset)
        }
        _ => {}
    }
}
