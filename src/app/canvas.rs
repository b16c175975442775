//! The part of the window that shows the world, and the pointer and keys that move the camera over it.

use egui::{CursorIcon, Event, InputState, Key, MouseWheelUnit, Pos2, Sense, Ui, Vec2};

use crate::view::{Camera, Pixels};
use crate::world::geometry::Point;
use crate::world::{Rect, Topology};

/// Seconds in which a zoom or a pan covers about two thirds of what is left of it.
const EASING: f64 = 0.06;
const DOUBLINGS_A_NOTCH: f64 = 0.4;
const POINTS_A_NOTCH: f64 = 50.0;
const POINTS_A_KEY_PRESS: f32 = 50.0;
const POINTS_A_SECOND: f32 = 800.0;
/// The most points a cell that fitting gives, so that a glider does not fill the window.
const LARGEST_FITTED_CELL: f64 = 24.0;
const CLOSE_UP_CELL: f64 = 3.0;

const PAN_KEYS: [([Key; 2], Vec2); 4] = [
    ([Key::ArrowLeft, Key::A], Vec2::LEFT),
    ([Key::ArrowRight, Key::D], Vec2::RIGHT),
    ([Key::ArrowUp, Key::W], Vec2::UP),
    ([Key::ArrowDown, Key::S], Vec2::DOWN),
];

/// A move that waits until the canvas knows its size.
enum Jump {
    Fit(Rect),
    CloseUp,
}

pub(super) struct Canvas {
    pub(super) camera: Camera,
    /// In points.
    pub(super) area: egui::Rect,
    topology: Topology,
    pixel_ratio: f64,
    pointer: Option<Pixels>,
    jump: Option<Jump>,
    /// What is left of the zoom in hand, in doublings of the scale, and the pixel that it keeps still.
    zoom: (f64, Pixels),
    /// What is left of the pan in hand, in points.
    glide: Vec2,
}

impl Canvas {
    pub(super) fn new(topology: Topology) -> Self {
        let (camera, area, jump) = (Camera::default(), egui::Rect::ZERO, Some(Jump::CloseUp));
        Self { camera, area, topology, pixel_ratio: 1.0, pointer: None, jump, zoom: (0.0, [0.0; 2]), glide: Vec2::ZERO }
    }

    pub(super) fn fit(&mut self, area: Rect) {
        (self.jump, self.zoom.0, self.glide) = (Some(Jump::Fit(area)), 0.0, Vec2::ZERO);
    }

    /// About the pointer, or the middle if that is elsewhere.
    pub(super) fn zoom_out(&mut self, doublings: f64) {
        self.zoom = (self.zoom.0 + doublings, self.pointer.unwrap_or_default());
    }

    pub(super) fn is_aimed(&self) -> bool {
        self.jump.is_none()
    }

    pub(super) fn cell_under_pointer(&self) -> Option<Point> {
        self.pointer.map(|pointer| self.camera.cell_at(pointer, self.topology))
    }

    pub(super) fn show(&mut self, ui: &mut Ui) {
        let response = ui.allocate_response(ui.available_size(), Sense::DRAG);
        // The bars around the canvas need a frame to find their heights.
        if self.jump.is_some() && self.area != response.rect {
            self.area = response.rect;
            return ui.request_repaint();
        }
        (self.area, self.pixel_ratio) = (response.rect, ui.pixels_per_point().into());
        let pointer = response.hover_pos().map(|position| self.offset_of(position));
        // The status bar has been laid out already, from the old values.
        let before = (self.camera.clone(), std::mem::replace(&mut self.pointer, pointer));
        if let Some(jump) = self.jump.take() {
            self.make(jump);
        }
        if response.dragged() {
            ui.set_cursor_icon(CursorIcon::Grabbing);
            self.camera.pan(self.pixels(-response.drag_delta()));
        }
        let seconds = ui.input(|input| {
            if response.hovered() {
                self.follow_wheel(input);
            }
            self.follow_keys(input);
            input.stable_dt.min(0.1)
        });
        self.ease(seconds.into());
        if before != (self.camera.clone(), self.pointer) || self.zoom.0 != 0.0 || self.glide != Vec2::ZERO {
            ui.request_repaint();
        }
    }

    fn pixels(&self, points: Vec2) -> Pixels {
        [points.x, points.y].map(|length| f64::from(length) * self.pixel_ratio)
    }

    fn offset_of(&self, position: Pos2) -> Pixels {
        self.pixels(position - self.area.center())
    }

    fn make(&mut self, jump: Jump) {
        let scale_for = |points_per_cell: f64| -(points_per_cell * self.pixel_ratio).log2();
        match jump {
            Jump::Fit(area) => {
                self.camera = Camera::fitted(&area, self.pixels(self.area.size()), scale_for(LARGEST_FITTED_CELL))
            }
            Jump::CloseUp => self.camera.zoom(scale_for(CLOSE_UP_CELL), [0.0; 2]),
        }
    }

    fn follow_wheel(&mut self, input: &InputState) {
        for event in &input.events {
            match *event {
                Event::MouseWheel { unit: MouseWheelUnit::Point, delta, .. } => {
                    self.zoom_out(-f64::from(delta.y) / POINTS_A_NOTCH * DOUBLINGS_A_NOTCH);
                }
                Event::MouseWheel { delta, .. } => self.zoom_out(-f64::from(delta.y) * DOUBLINGS_A_NOTCH),
                Event::Zoom(factor) if factor > 0.0 => self.zoom_out(-f64::from(factor).log2()),
                _ => {}
            }
        }
        if let Some(pinch) = input.multi_touch().filter(|pinch| pinch.zoom_delta > 0.0) {
            self.zoom = (self.zoom.0 - f64::from(pinch.zoom_delta).log2(), self.offset_of(pinch.center_pos));
        }
    }

    fn follow_keys(&mut self, input: &InputState) {
        for (keys, direction) in PAN_KEYS.into_iter().filter(|_| !input.modifiers.command) {
            let is_new_press = |event: &&Event| matches!(event, Event::Key { key, pressed: true, repeat: false, .. } if keys.contains(key));
            self.glide += direction * POINTS_A_KEY_PRESS * input.events.iter().filter(is_new_press).count() as f32;
            if keys.iter().any(|&key| input.key_down(key)) {
                self.glide += direction * POINTS_A_SECOND * input.stable_dt.min(0.1);
            }
        }
    }

    fn ease(&mut self, seconds: f64) {
        let share = 1.0 - (-seconds / EASING).exp();
        let step = if self.glide.length() < 0.5 { self.glide } else { self.glide * share as f32 };
        self.camera.pan(self.pixels(step));
        self.glide -= step;

        let (closest, furthest) = Camera::scale_range(self.topology);
        let scale = self.camera.scale();
        let left = (scale + self.zoom.0).clamp(closest, furthest.max(scale)) - scale;
        let step = if left.abs() < 0.002 { left } else { left * share };
        if step != 0.0 {
            self.camera.zoom(scale + step, self.zoom.1);
        }
        self.zoom.0 = left - step;
    }
}
