//! Bookmarks and labels, each of which is stored as one comment, such as `Bookmark at 120,-45 scale 1/16: The gun`.

use crate::cells::geometry::Point;
use crate::numbers::{parse_integer, parse_scale, scale_text};

/// The most bookmarks that a pattern may have, and also the most labels. Any further ones stay ordinary comments.
pub(crate) const MOST_PLACES: usize = 2000;
/// The most characters in the name of a bookmark or the text of a label.
pub(super) const LONGEST_NAME: usize = 500;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum PlaceKind {
    Bookmark,
    Label,
}

/// A bookmark or a label: a cell, a zoom and a name.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Place {
    pub(crate) cell: Point,
    /// The zoom. One logical point of the screen is 2 to this power of cells wide.
    pub(crate) scale: f64,
    pub(crate) name: String,
}

impl PlaceKind {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Bookmark => "Bookmark",
            Self::Label => "Label",
        }
    }

    /// Finds the comments that are places of this kind, and returns each place in order with its comment's index.
    pub(crate) fn find_in(self, comments: &[String]) -> Vec<(usize, Place)> {
        comments.iter().enumerate().filter_map(|(at, line)| Some((at, self.read(line)?))).take(MOST_PLACES).collect()
    }

    fn read(self, comment: &str) -> Option<Place> {
        let (kind, rest) = comment.trim_start().split_at_checked(self.name().len())?;
        let rest = Some(rest).filter(|_| kind.eq_ignore_ascii_case(self.name()))?;
        let (view, name) = rest.split_once(':').unwrap_or((rest, ""));
        let (cell, scale) = view.trim_start().strip_prefix("at")?.split_once("scale")?;
        let (x, y) = cell.split_once(',').filter(|(_, y)| !y.contains(','))?;
        let cell = Point::new(parse_integer(x).ok()?, parse_integer(y).ok()?);
        Some(Place { cell, scale: parse_scale(scale)?, name: name.trim().chars().take(LONGEST_NAME).collect() })
    }

    /// Formats a place as a comment. A `[[` in its name is written as `[ [`, so that it does not start a LifeViewer
    /// script.
    pub(crate) fn comment(self, Place { cell, scale, name }: &Place) -> String {
        let word = |word| if word == "[[" { "[ [" } else { word };
        let name: String = name.split_whitespace().map(word).collect::<Vec<_>>().join(" ");
        let name: String = name.chars().take(LONGEST_NAME).collect();
        format!("{} at {},{} scale {}: {name}", self.name(), cell.x, cell.y, scale_text(*scale)).trim_end().into()
    }
}

#[test]
fn a_place_is_read_as_it_is_written_or_typed_and_other_comments_are_not_places() {
    let far =
        Place { cell: Point::new(crate::cells::geometry::power_of_two(200), -3), scale: 4.0, name: "a: 銃".into() };
    let typed =
        [" bookmark at 2^200, -3  scale 0.0625 :a: 銃 ", "Bookmark at home", "Bookmark at 1,000,000 scale 1: x"];
    let comments: Vec<_> = [PlaceKind::Label, PlaceKind::Bookmark]
        .map(|kind| kind.comment(&far))
        .into_iter()
        .chain(typed.map(String::from))
        .collect();
    assert_eq!(PlaceKind::Bookmark.find_in(&comments), [(1, far.clone()), (2, far.clone())]);
    let scripted = Place { cell: Point::default(), name: "[[\nPASTE o! ]]".into(), ..far };
    assert_eq!(PlaceKind::Label.comment(&scripted), "Label at 0,0 scale 1/16: [ [ PASTE o! ]]");
}
