//! The part of the window that shows the world, and all that moves the camera over it.

use egui::{Event, InputState, Key, MouseWheelUnit, Pos2, Sense, Ui, Vec2};
use num_bigint::BigUint;

use super::action::held_for_shortcut;
use super::past_views::PastViews;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::Frame;
use crate::format::{Place, ViewerScript};
use crate::view::{Camera, CameraPath, Pixels, Tiling};
use crate::world::{Spec, Topology};

/// Seconds in which a zoom or a pan covers about two thirds of what is left of it.
const EASING: f64 = 0.06;
const DOUBLINGS_A_NOTCH: f64 = 0.4;
const POINTS_A_NOTCH: f64 = 50.0;
const POINTS_A_KEY_PRESS: f32 = 50.0;
const POINTS_A_SECOND: f32 = 800.0;
const CLOSE_UP_CELL: f64 = 3.0;
/// A flight ends with about this many cells around its goal in view.
const FLIGHT_MARGIN: u32 = 48;

const PAN_KEYS: [([Key; 2], Vec2); 4] = [
    ([Key::ArrowLeft, Key::A], Vec2::LEFT),
    ([Key::ArrowRight, Key::D], Vec2::RIGHT),
    ([Key::ArrowUp, Key::W], Vec2::UP),
    ([Key::ArrowDown, Key::S], Vec2::DOWN),
];

/// A move that waits until the canvas knows its size.
enum PendingMove {
    Fit(Rect),
    CloseUp,
    /// As a viewer script has it: fitted, then at so many points to a cell, and moved by so many cells.
    Scripted(Rect, Option<f64>, [f64; 2]),
}

/// So many cells in each `period` generations.
#[derive(Clone)]
pub(super) struct Velocity {
    pub(super) displacement: Point,
    pub(super) period: u64,
}

/// What moves the camera by itself.
#[derive(Default)]
pub(super) enum Tracking {
    #[default]
    None,
    /// The area that is being fitted. It has a margin, so that it need not change with every generation.
    Fit(Option<Rect>),
    /// A spaceship, and the generation that the camera has kept up to.
    Ship(Velocity, BigUint),
    /// The same for a velocity that was typed, which no edit makes untrue.
    Typed(Velocity, BigUint),
    /// A flight to one place, and its seconds so far.
    Flight(CameraPath, f64),
    /// The same through the bookmarks.
    Tour(CameraPath, f64),
}

pub(super) struct Canvas {
    pub(super) camera: Camera,
    /// In points.
    pub(super) area: egui::Rect,
    pub(super) tracking: Tracking,
    pixel_ratio: f64,
    pointer: Option<Pixels>,
    pending_move: Option<PendingMove>,
    /// What is left of the zoom in progress, in doublings of the scale, and the pixel that it keeps still.
    zoom: (f64, Pixels),
    /// What is left of the pan in progress, in points.
    glide: Vec2,
    /// By [`PAN_KEYS`].
    held: [bool; 4],
    pub(super) past_views: PastViews,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            area: egui::Rect::ZERO,
            tracking: Tracking::None,
            pixel_ratio: 1.0,
            pointer: None,
            pending_move: Some(PendingMove::CloseUp),
            zoom: (0.0, [0.0; 2]),
            glide: Vec2::ZERO,
            held: [false; 4],
            past_views: PastViews::default(),
        }
    }
}

impl Canvas {
    /// A camera that is following something jumps there, and goes on following.
    pub(super) fn fit(&mut self, area: Rect) {
        if self.has_camera() && !self.is_following() {
            return self.fly(self.fitted(&area));
        }
        (self.pending_move, self.zoom.0, self.glide) = (Some(PendingMove::Fit(area)), 0.0, Vec2::ZERO);
    }

    /// With nothing steering it.
    pub(super) fn start_from(&mut self, view: &Camera) {
        self.move_by_hand_to(view);
        (self.pending_move, self.tracking) = (None, Tracking::None);
    }

    /// The view may be that of a world with other cells than squares, or this one may be.
    pub(super) fn move_by_hand_to(&mut self, view: &Camera) {
        if view.among_squares() != self.camera.among_squares() {
            let tiling = std::mem::replace(&mut self.camera, view.clone()).tiling;
            self.camera.tiling = tiling;
            self.stop_fitting();
        }
    }

    pub(super) fn start_at(&mut self, pattern: Rect, script: &ViewerScript) {
        self.pending_move =
            Some(PendingMove::Scripted(pattern, script.zoom, script.offset.map(|cells| cells.unwrap_or(0.0))));
    }

    pub(super) fn fly_to(&mut self, area: &Rect) {
        self.fly(self.fitted(&area.widened(&FLIGHT_MARGIN.into())));
    }

    pub(super) fn fly(&mut self, goal: Camera) {
        self.past_views.add(self.destination().clone());
        self.set_off(Tracking::Flight(CameraPath::direct(&self.camera, goal, self.size()), 0.0));
    }

