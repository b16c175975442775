//! The dialog in which the user changes the keys. Each change goes into the settings at once.

use egui::{Align, Button, Event, FocusDirection, Key, KeyboardShortcut, Label, Layout, Modifiers, RichText};
use egui::{ScrollArea, Ui, vec2};
use lucide_icons::Icon;
use serde_json::{Map, Value};

use super::{Keymap, fixed_owner, refusal};
use crate::app::actions::keys::{self, CTRL};
use crate::app::actions::table::{Action, Menu};
use crate::app::widgets::modal::{Reply, replies};
use crate::app::widgets::text::{line_field, matches_search, warning_label};
use crate::app::widgets::{icons, theme};

const WIDTH: f32 = 540.0;
const LIST_HEIGHT: f32 = 400.0;
/// The height of the part under the list. It is fixed, so that the rows do not move when a question appears.
const FOOT_HEIGHT: f32 = 76.0;

#[derive(Default)]
pub(crate) struct KeyEditor {
    search: String,
    has_taken_focus: bool,
    step: EditorStep,
}

/// What the editor is waiting for.
#[derive(Default)]
enum EditorStep {
    #[default]
    Browsing,
    /// The user is to press a key. `refused` says why the last one could not be used.
    Listening { slot: KeySlot, refused: Option<String> },
    /// The user is to say whether keys may be taken from the actions that have them.
    Conflict(KeyChange),
    /// The user is to confirm that all changes are to be dropped.
    RestoringAll,
}

/// The place that a new key goes to.
#[derive(Clone, Copy, PartialEq)]
struct KeySlot {
    action: Action,
    /// The key that the new one replaces, or `None` if the new one is added.
    replaces: Option<KeyboardShortcut>,
}

/// All the shortcuts that an action is to have.
struct KeyChange {
    action: Action,
    shortcuts: Vec<KeyboardShortcut>,
}

impl KeyChange {
    /// A sentence for each key that the change would take from another action.
    fn conflicts(&self, keymap: &Keymap, ui: &Ui) -> Vec<String> {
        let conflict = |&shortcut: &KeyboardShortcut| {
            let owner = keymap.owner(shortcut).filter(|&owner| owner != self.action)?;
            let which = if keymap.shortcuts(owner).len() == 1 { "the only key" } else { "a key" };
            Some(format!("{} is {which} of “{}”.", keys::shortcut_name(shortcut, ui), owner.title()))
        };
        self.shortcuts.iter().filter_map(conflict).collect()
    }
}

impl KeyEditor {
    /// Draws the editor, which changes `stored`, the settings' value of `keys`. Returns whether the user has closed it.
    pub(crate) fn show(&mut self, ui: &mut Ui, stored: &mut Value) -> bool {
        ui.set_width(WIDTH.min(ui.content_rect().width() - 40.0));
        let keymap = Keymap::of(ui);
        let pressed = self.take_keys(ui, &keymap);
        self.show_search(ui);
        ui.separator();
        let height = LIST_HEIGHT.min(ui.content_rect().height() - FOOT_HEIGHT - 110.0);
        let list = ScrollArea::vertical().id_salt(&self.search).max_height(height).min_scrolled_height(height);
        let clicked = list.auto_shrink(false).show(ui, |ui| self.show_list(ui, &keymap)).inner;
        if let Some(change) = pressed.or(clicked) {
            self.step = EditorStep::Browsing;
            match change.conflicts(&keymap, ui).is_empty() {
                true => *stored = keymap.stored_with(change.action, &change.shortcuts),
                false => self.step = EditorStep::Conflict(change),
            }
        }
        ui.separator();
        let foot = |ui: &mut Ui| {
            ui.set_min_height(FOOT_HEIGHT);
            self.show_foot(ui, &keymap, stored)
        };
        let is_closed = ui.allocate_ui(vec2(ui.available_width(), FOOT_HEIGHT), foot).inner;
        if *stored != keymap.source {
            ui.request_repaint();
        }
        is_closed
    }

