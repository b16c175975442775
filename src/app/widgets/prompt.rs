//! A dialog that asks for a few lines of text, and shows how it understands them as they are typed.

use egui::Ui;

use super::modal::{Reply, field, main_field, replies, select_text};
use super::text::error_label;
use crate::error::Result;

/// Parses a prompt's fields. It returns the answer, and a line that tells the user how the fields were understood.
type ReadFields<T> = Box<dyn Fn(&[&str]) -> Result<(T, String)>>;

/// The fixed texts of a prompt.
pub(crate) struct PromptWording {
    pub(crate) title: &'static str,
    /// The word on the main button.
    pub(crate) verb: &'static str,
    /// Advice under the fields, which is shown until there is a summary or an error to show instead.
    pub(crate) hint: &'static str,
}

pub(crate) struct Prompt<T> {
    wording: PromptWording,
    /// The label and the text of each field.
    fields: Vec<(&'static str, String)>,
    read: ReadFields<T>,
    /// The characters to select in the first field once it has the focus.
    selection: Option<[usize; 2]>,
}

impl<T> Prompt<T> {
    pub(crate) fn new<const N: usize>(
        wording: PromptWording,
        fields: [(&'static str, String); N],
        read: impl Fn([&str; N]) -> Result<(T, String)> + 'static,
    ) -> Self {
        let read = Box::new(move |texts: &[&str]| read(std::array::from_fn(|at| texts[at])));
        Self { wording, selection: Some([0, fields[0].1.chars().count()]), fields: fields.into(), read }
    }

    pub(crate) fn answer(&self) -> Result<(T, String)> {
        (self.read)(&self.fields.iter().map(|(_, text)| text.trim()).collect::<Vec<_>>())
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) -> Option<Reply> {
        ui.heading(self.wording.title);
        let count = self.fields.len();
        ui.columns(count, |columns| {
            for (nth, (ui, (label, text))) in columns.iter_mut().zip(&mut self.fields).enumerate() {
                if count > 1 {
                    ui.weak(*label);
                }
                let response = match nth {
                    0 => main_field(ui, label, text, &mut self.selection),
                    _ => field(ui, label, text),
                };
                if response.gained_focus() && !response.hovered() {
                    select_text(ui, response.id, [0, text.chars().count()]);
                }
            }
        });
        let (answer, is_filled_in) = (self.answer(), self.fields.iter().all(|(_, text)| !text.trim().is_empty()));
        match &answer {
            Ok((_, summary)) if is_filled_in && !summary.is_empty() => ui.weak(summary),
            Err(error) if is_filled_in => error_label(ui, error),
            _ => ui.weak(self.wording.hint),
        };
        replies(ui, self.wording.verb, is_filled_in && answer.is_ok(), None, "Cancel")
    }
}
