//! Flies the camera to an area, to a bookmark, back to the last view, or through several views in turn.

use super::Canvas;
use super::tracking::Tracking;
use crate::cells::Rect;
use crate::format::{BookmarkView, Place};
use crate::view::{Camera, CameraPath};
use crate::world::{Spec, Topology};

/// A flight to an area ends with a margin of about this many cells in view around it.
const FLIGHT_MARGIN: u32 = 48;

impl Canvas {
    pub(crate) fn fly_to(&mut self, area: &Rect) {
        self.fly(self.fitted(&area.widened(&FLIGHT_MARGIN.into())));
    }

    pub(crate) fn fly(&mut self, goal: Camera) {
        self.past_views.add(self.destination().clone());
        self.start_flight(Tracking::Flight { path: CameraPath::direct(&self.camera, goal, self.size()), flown: 0.0 });
    }

    pub(crate) fn fly_back(&mut self) {
        if let Some(view) = self.past_views.take_last(&self.destination().clone()) {
            self.start_flight(Tracking::Flight {
                path: CameraPath::direct(&self.camera, view, self.size()),
                flown: 0.0,
            });
        }
    }

    pub(crate) fn can_fly_back(&self) -> bool {
        !self.past_views.is_empty()
    }

    /// Flies through the views in `stops`. If `cuts` is true, the camera jumps to the first view instead of flying to
    /// it.
    pub(crate) fn tour(&mut self, stops: &[Camera], cuts: bool) {
        if let Some(path) = CameraPath::through(stops, self.size()) {
            self.past_views.add(self.destination().clone());
            let path = if cuts { path } else { path.approached_from(&self.camera, self.size()) };
            self.start_flight(Tracking::Tour { path, flown: 0.0 });
        }
    }

    fn start_flight(&mut self, tracking: Tracking) {
        self.tracking = tracking;
        self.easing.stop();
    }

    pub(crate) fn is_flying(&self) -> bool {
        matches!(self.tracking, Tracking::Flight { .. } | Tracking::Tour { .. })
    }

    /// The view at which the camera will come to rest: the end of the flight if it is flying to a single place, and
    /// otherwise the present view.
    fn destination(&self) -> &Camera {
        if let Tracking::Flight { path, .. } = &self.tracking { path.goal() } else { &self.camera }
    }

    /// A small area around the middle of the view, or around the goal of a flight in progress.
    pub(crate) fn surroundings(&self, topology: Topology) -> Rect {
        Rect::new(self.destination().cell_at([0.0; 2], topology), 1, 1).widened(&FLIGHT_MARGIN.into())
    }

    /// The view, or the goal of a flight in progress, as a cell and a zoom.
    pub(crate) fn place(&self, topology: Topology) -> Place {
        let camera = self.destination();
        Place {
            cell: camera.cell_at([0.0; 2], topology),
            scale: camera.scale() + self.pixel_ratio.log2(),
            name: String::new(),
        }
    }

    /// The region that a bookmark keeps of the view, or of the goal of a flight in progress.
    pub(crate) fn region(&self, topology: Topology) -> Rect {
        self.destination().region(self.size(), topology)
    }

    pub(crate) fn camera_for(&self, view: &BookmarkView, spec: Spec) -> Camera {
        Camera::of_bookmark(view, &self.middle_cell(), spec, self.size(), self.pixel_ratio)
    }
}
