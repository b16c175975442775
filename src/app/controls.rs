//! Buttons and menu entries that stand for actions.

use egui::{Button, Role, Ui, WidgetInfo, vec2};

use super::action::{ACTIONS, Action};

/// Whether an action can be done now, and whether it is switched on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ActionState {
    Unavailable,
    Ready,
    Switch(bool),
}

/// Collects what is chosen during one frame.
pub(super) struct Controls {
    states: Vec<ActionState>,
    pub(super) chosen: Vec<Action>,
}

impl Controls {
    pub(super) fn new(state_of: impl Fn(Action) -> ActionState) -> Self {
        Self { states: ACTIONS.iter().map(|description| state_of(description.action)).collect(), chosen: Vec::new() }
    }

    pub(super) fn buttons<const N: usize>(&mut self, ui: &mut Ui, actions: [Action; N]) {
        for action in actions {
            let button = Button::new(action.description().label)
                .selected(self.states[action as usize] == ActionState::Switch(true));
            self.add(ui, action, button);
        }
    }

    /// A small button that shows a sign in place of the label.
    pub(super) fn sign(&mut self, ui: &mut Ui, action: Action, sign: &str) {
        self.add(ui, action, Button::new(sign).min_size(vec2(ui.spacing().interact_size.y, 0.0)));
    }

    /// The cross that folds a panel away.
    pub(super) fn close(&mut self, ui: &mut Ui, action: Action) {
        let response = ui.add(Button::new("×").frame_when_inactive(false));
        response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Fold away"));
        if response.on_hover_text(format!("Fold away  ({})", action.description().key_name(ui))).clicked() {
            self.chosen.push(action);
        }
    }

    pub(super) fn add(&mut self, ui: &mut Ui, action: Action, button: Button) {
        let (description, is_enabled) =
            (action.description(), self.states[action as usize] != ActionState::Unavailable);
        let response = ui.add_enabled(is_enabled, button);
        response.widget_info(|| WidgetInfo::labeled(Role::Button, is_enabled, description.label));
        if response.on_hover_text(format!("{}  ({})", description.help, description.key_name(ui))).clicked() {
            self.chosen.push(action);
        }
    }

    pub(super) fn entry(&mut self, ui: &mut Ui, action: Action) {
        let description = action.description();
        let tick = if self.states[action as usize] == ActionState::Switch(true) { "  •" } else { "" };
        self.add(
            ui,
            action,
            Button::new(format!("{}{tick}", description.label)).shortcut_text(description.key_name(ui)),
        );
    }
}
