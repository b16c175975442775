//! The canvas: the part of the window that shows a world.
//!
//! This file has the camera, and converts between screen positions and cells. The rest of the folder moves the camera,
//! marks glued edges and the object under the pointer, and composes the frame on the GPU. Lengths on screen are in
//! egui's points, and each point is `pixel_ratio` device pixels.

pub(crate) mod annotations;
pub(crate) mod compositor;
mod easing;
pub(crate) mod edge_arrows;
mod flights;
mod past_views;
pub(crate) mod pointed_object;
mod polygon_mesh;
mod scripted;
mod tracking;

use egui::{InputState, Pos2, Sense, Ui, Vec2};

use self::easing::Easing;
use self::past_views::PastViews;
pub(super) use self::tracking::{Tracking, Velocity};
use crate::app::actions::keymap::Keymap;
use crate::app::actions::table::Action;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::document::Frame;
use crate::format::BookmarkView;
#[cfg(browser)]
use crate::format::Place;
use crate::view::{self, Camera, Pixels, Tiling};
use crate::world::Topology;

/// The side of a cell, in points, in the default view. A world opens at this zoom if nothing else places the camera.
const CLOSE_UP_CELL: f64 = 3.0;

/// The most seconds of a flight that pass in one frame. It is less than the rest at a stop, so no stop is ever skipped.
const LONGEST_FLIGHT_STEP: f64 = 0.5;

/// A camera move that has to wait until the canvas knows its size.
enum PendingMove {
    Fit(Rect),
    CloseUp,
    /// The view that a LifeViewer script gives through [`Tracking::Script`].
    Scripted,
    Bookmark(BookmarkView),
    /// Goes to a stored view.
    #[cfg(browser)]
    Place {
        place: Place,
        /// The offset in points from the middle of the canvas to the corner of the place's cell, or `None` to centre
        /// that cell.
        corner: Option<[f64; 2]>,
    },
}

/// One world's camera, and the area of the window that it is shown in.
pub(super) struct Canvas {
    pub(super) camera: Camera,
    /// The canvas's place in the window, in points.
    pub(super) area: egui::Rect,
    pub(super) tracking: Tracking,
    /// The script time that [`Tracking::Script`] shows.
    pub(super) script_seconds: f64,
    /// The number of device pixels to a point.
    pixel_ratio: f64,
    /// The pointer's offset from the middle of the canvas, or `None` if the pointer is elsewhere.
    pointer: Option<Pixels>,
    pending_move: Option<PendingMove>,
    /// Whether auto-fit had all of the pattern in view in the last frame.
    had_subject_in_view: bool,
    easing: Easing,
    past_views: PastViews,
}

impl Default for Canvas {
    fn default() -> Self {
        Self {
            camera: Camera::default(),
            area: egui::Rect::ZERO,
            tracking: Tracking::None,
            script_seconds: 0.0,
            pixel_ratio: 1.0,
            pointer: None,
            pending_move: Some(PendingMove::CloseUp),
            had_subject_in_view: false,
            easing: Easing::default(),
            past_views: PastViews::default(),
        }
    }
}

impl Canvas {
    /// Flies to a view that fits `area`. If the camera is following something, it jumps there instead and goes on
    /// following.
    pub(super) fn fit(&mut self, area: Rect) {
        if matches!(self.tracking, Tracking::Script { .. }) && !self.keeps_fitted() {
            self.end_fit_or_flight();
        }
        let is_following = !matches!(self.tracking, Tracking::None) && !self.is_flying();
        if self.has_camera() && !is_following {
            return self.fly(self.fitted(&area));
        }
        self.pending_move = Some(PendingMove::Fit(area));
        self.easing.stop();
    }

    /// Jumps to a view, and ends any automatic movement of the camera, such as auto-fit or a flight.
    pub(super) fn start_from(&mut self, view: &Camera) {
        self.move_by_hand_to(view);
        (self.pending_move, self.tracking) = (None, Tracking::None);
    }

    /// Copies the centre and zoom of `view`, as if the user had panned and zoomed there. The camera keeps its own shape
    /// of cells, such as squares or hexagons, because `view` may come from a world with another shape.
    pub(super) fn move_by_hand_to(&mut self, view: &Camera) {
        if view.among_squares() != self.camera.among_squares() {
            let tiling = std::mem::replace(&mut self.camera, view.clone()).tiling;
            self.camera.tiling = tiling;
            self.end_fit_or_flight();
        }
    }

    /// Jumps to a bookmark's view, as soon as the canvas knows its size.
    pub(super) fn start_at_bookmark(&mut self, view: BookmarkView) {
        (self.pending_move, self.tracking) = (Some(PendingMove::Bookmark(view)), Tracking::None);
    }

