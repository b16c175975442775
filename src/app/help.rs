//! The list of keys.

use egui::{Align2, Grid, RichText, Ui, Window};

use super::action::ACTIONS;
use super::theme;

const GESTURES: [(&str, &str); 2] = [("Drag, arrows, WASD", "Pan"), ("Wheel, pinch", "Zoom about the cursor")];

pub(super) fn show(ui: &Ui, is_open: &mut bool) {
    let gestures = GESTURES.map(|(gesture, help)| (gesture.to_owned(), help));
    let lines = gestures.into_iter().chain(ACTIONS.iter().map(|action| (action.key_name(ui), action.help)));
    Window::new("Keys").open(is_open).collapsible(false).resizable(false).anchor(Align2::CENTER_CENTER, [0.0; 2]).show(
        ui,
        |ui| {
            Grid::new("keys").spacing([24.0, 5.0]).show(ui, |ui| {
                for (key, help) in lines {
                    ui.label(RichText::new(key).color(theme::ACCENT));
                    ui.label(help);
                    ui.end_row();
                }
            });
        },
    );
}
