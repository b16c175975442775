//! The forms that ask for something, and what they share.

mod count;
mod new;
mod path;

use egui::text::{CCursor, CCursorRange};
use egui::{Align, Key, Layout, Popup, Role, TextEdit, Ui, WidgetInfo};

pub(super) use self::count::{Count, CountDialog};
pub(super) use self::new::{NewWorld, fresh_seed};
pub(super) use self::path::{PathDialog, PathRequest, Purpose};
use super::theme;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reply {
    Yes,
    No,
    Cancel,
}

/// The buttons at the foot of a dialog. Enter stands for the first, as long as that is allowed.
pub(super) fn replies(ui: &mut Ui, (yes, is_allowed): (&str, bool), no: Option<&str>, cancel: &str) -> Option<Reply> {
    ui.add_space(8.0);
    // Enter on a button that has the focus is meant for that button.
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

/// The one text field of a dialog, which keeps the focus. It takes up `selection`, which counts characters.
fn main_field(ui: &mut Ui, label: &str, text: &mut String, selection: &mut Option<[usize; 2]>) -> egui::Response {
    let mut output = TextEdit::singleline(text).desired_width(f32::INFINITY).margin(5.0).return_key(None).show(ui);
    let response = output.response.response;
    response.widget_info(|| WidgetInfo::labeled(Role::TextInput, true, label));
    if let Some([start, end]) = selection.take_if(|_| response.has_focus()) {
        output.state.cursor.set_char_range(Some(CCursorRange::two(CCursor::new(start), CCursor::new(end))));
        output.state.store(ui, response.id);
    }
    if selection.is_some() || ui.memory(|memory| memory.focused().is_none()) {
        response.request_focus();
        ui.request_repaint();
    }
    response
}
