//! The keys in force: the defaults from the table of actions, with the user's changes from the settings.
//!
//! Menus, tooltips, notices and the hosts all need the keys, so they are kept in egui's context, as its style is.
//! `stored.rs` reads and writes the changes, and `editor.rs` is the dialog that makes them.

pub(crate) mod editor;
mod stored;

use std::sync::Arc;

use egui::{Context, Event, Id, Key, KeyboardShortcut};
use serde_json::Value;

use super::keys::{self, CTRL, PLAIN};
use super::table::Action;
use crate::app::widgets::theme;

/// The shortcuts of every action that this build offers. No two actions share a shortcut.
#[derive(Clone)]
pub(crate) struct Keymap {
    bindings: Vec<Binding>,
    /// The value of `keys` in the settings that the keymap was read from.
    source: Value,
    /// What was wrong with `source`, in words for the user.
    problems: Vec<String>,
}

#[derive(Clone)]
struct Binding {
    action: Action,
    shortcuts: Vec<KeyboardShortcut>,
}

impl Default for Keymap {
    fn default() -> Self {
        let usual = |action: Action| Binding { action, shortcuts: action.description().keys.into() };
        Self { bindings: Action::offered().into_iter().map(usual).collect(), source: Value::Null, problems: Vec::new() }
    }
}

/// The action that a shortcut can never be taken from. Esc is the way out of a hidden interface and of a long step. A
/// browser handles Ctrl+V itself, and gives the page only the pasted text.
fn fixed_owner(shortcut: KeyboardShortcut) -> Option<Action> {
    match shortcut.logical_key {
        Key::Escape if shortcut.modifiers == PLAIN => Some(Action::Cancel),
        Key::V if shortcut.modifiers == CTRL && cfg!(browser) => Some(Action::Paste),
        _ => None,
    }
}

/// Says why `action` cannot have the shortcut, or returns `None` if it can.
fn refusal(action: Action, shortcut: KeyboardShortcut) -> Option<String> {
    match fixed_owner(shortcut) {
        Some(owner) => (owner != action).then(|| format!("it always means {}", owner.title())),
        None => keys::why_reserved(shortcut).map(String::from),
    }
}

impl Keymap {
    /// The keys that are in force in a window.
    pub(crate) fn of(context: &Context) -> Arc<Self> {
        context.data_mut(|data| data.get_temp_mut_or_default::<Arc<Self>>(Id::NULL).clone())
    }

    /// Puts in force the keys that the settings give. `stored` is their value of `keys`.
    pub(crate) fn follow_settings(context: &Context, stored: &Value) {
        if Self::of(context).source != *stored {
            context.data_mut(|data| data.insert_temp(Id::NULL, Arc::new(Self::read(stored))));
        }
    }

    /// An action's shortcuts. Menus and tooltips show the first.
    fn shortcuts(&self, action: Action) -> &[KeyboardShortcut] {
        self.bindings.iter().find(|binding| binding.action == action).map_or(&[], |binding| &binding.shortcuts)
    }

    fn owner(&self, shortcut: KeyboardShortcut) -> Option<Action> {
        self.bindings.iter().find(|binding| binding.shortcuts.contains(&shortcut)).map(|binding| binding.action)
    }

    fn is_default(&self, action: Action) -> bool {
        self.shortcuts(action) == action.description().keys
    }

    /// Gives an action exactly these shortcuts, and takes them from any other action that has them.
    fn assign(&mut self, action: Action, shortcuts: &[KeyboardShortcut]) {
        for binding in &mut self.bindings {
            binding.shortcuts.retain(|own| binding.action != action && !shortcuts.contains(own));
            for &shortcut in shortcuts {
                if binding.action == action && !binding.shortcuts.contains(&shortcut) {
                    binding.shortcuts.push(shortcut);
                }
            }
        }
    }

    /// The action that an event triggers, if any.
    ///
    /// A key with Shift or Alt that has no action of its own acts as the plain key. On AZERTY, that is how the user
    /// types the letters that W, A, S and D displace.
    pub(crate) fn action_of(&self, event: &Event) -> Option<Action> {
        let shortcut = keys::pressed_by(event).filter(|&shortcut| keys::why_reserved(shortcut).is_none())?;
        let plain = (!shortcut.modifiers.command).then_some(KeyboardShortcut::new(PLAIN, shortcut.logical_key));
        let action = self.owner(shortcut).or_else(|| self.owner(plain?))?;
        (action.repeats() || !matches!(event, Event::Key { repeat: true, .. })).then_some(action)
    }
}

impl Action {
    /// The actions whose shortcuts were pressed since the last frame, in order.
    pub(crate) fn typed(context: &Context) -> Vec<Self> {
        let keymap = Keymap::of(context);
        context.input(|input| input.events.iter().filter_map(|event| keymap.action_of(event)).collect())
    }

    /// Like [`Self::typed`], for when a text field has the focus and must get the keys that edit text.
    pub(crate) fn typed_past_field(context: &Context) -> Vec<Self> {
        let keymap = Keymap::of(context);
        let action_of = |event| {
            keys::pressed_by(event).filter(|&shortcut| keys::is_unused_by_fields(shortcut))?;
            keymap.action_of(event).filter(|action| action.works_while_typing())
        };
        context.input(|input| input.events.clone()).iter().filter_map(action_of).collect()
    }

    /// The names of all the action's shortcuts.
    pub(crate) fn key_names(self, context: &Context) -> Vec<String> {
        Keymap::of(context).shortcuts(self).iter().map(|&shortcut| keys::shortcut_name(shortcut, context)).collect()
    }

    /// The name of the action's first shortcut, such as "Ctrl+S", or an empty string if it has none or the
    /// user has a phone.
    pub(crate) fn key_name(self, context: &Context) -> String {
        self.key_names(context).into_iter().next().filter(|_| !theme::is_phone(context)).unwrap_or_default()
    }

    /// How a sentence tells the user to perform the action: by its key, or as "Go > Follow" if it has none or
    /// the screen is worked by touch.
    pub(crate) fn key_or_menu(self, context: &Context) -> String {
        let in_menu = || format!("{:?} > {}", self.description().menu, self.title());
        self.key_names(context).into_iter().next().filter(|_| !theme::is_touch(context)).unwrap_or_else(in_menu)
    }
}
