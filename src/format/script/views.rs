//! The views that a LifeViewer script asks for: the opening view with its speed and labels, and the points of interest.

use super::commands::Script;
use super::keywords::ScriptTopic;
use super::look::ScriptLook;
use super::skipped::SkippedCommands;
use super::words::{number_at, text_at, words, zoom_at};
use crate::cells::geometry::Point;
use crate::format::place_comments::{MOST_PLACES, Place};
use crate::world::Metadata;

/// The opening view, the speed and the labels that a pattern's script asks for.
#[derive(Default)]
pub(crate) struct ViewerScript {
    /// The opening zoom, in pixels per cell.
    pub(crate) zoom: Option<f64>,
    /// The x and y of the middle of the opening view, in cells from the middle of the pattern.
    pub(crate) offset: [Option<f64>; 2],
    steps_a_second: Option<f64>,
    generations_a_step: Option<f64>,
    pub(crate) look: ScriptLook,
    /// The commands that were not followed. Those that change cells are reported when the pattern is read.
    pub(crate) skipped: SkippedCommands,
}

impl ViewerScript {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let parsed = Script::parse(&metadata.comments);
        let words = words(&metadata.comments);
        let mut script = Self { look: ScriptLook::read(&parsed, metadata), ..Self::default() };
        let (number, zoom) = (|at| number_at(&words, at), |at| zoom_at(&words, at));
        // Commands after the start of a waypoint or a point of interest describe a later view, so they are ignored.
        let mut is_first_view = true;
        for (at, word) in words.iter().enumerate() {
            match word.text {
                "POI" | "PAUSE" => is_first_view = false,
                "T" => is_first_view &= number(at + 1) == Some(0.0),
                "ZOOM" | "Z" if is_first_view => script.zoom = zoom(at + 1),
                "X" | "Y" if is_first_view => script.offset[usize::from(word.text == "Y")] = number(at + 1),
                "GPS" if is_first_view => script.steps_a_second = number(at + 1),
                "STEP" if is_first_view => script.generations_a_step = number(at + 1),
                _ => {}
            }
        }
        script.skipped = parsed.skipped(|topic| topic != ScriptTopic::Cells);
        script
    }

    /// The speed in generations per second. Returns `None` if the script sets none.
    pub(crate) fn rate(&self) -> Option<f64> {
        const USUAL_STEPS: f64 = 60.0;
        self.steps_a_second.or(self.generations_a_step)?;
        Some(self.steps_a_second.unwrap_or(USUAL_STEPS) * self.generations_a_step.unwrap_or(1.0))
            .filter(|&rate| rate > 0.0)
    }
}

/// Returns a script's points of interest (`POI`) as bookmarks. Their positions count from the `middle` of the pattern.
/// A point that gives no position or zoom keeps that of the one before.
pub(crate) fn points_of_interest(comments: &[String], middle: &Point) -> Vec<Place> {
    let words = words(comments);
    let (mut offset, mut zoom) = ([0.0; 2], 1.0);
    let mut points = Vec::new();
    for (nth, commands) in words.split(|word| word.text == "POI").take(MOST_PLACES + 1).enumerate() {
        for (at, word) in commands.iter().enumerate() {
            match word.text {
                "X" => offset[0] = number_at(commands, at + 1).unwrap_or(offset[0]),
                "Y" => offset[1] = number_at(commands, at + 1).unwrap_or(offset[1]),
                "ZOOM" | "Z" => zoom = zoom_at(commands, at + 1).unwrap_or(zoom),
                _ => {}
            }
        }
        // A point's title is its first quoted text, unless that is in a later comment or belongs to a `LABEL`.
        let own = commands.iter().take_while(|word| word.comment == commands[0].comment && word.text != "LABEL");
        let name = (0..own.count()).find_map(|at| text_at(commands, at)).unwrap_or_default();
        let cell = middle.plus(&Point::new(offset[0].round() as i64, offset[1].round() as i64));
        points.extend((nth > 0).then(|| Place { cell, scale: -zoom.log2(), name }));
    }
    points
}

#[test]
fn a_point_has_its_own_view_and_title_or_else_the_view_before_it() {
    let comments = [r#"[[ X 5 Z 8 POI Y -2 "First" POI X 7 ZOOM -4 ]]"#, r#"[[ LABEL 0 0 1 "Not a title" ]]"#];
    let points = points_of_interest(&comments.map(String::from), &Point::new(100, 100));
    let place = |x, scale, name: &str| Place { cell: Point::new(x, 98), scale, name: name.into() };
    assert_eq!(points, [place(105, -3.0, "First"), place(107, 2.0, "")]);
}
