//! Writes the pastes that a world has still to make as a script, which LifeViewer can play too.
//!
//! The script's times count from the generation that is saved, as LifeViewer counts them, and its pieces are written
//! as they are pasted: already turned, stepped or drawn at random.

use std::collections::HashMap;
use std::sync::Arc;

use crate::cells::geometry::Point;
use crate::error::Result;
use crate::format::comments::for_each_line;
use crate::format::export::Export;
use crate::format::kind::Format;
use crate::format::rle;
use crate::limits::FLAT_COORDINATE;
use crate::world::{PasteLogic, PastePiece, PasteTimes, RepeatedTimes, Spec, TimedPaste, Topology, World};

/// The length after which a line of the script is broken at the next space.
const LINE_LENGTH: usize = 100;

/// Puts a script of the pastes to come at the head of the comments that `export` will write. Returns a warning instead
/// if they cannot be saved.
pub(in crate::format) fn add_paste_script(export: &mut Export, format: Format) -> Result<Option<String>> {
    let pastes = export.world.pastes().after(export.world.generation());
    if pastes.is_empty() {
        return Ok(None);
    }
    let left_out =
        |reason: &str| Ok(Some(format!("the pastes that are still to come were left out, because {reason}")));
    if !format.keeps_everything() {
        return left_out("only RLE and macrocell can hold them");
    }
    let origin = if format == Format::Rle { rle::script_origin(export) } else { Point::default() };
    let is_near = |Point { x, y }: Point| x.magnitude().max(y.magnitude()) < &FLAT_COORDINATE.unsigned_abs().into();
    if !pastes.iter().all(|paste| is_near(paste.corner.minus(&origin))) {
        return left_out("they lie too far out");
    }
    let mut metadata = export.world.metadata().clone();
    metadata.comments.splice(..0, wrapped(&commands(&pastes, &origin, export)?));
    if !for_each_line(&metadata, |_, _| Ok(()))? {
        return left_out("they would make the comments too long");
    }
    export.scripted_metadata = Some(metadata);
    Ok(None)
}

/// Writes the commands, with positions counted from `origin`. They leave the time, the mode and the drift as they found
/// them, for the sake of any pastes that the user has typed into the comments.
fn commands(pastes: &[TimedPaste], origin: &Point, export: &Export) -> Result<Vec<String>> {
    let at_start = PasteTimes::Listed(Arc::new([0]));
    let (mut commands, mut names) = (Vec::new(), HashMap::new());
    let (mut times, mut logic, mut drift) = (&at_start, PasteLogic::OR, [0; 2]);
    for paste in pastes {
        let (count, key) = (names.len(), Arc::as_ptr(&paste.piece));
        let number = *names.entry(key).or_insert(count + 1);
        if number > count {
            commands.push(format!("RLE piece{number} {}", rle_of(&paste.piece, export)?));
        }
        if paste.times != *times {
            // `PASTET EVERY` does not end a list of delays, so a plain time comes between them.
            if matches!((times, &paste.times), (PasteTimes::Listed(list), PasteTimes::Repeated(_)) if list.len() > 1) {
                commands.push("PASTET 0".into());
            }
            commands.push(format!("PASTET {}", times_text(&paste.times)));
        }
        if let PasteTimes::Repeated(RepeatedTimes { drift: own @ [x, y], .. }) = paste.times
            && std::mem::replace(&mut drift, own) != own
        {
            commands.push(format!("PASTEDELTA {x} {y}"));
        }
        commands.extend((paste.logic != logic).then(|| format!("PASTEMODE {}", paste.logic.name())));
        let Point { x, y } = paste.corner.minus(origin);
        commands.push(format!("PASTE piece{number} {x} {y}"));
        (times, logic) = (&paste.times, paste.logic);
    }
    commands.push("PASTET 0".into());
    commands.extend((logic != PasteLogic::OR).then(|| "PASTEMODE OR".into()));
    commands.extend((drift != [0; 2]).then(|| "PASTEDELTA 0 0".into()));
    Ok(commands)
}

fn times_text(times: &PasteTimes) -> String {
    match times {
        PasteTimes::Listed(times) => {
            let delays = [0].iter().chain(&times[..]).zip(&times[..]).map(|(before, time)| (time - before).to_string());
            delays.collect::<Vec<_>>().join(" ")
        }
        PasteTimes::Repeated(RepeatedTimes { first, period, end: None, .. }) => format!("EVERY {period} {first}"),
        PasteTimes::Repeated(RepeatedTimes { first, period, end: Some(end), .. }) => {
            format!("EVERY {period} {first} {end}")
        }
    }
}

/// Writes the whole of a piece's rectangle as RLE, in lines that end between runs.
fn rle_of(piece: &PastePiece, Export { world, budget, .. }: &Export) -> Result<String> {
    let (rule, budget) = (world.rule(), budget.unlimited());
    let cells = piece.trees(rule, budget)?.into_planes();
    let alone = World::from_cells(Spec { rule, topology: Topology::Unbounded }, &cells, budget)?;
    let mut text = Vec::new();
    rle::write_rectangle(&Export::new(&alone, budget)?, piece.area(), &mut text)?;
    Ok(String::from_utf8_lossy(&text).into_owned())
}

/// Lays commands out in lines between `[[` and `]]`.
fn wrapped(commands: &[String]) -> Vec<String> {
    let mut lines = vec![String::from("[[")];
    for word in commands.iter().flat_map(|command| command.split_whitespace()).chain(["]]"]) {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_LENGTH => line.extend([" ", word]),
            _ => lines.push(word.into()),
        }
    }
    lines
}
