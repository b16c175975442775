//! Lists every action, from the table and from the panels, and finds actions by their menu or their name.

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

    /// The name under which `settings.json` holds the action's keys, such as `run_or_stop` or `census_panel`.
    pub(super) fn name(self) -> String {
        if let Self::TogglePanel(panel) = self {
            return format!("{}_panel", panel.name);
        }
        let mut name = String::new();
        for letter in format!("{self:?}").chars() {
            name.extend((letter.is_uppercase() && !name.is_empty()).then_some('_'));
            name.push(letter.to_ascii_lowercase());
        }
        name
    }

    /// The action with this [`Self::name`], even if this build does not offer it.
    pub(super) fn named(name: &str) -> Option<Self> {
        all().find(|action| action.name() == name)
    }
}

impl Menu {
    pub(crate) fn actions(self) -> impl Iterator<Item = Action> {
        Action::offered().into_iter().filter(move |action| action.description().menu == self)
    }
}

#[test]
fn no_two_actions_share_a_key_a_label_or_a_name() {
    for (nth, action) in all().enumerate() {
        for other in all().take(nth) {
            let [own, others] = [action, other].map(Action::description);
            assert_ne!(action.name(), other.name());
            assert_ne!(own.label, others.label);
            let shared = own.keys.iter().find(|key| others.keys.contains(key));
            assert!(shared.is_none(), "{} and {} share the key {shared:?}", own.label, others.label);
        }
    }
}

#[test]
fn every_name_that_settings_may_hold_is_still_an_action() {
    for name in include_str!("../../../tests/saved/action-names.txt").split_whitespace() {
        assert!(Action::named(name).is_some(), "users' keys are stored under {name}");
    }
}
