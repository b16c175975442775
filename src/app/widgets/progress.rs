//! Shows how far a job has got.

use std::time::Duration;

use egui::{ProgressBar, Ui};

use crate::app::session::job::Job;
use crate::app::session::notices::card;

const UNNOTICED: Duration = Duration::from_millis(300);

/// Shows work that has lasted long enough to be noticed, and drops it if the user gives up.
pub(crate) fn show_card<T: Send + 'static>(place: &mut Option<Job<T>>, ui: &mut Ui, caption: &str, can_cancel: bool) {
    place.take_if(|job| is_noticed(job, ui) && card(ui).show(ui, |ui| show_row(job, ui, caption, can_cancel)).inner);
}

/// The same in a row of a panel.
pub(crate) fn show_in_row<T: Send + 'static>(place: &mut Option<Job<T>>, ui: &mut Ui, caption: &str) {
    place.take_if(|job| is_noticed(job, ui) && show_row(job, ui, caption, true));
}

fn is_noticed<T: Send + 'static>(job: &Job<T>, ui: &Ui) -> bool {
    ui.request_repaint_after(UNNOTICED);
    job.elapsed() >= UNNOTICED
}

fn show_row<T: Send + 'static>(job: &Job<T>, ui: &mut Ui, caption: &str, can_cancel: bool) -> bool {
    let row = |ui: &mut Ui| {
        ui.label(caption);
        show_bar(job, ui, can_cancel)
    };
    ui.horizontal(row).inner
}

/// A bar, or a spinner where the end is not in sight. Returns whether the user has given up.
pub(crate) fn show_bar<T: Send + 'static>(job: &Job<T>, ui: &mut Ui, can_cancel: bool) -> bool {
    match job.progress() {
        Some(share) => ui.add(ProgressBar::new(share).desired_width(120.0)),
        None => ui.spinner(),
    };
    ui.request_repaint_after(Duration::from_millis(100));
    can_cancel && ui.button("Give up").clicked()
}
