//! What is done to the system's keys and clicks before a frame gets them.

use egui::{Event, Key};

/// W, A, S, D and the digits are where a US keyboard has them, whatever the layout says. With a modifier a key has the
/// layout's meaning, so that the letters and signs which they displace can still be reached with Shift.
pub(super) fn go_by_position(events: &mut Vec<Event>) {
    let is_positional =
        |key: &Key| matches!(key, Key::W | Key::A | Key::S | Key::D) || (Key::Num0..=Key::Num9).contains(key);
    let moved = |event: Event| match event {
        Event::Key { key, physical_key: physical_key @ Some(place), pressed, repeat, modifiers }
            if place != key && is_positional(&place) =>
        {
            let event_of = |key| Event::Key { key, physical_key, pressed, repeat, modifiers };
            // The modifiers may have changed since the press, so both meanings are released.
            [
                (!pressed || modifiers.is_none()).then(|| event_of(place)),
                (!pressed || modifiers.any()).then(|| event_of(key)),
            ]
        }
        other => [Some(other), None],
    };
    *events = events.drain(..).flat_map(moved).flatten().collect();
}

/// Takes out the events that have to wait for the next frame. A frame deals with all of its clicks before any of its
/// keys, so to keep their order when frames are slow, the two must not come in the same one.
pub(super) fn hold_back(events: &mut Vec<Event>) -> Vec<Event> {
    let mut presses = events.iter().enumerate().filter_map(|(at, event)| match event {
        Event::Key { pressed: true, repeat: false, .. } => Some((at, true)),
        Event::PointerButton { .. } => Some((at, false)),
        _ => None,
    });
    let first = presses.next().map(|(_, is_key)| is_key);
    let end = presses.find(|&(_, is_key)| Some(is_key) != first).map_or(events.len(), |(at, _)| at);
    events.split_off(end)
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
