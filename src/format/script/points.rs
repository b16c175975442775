//! A script's points of interest, as bookmarks.

use super::words::{number_at, text_at, words, zoom_at};
use crate::cells::geometry::Point;
use crate::format::places::{MOST_PLACES, Place};

/// They count from the `middle` of the pattern. One that leaves out its place or zoom has that of the one before.
pub(crate) fn points_of_interest(comments: &[String], middle: &Point) -> Vec<Place> {
    let words = words(comments);
    let (mut offset, mut zoom) = ([0.0; 2], 1.0);
    let mut points = Vec::new();
    for (nth, commands) in words.split(|word| word.text == "POI").take(MOST_PLACES + 1).enumerate() {
        let mut name = String::new();
        for (at, word) in commands.iter().enumerate() {
            match word.text {
                "X" => offset[0] = number_at(commands, at + 1).unwrap_or(offset[0]),
                "Y" => offset[1] = number_at(commands, at + 1).unwrap_or(offset[1]),
                "ZOOM" | "Z" => zoom = zoom_at(commands, at + 1).unwrap_or(zoom),
                _ => {}
            }
            // Text in another comment, or after a label's command, belongs to something else.
            let is_own =
                |end: usize| commands[..=end].iter().all(|own| own.comment == word.comment && own.text != "LABEL");
            if name.is_empty() && word.text.starts_with('"') && is_own(at) {
                name = text_at(commands, at).unwrap_or_default();
            }
        }
        let cell = middle.plus(&Point::new(offset[0].round() as i64, offset[1].round() as i64));
        points.extend((nth > 0).then(|| Place { cell, scale: -zoom.log2(), name }));
    }
    points
}
