//! Lists every action, from the table and from the panels, and finds actions by their menu or their key.

use egui::{Event, InputState, Key, KeyboardShortcut};

use super::keys::held_for_shortcut;
use super::table::{Action, Menu, TABLE};
use crate::app::panels::PANELS;

fn all() -> impl Iterator<Item = Action> {
    TABLE.iter().copied().chain(PANELS.iter().map(|panel| panel.toggle()))
}

impl Action {
    /// Every action that exists in this build, for a desktop or for a browser, in the order of the menus.
    pub(crate) fn offered() -> Vec<Self> {
        let mut actions: Vec<_> = all().filter(|action| action.is_offered()).collect();
        actions.sort_by_key(|action| (action.description().menu as u8, action.description().group));
        actions
    }

    /// The action whose shortcut the event presses, if any.
    pub(super) fn of_event(event: &Event) -> Option<Self> {
        let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
        let shortcut = KeyboardShortcut::new(held_for_shortcut(modifiers)?, key);
        let action = all().find(|action| action.description().keys.contains(&shortcut) && action.is_offered())?;
        let switches_windows = modifiers.alt && key == Key::Tab;
        (!switches_windows && (action.repeats() || !repeat)).then_some(action)
    }

    /// The actions whose shortcuts were pressed since the last frame, in order.
    pub(crate) fn typed(input: &InputState) -> Vec<Self> {
        input.events.iter().filter_map(Self::of_event).collect()
    }
}

impl Menu {
    pub(crate) fn actions(self) -> impl Iterator<Item = Action> {
        Action::offered().into_iter().filter(move |action| action.description().menu == self)
    }
}

#[test]
fn no_two_actions_share_a_key_a_label_or_a_panel_name() {
    for (nth, action) in all().enumerate() {
        for other in all().take(nth) {
            let [own, others] = [action, other].map(Action::description);
            assert!(action != other, "two panels have the same name: {} and {}", own.label, others.label);
            assert_ne!(own.label, others.label);
            let shared = own.keys.iter().find(|key| others.keys.contains(key));
            assert!(shared.is_none(), "{} and {} share the key {shared:?}", own.label, others.label);
        }
    }
}
