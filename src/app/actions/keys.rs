//! Keyboard shortcuts: how a key press becomes one, how they are spelt, and the ones that something else keeps.

use egui::{Event, Key, KeyboardShortcut, Modifiers};

pub(crate) const PLAIN: Modifiers = Modifiers::NONE;
/// Ctrl, or Cmd on a Mac.
pub(crate) const CTRL: Modifiers = Modifiers::COMMAND;
pub(crate) const SHIFT: Modifiers = Modifiers::SHIFT;
pub(crate) const CTRL_SHIFT: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// The shortcuts that a browser handles itself, so that a web page cannot or should not use them. In a browser, the
/// user types these with Alt, which replaces Ctrl if the shortcut has it.
pub(crate) const BROWSERS_KEYS: [KeyboardShortcut; 25] = {
    use Key::*;
    const fn ctrl(key: Key) -> KeyboardShortcut {
        KeyboardShortcut::new(CTRL, key)
    }
    const fn ctrl_shift(key: Key) -> KeyboardShortcut {
        KeyboardShortcut::new(CTRL_SHIFT, key)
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
        ctrl_shift(Tab),
        ctrl_shift(N),
        ctrl_shift(T),
        ctrl_shift(W),
        ctrl_shift(P),
        ctrl_shift(R),
        ctrl_shift(I),
        ctrl_shift(J),
        ctrl_shift(C),
        KeyboardShortcut::new(PLAIN, F5),
        KeyboardShortcut::new(PLAIN, F11),
        KeyboardShortcut::new(PLAIN, F12),
    ]
};

/// The modifiers that a key pressed in a browser stands for. They are the held ones, unless Alt is being used to type
/// one of [`BROWSERS_KEYS`].
#[cfg(any(browser, test))]
pub(crate) fn meant_in_browser(held: Modifiers, key: Key) -> Modifiers {
    let meanings = if held.shift { &[CTRL_SHIFT][..] } else { &[CTRL, PLAIN] };
    let is_meant = |&meaning: &Modifiers| BROWSERS_KEYS.contains(&KeyboardShortcut::new(meaning, key));
    meanings.iter().copied().find(is_meant).filter(|_| held.alt && !held.ctrl && !held.command).unwrap_or(held)
}

/// The shortcut that an event presses. Returns `None` for a modifier key itself, and for any key with a Mac's Control
/// key, which starts no shortcut.
pub(super) fn pressed_by(event: &Event) -> Option<KeyboardShortcut> {
    let &Event::Key { key, physical_key, pressed: true, modifiers: held, .. } = event else { return None };
    if is_modifier(key) || (held.ctrl && !held.command) {
        return None;
    }
    // Layouts need Shift or AltGr to type signs such as `+` and `?`, so those are then no part of the shortcut. Windows
    // reports AltGr as Ctrl with Alt.
    let is_typed_sign = is_sign(key) && physical_key != Some(key);
    let is_alt_gr = held.command && held.alt && !held.mac_cmd;
    let modifiers = match is_typed_sign {
        true if is_alt_gr => PLAIN,
        true => Modifiers { command: held.command, ..PLAIN },
        false => Modifiers { command: held.command, alt: held.alt, shift: held.shift, ..PLAIN },
    };
    Some(KeyboardShortcut::new(modifiers, key))
}

fn is_sign(key: Key) -> bool {
    (Key::Colon..=Key::Quote).contains(&key)
}

pub(crate) fn is_modifier(key: Key) -> bool {
    (Key::ShiftLeft..=Key::SuperRight).contains(&key) || matches!(key, Key::CapsLock | Key::NumLock | Key::Fn)
}

/// Says why a shortcut cannot be given to any action, or returns `None` if it can.
pub(super) fn why_reserved(shortcut: KeyboardShortcut) -> Option<&'static str> {
    use Key::*;
    let Modifiers { command, alt, .. } = shortcut.modifiers;
    match shortcut.logical_key {
        _ if command && alt => Some("Ctrl with Alt types signs on some keyboards"),
        Plus | Equals | Minus | Num0 if shortcut.modifiers == CTRL => Some("it changes the size of the interface"),
        Tab | F4 if alt => Some("the system uses it"),
        ArrowLeft | ArrowRight | ArrowUp | ArrowDown if alt && cfg!(browser) => Some("the browser uses it"),
        _ => None,
    }
}

/// Whether a text field has no use for the shortcut, so that it may trigger an action while the user is typing.
pub(super) fn is_unused_by_fields(shortcut: KeyboardShortcut) -> bool {
    use Key::*;
    let key = shortcut.logical_key;
    let edits_text = matches!(key, A | C | V | X | Y | Z | Backspace | Delete | Home | End)
        || matches!(key, ArrowLeft | ArrowRight | ArrowUp | ArrowDown);
    (F1..=F35).contains(&key) || (shortcut.modifiers.command && !edits_text)
}

