//! Everything that a key or a button does. Each is described once; the toolbar and the help are made from that.

use egui::{Event, InputState, Key, Modifiers};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Action {
    RunOrStop,
    Step,
    BigStep,
    Cancel,
    Reset,
    Slower,
    Faster,
    ZoomOut,
    ZoomIn,
    Fit,
    Help,
    Quit,
}

pub(super) struct Description {
    pub(super) action: Action,
    pub(super) label: &'static str,
    pub(super) help: &'static str,
    /// The first is the one that is shown.
    keys: &'static [Key],
    modifiers: Modifiers,
    /// Whether holding the key does it again and again.
    repeats: bool,
}

const fn once(action: Action, label: &'static str, keys: &'static [Key], help: &'static str) -> Description {
    Description { action, label, help, keys, modifiers: Modifiers::NONE, repeats: false }
}

const fn repeating(action: Action, label: &'static str, keys: &'static [Key], help: &'static str) -> Description {
    Description { repeats: true, ..once(action, label, keys, help) }
}

/// In the order of [`Action`].
pub(super) const ACTIONS: [Description; 12] = [
    once(Action::RunOrStop, "Run", &[Key::Enter], "Run or stop"),
    repeating(Action::Step, "Step", &[Key::Space], "Step one generation"),
    repeating(Action::BigStep, "Big step", &[Key::Tab], "Step 64 frames' worth of generations"),
    once(Action::Cancel, "Cancel", &[Key::Escape], "Stop, even in the middle of a step"),
    once(Action::Reset, "Reset", &[Key::R], "Go back to the start"),
    repeating(Action::Slower, "−", &[Key::Minus], "Halve the speed"),
    repeating(Action::Faster, "+", &[Key::Plus, Key::Equals], "Double the speed"),
    repeating(Action::ZoomOut, "−", &[Key::OpenBracket], "Zoom out"),
    repeating(Action::ZoomIn, "+", &[Key::CloseBracket], "Zoom in"),
    once(Action::Fit, "Fit", &[Key::F], "Fit the whole world in the window"),
    once(Action::Help, "Help", &[Key::F1, Key::Questionmark], "Show or hide the keys"),
    Description { modifiers: Modifiers::COMMAND, ..once(Action::Quit, "Quit", &[Key::Q], "Quit") },
];

const _: () = {
    let mut at = 0;
    while at < ACTIONS.len() {
        assert!(ACTIONS[at].action as usize == at);
        at += 1;
    }
};

impl Action {
    pub(super) fn description(self) -> &'static Description {
        &ACTIONS[self as usize]
    }

    /// Those whose keys were pressed since the last frame, in order.
    pub(super) fn typed(input: &InputState) -> Vec<Self> {
        let action_of = |event: &Event| {
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
            // Shift and AltGr are not compared, because some layouts need them for these very symbols.
            let is_command = modifiers.command && !modifiers.alt;
            let fits = |known: &&Description| {
                known.keys.contains(&key) && known.modifiers.command == is_command && (known.repeats || !repeat)
            };
            ACTIONS.iter().find(fits).filter(|_| !(modifiers.alt && key == Key::Tab)).map(|known| known.action)
        };
        input.events.iter().filter_map(action_of).collect()
    }
}

impl Description {
    pub(super) fn key_name(&self, context: &egui::Context) -> String {
        match (self.modifiers.is_none(), self.keys[0]) {
            (true, key) => key.symbol_or_name().to_owned(),
            (false, key) => context.format_shortcut(&egui::KeyboardShortcut::new(self.modifiers, key)),
        }
    }
}
