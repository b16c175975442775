//! Asks for a number of generations.

use egui::Ui;

use super::common::{Reply, main_field, replies};
use crate::app::text::error_label;
use crate::document::SeekTarget;
use crate::error::Result;
use crate::numbers::{abridged, parse_count};

#[derive(Clone, Copy)]
pub(crate) enum CountKind {
    Ahead,
    Generation,
}

pub(crate) struct CountDialog {
    count: CountKind,
    text: String,
}

impl CountDialog {
    pub(crate) fn new(count: CountKind) -> Self {
        Self { count, text: String::new() }
    }

    pub(crate) fn target(&self) -> Result<SeekTarget> {
        parse_count(&self.text).map(match self.count {
            CountKind::Ahead => SeekTarget::Ahead,
            CountKind::Generation => SeekTarget::Generation,
        })
    }

    pub(in crate::app) fn show(&mut self, ui: &mut Ui) -> Option<Reply> {
        let (title, verb) = match self.count {
            CountKind::Ahead => ("Advance by how many generations?", "Advance"),
            CountKind::Generation => ("Go to which generation?", "Go"),
        };
        ui.heading(title);
        main_field(ui, "Generations", &mut self.text, &mut None);
        let count = parse_count(&self.text);
        match &count {
            _ if self.text.trim().is_empty() => ui.weak("Such as 1000, 1e12 or 2^200"),
            Ok(count) => ui.weak(abridged(count.clone())),
            Err(error) => error_label(ui, error),
        };
        replies(ui, (verb, count.is_ok()), None, "Cancel")
    }
}
