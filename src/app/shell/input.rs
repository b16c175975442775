//! What is done to the system's keys and clicks before a frame gets them.

use egui::{Event, Key};

/// W, A, S, D and the digits are where a US keyboard has them, whatever the layout says. With Shift or AltGr a key has
/// the layout's meaning, so that the letters and signs which they displace can be reached. So has Ctrl with a letter.
pub(super) fn go_by_position(events: &mut Vec<Event>) {
    let is_digit = |key: &Key| (Key::Num0..=Key::Num9).contains(key);
    let is_positional = |key: &Key| matches!(key, Key::W | Key::A | Key::S | Key::D) || is_digit(key);
    let moved = |event: Event| match event {
        Event::Key { key, physical_key: physical_key @ Some(place), pressed, repeat, modifiers }
            if place != key && is_positional(&place) =>
        {
            let event_of = |key| Event::Key { key, physical_key, pressed, repeat, modifiers };
            let is_moved = modifiers.is_none() || (is_digit(&place) && modifiers.command_only());
            // The modifiers may have changed since the press, so both meanings are released.
            [(is_moved || !pressed).then(|| event_of(place)), (!is_moved || !pressed).then(|| event_of(key))]
        }
        other => [Some(other), None],
    };
    *events = events.drain(..).flat_map(moved).flatten().collect();
}

/// Takes out the events that have to wait for the next frame. A frame deals with all of its clicks before any of its
/// keys, so to keep their order when frames are slow, the two must not come in the same one.
/// Nor must anything follow Esc, which may close a dialog that would have swallowed it.
pub(super) fn hold_back(events: &mut Vec<Event>) -> Vec<Event> {
    let presses = events.iter().enumerate().filter_map(|(at, event)| match event {
        Event::Key { key, pressed: true, repeat: false, .. } => Some((at, Some(*key))),
        Event::PointerButton { .. } => Some((at, None)),
        _ => None,
    });
    let mut pairs = presses.clone().zip(presses.skip(1));
    let next =
        pairs.find(|((_, first), (_, second))| first.is_some() != second.is_some() || *first == Some(Key::Escape));
    events.split_off(next.map_or(events.len(), |(_, (at, _))| at))
}

#[test]
fn a_click_waits_for_the_key_before_it_and_a_key_for_the_click() {
    let (pressed, modifiers) = (true, egui::Modifiers::NONE);
    let key = Event::Key { key: egui::Key::X, physical_key: None, pressed, repeat: false, modifiers };
    let click =
        Event::PointerButton { pos: egui::Pos2::ZERO, button: egui::PointerButton::Primary, pressed, modifiers };
    let mut events = vec![key.clone(), key.clone(), Event::PointerGone, click, key];
    let frames = [(); 3].map(|()| {
        let later = hold_back(&mut events);
        std::mem::replace(&mut events, later).len()
    });
    assert_eq!(frames, [3, 1, 1]);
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
