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
        for (at, word) in commands.iter().enumerate() {
            match word.text {
                "X" => offset[0] = number_at(commands, at + 1).unwrap_or(offset[0]),
                "Y" => offset[1] = number_at(commands, at + 1).unwrap_or(offset[1]),
                "ZOOM" | "Z" => zoom = zoom_at(commands, at + 1).unwrap_or(zoom),
                _ => {}
            }
        }
        // Text in a later comment, or after a label's command, belongs to something else.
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
