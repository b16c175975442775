//! Keeps keys and clicks in their order when frames are slow.
//!
//! A frame deals with all of its clicks before any of its keys, so the two must not come in the same one.

use egui::Event;

/// Takes out the events that have to wait for the next frame.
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
