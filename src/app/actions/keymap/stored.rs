//! Reads and writes the user's changes to the keys, which `settings.json` holds under `keys`:
//!
//! ```json
//! "keys": { "step": ["Space", "Ctrl+Right"], "nudge_right": [] }
//! ```
//!
//! Only the actions that differ from their defaults are listed. An entry that cannot be used is reported and left in
//! the file, because a later release may have written it.

use egui::KeyboardShortcut;
use serde_json::{Map, Value};

use super::{Keymap, fixed_owner, refusal};
use crate::app::actions::keys;
use crate::app::actions::table::Action;
use crate::error::quoted;

impl Keymap {
    /// Applies the stored changes to the defaults. A stored key is taken from the action that has it by default, so a
    /// default that a later release adds never displaces the user's choice.
    pub(crate) fn read(stored: &Value) -> Self {
        let mut keymap = Self { source: stored.clone(), ..Self::default() };
        if !stored.is_object() && !stored.is_null() {
            keymap.problems.push("\"keys\" must map the names of actions to lists of keys".into());
        }
        let mut changed = Vec::new();
        for (name, entry) in stored.as_object().into_iter().flatten() {
            match Action::named(name) {
                None => keymap.problems.push(format!("there is no action {}", quoted(name))),
                Some(action) if action.is_offered() => {
                    changed.extend(keymap.read_entry(action, entry, &changed).then_some(action))
                }
                Some(_) => {}
            }
        }
        keymap
    }

    /// Gives an action the usable keys in its entry. `changed` has the actions whose entries have been applied already.
    /// Returns false, and leaves the action as it was, if the entry lists keys but none can be used.
    fn read_entry(&mut self, action: Action, entry: &Value, changed: &[Action]) -> bool {
        let listed = entry.as_array().map_or(std::slice::from_ref(entry), Vec::as_slice);
        let mut shortcuts = Vec::new();
        for value in listed {
            match self.usable(action, value, changed) {
                Ok(shortcut) => shortcuts.push(shortcut),
                Err(reason) => {
                    let text = value.as_str().map_or_else(|| value.to_string(), String::from);
                    self.problems.push(format!("{} cannot have {}, because {reason}", action.name(), quoted(&text)));
                }
            }
        }
        let is_applied = listed.is_empty() || !shortcuts.is_empty();
        if is_applied {
            shortcuts.extend(action.description().keys.iter().filter(|&&own| fixed_owner(own).is_some()));
            self.assign(action, &shortcuts);
        }
        is_applied
    }

    fn usable(&self, action: Action, value: &Value, changed: &[Action]) -> Result<KeyboardShortcut, String> {
        let shortcut = value.as_str().and_then(keys::parse).ok_or("that is not the name of a key")?;
        let rival = self.owner(shortcut).filter(|owner| changed.contains(owner));
        let reason = refusal(action, shortcut).or(rival.map(|owner| format!("{} has it", owner.name())));
        reason.map_or(Ok(shortcut), Err)
    }

    /// A notice that lists the stored entries which could not be used, or `None` if all could.
    pub(crate) fn warning(&self) -> Option<String> {
        const MOST_LISTED: usize = 3;
        let listed = self.problems.iter().take(MOST_LISTED).cloned();
        let others = self.problems.len().checked_sub(MOST_LISTED).filter(|&count| count > 0);
        let problems: Vec<_> = listed.chain(others.map(|count| format!("and {count} more"))).collect();
        (!problems.is_empty()).then(|| format!("Some keys in the settings are ignored: {}", problems.join("; ")))
    }

    /// The value to store once `action` has exactly these shortcuts. Entries of actions that do not change are kept as
    /// they are.
    pub(super) fn stored_with(&self, action: Action, shortcuts: &[KeyboardShortcut]) -> Value {
        let (mut after, mut entries) = (self.clone(), self.source.as_object().cloned().unwrap_or_else(Map::new));
        after.assign(action, shortcuts);
        for own in Action::offered() {
            if own != action && after.shortcuts(own) == self.shortcuts(own) {
                continue;
            }
            match after.is_default(own) {
                true => entries.remove(&own.name()),
                false => entries.insert(own.name(), after.shortcuts(own).iter().copied().map(keys::spelling).collect()),
            };
        }
        entries.into()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn spelt(keymap: &Keymap, action: Action) -> Vec<String> {
        keymap.shortcuts(action).iter().copied().map(keys::spelling).collect()
    }

    #[test]
    fn a_stored_key_is_taken_from_the_action_that_has_it_by_default() {
        let keymap = Keymap::read(&json!({"select_all": "a", "census_panel": ["Space", "space"], "fit": []}));
        assert_eq!(keymap.warning(), None);
        assert_eq!(spelt(&keymap, Action::SelectAll), ["A"]);
        assert_eq!(spelt(&keymap, Action::PanLeft), ["Left"]);
        assert_eq!(spelt(&keymap, Action::named("census_panel").unwrap()), ["Space"]);
        assert!(keymap.shortcuts(Action::Step).is_empty() && keymap.shortcuts(Action::Fit).is_empty());
    }

    #[test]
    fn each_bad_entry_is_reported_and_the_others_still_apply() {
        let keymap = Keymap::read(&json!({
            "back": ["F20", "Hyper+B"], "cancel": [], "fit": 7, "reset": ["Escape"], "step": ["F20", "F21"],
            "teleport": ["F22"], "undo": ["Ctrl+0"],
        }));
        let expected = [
            "back cannot have \"Hyper+B\", because that is not the name of a key",
            "fit cannot have \"7\", because that is not the name of a key",
            "reset cannot have \"Escape\", because it always means Cancel",
            "step cannot have \"F20\", because back has it",
            "there is no action \"teleport\"",
            "undo cannot have \"Ctrl+0\", because it changes the size of the interface",
        ];
        assert_eq!(keymap.problems, expected);
        assert!(keymap.warning().unwrap().ends_with("Cancel; and 3 more"));
        assert_eq!([Action::Back, Action::Step].map(|action| spelt(&keymap, action)), [["F20"], ["F21"]]);
        assert!([Action::Cancel, Action::Fit, Action::Reset, Action::Undo].iter().all(|&own| keymap.is_default(own)));
        assert!(Keymap::read(&json!(["Space"])).warning().is_some());
    }

    #[test]
    fn only_differences_are_stored_and_unknown_entries_are_kept() {
        let space = Action::Step.description().keys;
        let moved = Keymap::read(&json!({"teleport": 1})).stored_with(Action::Fit, space);
        assert_eq!(moved, json!({"teleport": 1, "fit": ["Space"], "step": []}));
        assert_eq!(Keymap::read(&moved).stored_with(Action::Step, space), json!({"teleport": 1, "fit": []}));
    }

    #[test]
    fn every_default_key_is_one_that_the_user_could_choose() {
        for action in Action::offered() {
            assert!(action.description().keys.iter().all(|&key| refusal(action, key).is_none()), "{action:?}");
        }
    }
}