    pub(super) fn fly_back(&mut self) {
        if let Some(view) = self.past_views.take_last(&self.destination().clone()) {
            self.set_off(Tracking::Flight(CameraPath::direct(&self.camera, view, self.size()), 0.0));
        }
    }

    /// Unless it `cuts` to the first of the views, it flies there.
    pub(super) fn tour(&mut self, stops: &[Camera], cuts: bool) {
        if let Some(path) = CameraPath::through(stops, self.size()) {
            self.past_views.add(self.destination().clone());
            self.set_off(Tracking::Tour(
                if cuts { path } else { path.approached_from(&self.camera, self.size()) },
                0.0,
            ));
        }
    }

    fn set_off(&mut self, tracking: Tracking) {
        (self.tracking, self.zoom.0, self.glide) = (tracking, 0.0, Vec2::ZERO);
    }

    fn is_following(&self) -> bool {
        matches!(self.tracking, Tracking::Fit(_) | Tracking::Ship(..) | Tracking::Typed(..))
    }

    pub(super) fn is_flying(&self) -> bool {
        matches!(self.tracking, Tracking::Flight(..) | Tracking::Tour(..))
    }

    /// The view, or the one that it is flying to.
    fn destination(&self) -> &Camera {
        if let Tracking::Flight(path, _) = &self.tracking { path.goal() } else { &self.camera }
    }

    /// The cells around the middle of the view, or of where it is flying to.
    pub(super) fn surroundings(&self, topology: Topology) -> Rect {
        Rect::new(self.destination().cell_at([0.0; 2], topology), 1, 1).widened(&FLIGHT_MARGIN.into())
    }

    /// The same view as a bookmark has it, with no name.
    pub(super) fn place(&self, topology: Topology) -> Place {
        let camera = self.destination();
        Place {
            cell: camera.cell_at([0.0; 2], topology),
            scale: camera.scale() + self.pixel_ratio.log2(),
            name: String::new(),
        }
    }

    pub(super) fn camera_for(&self, place: &Place, spec: Spec) -> Camera {
        Camera::of_place(place, &self.cell_at(self.area.center()), spec, self.pixel_ratio)
    }

    pub(super) fn centre_on(&mut self, area: &Rect) {
        self.camera.centre_on(&self.fitted(area), [0.0; 2]);
    }

    /// About the pointer, or the middle if that is elsewhere.
    pub(super) fn zoom_out(&mut self, doublings: f64) {
        self.zoom = (self.zoom.0 + doublings, self.pointer.unwrap_or_default());
        self.stop_fitting();
    }

    pub(super) fn pan(&mut self, points: Vec2) {
        self.camera.pan(self.pixels(points));
        self.stop_fitting();
    }

    /// Moving the camera by hand ends auto-fit or a flight.
    pub(super) fn stop_fitting(&mut self) {
        if matches!(self.tracking, Tracking::Fit(_)) || self.is_flying() {
            self.tracking = Tracking::None;
        }
    }

    pub(super) fn has_camera(&self) -> bool {
        self.pending_move.is_none()
    }

    /// On a torus it may be in any copy of the grid.
    pub(super) fn cell_under_pointer(&self) -> Option<Point> {
        self.pointer.map(|pointer| self.camera.cell_at(pointer, Topology::Unbounded))
    }

    pub(super) fn cell_at(&self, position: Pos2) -> Point {
        self.camera.cell_at(self.offset_of(position), Topology::Unbounded)
    }

    /// Where the top-left corner of a cell is on the screen.
    pub(super) fn place_of(&self, cell: &Point) -> Pos2 {
        self.area.center() + Vec2::from(self.camera.pixel_of(cell).map(|pixels| (pixels / self.pixel_ratio) as f32))
    }

    /// Those of some cells, clockwise from the top left. Among hexagons they make a parallelogram.
    pub(super) fn corners_of(&self, cells: &Rect) -> [Pos2; 4] {
        let (first, end) = (cells.first(), cells.last().plus(&Point::new(1, 1)));
        [[&first, &first], [&end, &first], [&end, &end], [&first, &end]]
            .map(|[x, y]| self.place_of(&Point::new(x.x.clone(), y.y.clone())))
    }

    pub(super) fn size(&self) -> Pixels {
        self.pixels(self.area.size())
    }

    pub(super) fn points_per_cell(&self) -> f64 {
        (-self.camera.scale()).exp2() / self.pixel_ratio
    }

