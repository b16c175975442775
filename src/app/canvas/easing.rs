//! Smooths the pans and zooms that the wheel, a touchpad's pinch and the keys ask for, by spreading each over a few
//! frames.

use egui::{Event, InputState, Key, MouseWheelUnit, Vec2};

use crate::app::actions::keys::held_for_shortcut;
use crate::view::{Camera, Pixels};
use crate::world::Topology;

/// The time constant of a smoothed move: in this many seconds, a zoom or pan covers about two thirds of the remaining
/// distance.
const EASING: f64 = 0.06;
/// How far one notch of the mouse wheel zooms, in doublings of the scale.
const DOUBLINGS_A_NOTCH: f64 = 0.4;
/// The distance that a touchpad scrolls to equal one notch of a wheel.
const POINTS_A_NOTCH: f64 = 50.0;
const POINTS_A_KEY_PRESS: f32 = 50.0;
/// The speed of panning while a key is held.
const POINTS_A_SECOND: f32 = 800.0;

const PAN_KEYS: [([Key; 2], Vec2); 4] = [
    ([Key::ArrowLeft, Key::A], Vec2::LEFT),
    ([Key::ArrowRight, Key::D], Vec2::RIGHT),
    ([Key::ArrowUp, Key::W], Vec2::UP),
    ([Key::ArrowDown, Key::S], Vec2::DOWN),
];

/// The parts of a pan and a zoom that are still to be made.
#[derive(Default)]
pub(super) struct Easing {
    /// The remainder of the zoom in progress, in doublings of the scale. A positive value zooms out.
    doublings: f64,
    /// The pixel that stays still during the zoom, relative to the middle of the canvas.
    anchor: Pixels,
    /// The remainder of the pan in progress, in points.
    glide: Vec2,
    /// Whether each direction in [`PAN_KEYS`] is being held down.
    held: [bool; 4],
}

/// How far an event zooms out, in doublings of the scale. Returns `None` unless the event comes from the mouse wheel or
/// a touchpad's pinch.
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

    /// Removes and returns the part of the pan, in points, that falls in the next `seconds`. Returns `None` if there is
    /// no pan.
    pub(super) fn take_pan(&mut self, seconds: f64) -> Option<Vec2> {
        let step = if self.glide.length() < 0.5 { self.glide } else { self.glide * share_in(seconds) as f32 };
        self.glide -= step;
        (step != Vec2::ZERO).then_some(step)
    }

    /// Applies to the camera the part of the zoom that falls in the next `seconds`.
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

/// The share of a smoothed move's remaining distance that is covered in `seconds`.
pub(super) fn share_in(seconds: f64) -> f64 {
    1.0 - (-seconds / EASING).exp()
}
