//! The pans and zooms that the wheel, a pinch and the keys ask for, each spread over a few frames.

use egui::{Event, InputState, Key, MouseWheelUnit, Vec2};

use crate::app::actions::keys::held_for_shortcut;
use crate::view::{Camera, Pixels};
use crate::world::Topology;

/// Seconds in which a zoom or a pan covers about two thirds of what is left of it.
const EASING: f64 = 0.06;
const DOUBLINGS_A_NOTCH: f64 = 0.4;
const POINTS_A_NOTCH: f64 = 50.0;
const POINTS_A_KEY_PRESS: f32 = 50.0;
const POINTS_A_SECOND: f32 = 800.0;

const PAN_KEYS: [([Key; 2], Vec2); 4] = [
    ([Key::ArrowLeft, Key::A], Vec2::LEFT),
    ([Key::ArrowRight, Key::D], Vec2::RIGHT),
    ([Key::ArrowUp, Key::W], Vec2::UP),
    ([Key::ArrowDown, Key::S], Vec2::DOWN),
];

#[derive(Default)]
pub(super) struct Easing {
    /// What is left of the zoom in progress, in doublings of the scale.
    doublings: f64,
    /// The pixel that the zoom keeps still.
    anchor: Pixels,
    /// What is left of the pan in progress, in points.
    glide: Vec2,
    /// By [`PAN_KEYS`].
    held: [bool; 4],
}

/// The doublings of the scale that an event asks for, if it is of the wheel or of a pinch on a touchpad.
pub(super) fn zoom_of(event: &Event) -> Option<f64> {
    match *event {
        Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
            Some(-f64::from(delta.y) / POINTS_A_NOTCH * DOUBLINGS_A_NOTCH)
        }
        Event::MouseWheel { delta, .. } => Some(-f64::from(delta.y) * DOUBLINGS_A_NOTCH),
        Event::Zoom(factor) if factor > 0.0 => Some(-f64::from(factor).log2()),
        _ => None,
    }
}

impl Easing {
    pub(super) fn is_moving(&self) -> bool {
        self.doublings != 0.0 || self.glide != Vec2::ZERO
    }

    pub(super) fn stop(&mut self) {
        (self.doublings, self.glide) = (0.0, Vec2::ZERO);
    }

    pub(super) fn zoom_out(&mut self, doublings: f64, anchor: Pixels) {
        (self.doublings, self.anchor) = (self.doublings + doublings, anchor);
    }

    pub(super) fn follow_keys(&mut self, input: &InputState) {
        for ((keys, direction), is_held) in PAN_KEYS.into_iter().zip(&mut self.held) {
            // The A of Ctrl+A must not pan, even if it is released after Ctrl.
            let is_new_press = |event: &&Event| match event {
                Event::Key { key, pressed: true, repeat: false, modifiers, .. } => {
                    keys.contains(key) && held_for_shortcut(*modifiers).is_some_and(|held| held.is_none())
                }
                _ => false,
            };
            let presses = input.events.iter().filter(is_new_press).count();
            self.glide += direction * POINTS_A_KEY_PRESS * presses as f32;
            *is_held = (*is_held || presses > 0) && keys.iter().any(|&key| input.key_down(key));
            if *is_held {
                self.glide += direction * POINTS_A_SECOND * input.stable_dt.min(0.1);
            }
        }
    }

    /// The points of the pan that fall in so many seconds, if there are any.
    pub(super) fn take_pan(&mut self, seconds: f64) -> Option<Vec2> {
        let step = if self.glide.length() < 0.5 { self.glide } else { self.glide * share_in(seconds) as f32 };
        self.glide -= step;
        (step != Vec2::ZERO).then_some(step)
    }

    /// Makes the part of the zoom that falls in so many seconds.
    pub(super) fn zoom(&mut self, camera: &mut Camera, seconds: f64, topology: Topology) {
        let ((closest, furthest), scale) = (Camera::scale_range(topology), camera.scale());
        let left = (scale + self.doublings).clamp(closest, furthest.max(scale)) - scale;
        let step = if left.abs() < 0.002 { left } else { left * share_in(seconds) };
        if step != 0.0 {
            camera.zoom(scale + step, self.anchor);
        }
        self.doublings = left - step;
    }
}

/// The share of what is left of a move that is made in so many seconds.
pub(super) fn share_in(seconds: f64) -> f64 {
    1.0 - (-seconds / EASING).exp()
}