    /// `subject` is what auto-fit keeps in view.
    pub(super) fn show(&mut self, ui: &mut Ui, frame: &Frame, subject: &Rect, takes_keys: bool) {
        let response = ui.allocate_response(ui.available_size(), Sense::CLICK | Sense::DRAG);
        // The bars around the canvas need a frame to find their heights.
        if self.pending_move.is_some() && self.area != response.rect {
            self.area = response.rect;
            return ui.request_repaint();
        }
        (self.area, self.pixel_ratio) = (response.rect, ui.pixels_per_point().into());
        // Not `hovered`, which is false while a pattern is dragged in from the library.
        let pointer =
            ui.pointer_hover_pos().filter(|_| response.contains_pointer()).map(|position| self.offset_of(position));
        // The status bar was laid out from the old camera and pointer, so a change needs another frame.
        let before = (self.camera.clone(), std::mem::replace(&mut self.pointer, pointer));
        let seconds = ui.input(|input| {
            if response.hovered() {
                self.follow_wheel(input);
            }
            if takes_keys {
                self.follow_keys(input);
            }
            f64::from(input.stable_dt.min(1.0))
        });
        self.track(frame, subject, seconds);
        self.camera.tiling = Tiling::of(frame.config.spec.rule);
        match self.pending_move.take() {
            Some(PendingMove::Fit(area)) => self.camera = self.fitted(&area),
            Some(PendingMove::CloseUp) => self.camera.zoom(self.scale_for(CLOSE_UP_CELL), [0.0; 2]),
            Some(PendingMove::Scripted(pattern, zoom, offset)) => {
                self.camera = self.fitted(&pattern);
                let (closest, furthest) = Camera::scale_range(frame.config.spec.topology);
                self.camera.zoom(
                    zoom.map_or(self.camera.scale(), |zoom| self.scale_for(zoom).clamp(closest, furthest)),
                    [0.0; 2],
                );
                self.camera.pan(self.camera.tiling.sheared(offset.map(|cells| cells / self.camera.scale().exp2())));
            }
            None => {}
        }
        self.ease(seconds.min(0.1), frame.config.spec.topology);
        let is_by_hand = matches!(self.tracking, Tracking::None);
        self.past_views.watch(&self.camera, is_by_hand, ui.input(|input| input.time));
        let is_easing = self.zoom.0 != 0.0 || self.glide != Vec2::ZERO;
        if before != (self.camera.clone(), self.pointer) || self.is_flying() || is_easing {
            ui.request_repaint();
        }
    }

    fn pixels(&self, points: Vec2) -> Pixels {
        [points.x, points.y].map(|length| f64::from(length) * self.pixel_ratio)
    }

    fn offset_of(&self, position: Pos2) -> Pixels {
        self.pixels(position - self.area.center())
    }

    fn scale_for(&self, points_per_cell: f64) -> f64 {
        -(points_per_cell * self.pixel_ratio).log2()
    }

    fn fitted(&self, area: &Rect) -> Camera {
        Camera::fitted(area, self.size(), self.scale_for(Camera::LARGEST_FITTED_CELL), self.camera.tiling)
    }

    fn track(&mut self, frame: &Frame, subject: &Rect, seconds: f64) {
        let size = |area: &Rect| &area.width + &area.height;
        match &mut self.tracking {
            Tracking::None => {}
            Tracking::Flight(path, flown) | Tracking::Tour(path, flown) => {
                *flown += seconds;
                self.camera = path.at(*flown);
                if *flown >= path.seconds() {
                    self.tracking = Tracking::None;
                }
            }
            Tracking::Ship(velocity, generation) | Tracking::Typed(velocity, generation) => {
                self.camera.travel(&velocity.displacement, velocity.period, generation, &frame.generation);
                generation.clone_from(&frame.generation);
            }
            Tracking::Fit(area) => {
                area.take_if(|area| !area.contains(subject) || size(area) > 2 * size(subject) + 16);
                let area = area.get_or_insert_with(|| subject.widened(&(size(subject) / 40 + 2))).clone();
                let goal = self.fitted(&area);
                let (apart, offset) = ((goal.scale() - self.camera.scale()).abs(), self.camera.pixel_of_centre(&goal));
                // At hyperspeed the pattern grows faster than the camera glides, so far from the goal it jumps.
                let is_there = apart < 0.002 && offset[0].hypot(offset[1]) < 0.5;
                let is_lost = apart > 2.0 || offset[0].hypot(offset[1]) > self.size()[0];
                if is_there || is_lost {
                    self.camera = goal;
                } else {
                    self.camera.approach(&goal, 1.0 - (-seconds / (2.0 * EASING)).exp());
                }
            }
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

    fn ease(&mut self, seconds: f64, topology: Topology) {
        let share = 1.0 - (-seconds / EASING).exp();
        let step = if self.glide.length() < 0.5 { self.glide } else { self.glide * share as f32 };
        if step != Vec2::ZERO {
            self.pan(step);
        }
        self.glide -= step;

        let (closest, furthest) = Camera::scale_range(topology);
        let scale = self.camera.scale();
        let left = (scale + self.zoom.0).clamp(closest, furthest.max(scale)) - scale;
        let step = if left.abs() < 0.002 { left } else { left * share };
        if step != 0.0 {
            self.camera.zoom(scale + step, self.zoom.1);
        }
        self.zoom.0 = left - step;
    }
}
