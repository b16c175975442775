//! Bookmarks and labels, each of which is stored as one comment:
//!
//! ```text
//! Bookmark region -20,-10,80x45 generation 1200 speed 60: The gun
//! Bookmark at 120,-45 scale 1/16: The eater
//! Label at 120,-45 scale 2: An eater
//! ```

use num_bigint::BigUint;
use num_traits::Zero;

use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::numbers::{parse_count, parse_integer, parse_rate, parse_scale, scale_text};

/// The most bookmarks that a pattern may have, and also the most labels. Any further ones stay ordinary comments.
pub(crate) const MOST_PLACES: usize = 2000;
/// The most characters in the name of a bookmark or the text of a label.
pub(super) const LONGEST_NAME: usize = 500;

/// A cell, a zoom and a name. Labels, links and a script's points of interest give their places in this way.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Place {
    pub(crate) cell: Point,
    /// The zoom. One logical point of the screen is 2 to this power of cells wide.
    pub(crate) scale: f64,
    pub(crate) name: String,
}

/// A named view of a world, which may also say when to look and how fast to run.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Bookmark {
    pub(crate) name: String,
    pub(crate) view: BookmarkView,
    /// The generation to go to, or `None` to stay in the present one.
    pub(crate) generation: Option<BigUint>,
    /// The speed in generations a second, or `None` to keep the present speed.
    pub(crate) speed: Option<f64>,
}

/// The cells that a bookmark shows.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum BookmarkView {
    /// A region, which is fitted to a window of any size with a small margin.
    Region(Rect),
    /// A cell for the middle of the window, at a fixed zoom as in a [`Place`].
    Centred { cell: Point, scale: f64 },
}

impl Place {
    /// Finds the comments that are labels, and returns each label in order with its comment's index.
    pub(crate) fn labels_in(comments: &[String]) -> Vec<(usize, Self)> {
        find_in(comments, Self::from_label_comment)
    }

    fn from_label_comment(comment: &str) -> Option<Self> {
        let (view, name) = split_comment(comment, "Label")?;
        let (cell, scale) = parse_cell_and_scale(&view)?;
        Some(Self { cell, scale, name })
    }

    pub(crate) fn label_comment(&self) -> String {
        named(&format!("Label {}", cell_and_scale_text(&self.cell, self.scale)), &self.name)
    }
}

impl Bookmark {
    /// Makes a bookmark that keeps no generation and no speed.
    pub(crate) fn new(name: impl Into<String>, region: Rect) -> Self {
        Self { name: name.into(), view: BookmarkView::Region(region), generation: None, speed: None }
    }

    /// Finds the comments that are bookmarks, and returns each bookmark in order with its comment's index.
    pub(crate) fn all_in(comments: &[String]) -> Vec<(usize, Self)> {
        find_in(comments, Self::from_comment)
    }

    pub(crate) fn from_comment(comment: &str) -> Option<Self> {
        let (text, name) = split_comment(comment, "Bookmark")?;
        let mut view = text.as_str();
        let (mut generation, mut speed) = (None, None);
        // The counts are taken off the end one by one, so they may be in either order.
        while let Some(at) = view.rfind("generation").max(view.rfind("speed")) {
            let (rest, last) = view.split_at(at);
            let is_repeated = match last.strip_prefix("speed") {
                Some(rate) => speed.replace(parse_rate(rate).ok()?).is_some(),
                None => generation.replace(parse_count(&last["generation".len()..]).ok()?).is_some(),
            };
            if is_repeated {
                return None;
            }
            view = rest;
        }
        let view = match view.trim_start().strip_prefix("region") {
            Some(region) => BookmarkView::Region(parse_region(region)?),
            None => parse_cell_and_scale(view).map(|(cell, scale)| BookmarkView::Centred { cell, scale })?,
        };
        Some(Self { name, view, generation, speed })
    }

    pub(crate) fn comment(&self) -> String {
        let view = match &self.view {
            BookmarkView::Region(Rect { x, y, width, height }) => format!("region {x},{y},{width}x{height}"),
            BookmarkView::Centred { cell, scale } => cell_and_scale_text(cell, *scale),
        };
        let generation = self.generation.as_ref().map(|number| format!(" generation {number}")).unwrap_or_default();
        let speed = self.speed.map(|rate| format!(" speed {rate}")).unwrap_or_default();
        named(&format!("Bookmark {view}{generation}{speed}"), &self.name)
    }

    /// Whether the bookmark keeps a generation or a speed.
    pub(crate) fn is_timed(&self) -> bool {
        self.generation.is_some() || self.speed.is_some()
    }
}

impl From<Place> for Bookmark {
    fn from(Place { cell, scale, name }: Place) -> Self {
        Self { name, view: BookmarkView::Centred { cell, scale }, generation: None, speed: None }
    }
}

/// Whether a comment is a bookmark or a label.
pub(crate) fn is_place_comment(comment: &str) -> bool {
    Bookmark::from_comment(comment).is_some() || Place::from_label_comment(comment).is_some()
}

