//! Translates the page's input events into egui's.

use egui::{Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2};

use super::protocol::{FingerPhase, PageEvent};
use crate::app::actions::keys::{BROWSERS_KEYS, meant_in_browser, spelling};

#[derive(Default)]
pub(super) struct EventTranslator {
    /// The modifier keys that the page last reported as held.
    modifiers: Modifiers,
}

/// The shortcuts that the page must leave to the browser, spelt as the page spells them, such as `ctrl+shift+tab`.
pub(super) fn browsers_keys() -> Vec<String> {
    BROWSERS_KEYS.map(|shortcut| spelling(shortcut).to_lowercase()).into()
}

impl EventTranslator {
    pub(super) fn translate(&mut self, event: PageEvent, context: &egui::Context) -> Option<Event> {
        let modifiers = self.modifiers;
        Some(match event {
            PageEvent::Held { alt, ctrl, shift, meta } => {
                let is_mac = context.os().is_mac();
                self.modifiers =
                    Modifiers { alt, ctrl, shift, mac_cmd: is_mac && meta, command: if is_mac { meta } else { ctrl } };
                Event::ModifiersChanged(self.modifiers)
            }
            PageEvent::Move(at) => Event::PointerMoved(at.into()),
            PageEvent::Button { at, button, is_down } => {
                let button = *[PointerButton::Primary, PointerButton::Middle, PointerButton::Secondary]
                    .get(usize::from(button))?;
                Event::PointerButton { pos: at.into(), button, pressed: is_down, modifiers }
            }
            PageEvent::Leave => Event::PointerGone,
            PageEvent::Wheel { delta, is_in_lines } => {
                let unit = if is_in_lines { MouseWheelUnit::Line } else { MouseWheelUnit::Point };
                Event::MouseWheel {
                    unit,
                    delta: -Vec2::from(delta),
                    phase: TouchPhase::Move,
                    source: egui::MouseWheelSource::Unknown,
                    modifiers,
                }
            }
            PageEvent::Pinch(factor) => Event::Zoom(factor),
            PageEvent::Touch { id, at, phase } => {
                let phase = match phase {
                    FingerPhase::Start => TouchPhase::Start,
                    FingerPhase::Move => TouchPhase::Move,
                    FingerPhase::End => TouchPhase::End,
                };
                Event::Touch {
                    device_id: egui::TouchDeviceId(0),
                    id: egui::TouchId(id.cast_unsigned()),
                    phase,
                    pos: Pos2::from(at),
                    force: None,
                }
            }
            PageEvent::Key { key, code, is_down, repeats } => {
                let physical_key = Key::from_name(code.strip_prefix("Key").unwrap_or(&code));
                // With Alt held, a Mac's keys give other characters, so an unknown character falls back on the physical
                // key.
                let key = Key::from_name(&key).or(physical_key)?;
                let is_text = context.os().is_mac() && context.text_edit_focused();
                let modifiers = if is_text { modifiers } else { meant_in_browser(modifiers, key) };
                match key {
                    Key::C if is_down && modifiers.command && context.text_edit_focused() => Event::Copy,
                    Key::X if is_down && modifiers.command && context.text_edit_focused() => Event::Cut,
                    _ => Event::Key { key, physical_key, pressed: is_down, repeat: repeats, modifiers },
                }
            }
            PageEvent::Text(text) => Event::Text(text),
            PageEvent::Paste(text) => Event::Paste(text),
            PageEvent::Focus(has_focus) => Event::WindowFocused(has_focus),
        })
    }
}
