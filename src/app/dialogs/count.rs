//! Asks for a number of generations.

use egui::Ui;

use super::{Reply, main_field, replies};
use crate::app::theme;
use crate::error::Result;
use crate::numbers::{abridged, parse_count};
use crate::playback::Target;

#[derive(Clone, Copy)]
pub(crate) enum Count {
    Ahead,
    Generation,
}

pub(crate) struct CountDialog {
    count: Count,
    text: String,
}

impl CountDialog {
    pub(crate) fn new(count: Count) -> Self {
        Self { count, text: String::new() }
    }

    pub(crate) fn target(&self) -> Result<Target> {
        parse_count(&self.text).map(match self.count {
            Count::Ahead => Target::Ahead,
            Count::Generation => Target::Generation,
        })
    }

    pub(in crate::app) fn show(&mut self, ui: &mut Ui) -> Option<Reply> {
        let (title, verb) = match self.count {
            Count::Ahead => ("Advance by how many generations?", "Advance"),
            Count::Generation => ("Go to which generation?", "Go"),
        };
        ui.heading(title);
        main_field(ui, "Generations", &mut self.text, &mut None);
        let count = parse_count(&self.text);
        match &count {
            _ if self.text.trim().is_empty() => ui.weak("Such as 1000, 1e12 or 2^200"),
            Ok(count) => ui.weak(abridged(count.clone())),
            Err(error) => theme::complain(ui, error),
        };
        replies(ui, (verb, count.is_ok()), None, "Cancel")
    }
}