    /// Lets Esc end the present step instead of the dialog. While the editor listens, it also takes every other key
    /// from the input, and returns the change that a usable one asks for.
    fn take_keys(&mut self, ui: &Ui, keymap: &Keymap) -> Option<KeyChange> {
        let is_browsing = matches!(self.step, EditorStep::Browsing);
        if !is_browsing && ui.input_mut(|input| input.consume_key(Modifiers::NONE, Key::Escape)) {
            self.step = EditorStep::Browsing;
        }
        let EditorStep::Listening { slot, refused } = &mut self.step else { return None };
        // Tab, Space, Enter and the arrows can be chosen too, so they must not move among the buttons or press one.
        ui.memory_mut(|memory| {
            memory.move_focus(FocusDirection::None);
            memory.focused().into_iter().for_each(|id| memory.surrender_focus(id));
        });
        let is_typed = |event: &mut Event| matches!(event, Event::Key { .. } | Event::Text(_) | Event::Paste(_));
        let events: Vec<_> = ui.input_mut(|input| input.events.extract_if(.., is_typed).collect());
        let shortcut = events.iter().find_map(|event| match event {
            Event::Key { repeat: true, .. } => None,
            Event::Paste(_) => Some(KeyboardShortcut::new(CTRL, Key::V)),
            _ => keys::pressed_by(event),
        })?;
        if let Some(reason) = refusal(slot.action, shortcut) {
            *refused = Some(format!("{} cannot be used, because {reason}.", keys::shortcut_name(shortcut, ui)));
            return None;
        }
        let mut shortcuts = keymap.shortcuts(slot.action).to_vec();
        match shortcuts.iter_mut().find(|own| Some(**own) == slot.replaces) {
            Some(replaced) => *replaced = shortcut,
            None => shortcuts.push(shortcut),
        }
        Some(KeyChange { action: slot.action, shortcuts })
    }

