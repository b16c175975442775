//! Shows how far a job has got.

use std::time::Duration;

use egui::{ProgressBar, Ui};

use super::job::Job;
use super::notices::card;

const UNNOTICED: Duration = Duration::from_millis(300);

/// Shows work that has lasted long enough to be noticed, and drops it if the user gives up.
pub(super) fn show_card<T: Send + 'static>(place: &mut Option<Job<T>>, ui: &mut Ui, caption: &str, can_cancel: bool) {
    place.take_if(|job| {
        ui.request_repaint_after(UNNOTICED);
        let row = |ui: &mut Ui| {
            ui.label(caption);
            show_bar(job, ui, can_cancel)
        };
        job.elapsed() >= UNNOTICED && card(ui).show(ui, |ui| ui.horizontal(row).inner).inner
    });
}

/// The same in a row of a panel. Returns whether anything is shown.
pub(super) fn show_in_row<T: Send + 'static>(place: &mut Option<Job<T>>, ui: &mut Ui) -> bool {
    let Some(is_noticed) = place.as_ref().map(|job| job.elapsed() >= UNNOTICED) else { return false };
    ui.request_repaint_after(UNNOTICED);
    place.take_if(|job| is_noticed && show_bar(job, ui, true));
    is_noticed
}

/// A bar, or a spinner where the end is not in sight. Returns whether the user has given up.
pub(super) fn show_bar<T: Send + 'static>(job: &Job<T>, ui: &mut Ui, can_cancel: bool) -> bool {
    match job.progress() {
        Some(share) => ui.add(ProgressBar::new(share).desired_width(150.0)),
        None => ui.spinner(),
    };
    ui.request_repaint_after(Duration::from_millis(100));
    can_cancel && ui.button("Give up").clicked()
}
