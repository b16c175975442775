//! The dialogs that are not about saving or paths: New, those of the Help menu, and the prompts. At most one is
//! open at a time.

use egui::Ui;

use crate::app::actions::about::About;
use crate::app::actions::command_palette::CommandPalette;
use crate::app::actions::help::Help;
use crate::app::actions::keymap::editor::KeyEditor;
use crate::app::actions::table::Action;
use crate::app::files::address_prompt;
use crate::app::files::new_dialog::NewWorldForm;
use crate::app::files::soup_recipe::SoupRecipe;
use crate::app::files::source::WorldSource;
use crate::app::session::environment::Environment;
use crate::app::widgets::controls::Controls;
use crate::app::widgets::modal::{Reply, show_modal};
use crate::app::widgets::prompt::{Prompt, PromptWording};
use crate::error::{Error, Result};
use num_bigint::{BigInt, BigUint};

use crate::app::canvas::Velocity;
use crate::app::session::workspace::Workspace;
use crate::app::travel::bookmark_form::BookmarkForm;

use crate::cells::geometry::Point;
use crate::document::{Frame, SeekTarget, Speed};

use crate::format::{Bookmark, Place};
use crate::numbers::{abridged, grouped, parse_count, parse_integer, parse_rate, parse_scale, scale_text};

pub(super) enum Dialog {
    New(Box<NewWorldForm>),
    Bookmark(Box<BookmarkForm>),
    Prompt(Prompt<PromptAnswer>),
    Commands(CommandPalette),
    Help(Help),
    Keys(KeyEditor),
    About(About),
}

/// The result of a dialog that the user has confirmed.
pub(super) enum DialogAnswer {
    NewWorld(SoupRecipe),
    Bookmark(Box<BookmarkForm>),
    Prompted(PromptAnswer),
    Perform(Action),
}

impl Dialog {
    /// Shows the dialog in `place`, and clears `place` once the dialog is closed. Returns the answer if the user
    /// confirmed it.
    pub(super) fn show(
        place: &mut Option<Self>,
        ui: &Ui,
        controls: &Controls,
        environment: &mut Environment,
    ) -> Option<Result<DialogAnswer>> {
        let reply = match place.as_mut()? {
            Self::New(form) => show_modal(ui, "new", false, |ui| form.show(ui, environment)),
            Self::Bookmark(form) => show_modal(ui, "bookmark", false, |ui| form.show(ui)),
            Self::Prompt(prompt) => show_modal(ui, "prompt", false, |ui| prompt.show(ui)),
            Self::Commands(palette) => show_modal(ui, "commands", true, |ui| palette.show(ui, controls)),
            Self::Help(help) => show_modal(ui, "help", true, |ui| help.show(ui)),
            Self::Keys(editor) => show_modal(ui, "keys", false, |ui| {
                editor.show(ui, &mut environment.settings.keys).then_some(Reply::Cancel)
            }),
            Self::About(about) => show_modal(ui, "about", true, |ui| about.show(ui).then_some(Reply::Cancel)),
        }?;
        match place.take().filter(|_| reply == Reply::Yes)? {
            Self::New(form) => Some(form.recipe().map(DialogAnswer::NewWorld)),
            Self::Bookmark(form) => Some(Ok(DialogAnswer::Bookmark(form))),
            Self::Prompt(prompt) => Some(prompt.answer().map(|(answer, _)| DialogAnswer::Prompted(answer))),
            Self::Commands(palette) => palette.chosen.map(|action| Ok(DialogAnswer::Perform(action))),
            Self::Help(_) => Some(Ok(DialogAnswer::Perform(Action::EditKeys))),
            Self::Keys(_) | Self::About(_) => None,
        }
    }
}

/// The answer to one of the prompts, which are the dialogs that ask for a few lines of text.
pub(super) enum PromptAnswer {
    Open(WorldSource),
    Seek(SeekTarget),
    SetGeneration(BigUint),
    SetSpeed(Speed),
    FlyTo(Place),
    Follow(Velocity),
    /// Stores a label. `comment` is the index of the comment that it replaces, or `None` for a new label.
    Label {
        place: Place,
        comment: Option<usize>,
    },
}

pub(super) fn open_address() -> Dialog {
    Dialog::Prompt(address_prompt::prompt(PromptAnswer::Open))
}

pub(super) fn advance() -> Dialog {
    generations("Advance by how many generations?", "Advance", SeekTarget::Ahead)
}

pub(super) fn go_to_generation() -> Dialog {
    generations("Go to which generation?", "Go", SeekTarget::Generation)
}

fn generations(title: &'static str, verb: &'static str, target: fn(BigUint) -> SeekTarget) -> Dialog {
    let wording = PromptWording { title, verb, hint: "Such as 1000, 1e12, 2^200 or 35328*8" };
    Dialog::Prompt(Prompt::new(wording, [("Generations", String::new())], move |[text]| {
        parse_count(text).map(|count| (PromptAnswer::Seek(target(count.clone())), abridged(count)))
    }))
}

