//! A button for each action.

use egui::{Button, Label, RichText, Sense, Ui, vec2};

use super::action::Action;
use super::theme;
use crate::playback::{Speed, Status};

const HEIGHT: f32 = 26.0;
const GAP: f32 = 16.0;

/// Returns the actions whose buttons were clicked.
pub(super) fn show(ui: &mut Ui, status: &Status, speed: Speed) -> Vec<Action> {
    let mut bar = Toolbar { clicked: Vec::new() };
    ui.spacing_mut().interact_size.y = HEIGHT;
    ui.horizontal_wrapped(|ui| {
        let label = RichText::new(if status.is_running { "Stop" } else { Action::RunOrStop.description().label })
            .color(theme::ON_ACCENT);
        bar.add(ui, Action::RunOrStop, Button::new(label).fill(theme::ACCENT).min_size(vec2(72.0, HEIGHT)), true);
        bar.buttons(ui, [Action::Step, Action::BigStep]);
        bar.add(
            ui,
            Action::Cancel,
            Button::new(Action::Cancel.description().label),
            status.goal.is_some() || status.is_running,
        );
        bar.buttons(ui, [Action::Reset]);
        heading(ui, "Speed");
        bar.buttons(ui, [Action::Slower]);
        ui.add_sized([100.0, HEIGHT], Label::new(speed.to_string()))
            .on_hover_text("Generations; there are 60 frames a second");
        bar.buttons(ui, [Action::Faster]);
        heading(ui, "Zoom");
        bar.buttons(ui, [Action::ZoomOut, Action::ZoomIn, Action::Fit]);
        ui.add_space(GAP);
        bar.buttons(ui, [Action::Help]);
    });
    bar.clicked
}

fn heading(ui: &mut Ui, text: &str) {
    ui.add_space(GAP);
    ui.weak(text);
}

struct Toolbar {
    clicked: Vec<Action>,
}

impl Toolbar {
    fn buttons<const N: usize>(&mut self, ui: &mut Ui, actions: [Action; N]) {
        for action in actions {
            self.add(ui, action, Button::new(action.description().label).min_size(vec2(HEIGHT + 2.0, HEIGHT)), true);
        }
    }

    fn add(&mut self, ui: &mut Ui, action: Action, button: Button, is_enabled: bool) {
        let description = action.description();
        // A button that could take the focus would also take Tab, Space and Enter.
        let response = ui.add_enabled(is_enabled, button.sense(Sense::CLICK));
        if response.on_hover_text(format!("{}  ({})", description.help, description.key_name(ui))).clicked() {
            self.clicked.push(action);
        }
    }
}
