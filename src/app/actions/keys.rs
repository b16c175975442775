//! Keyboard shortcuts: their modifiers, how they are named on screen, and the ones that a browser keeps for itself.

use egui::{Key, KeyboardShortcut, Modifiers};

pub(crate) const PLAIN: Modifiers = Modifiers::NONE;
/// Ctrl, or Cmd on a Mac.
pub(crate) const CTRL: Modifiers = Modifiers::COMMAND;
pub(crate) const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// The shortcuts that a browser handles itself, so that a web page cannot use them. In a browser, the user types these
/// with Alt, which replaces Ctrl if the shortcut has it.
pub(crate) const BROWSERS_KEYS: [KeyboardShortcut; 18] = {
    use Key::*;
    const fn ctrl(key: Key) -> KeyboardShortcut {
        KeyboardShortcut::new(CTRL, key)
    }
    [
        ctrl(N),
        ctrl(T),
        ctrl(W),
        ctrl(L),
        ctrl(R),
        ctrl(Tab),
        ctrl(PageUp),
        ctrl(PageDown),
        ctrl(Num1),
        ctrl(Num2),
        ctrl(Num3),
        ctrl(Num4),
        ctrl(Num5),
        KeyboardShortcut::new(CTRL_SHIFT, Tab),
        KeyboardShortcut::new(CTRL_SHIFT, P),
        KeyboardShortcut::new(PLAIN, F5),
        KeyboardShortcut::new(PLAIN, F11),
        KeyboardShortcut::new(PLAIN, F12),
    ]
};

/// Reduces the modifiers that are held to those that shortcuts compare: [`PLAIN`], [`CTRL`] or [`CTRL_SHIFT`].
///
/// Shift and AltGr are ignored unless Ctrl is held, because some layouts need them to type keys such as `+` and `?`.
/// Returns `None` for a Mac's Control key, which starts no shortcut.
pub(crate) fn held_for_shortcut(modifiers: Modifiers) -> Option<Modifiers> {
    match modifiers {
        Modifiers { command: true, alt: false, shift: true, .. } => Some(CTRL_SHIFT),
        Modifiers { command: true, alt: false, .. } => Some(CTRL),
        Modifiers { ctrl: true, command: false, .. } | Modifiers { mac_cmd: true, .. } => None,
        _ => Some(PLAIN),
    }
}

/// The shortcut as the user must type it on this system, such as "Ctrl+Shift+Z".
pub(super) fn shortcut_name(shortcut: &KeyboardShortcut, context: &egui::Context) -> String {
    let held = match shortcut.modifiers.command {
        _ if cfg!(browser) && BROWSERS_KEYS.contains(shortcut) => "Alt+",
        true if context.os().is_mac() => "Cmd+",
        true => "Ctrl+",
        false => "",
    };
    [held, if shortcut.modifiers.shift { "Shift+" } else { "" }, key_name(shortcut.logical_key)].concat()
}

pub(super) fn key_name(key: Key) -> &'static str {
    match key {
        Key::OpenBracket | Key::CloseBracket | Key::Plus | Key::Minus => key.symbol_or_name(),
        _ => key.name(),
    }
}