    fn show_search(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            ui.heading("Keys");
            ui.add_space(8.0);
            let field = line_field(ui, "Search the keys", &mut self.search, |edit| {
                edit.hint_text("Search for a command or a key").desired_width(f32::INFINITY).margin(4.0)
            });
            if field.response.has_focus() {
                self.has_taken_focus = true;
            } else if !self.has_taken_focus {
                field.response.request_focus();
            }
            if field.response.clicked() {
                self.step = EditorStep::Browsing;
            }
        });
    }

    /// Draws the actions that match the search, under the names of their menus. Returns a change that was clicked.
    fn show_list(&mut self, ui: &mut Ui, keymap: &Keymap) -> Option<KeyChange> {
        let mut found = Action::offered();
        // Nearly every line of help has any one letter in it, so a single character is taken as the name of a key.
        let is_one_character = self.search.trim().chars().count() == 1;
        found.retain(|action| {
            let (own, names) = (action.description(), action.key_names(ui));
            let menu = format!("{:?}", own.menu);
            names.iter().any(|name| name.eq_ignore_ascii_case(self.search.trim()))
                || (!is_one_character && matches_search(&self.search, &[own.label, own.help, &menu]))
        });
        if found.is_empty() {
            ui.weak("No command has those words or that key.");
        }
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        let (mut menu, mut change) = (None::<Menu>, None);
        for action in found {
            let own = action.description().menu;
            if menu.replace(own) != Some(own) {
                ui.add_space(6.0);
                ui.weak(format!("{own:?}"));
            }
            let row = |ui: &mut Ui| {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.show_row(ui, keymap, action)).inner
            };
            let shortcuts = ui.push_id(action.name(), |ui| ui.horizontal(row).inner).inner;
            change = change.or(shortcuts.map(|shortcuts| KeyChange { action, shortcuts }));
        }
        change
    }

    /// Draws an action's row, from right to left. Returns the shortcuts that a click has asked for it to have.
    fn show_row(&mut self, ui: &mut Ui, keymap: &Keymap, action: Action) -> Option<Vec<KeyboardShortcut>> {
        let (description, title) = (action.description(), action.title());
        let button = |ui: &mut Ui, icon, label: String| icons::button(ui, icon, &label, None).on_hover_text(label);
        let is_asked = match &self.step {
            EditorStep::Conflict(change) => change.action == action,
            _ => false,
        };
        if is_asked || ui.rect_contains_pointer(ui.max_rect()) {
            ui.painter().rect_filled(ui.max_rect(), 5.0, ui.visuals().extreme_bg_color);
        }
        // The scroll bar floats over this strip.
        ui.add_space(8.0);
        let mut wanted = None;
        let added = KeySlot { action, replaces: None };
        if self.listens_for(added) {
            self.show_key(ui, added, "");
        } else if button(ui, Icon::Plus, format!("Add a key to {title}")).clicked() {
            self.step = EditorStep::Listening { slot: added, refused: None };
        }
        for &shortcut in keymap.shortcuts(action).iter().rev() {
            let name = keys::shortcut_name(shortcut, ui);
            if fixed_owner(shortcut).is_some() {
                ui.add_enabled(false, Button::new(name)).on_disabled_hover_text("This key cannot be changed");
            } else {
                self.show_key(ui, KeySlot { action, replaces: Some(shortcut) }, &name);
            }
        }
        if !keymap.is_default(action) && button(ui, Icon::RotateCcw, format!("Restore the keys of {title}")).clicked() {
            wanted = Some(description.keys.into());
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            let (_, place) = ui.allocate_space(vec2(26.0, icons::ROW_HEIGHT));
            icons::paint_sized(ui, place.center(), description.icon, 14.0, ui.visuals().weak_text_color());
            ui.add(Label::new(title).truncate()).on_hover_text(description.help);
        });
        wanted
    }

    fn listens_for(&self, own: KeySlot) -> bool {
        matches!(self.step, EditorStep::Listening { slot, .. } if slot == own)
    }

    /// Draws the button of one key. A click on it starts or ends listening for a key to put in its place.
    fn show_key(&mut self, ui: &mut Ui, slot: KeySlot, name: &str) {
        if self.listens_for(slot) {
            if ui.add(theme::main_button("Press a key…")).clicked() {
                self.step = EditorStep::Browsing;
            }
            return;
        }
        let response = ui.button(RichText::new(name).color(ui.visuals().hyperlink_color));
        icons::describe(&response, &format!("Change {name} of {}", slot.action.title()), None);
        if response.clicked() {
            self.step = EditorStep::Listening { slot, refused: None };
        }
    }

    /// Draws the question of the present step, and acts on its answer. Returns whether the dialog is to close.
    fn show_foot(&mut self, ui: &mut Ui, keymap: &Keymap, stored: &mut Value) -> bool {
        let (reply, accepted) = match &self.step {
            EditorStep::Browsing => return self.show_usual_foot(ui, keymap),
            EditorStep::Listening { slot, refused } => {
                say(ui, |ui| match refused {
                    Some(reason) => warning_label(ui, &format!("{reason} Press another key.")),
                    None => ui.label(format!("Press the new key for “{}”, or Esc to cancel.", slot.action.title())),
                });
                let buttons = |ui: &mut Ui| {
                    let is_cancelled = ui.button("Cancel").clicked();
                    let is_removed = slot.replaces.is_some_and(|shortcut| {
                        ui.button(format!("Remove {}", keys::shortcut_name(shortcut, ui))).clicked()
                    });
                    is_removed.then_some(Reply::Yes).or(is_cancelled.then_some(Reply::Cancel))
                };
                ui.add_space(8.0);
                let mut others = keymap.shortcuts(slot.action).to_vec();
                others.retain(|&own| Some(own) != slot.replaces);
                (egui::Sides::new().show(ui, |_| {}, buttons).1, keymap.stored_with(slot.action, &others))
            }
            EditorStep::Conflict(change) => {
                let conflicts = change.conflicts(keymap, ui);
                let pronoun = if conflicts.len() == 1 { "it" } else { "them" };
                let question = format!("{} Move {pronoun} to “{}”?", conflicts.join(" "), change.action.title());
                say(ui, |ui| warning_label(ui, &question));
                (replies(ui, "Move", true, None, "Cancel"), keymap.stored_with(change.action, &change.shortcuts))
            }
            EditorStep::RestoringAll => {
                say(ui, |ui| warning_label(ui, "Drop all your changes, and restore the default keys?"));
                (replies(ui, "Restore", true, None, "Cancel"), Map::new().into())
            }
        };
        if reply == Some(Reply::Yes) {
            *stored = accepted;
        }
        if reply.is_some() {
            self.step = EditorStep::Browsing;
        }
        false
    }

    fn show_usual_foot(&mut self, ui: &mut Ui, keymap: &Keymap) -> bool {
        say(ui, |ui| match keymap.warning() {
            Some(warning) => warning_label(ui, &warning),
            None => ui.weak("Choose a key to change or remove it, or + to add one."),
        });
        ui.add_space(8.0);
        let has_changes = !keymap.problems.is_empty() || Action::offered().iter().any(|&own| !keymap.is_default(own));
        let (restore, close) = egui::Sides::new().show(
            ui,
            |ui| ui.add_enabled(has_changes, Button::new("Restore all…")),
            |ui| ui.button("Close"),
        );
        if restore.clicked() {
            self.step = EditorStep::RestoringAll;
        }
        close.clicked()
    }
}

/// Draws the text above the buttons, with room for two lines, so that the buttons stay in one place.
fn say(ui: &mut Ui, text: impl FnOnce(&mut Ui) -> egui::Response) {
    ui.vertical(|ui| {
        ui.set_min_height(38.0);
        text(ui)
    });
}