    #[cfg(browser)]
    pub(super) fn start_at_place(&mut self, place: Place, corner: Option<[f64; 2]>) {
        (self.pending_move, self.tracking) = (Some(PendingMove::Place { place, corner }), Tracking::None);
    }

    /// The arguments with which [`Self::start_at_place`] restores this view. Returns `None` while the first view is
    /// still to be fitted.
    #[cfg(browser)]
    pub(super) fn exact_place(&self, topology: Topology) -> Option<(Place, Option<[f64; 2]>)> {
        match &self.pending_move {
            Some(PendingMove::Place { place, corner }) => Some((place.clone(), *corner)),
            Some(_) => None,
            None => {
                let corner = self.camera.pixel_of(&self.middle_cell()).map(|pixels| pixels / self.pixel_ratio);
                Some((self.place(topology), (!self.is_flying()).then_some(corner)))
            }
        }
    }

    /// The view as a link keeps it. Returns `None` while the first view is still to be fitted.
    pub(super) fn kept_view(&self, topology: Topology) -> Option<BookmarkView> {
        match &self.pending_move {
            Some(PendingMove::Bookmark(view)) => Some(view.clone()),
            Some(_) => None,
            None => Some(BookmarkView::Region(self.region(topology))),
        }
    }

    pub(super) fn centre_on(&mut self, area: &Rect) {
        self.camera.centre_on(&self.fitted(area), [0.0; 2]);
    }

    /// Starts a smooth zoom about the pointer, or about the middle if the pointer is off the canvas. Negative
    /// `doublings` zoom in.
    pub(super) fn zoom_out(&mut self, doublings: f64) {
        self.easing.zoom_out(doublings, self.pointer.unwrap_or_default());
        self.end_fit_or_flight();
    }

    pub(super) fn pan(&mut self, points: Vec2) {
        self.camera.pan(self.pixels(points));
        self.end_fit_or_flight();
    }

    /// Hands the camera to the user. It goes on following any velocity from where they put it.
    pub(super) fn end_fit_or_flight(&mut self) {
        match &mut self.tracking {
            Tracking::Script { script, is_adjusted, .. } if script.is_tracking() => *is_adjusted = true,
            Tracking::Ship { .. } | Tracking::Typed { .. } => {}
            _ => self.tracking = Tracking::None,
        }
    }

    /// Performs one of [`Action::PANS`].
    pub(super) fn pan_a_step(&mut self, action: Action) {
        self.easing.pan_a_step(action);
    }

    /// Whether the camera has been placed. It has not while a move is waiting for the canvas's size.
    pub(super) fn has_camera(&self) -> bool {
        self.pending_move.is_none()
    }

    /// The cell under the pointer. On a torus, the cell may be in any of the repeated copies of the grid.
    pub(super) fn cell_under_pointer(&self) -> Option<Point> {
        self.pointer.map(|pointer| self.camera.cell_at(pointer, Topology::Unbounded))
    }

    pub(super) fn cell_at(&self, position: Pos2) -> Point {
        self.camera.cell_at(self.offset_of(position), Topology::Unbounded)
    }

    pub(super) fn middle_cell(&self) -> Point {
        self.cell_at(self.area.center())
    }

    /// The position of a cell's top-left corner on the screen.
    pub(super) fn position_of(&self, cell: &Point) -> Pos2 {
        self.area.center() + Vec2::from(self.camera.pixel_of(cell).map(|pixels| (pixels / self.pixel_ratio) as f32))
    }

    /// The screen positions of a rectangle's corners, clockwise from the top left. On a hexagonal grid they form a
    /// parallelogram.
    pub(super) fn corners_of(&self, cells: &Rect) -> [Pos2; 4] {
        let (first, end) = (cells.first(), cells.last().plus(&Point::new(1, 1)));
        [[&first, &first], [&end, &first], [&end, &end], [&first, &end]]
            .map(|[x, y]| self.position_of(&Point::new(x.x.clone(), y.y.clone())))
    }

    pub(super) fn size(&self) -> Pixels {
        self.pixels(self.area.size())
    }

    pub(super) fn points_per_cell(&self) -> f64 {
        (-self.camera.scale()).exp2() / self.pixel_ratio
    }

