//! Messages that are shown over the canvas. An error stays until it is dismissed, and other messages fade by
//! themselves.

use std::fmt::Display;
use std::time::Duration;

use egui::{Align2, Area, Color32, Frame, Id, Label, Margin, Rect, RichText, Ui, vec2};

use super::wording;
use crate::app::travel::minimap;
use crate::app::widgets::text::elided;
use crate::app::widgets::theme;
use crate::error::{Error, Result};
use crate::platform::Instant;

/// When there are more notices than this, the oldest are dropped.
const MOST_NOTICES: usize = 4;

struct Notice {
    text: String,
    /// The time at which the notice fades, or `None` for an error or warning, which stays.
    until: Option<Instant>,
    /// Whether the notice is about the current world, and so is dropped when another world replaces that one.
    is_about_world: bool,
}

#[derive(Default)]
pub(crate) struct Notices {
    shown: Vec<Notice>,
    has_changed: bool,
}

impl Notices {
    /// Shows a message that fades once there has been time to read it.
    pub(crate) fn tell(&mut self, text: impl Display) {
        let text = elided(&text.to_string()).into_owned();
        let reading_time = Duration::from_millis(3500 + 70 * text.len() as u64);
        self.add(text, Some(Instant::now() + reading_time));
    }

    /// Like [`Self::tell`], for a message that is not about a world, and so stays when another world is opened.
    pub(crate) fn tell_across_worlds(&mut self, text: impl Display) {
        self.tell(text);
        self.shown.last_mut().into_iter().for_each(|notice| notice.is_about_world = false);
    }

    /// Like [`Self::warn`], for a warning that is not about a world, and so stays when another world is opened.
    pub(crate) fn warn_across_worlds(&mut self, text: impl Display) {
        self.warn(text);
        self.shown.last_mut().into_iter().for_each(|notice| notice.is_about_world = false);
    }

    /// Announces the new value of a setting. `choices` has the messages for all of the setting's values, and any of
    /// them that is still showing is removed, so that cycling through the values does not pile up notices.
    pub(crate) fn tell_choice(&mut self, text: &str, choices: &[&str]) {
        self.shown.retain(|notice| !choices.contains(&notice.text.as_str()));
        self.tell(text);
    }

    /// Shows a warning, which stays until the user dismisses it.
    pub(crate) fn warn(&mut self, text: impl Display) {
        self.add(elided(&text.to_string()).into_owned(), None);
    }

    pub(crate) fn fail(&mut self, error: &Error) {
        self.warn(wording::of_error(error));
    }

    /// Returns the value of `outcome`. If `outcome` is an error, shows it to the user and returns `None`.
    pub(crate) fn checked<T>(&mut self, outcome: Result<T>) -> Option<T> {
        outcome.map_err(|error| self.fail(&error)).ok()
    }

    fn add(&mut self, text: String, until: Option<Instant>) {
        self.shown.retain(|notice| notice.text != text);
        self.has_changed = true;
        self.shown.push(Notice { text, until, is_about_world: true });
        self.shown.drain(..self.shown.len().saturating_sub(MOST_NOTICES));
    }

    /// Drops the notices about the current world, which is being replaced.
    pub(crate) fn forget_world(&mut self) {
        self.shown.retain(|notice| !notice.is_about_world);
    }

    /// Dismisses all errors and warnings. Returns whether there were any.
    pub(crate) fn dismiss_errors(&mut self) -> bool {
        self.shown.extract_if(.., |notice| notice.until.is_none()).count() > 0
    }

    /// Draws the notices over the `canvas`. The `busy` callback draws the progress cards of running jobs, above the
    /// errors.
    pub(crate) fn show(&mut self, ui: &Ui, canvas: Rect, busy: impl FnOnce(&mut Ui)) {
        let now = Instant::now();
        // egui places an area by the size that it had in the frame before, so any change needs another frame.
        let have_faded = self.shown.extract_if(.., |notice| notice.until.is_some_and(|until| until <= now)).count() > 0;
        if std::mem::take(&mut self.has_changed) || have_faded {
            ui.request_repaint();
        }
        let area = Area::new(Id::unique("notices"))
            .pivot(Align2::LEFT_BOTTOM)
            .fixed_pos(canvas.left_bottom() + vec2(12.0, -12.0));
        // Fading notices take no clicks, so that the cells under them can still be edited.
        area.interactable(false).show(ui, |ui| {
            let beside = if theme::is_narrow(ui) { 0.0 } else { minimap::SIZE.x + 16.0 };
            ui.set_max_width((canvas.width() - beside - 24.0).clamp(200.0, 640.0));
            for notice in self.shown.iter().filter(|notice| notice.until.is_some()) {
                notice.until.iter().for_each(|until| ui.request_repaint_after(*until - now));
                card(ui).show(ui, |ui| ui.add(Label::new(&notice.text).wrap()));
            }
        });
        let area =
            Area::new(Id::unique("errors")).pivot(Align2::CENTER_TOP).fixed_pos(canvas.center_top() + vec2(0.0, 10.0));
        area.order(egui::Order::Foreground).show(ui, |ui| {
            ui.set_max_width((canvas.width() - 60.0).clamp(100.0, 760.0));
            busy(ui);
            self.shown.retain(|notice| notice.until.is_some() || !show_error(ui, &notice.text));
        });
    }
}

/// The frame that notices and progress bars are drawn in.
pub(crate) fn card(ui: &Ui) -> Frame {
    Frame::popup(ui.style()).inner_margin(Margin::symmetric(12, 7))
}

/// Draws one error with its Dismiss button. Returns whether the button was clicked.
fn show_error(ui: &mut Ui, text: &str) -> bool {
    let row = |ui: &mut Ui| {
        let is_dismissed = ui.button("Dismiss").clicked();
        ui.add(Label::new(RichText::new(text).color(Color32::WHITE)).wrap());
        is_dismissed
    };
    card(ui).fill(theme::ALARM).show(ui, |ui| ui.horizontal(row).inner).inner
}