/// Parses a rectangle of cells that is given as `X,Y,WxH` or `X,Y,W,H`.
pub(crate) fn parse_region(text: &str) -> Option<Rect> {
    let [x, y, width, height] = text.split([',', 'x', 'X', '×']).collect::<Vec<_>>().try_into().ok()?;
    let side = |text| parse_count(text).ok().filter(|cells| !cells.is_zero());
    Some(Rect::new(Point::new(parse_integer(x).ok()?, parse_integer(y).ok()?), side(width)?, side(height)?))
}

fn find_in<T>(comments: &[String], read: fn(&str) -> Option<T>) -> Vec<(usize, T)> {
    comments.iter().enumerate().filter_map(|(at, line)| Some((at, read(line)?))).take(MOST_PLACES).collect()
}

/// If the comment opens with `keyword`, returns the text from there to the colon in lower case, and the name that
/// follows the colon.
fn split_comment(comment: &str, keyword: &str) -> Option<(String, String)> {
    let (first, rest) = comment.trim_start().split_at_checked(keyword.len())?;
    let (view, name) = first.eq_ignore_ascii_case(keyword).then(|| rest.split_once(':').unwrap_or((rest, "")))?;
    Some((view.to_ascii_lowercase(), name.trim().chars().take(LONGEST_NAME).collect()))
}

fn parse_cell_and_scale(text: &str) -> Option<(Point, f64)> {
    let (cell, scale) = text.trim_start().strip_prefix("at")?.split_once("scale")?;
    let (x, y) = cell.split_once(',').filter(|(_, y)| !y.contains(','))?;
    Some((Point::new(parse_integer(x).ok()?, parse_integer(y).ok()?), parse_scale(scale)?))
}

fn cell_and_scale_text(cell: &Point, scale: f64) -> String {
    format!("at {},{} scale {}", cell.x, cell.y, scale_text(scale))
}

/// Ends a comment with a name, on one line. A `[[` in the name is written as `[ [`, so that it does not start a
/// LifeViewer script.
fn named(start: &str, name: &str) -> String {
    let word = |word| if word == "[[" { "[ [" } else { word };
    let name: String = name.split_whitespace().map(word).collect::<Vec<_>>().join(" ");
    format!("{start}: {}", name.chars().take(LONGEST_NAME).collect::<String>()).trim_end().into()
}

#[test]
fn a_place_is_read_as_it_is_written_or_typed_and_other_comments_are_not_places() {
    let far =
        Place { cell: Point::new(crate::cells::geometry::power_of_two(200), -3), scale: 4.0, name: "a: 銃".into() };
    let bookmark = Bookmark::from(far.clone());
    let typed =
        [" bookmark at 2^200, -3  scale 0.0625 :a: 銃 ", "Bookmark at home", "Bookmark at 1,000,000 scale 1: x"];
    let comments: Vec<_> =
        [far.label_comment(), bookmark.comment()].into_iter().chain(typed.map(String::from)).collect();
    assert_eq!(Bookmark::all_in(&comments), [(1, bookmark.clone()), (2, bookmark)]);
    assert_eq!(Place::labels_in(&comments), [(0, far.clone())]);
    let scripted = Place { cell: Point::default(), name: "[[\nPASTE o! ]]".into(), ..far };
    assert_eq!(scripted.label_comment(), "Label at 0,0 scale 1/16: [ [ PASTE o! ]]");
}

#[test]
fn a_bookmark_keeps_its_region_generation_and_speed() {
    let plain = Bookmark::new("speed 3: generation 4", Rect::new(Point::new(-20, -10), 80, 45));
    let timed = Bookmark { generation: Some(35_328u32.into()), speed: Some(60.0 * 2f64.powi(100)), ..plain.clone() };
    assert_eq!(plain.comment(), "Bookmark region -20,-10,80x45: speed 3: generation 4");
    let typed = "bookmark region -20, -10, 80 x 45 generation 35,328 speed 60*2^100 : speed 3: generation 4";
    let reordered = "Bookmark Region -20,-10,80X45 SPEED 60*2^100 Generation 35328: speed 3: generation 4";
    for line in [typed, reordered] {
        assert_eq!(Bookmark::from_comment(line).as_ref(), Some(&timed));
    }
    assert_eq!(Bookmark::from_comment("Bookmark region 0,0,5x5 speed 1 speed 2: twice"), None);
    let slow = Bookmark { speed: Some(1.0 / 3.0), ..plain.clone() };
    for bookmark in [Bookmark { generation: None, ..timed.clone() }, timed, slow, plain] {
        assert_eq!(Bookmark::from_comment(&bookmark.comment()), Some(bookmark));
    }
    for rest in ["0x5", "5", "5x5 generation -1", "5x5 generation", "5x5 speed 0", "5x5 speed 2^1050", "5x5 soon"] {
        assert_eq!(Bookmark::from_comment(&format!("Bookmark region 0,0,{rest}: name")), None, "{rest}");
    }
}
