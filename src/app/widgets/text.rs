//! Text fields and labels, each with a limit on its length. Text that comes from a user or a file must be shown through
//! these.
//!
//! Laying out text takes hundreds of bytes for each character, so a pattern that is pasted in the wrong place, or a
//! file with a vast comment, must never reach egui whole.

use std::borrow::Cow;

use egui::text::{LayoutJob, TextWrapping};
use egui::text_edit::TextEditOutput;
use egui::{Align2, Color32, Event, Id, Rect, Role, TextEdit, TextStyle, Ui, WidgetInfo};

use crate::app::session::wording;
use crate::error::Error;
use crate::numbers::{grouped, parse_integer};

/// The most characters in a field of one line. This is enough for the longest path on Linux.
const LONGEST_LINE: usize = 4096;
/// The most characters of comments that can be edited.
const LONGEST_COMMENTS: usize = 65_536;
/// The most characters that a label shows.
const LONGEST_LABEL: usize = 1000;

/// Cuts a text down to a length that is safe to show in a label, ending it with an ellipsis if it was cut.
pub(crate) fn elided(text: &str) -> Cow<'_, str> {
    shortened(text, LONGEST_LABEL)
}

pub(crate) fn shortened(text: &str, characters: usize) -> Cow<'_, str> {
    text.char_indices().nth(characters).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]).into())
}

/// Paints as much of a line of text as fits in `room`, and returns the width that was painted.
pub(crate) fn paint_line(ui: &Ui, room: Rect, align: Align2, text: &str, style: TextStyle, colour: Color32) -> f32 {
    if room.width() < 8.0 {
        return 0.0;
    }
    let mut job = LayoutJob::simple_singleline(elided(text).into(), style.resolve(ui.style()), colour);
    job.wrap = TextWrapping::truncate_at_width(room.width());
    let galley = ui.painter().layout_job(job);
    let place = align.align_size_within_rect(galley.size(), room);
    ui.painter().galley(place.min, galley, colour);
    place.width()
}

/// The first of the `wordings` that fits in a width of `room` points, or the last if none fits.
pub(crate) fn first_fitting<'a>(ui: &Ui, wordings: &'a [String], style: &TextStyle, room: f32) -> &'a str {
    let fits = |text: &&String| width_of(ui, text, style) <= room;
    wordings.iter().find(fits).or(wordings.last()).map_or("", String::as_str)
}

pub(crate) fn width_of(ui: &Ui, text: &str, style: &TextStyle) -> f32 {
    ui.painter().layout_no_wrap(elided(text).into(), style.resolve(ui.style()), Color32::PLACEHOLDER).size().x
}

/// Whether every word of `search` occurs in at least one of the `texts`, ignoring case.
pub(crate) fn matches_search(search: &str, texts: &[&str]) -> bool {
    let text = texts.join(" ").to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

/// Parses the text of a slider or another of egui's number fields, so that it also accepts arithmetic such as `2^10`.
pub(crate) fn typed_number(text: &str) -> Option<f64> {
    let text = text.trim().trim_end_matches('%');
    text.parse().ok().or_else(|| num_traits::ToPrimitive::to_f64(&parse_integer(text).ok()?))
}

/// Shows what is wrong with the fields of a form.
pub(crate) fn warning_label(ui: &mut Ui, text: &str) -> egui::Response {
    ui.colored_label(ui.visuals().warn_fg_color, elided(text))
}

pub(crate) fn error_label(ui: &mut Ui, error: &Error) -> egui::Response {
    warning_label(ui, &wording::of_error(error))
}

/// The limit and length of the field that has the focus. They are stored in one frame for [`refuse_long_input`] to use
/// in the next.
#[derive(Clone, Copy)]
struct FocusedField {
    id: Id,
    limit: usize,
    /// The number of characters in the field, not counting the selected ones, which new input replaces.
    length: usize,
}

/// Removes from this frame's input any text that is too long for the focused field, and returns a message for the user
/// if it did. This also protects the fields that egui makes by itself, as when a slider's number is typed.
pub(crate) fn refuse_long_input(ui: &Ui) -> Option<String> {
    let (focused, noted) =
        (ui.memory(|memory| memory.focused()), ui.data(|data| data.get_temp::<FocusedField>(Id::NULL)));
    let (limit, mut length) =
        noted.filter(|field| Some(field.id) == focused).map_or((LONGEST_LINE, 0), |field| (field.limit, field.length));
    let mut has_refused = false;
    let mut is_kept = |event: &Event| {
        let (Event::Paste(text) | Event::Text(text) | Event::Ime(egui::ImeEvent::Commit(text))) = event else {
            return true;
        };
        let longer = length + text.chars().take(limit + 1).count();
        (length, has_refused) = if longer <= limit { (longer, has_refused) } else { (length, true) };
        longer <= limit
    };
    ui.input_mut(|input| input.events.retain(&mut is_kept));
    has_refused.then(|| format!("That text is too long for the field, which takes {} characters", grouped(limit)))
}

/// A text field of one line. `label` names it for screen readers, and `style` sets its appearance.
pub(crate) fn line_field(
    ui: &mut Ui,
    label: &str,
    text: &mut String,
    style: impl FnOnce(TextEdit) -> TextEdit,
) -> TextEditOutput {
    field(ui, label, text, LONGEST_LINE, |text| style(TextEdit::singleline(text)))
}

/// The field for a world's comments. Returns the new lines if the user has changed them.
pub(crate) fn comments_field(ui: &mut Ui, lines: &[String]) -> Option<Vec<String>> {
    // Taking one character past the limit is enough to show that the comments are too long.
    let mut text: String =
        lines.iter().flat_map(|line| "\n".chars().chain(line.chars())).skip(1).take(LONGEST_COMMENTS + 1).collect();
    let is_editable = text.chars().count() <= LONGEST_COMMENTS;
    let shown = field(ui, "Comments", &mut text, LONGEST_COMMENTS, |text| {
        TextEdit::multiline(text).hint_text("Comments").desired_width(f32::INFINITY)
    });
    // egui reports a change even when the user types into a read-only text.
    (is_editable && shown.response.changed())
        .then(|| if text.is_empty() { Vec::new() } else { text.split('\n').map(String::from).collect() })
}

/// A text field that takes at most `limit` characters. A text that is already longer, as one from a file may be, is
/// shown in part and cannot be edited.
fn field(
    ui: &mut Ui,
    label: &str,
    text: &mut String,
    limit: usize,
    edit: impl FnOnce(&mut dyn egui::TextBuffer) -> TextEdit,
) -> TextEditOutput {
    let output = if text.chars().nth(limit).is_some() {
        let output = edit(&mut &*elided(text)).show(ui);
        output.response.response.clone().on_hover_text("This is too long to edit here. It is saved whole.");
        output
    } else {
        edit(text).char_limit(limit).show(ui)
    };
    output.response.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, label));
    if output.response.has_focus() {
        let selected = output.cursor_range.map_or(0, |range| range.slice_str(output.galley.text()).chars().count());
        let length = text.chars().take(limit).count().saturating_sub(selected);
        ui.data_mut(|data| data.insert_temp(Id::NULL, FocusedField { id: output.response.id, limit, length }));
    }
    output
}
