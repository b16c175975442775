//! Smooths the pans and zooms that the wheel, a touchpad's pinch and the keys ask for, by spreading each over a few
//! frames.

use egui::{Event, InputState, Key, MouseWheelUnit, Vec2};

use crate::app::actions::keymap::Keymap;
use crate::app::actions::table::Action;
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

/// The direction in which an action pans the view, or `None` if it is not one of [`Action::PANS`].
fn direction_of(action: Action) -> Option<Vec2> {
    let directions = [Vec2::LEFT, Vec2::RIGHT, Vec2::UP, Vec2::DOWN];
    Action::PANS.iter().position(|&pan| pan == action).map(|nth| directions[nth])
}

/// The parts of a pan and a zoom that are still to be made.
#[derive(Default)]
pub(super) struct Easing {
    /// The remainder of the zoom in progress, in doublings of the scale. A positive value zooms out.
    doublings: f64,
    /// The pixel that stays still during the zoom, relative to the middle of the canvas.
    anchor: Pixels,
    /// The remainder of the pan in progress, in points.
    glide: Vec2,
    /// The keys that began a pan and are still down, each with its direction.
    held: Vec<(Key, Vec2)>,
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

    /// Pans by the distance of one key press, in the direction of one of [`Action::PANS`].
    pub(super) fn pan_a_step(&mut self, action: Action) {
        self.glide += direction_of(action).unwrap_or_default() * POINTS_A_KEY_PRESS;
    }

    /// Keeps panning while a key is held. Only a key whose press panned counts, so the A of Ctrl+A does not, even if it
    /// is released after Ctrl.
    pub(super) fn follow_keys(&mut self, input: &InputState, keymap: &Keymap) {
        for event in &input.events {
            if let (&Event::Key { key, .. }, Some(direction)) = (event, keymap.action_of(event).and_then(direction_of))
            {
                self.held.retain(|&(other, way)| other != key && way != direction);
                self.held.push((key, direction));
            }
        }
        self.held.retain(|&(key, _)| input.key_down(key));
        for &(_, direction) in &self.held {
            self.glide += direction * POINTS_A_SECOND * input.stable_dt.min(0.1);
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