    /// Gives the canvas all the space left in `ui`, and moves the camera for one frame. `subject` is the area that
    /// auto-fit keeps in view. The keys pan the camera only if `takes_keys` is true.
    pub(super) fn show(&mut self, ui: &mut Ui, frame: &Frame, subject: &Rect, takes_keys: bool) {
        let response = ui.allocate_response(ui.available_size(), Sense::CLICK | Sense::DRAG);
        // The bars around the canvas need a frame to find their heights, so a pending move waits until the area is
        // steady.
        if self.pending_move.is_some() && self.area != response.rect {
            self.area = response.rect;
            return ui.request_repaint();
        }
        (self.area, self.pixel_ratio) = (response.rect, ui.pixels_per_point().into());
        // `hovered` would not do here, because it is false while a pattern is being dragged in from the library.
        let pointer =
            ui.pointer_hover_pos().filter(|_| response.contains_pointer()).map(|position| self.offset_of(position));
        // The status bar has already been drawn from the old camera and pointer, so a change to either needs another
        // frame.
        let before = (self.camera.clone(), std::mem::replace(&mut self.pointer, pointer));
        let keymap = Keymap::of(ui);
        let seconds = ui.input(|input| {
            if response.hovered() {
                self.follow_wheel(input);
            }
            self.follow_fingers(input, frame.config.spec.topology);
            if takes_keys {
                self.easing.follow_keys(input, &keymap);
            }
            f64::from(input.stable_dt.min(1.0))
        });
        self.track(frame, subject, seconds);
        self.camera.tiling = Tiling::of(frame.config.spec);
        match self.pending_move.take() {
            Some(PendingMove::Fit(area)) => self.camera = self.fitted(&area),
            Some(PendingMove::Bookmark(view)) => self.camera = self.camera_for(&view, frame.config.spec),
            #[cfg(browser)]
            Some(PendingMove::Place { place: Place { cell, scale, .. }, corner }) => {
                self.camera = self.camera_for(&BookmarkView::Centred { cell, scale }, frame.config.spec);
                if let Some(corner) = corner {
                    let centred = self.camera.pixel_of(&self.middle_cell());
                    self.camera.pan([0, 1].map(|axis| centred[axis] - corner[axis] * self.pixel_ratio));
                }
            }
            Some(PendingMove::CloseUp) => self.camera.zoom(self.scale_for(CLOSE_UP_CELL), [0.0; 2]),
            // Something else may have taken the camera before the script could place it.
            Some(PendingMove::Scripted) if self.camera.among_squares() == Camera::default() => {
                self.camera = self.fitted(subject)
            }
            Some(PendingMove::Scripted) | None => {}
        }
        self.easing.take_pan(seconds.min(0.1)).into_iter().for_each(|points| self.pan(points));
        self.easing.zoom(&mut self.camera, seconds.min(0.1), frame.config.spec.topology);
        let is_by_hand = matches!(self.tracking, Tracking::None);
        self.past_views.watch(&self.camera, is_by_hand, ui.input(|input| input.time));
        if before != (self.camera.clone(), self.pointer) || self.is_flying() || self.easing.is_moving() {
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

    /// Moves the camera by `seconds` of its automatic movement, if it has one: auto-fit, following a velocity or a
    /// flight. `subject` is the area that auto-fit keeps in view.
    fn track(&mut self, frame: &Frame, subject: &Rect, seconds: f64) {
        match &mut self.tracking {
            Tracking::None => {}
            Tracking::Flight { path, flown } | Tracking::Tour { path, flown } => {
                *flown += seconds.min(LONGEST_FLIGHT_STEP);
                self.camera = path.at(*flown);
                if *flown >= path.seconds() {
                    self.tracking = Tracking::None;
                }
            }
            Tracking::Ship { velocity, generation } | Tracking::Typed { velocity, generation } => {
                self.camera.travel(&velocity.displacement, velocity.period, generation, &frame.generation);
                generation.clone_from(&frame.generation);
            }
            Tracking::Script { .. } => self.track_script(frame, subject, seconds),
            Tracking::Fit(last) => {
                let area = view::area_around(subject, last);
                let (goal, [width, _]) = (self.fitted(&area), self.size());
                view::approach(&mut self.camera, goal.clone(), width, seconds);
                // A pattern can grow faster than the camera glides. Once it is in view, it is never let out again.
                if self.had_subject_in_view && !self.shows_all_of(subject) {
                    self.camera = goal;
                }
            }
        }
        self.had_subject_in_view = matches!(self.tracking, Tracking::Fit(_)) && self.shows_all_of(subject);
    }

    pub(super) fn shows_all_of(&self, cells: &Rect) -> bool {
        self.corners_of(cells).into_iter().all(|corner| self.area.contains(corner))
    }

    fn follow_wheel(&mut self, input: &InputState) {
        input.events.iter().filter_map(easing::zoom_of).for_each(|doublings| self.zoom_out(doublings));
    }

    fn follow_fingers(&mut self, input: &InputState, topology: Topology) {
        if let Some(pinch) =
            input.multi_touch().filter(|pinch| pinch.zoom_delta > 0.0 && self.area.contains(pinch.center_pos))
        {
            // The cells must stay under the fingers, so a pinch on a touch screen is not smoothed.
            let (closest, furthest) = Camera::scale_range(topology);
            let scale = (self.camera.scale() - f64::from(pinch.zoom_delta).log2()).clamp(closest, furthest);
            self.pan(-pinch.translation_delta);
            self.camera.zoom(scale, self.offset_of(pinch.center_pos));
        }
    }
}
