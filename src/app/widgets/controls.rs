//! Buttons and menu entries that stand for actions.

use egui::{Button, Response, RichText, Ui};
use lucide_icons::Icon;

use super::icons;
use super::icons::ListRow;
use crate::app::actions::table::Action;

/// Whether an action is enabled, and whether it is switched on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ActionState {
    Unavailable,
    Ready,
    /// An enabled action that toggles something, with whether that is on.
    Switch(bool),
}

/// Draws the buttons and menu entries of one frame, and collects the actions that the user chooses with them.
pub(crate) struct Controls {
    states: Vec<(Action, ActionState)>,
    pub(crate) chosen: Vec<Action>,
}

impl Controls {
    /// Starts a frame. `states` must have the state of every action in [`Action::offered`].
    pub(crate) fn new(states: Vec<(Action, ActionState)>) -> Self {
        Self { states, chosen: Vec::new() }
    }

    pub(crate) fn state(&self, action: Action) -> ActionState {
        self.states.iter().find(|(own, _)| *own == action).map_or(ActionState::Unavailable, |&(_, state)| state)
    }

    /// Whether the action is switched on, or `None` if it is not a switch.
    fn is_on(&self, action: Action) -> Option<bool> {
        if let ActionState::Switch(is_on) = self.state(action) { Some(is_on) } else { None }
    }

    pub(crate) fn buttons<const N: usize>(&mut self, ui: &mut Ui, actions: [Action; N]) {
        actions.into_iter().for_each(|action| self.worded(ui, action, action.description().label));
    }

    /// A button for an action, with `words` on it instead of the action's label.
    pub(crate) fn worded(&mut self, ui: &mut Ui, action: Action, words: &str) {
        let button = Button::new(words).selected(self.is_on(action) == Some(true));
        self.add(ui, action, |ui| ui.add(button));
    }

    pub(crate) fn icons(&mut self, ui: &mut Ui, actions: impl IntoIterator<Item = Action>) {
        for action in actions.into_iter().filter(|action| action.is_offered()) {
            let (description, is_on) = (action.description(), self.is_on(action));
            self.add(ui, action, |ui| icons::button(ui, description.icon, description.label, is_on));
        }
    }

    /// Draws the cross that closes a panel by performing `action`.
    pub(crate) fn close(&mut self, ui: &mut Ui, action: Action) {
        let tooltip = |ui: &mut Ui| name_with_key(ui, "Fold away", action);
        if icons::button(ui, Icon::X, "Fold away", None).on_hover_ui(tooltip).clicked() {
            self.chosen.push(action);
        }
    }

    /// Draws any widget as the button of an action, with the action's tooltip and enabled state.
    pub(crate) fn add(&mut self, ui: &mut Ui, action: Action, widget: impl FnOnce(&mut Ui) -> Response) {
        let description = action.description();
        let tooltip = |ui: &mut Ui| {
            name_with_key(ui, action.title(), action);
            if description.help != description.label {
                ui.weak(description.help);
            }
        };
        let response = ui.add_enabled(self.state(action) != ActionState::Unavailable, widget);
        if response.on_hover_ui(tooltip).on_disabled_hover_ui(tooltip).clicked() {
            self.chosen.push(action);
        }
    }

    /// Draws a menu entry for each action. A switch that is on has a tick in place of its icon.
    pub(crate) fn entries(&mut self, ui: &mut Ui, actions: impl IntoIterator<Item = Action>) {
        for action in actions.into_iter().filter(|action| action.is_offered()) {
            let (description, is_on) = (action.description(), self.is_on(action));
            let icon = Some(if is_on == Some(true) { Icon::Check } else { description.icon });
            let row = ListRow { icon, label: description.label, remark: &action.key_name(ui), is_chosen: false };
            let response = ui.add_enabled(self.state(action) != ActionState::Unavailable, row);
            icons::describe(&response, description.label, is_on);
            if response.clicked() {
                self.chosen.push(action);
            }
        }
    }
}

/// Draws a line of a tooltip: `name`, and then the key that is in force for `action`.
pub(crate) fn name_with_key(ui: &mut Ui, name: &str, action: Action) {
    ui.horizontal(|ui| {
        ui.strong(name);
        ui.label(RichText::new(action.key_name(ui)).color(ui.visuals().hyperlink_color));
    });
}

/// Gives a menu its width and spacing.
pub(crate) fn style_menu(ui: &mut Ui) {
    ui.set_width(250.0);
    let spacing = ui.spacing_mut();
    (spacing.item_spacing.y, spacing.button_padding.x, spacing.interact_size.y) = (1.0, 6.0, icons::ROW_HEIGHT);
}

/// Draws a menu entry that does not stand for an action. Returns whether it was clicked.
pub(crate) fn menu_item(ui: &mut Ui, icon: Option<Icon>, label: &str) -> bool {
    ui.add(ListRow { icon, label, remark: "", is_chosen: false }).clicked()
}

pub(crate) fn submenu(ui: &mut Ui, icon: Icon, label: &str, contents: impl FnOnce(&mut Ui)) {
    let response = ui.add(ListRow { icon: Some(icon), label, remark: "", is_chosen: false });
    let arrow = response.rect.right_center() - egui::vec2(11.0, 0.0);
    icons::paint_sized(ui, arrow, Icon::ChevronRight, 13.0, ui.visuals().weak_text_color());
    egui::containers::menu::SubMenu::new().show(ui, &response, |ui| {
        style_menu(ui);
        contents(ui);
    });
}
