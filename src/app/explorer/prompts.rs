//! What each of the small dialogs asks, and how it reads the reply.

use num_bigint::BigUint;

use crate::app::canvas::Velocity;
use crate::app::session::workspace::Workspace;
use crate::app::widgets::prompt::Prompt;
use crate::cells::geometry::Point;
use crate::document::SeekTarget;
use crate::error::Error;
use crate::format::{Place, PlaceKind};
use crate::numbers::{abridged, grouped, parse_count, parse_integer, parse_scale, scale_text};

/// The answer to one of the prompts, which are the dialogs that ask for a few lines of text.
pub(crate) enum PromptAnswer {
    Seek(SeekTarget),
    FlyTo(Place),
    Follow(Velocity),
    /// Stores a bookmark or a label. `comment` is the index of the comment that it replaces, or `None` for a new place.
    Keep(PlaceKind, Place, Option<usize>),
}

pub(crate) fn advance() -> Prompt<PromptAnswer> {
    generations("Advance by how many generations?", "Advance", SeekTarget::Ahead)
}

pub(crate) fn go_to_generation() -> Prompt<PromptAnswer> {
    generations("Go to which generation?", "Go", SeekTarget::Generation)
}

fn generations(title: &'static str, verb: &'static str, target: fn(BigUint) -> SeekTarget) -> Prompt<PromptAnswer> {
    Prompt::new(
        [title, verb, "Such as 1000, 1e12, 2^200 or 35328*8"],
        [("Generations", String::new())],
        move |[text]| parse_count(text).map(|count| (PromptAnswer::Seek(target(count.clone())), abridged(count))),
    )
}

pub(crate) fn go_to_cell(present: &Place) -> Prompt<PromptAnswer> {
    let fields = [
        ("X", present.cell.x.to_string()),
        ("Y", present.cell.y.to_string()),
        ("Pixels to a cell", scale_text(present.scale)),
    ];
    Prompt::new(["Go to which cell?", "Go", "Such as -120, 2^200 or 35328*8"], fields, |[x, y, scale]| {
        let cell = Point::new(
            parse_integer(x).map_err(|error| error.at("X"))?,
            parse_integer(y).map_err(|error| error.at("Y"))?,
        );
        let scale =
            parse_scale(scale).ok_or_else(|| Error::invalid("expected pixels to a cell, such as 8, 0.5 or 1/2^20"))?;
        let summary = format!("x {}, y {}", abridged(cell.x.clone()), abridged(cell.y.clone()));
        Ok((PromptAnswer::FlyTo(Place { cell, scale, name: String::new() }), summary))
    })
}

pub(crate) fn velocity() -> Prompt<PromptAnswer> {
    let fields =
        [("Cells right", "1"), ("Cells down", "1"), ("Generations", "4")].map(|(label, text)| (label, text.into()));
    Prompt::new(["Follow which velocity?", "Follow", "Negative cells go left or up"], fields, |[x, y, period]| {
        let period = u64::try_from(parse_count(period)?).ok().filter(|&period| period > 0);
        let period = period.ok_or_else(|| Error::invalid("the generations are from 1 to 2^64 - 1"))?;
        let displacement = Point::new(parse_integer(x)?, parse_integer(y)?);
        let [x, y] = [&displacement.x, &displacement.y].map(|cells| abridged(cells.clone()));
        let summary = format!("({x}, {y})c/{}. Negative cells go left or up", grouped(period));
        Ok((PromptAnswer::Follow(Velocity { displacement, period }), summary))
    })
}

/// Asks for the name of a bookmark or the text of a label. `comment` is the index of the comment that stores the place,
/// or `None` for a new place.
pub(crate) fn name(kind: PlaceKind, place: Place, comment: Option<usize>) -> Prompt<PromptAnswer> {
    let (title, label) = match kind {
        PlaceKind::Bookmark => ("What is this view called?", "Bookmark"),
        PlaceKind::Label => ("What does the label say?", "Label"),
    };
    let words = [title, if comment.is_some() { "Rename" } else { "Add" }, "It is saved in the file, as a comment"];
    Prompt::new(words, [(label, place.name.clone())], move |[name]| {
        Ok((PromptAnswer::Keep(kind, Place { name: name.into(), ..place.clone() }, comment), String::new()))
    })
}

/// Asks for the name of a bookmark for the present view.
pub(super) fn new_bookmark(workspace: &Workspace) -> Prompt<PromptAnswer> {
    let view = workspace.canvas.place(workspace.spec().topology);
    let numbered = format!("Place {}", workspace.places.bookmarks.len() + 1);
    name(PlaceKind::Bookmark, Place { name: numbered, ..view }, None)
}

/// Asks for the text of a new label. The label goes where the user right-clicked, or else under the pointer, or else in
/// the middle of the view.
pub(super) fn new_label(workspace: &Workspace) -> Prompt<PromptAnswer> {
    let (canvas, topology) = (&workspace.canvas, workspace.spec().topology);
    let (view, clicked) =
        (canvas.place(topology), workspace.pointer.menu.map(|(position, _)| canvas.cell_at(position)));
    let cell = clicked.or(canvas.cell_under_pointer()).map_or(view.cell.clone(), |cell| topology.original(&cell));
    name(PlaceKind::Label, Place { cell, ..view }, None)
}
