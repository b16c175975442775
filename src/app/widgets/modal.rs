//! The parts that all dialogs share: the frame, the row of buttons and the text fields.

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Align2, Id, Key, Layout, Margin, Modal, Popup, ScrollArea, Ui, vec2};

use super::text::line_field;
use super::theme;

/// The button with which the user closed a dialog.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reply {
    Yes,
    No,
    Cancel,
}

/// Draws the buttons at the foot of a dialog, and returns the one that was chosen. Enter chooses the `yes` button,
/// which is enabled only if `is_allowed` is true.
pub(crate) fn replies(ui: &mut Ui, yes: &str, is_allowed: bool, no: Option<&str>, cancel: &str) -> Option<Reply> {
    ui.add_space(8.0);
    // If a button has the focus, Enter presses that button instead.
    let is_ours = (ui.text_edit_focused() || ui.memory(|memory| memory.focused().is_none())) && !Popup::is_any_open(ui);
    let is_entered = is_ours && ui.input(|input| input.key_pressed(Key::Enter));
    let row = |ui: &mut Ui| {
        let is_yes = ui.add_enabled(is_allowed, theme::main_button(yes)).clicked() || (is_allowed && is_entered);
        let (is_cancel, is_no) = (ui.button(cancel).clicked(), no.is_some_and(|no| ui.button(no).clicked()));
        [(is_cancel, Reply::Cancel), (is_no, Reply::No), (is_yes, Reply::Yes)]
            .into_iter()
            .find(|reply| reply.0)
            .map(|reply| reply.1)
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

/// A text field as wide as the dialog. Enter does not take the focus from it, so that Enter can press the dialog's main
/// button.
pub(super) fn field(ui: &mut Ui, label: &str, text: &mut String) -> egui::Response {
    line_field(ui, label, text, |edit| edit.desired_width(f32::INFINITY).margin(5.0).return_key(None)).response.response
}

/// The first text field of a dialog, which takes the focus unless another widget has it. Once the field has the focus,
/// the range of characters in `selection` is selected and `selection` is cleared.
pub(crate) fn main_field(
    ui: &mut Ui,
    label: &str,
    text: &mut String,
    selection: &mut Option<[usize; 2]>,
) -> egui::Response {
    let response = field(ui, label, text);
    if let Some(selection) = selection.take_if(|_| response.has_focus()) {
        select_text(ui, response.id, selection);
    }
    if selection.is_some() || ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
        ui.request_repaint();
    }
    response
}

pub(crate) fn select_text(ui: &Ui, field: Id, [start, end]: [usize; 2]) {
    let mut state = egui::TextEdit::load_state(ui, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(start), CCursor::new(end))));
    state.store(ui, field);
}

/// Shows a dialog over everything else, and returns its reply once it has one. Esc cancels the dialog. A click outside
/// cancels it only if `closes_on_click` is true, because a stray click must not throw away a half-filled form.
pub(crate) fn show_modal(
    ui: &Ui,
    name: &str,
    closes_on_click: bool,
    contents: impl FnOnce(&mut Ui) -> Option<Reply>,
) -> Option<Reply> {
    let frame = egui::Frame::popup(ui.style()).inner_margin(Margin::same(16));
    let id = Id::unique(("dialog", name));
    // An iPhone's keyboard covers the lower half of the page, and does not make the page smaller.
    let (anchor, offset) = if theme::is_phone(ui) { (Align2::CENTER_TOP, 6.0) } else { (Align2::CENTER_CENTER, 0.0) };
    let area = Modal::default_area(id).anchor(anchor, vec2(0.0, offset));
    let shown = Modal::new(id).area(area).frame(frame).show(ui, |ui| {
        let room = ui.content_rect().size() - vec2(40.0, 46.0);
        ui.set_max_width(room.x.min(440.0));
        if !theme::is_cramped(ui) {
            return contents(ui);
        }
        ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, contents).inner
    });
    let is_dismissed = (closes_on_click || !shown.backdrop_response.clicked()) && shown.should_close();
    shown.inner.or(is_dismissed.then_some(Reply::Cancel)).inspect(|_| ui.request_repaint())
}
