//! Adjusts the host's key and pointer events before egui gets them, for keyboard layouts and for slow frames.

use egui::{Event, Key};

use super::keymap::Keymap;
use super::table::Action;

/// Identifies W, A, S, D and the digit keys by their physical positions, as on a US keyboard, so that they are in the
/// same places under every layout.
///
/// With Shift or AltGr held, those keys keep the layout's meaning, so that the letters and signs which they displace
/// can still be reached. Ctrl with a letter also keeps the layout's meaning.
pub(crate) fn go_by_position(events: &mut Vec<Event>) {
    let is_digit = |key: &Key| (Key::Num0..=Key::Num9).contains(key);
    let is_positional = |key: &Key| matches!(key, Key::W | Key::A | Key::S | Key::D) || is_digit(key);
    let moved = |event: Event| match event {
        Event::Key { key, physical_key: physical_key @ Some(place), pressed, repeat, modifiers }
            if place != key && is_positional(&place) =>
        {
            let event_of = |key| Event::Key { key, physical_key, pressed, repeat, modifiers };
            let is_moved = modifiers.is_none() || (is_digit(&place) && modifiers.command_only());
            // The modifiers may have changed since the press, so a release is reported for both the physical key and
            // the layout's key.
            [(is_moved || !pressed).then(|| event_of(place)), (!is_moved || !pressed).then(|| event_of(key))]
        }
        other => [Some(other), None],
    };
    *events = events.drain(..).flat_map(moved).flatten().collect();
}

/// Removes and returns the events that must wait for a later frame, so that input keeps its order when frames are slow.
///
/// A frame handles all of its clicks before any of its keys, so clicks and keys must not share a frame. A key must also
/// wait if it follows a key that opens or closes a dialog. `is_moving` is true while the keyboard's focus is moving to
/// or from a dialog or a field, and then all typing waits.
pub(crate) fn hold_back(events: &mut Vec<Event>, keymap: &Keymap, is_moving: bool) -> Vec<Event> {
    let is_key = |event: &Event| matches!(event, Event::Key { pressed: true, repeat: false, .. });
    let is_typed = |event: &Event| is_key(event) || matches!(event, Event::Text(_) | Event::Paste(_));
    let presses =
        events.iter().enumerate().filter(|(_, event)| is_key(event) || matches!(event, Event::PointerButton { .. }));
    let waits =
        |first, second| is_key(first) != is_key(second) || keymap.action_of(first).is_some_and(Action::moves_focus);
    let later = presses.clone().zip(presses.skip(1)).find(|&((_, first), (_, second))| waits(first, second));
    let ends = [later.map(|(_, (at, _))| at), events.iter().position(is_typed).filter(|_| is_moving)];
    events.split_off(ends.into_iter().flatten().min().unwrap_or(events.len()))
}

#[test]
fn clicks_and_keys_wait_for_each_other_and_keys_for_a_dialog() {
    let (pressed, modifiers) = (true, egui::Modifiers::NONE);
    let key = |key| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
    let click =
        Event::PointerButton { pos: egui::Pos2::ZERO, button: egui::PointerButton::Primary, pressed, modifiers };
    let mut events =
        vec![key(Key::X), key(Key::X), Event::PointerGone, click, key(Key::G), key(Key::Num1), key(Key::Num2)];
    let frames = [false, false, false, true, false].map(|is_moving| {
        let later = hold_back(&mut events, &Keymap::default(), is_moving);
        std::mem::replace(&mut events, later).len()
    });
    assert_eq!(frames, [3, 1, 1, 0, 2]);
}

#[test]
fn on_azerty_the_pan_keys_and_digits_go_by_position_and_shortcuts_by_letter() {
    use egui::Modifiers;
    let meaning = |(key, place, modifiers)| {
        let mut events = vec![Event::Key { key, physical_key: Some(place), pressed: true, repeat: false, modifiers }];
        go_by_position(&mut events);
        let [Event::Key { key, .. }] = events[..] else { panic!("{events:?}") };
        key
    };
    let (none, shift, ctrl) = (Modifiers::NONE, Modifiers::SHIFT, Modifiers::COMMAND);
    let presses = [
        (Key::Z, Key::W, none),
        (Key::Minus, Key::Num6, none),
        (Key::Z, Key::W, shift),
        (Key::Z, Key::W, ctrl),
        (Key::M, Key::Semicolon, none),
    ];
    assert_eq!(presses.map(meaning), [Key::W, Key::Num6, Key::Z, Key::Z, Key::M]);
}
