//! The dialog that names a bookmark, and asks whether it is to keep a generation and a speed.

use egui::Ui;
use num_bigint::BigUint;

use crate::app::widgets::modal::{Reply, main_field, replies};
use crate::document::{Speed, Status};
use crate::format::Bookmark;
use crate::numbers::abridged;

pub(crate) struct BookmarkForm {
    pub(crate) bookmark: Bookmark,
    /// The index of the comment that stores the bookmark, or `None` for a new bookmark.
    pub(crate) comment: Option<usize>,
    /// The generation that the form offers to keep: the bookmark's own, or else the present one.
    generation: BigUint,
    /// The speed that the form offers to keep, in generations a second.
    speed: f64,
    /// The characters to select in the name once its field has the focus.
    selection: Option<[usize; 2]>,
}

impl BookmarkForm {
    pub(crate) fn new(bookmark: Bookmark, comment: Option<usize>, status: &Status) -> Self {
        Self {
            generation: bookmark.generation.as_ref().unwrap_or(&status.frame.generation).clone(),
            speed: bookmark.speed.unwrap_or(status.speed.rate()),
            selection: Some([0, bookmark.name.chars().count()]),
            bookmark,
            comment,
        }
    }

    pub(crate) fn show(&mut self, ui: &mut Ui) -> Option<Reply> {
        let Bookmark { name, generation, speed, .. } = &mut self.bookmark;
        ui.heading("What is this view called?");
        main_field(ui, "Bookmark", name, &mut self.selection);
        offer(ui, &format!("Keep the generation, {}", abridged(self.generation.clone())), generation, &self.generation);
        offer(ui, &format!("Keep the speed, {}", Speed::new(self.speed)), speed, &self.speed);
        ui.weak("It is saved in the file, as a comment");
        replies(ui, if self.comment.is_some() { "Change" } else { "Add" }, !name.trim().is_empty(), None, "Cancel")
    }
}

/// Shows a checkbox that sets `kept` to `value` or to `None`.
fn offer<T: Clone>(ui: &mut Ui, label: &str, kept: &mut Option<T>, value: &T) {
    let mut keeps = kept.is_some();
    ui.checkbox(&mut keeps, label);
    *kept = keeps.then(|| value.clone());
}