/// The shortcut as the user must type it on this system, such as "Ctrl+Shift+Z".
pub(super) fn shortcut_name(shortcut: KeyboardShortcut, context: &egui::Context) -> String {
    let key = match shortcut.logical_key {
        key @ (Key::Comma | Key::Period) => key.name(),
        key if is_sign(key) => key.symbol_or_name(),
        key => key.name(),
    };
    let modifiers = match cfg!(browser) && BROWSERS_KEYS.contains(&shortcut) {
        true => Modifiers { alt: true, command: false, ..shortcut.modifiers },
        false => shortcut.modifiers,
    };
    prefix(modifiers, if context.os().is_mac() { "Cmd+" } else { "Ctrl+" }) + key
}

/// The shortcut as `settings.json` holds it, which is the same on every system.
pub(crate) fn spelling(shortcut: KeyboardShortcut) -> String {
    prefix(shortcut.modifiers, "Ctrl+") + shortcut.logical_key.name()
}

fn prefix(modifiers: Modifiers, ctrl: &str) -> String {
    let names = [(modifiers.command, ctrl), (modifiers.alt, "Alt+"), (modifiers.shift, "Shift+")];
    names.into_iter().filter_map(|(is_held, name)| is_held.then_some(name)).collect()
}

/// Reads a [`spelling`], in any case. A sign may also be written as itself, as in `Ctrl+]`.
pub(super) fn parse(text: &str) -> Option<KeyboardShortcut> {
    let (mut modifiers, mut rest) = (PLAIN, text.trim());
    while let Some((first, others)) = rest.split_once('+').filter(|(first, _)| !first.is_empty()) {
        match first.trim().to_lowercase().as_str() {
            "ctrl" | "cmd" => modifiers.command = true,
            "alt" => modifiers.alt = true,
            "shift" => modifiers.shift = true,
            _ => return None,
        }
        rest = others.trim();
    }
    let in_other_case = || Key::ALL.iter().copied().find(|key| key.name().eq_ignore_ascii_case(rest));
    let key = Key::from_name(rest).or_else(in_other_case).filter(|&key| !is_modifier(key))?;
    Some(KeyboardShortcut::new(modifiers, key))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_shortcut_reads_back_from_its_spelling() {
        for &key in Key::ALL.iter().filter(|&&key| !is_modifier(key)) {
            for modifiers in [PLAIN, CTRL, CTRL_SHIFT, Modifiers::SHIFT, Modifiers::ALT | Modifiers::SHIFT] {
                let shortcut = KeyboardShortcut::new(modifiers, key);
                assert_eq!(parse(&spelling(shortcut)), Some(shortcut));
            }
        }
        let read = ["shift + cmd + pageup", "Alt++", "]"].map(|text| spelling(parse(text).unwrap()));
        assert_eq!(read, ["Ctrl+Shift+PageUp", "Alt+Plus", "CloseBracket"]);
        assert_eq!(["", "Ctrl+", "Super+A", "A+B", "ShiftLeft", "é"].map(parse), [None; 6]);
    }

    #[test]
    fn shift_and_alt_gr_are_no_part_of_a_sign_that_they_type() {
        let pressed = |modifiers, key, place| {
            let event = Event::Key { key, physical_key: Some(place), pressed: true, repeat: false, modifiers };
            pressed_by(&event).map(spelling).unwrap_or_default()
        };
        assert_eq!(pressed(Modifiers::SHIFT, Key::Questionmark, Key::Slash), "Questionmark");
        assert_eq!(pressed(CTRL | Modifiers::CTRL | Modifiers::ALT, Key::OpenBracket, Key::Num8), "OpenBracket");
        assert_eq!(pressed(Modifiers::SHIFT, Key::Comma, Key::Comma), "Shift+Comma");
        assert_eq!(pressed(CTRL | Modifiers::MAC_CMD, Key::S, Key::S), "Ctrl+S");
        assert_eq!(pressed(Modifiers::CTRL, Key::S, Key::S), "");
        assert_eq!(pressed(Modifiers::SHIFT, Key::ShiftLeft, Key::ShiftLeft), "");
    }

    #[test]
    fn alt_types_each_shortcut_that_a_browser_keeps_and_no_other() {
        for KeyboardShortcut { modifiers, logical_key } in BROWSERS_KEYS {
            assert_eq!(meant_in_browser(Modifiers { alt: true, command: false, ..modifiers }, logical_key), modifiers);
        }
        assert_eq!(meant_in_browser(Modifiers::ALT, Key::P), Modifiers::ALT);
        assert_eq!(meant_in_browser(PLAIN, Key::N), PLAIN);
    }
}
