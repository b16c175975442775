//! The dialog that asks before a link or a pasted address may download its pattern, or a pattern its rule.

use egui::Ui;

use crate::app::widgets::modal::{Reply, replies, show_modal};

/// Shows `question`, which names the pattern or the rule, and its server. Returns the reply once there is one.
pub(super) fn show(ui: &Ui, question: &str) -> Option<Reply> {
    const TITLE: &str = "This pattern needs a download";
    show_modal(ui, TITLE, false, |ui| {
        ui.heading(TITLE);
        ui.label(question);
        ui.weak("That server will see your request, as it does when you visit a page.");
        replies(ui, "Download", true, None, "Cancel")
    })
}