/// Asks for a new number for the generation in `frame`. As in Golly, a number with a sign counts from the present one.
pub(super) fn set_generation(frame: &Frame) -> Dialog {
    let (present, rule) = (frame.generation.clone(), frame.config.spec.rule);
    let hint = "Such as 0 or 1e6, or +100 or -100 to count from this one";
    let wording = PromptWording { title: "Set this generation to which number?", verb: "Set", hint };
    Dialog::Prompt(Prompt::new(wording, [("Generation", "0".into())], move |[text]| {
        let generation = match text.starts_with(['+', '-', '−']) {
            true => BigUint::try_from(parse_integer(&format!("0{text}"))? + BigInt::from(present.clone()))
                .map_err(|_| Error::invalid("that would be before generation 0"))?,
            false => parse_count(text)?,
        };
        let [from, to] = [&present, &generation].map(|number| abridged(number.clone()));
        let summary = match rule.alternates() && generation.bit(0) != present.bit(0) {
            true if rule.is_pair() => {
                format!("{from} becomes {to}. That changes which rule comes next, so the cells will run differently")
            }
            true => {
                format!("{from} becomes {to}. Under B0 that flips the background, so the cells will run differently")
            }
            false if generation == present => format!("This is generation {from} already"),
            false => format!("{from} becomes {to}, and the run starts here"),
        };
        Ok((PromptAnswer::SetGeneration(generation), summary))
    }))
}

pub(super) fn set_speed(present: Speed) -> Dialog {
    let wording = PromptWording { title: "Run how fast?", verb: "Set", hint: "Such as 45, 0.5, 1/3 or 2^20" };
    let rate = present.rate();
    let text = if rate < 1e15 { rate.to_string() } else { format!("{rate:e}") };
    Dialog::Prompt(Prompt::new(wording, [("Generations a second", text)], |[text]| {
        parse_rate(text).map(Speed::new).map(|speed| (PromptAnswer::SetSpeed(speed), speed.to_string()))
    }))
}

pub(super) fn go_to_cell(present: &Place) -> Dialog {
    let fields = [
        ("X", present.cell.x.to_string()),
        ("Y", present.cell.y.to_string()),
        ("Pixels to a cell", scale_text(present.scale)),
    ];
    let wording = PromptWording { title: "Go to which cell?", verb: "Go", hint: "Such as -120, 2^200 or 35328*8" };
    Dialog::Prompt(Prompt::new(wording, fields, |[x, y, scale]| {
        let cell = Point::new(
            parse_integer(x).map_err(|error| error.at("X"))?,
            parse_integer(y).map_err(|error| error.at("Y"))?,
        );
        let scale =
            parse_scale(scale).ok_or_else(|| Error::invalid("expected pixels to a cell, such as 8, 0.5 or 1/2^20"))?;
        let summary = format!("x {}, y {}", abridged(cell.x.clone()), abridged(cell.y.clone()));
        Ok((PromptAnswer::FlyTo(Place { cell, scale, name: String::new() }), summary))
    }))
}

pub(super) fn follow_velocity() -> Dialog {
    let fields =
        [("Cells right", "1"), ("Cells down", "1"), ("Generations", "4")].map(|(label, text)| (label, text.into()));
    let wording =
        PromptWording { title: "Follow which velocity?", verb: "Follow", hint: "Negative cells go left or up" };
    Dialog::Prompt(Prompt::new(wording, fields, |[x, y, period]| {
        let period = u64::try_from(parse_count(period)?).ok().filter(|&period| period > 0);
        let period = period.ok_or_else(|| Error::invalid("the generations are from 1 to 2^64 - 1"))?;
        let displacement = Point::new(parse_integer(x)?, parse_integer(y)?);
        let [x, y] = [&displacement.x, &displacement.y].map(|cells| abridged(cells.clone()));
        let summary = format!("({x}, {y})c/{}. Negative cells go left or up", grouped(period));
        Ok((PromptAnswer::Follow(Velocity { displacement, period }), summary))
    }))
}

/// Asks for the text of a label. `comment` is the index of the comment that stores it, or `None` for a new label.
pub(super) fn name_label(place: Place, comment: Option<usize>) -> Dialog {
    let verb = if comment.is_some() { "Change" } else { "Add" };
    let wording =
        PromptWording { title: "What does the label say?", verb, hint: "It is saved in the file, as a comment" };
    Dialog::Prompt(Prompt::new(wording, [("Label", place.name.clone())], move |[name]| {
        let place = Place { name: name.into(), ..place.clone() };
        Ok((PromptAnswer::Label { place, comment }, String::new()))
    }))
}

/// Asks about a bookmark. `comment` is the index of the comment that stores it, or `None` for a new bookmark.
pub(super) fn edit_bookmark(bookmark: Bookmark, comment: Option<usize>, workspace: &Workspace) -> Dialog {
    Dialog::Bookmark(Box::new(BookmarkForm::new(bookmark, comment, &workspace.playback.status())))
}

/// Asks about a new bookmark for the present view.
pub(super) fn new_bookmark(workspace: &Workspace) -> Dialog {
    let numbered = format!("Place {}", workspace.places.bookmarks.len() + 1);
    edit_bookmark(Bookmark::new(numbered, workspace.canvas.region(workspace.spec().topology)), None, workspace)
}

/// Asks for the text of a new label. The label goes where the user right-clicked, or else under the pointer, or else in
/// the middle of the view.
pub(super) fn new_label(workspace: &Workspace) -> Dialog {
    let (canvas, topology) = (&workspace.canvas, workspace.spec().topology);
    let (view, clicked) = (canvas.place(topology), workspace.pointer.menu.map(|menu| canvas.cell_at(menu.position)));
    let cell = clicked.or(canvas.cell_under_pointer()).map_or(view.cell.clone(), |cell| topology.original(&cell));
    name_label(Place { cell, ..view }, None)
}
