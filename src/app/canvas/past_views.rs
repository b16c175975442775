//! The history of views that the camera has rested at, which the Fly back action goes back through.

use crate::view::Camera;

const MOST_VIEWS: usize = 100;
/// A view joins the history once the camera has stayed at it for this many seconds.
const REST_SECONDS: f64 = 1.0;

#[derive(Default)]
pub(super) struct PastViews {
    views: Vec<Camera>,
    /// The camera's present view, and the time in seconds at which it arrived there. It is `None` while tracking moves
    /// the camera.
    resting: Option<(Camera, f64)>,
}

impl PastViews {
    pub(super) fn is_empty(&self) -> bool {
        self.views.is_empty()
    }

    pub(super) fn add(&mut self, view: Camera) {
        self.resting = None;
        if self.views.last() != Some(&view) {
            self.views.push(view);
            self.views.drain(..self.views.len().saturating_sub(MOST_VIEWS));
        }
    }

    /// Removes and returns the latest view that differs from the `present` one.
    pub(super) fn take_last(&mut self, present: &Camera) -> Option<Camera> {
        self.resting = None;
        std::iter::from_fn(|| self.views.pop()).find(|view| view != present)
    }

    /// Adds a view to the history when the camera leaves it after a rest. Call this in every frame, with the time in
    /// seconds as `now`. `is_by_hand` is false while the camera is moving by itself, which never counts as a rest.
    pub(super) fn watch(&mut self, camera: &Camera, is_by_hand: bool, now: f64) {
        if let Some((left, since)) = self.resting.take_if(|(resting, _)| resting != camera)
            && now - since >= REST_SECONDS
        {
            self.add(left);
        }
        if is_by_hand {
            self.resting.get_or_insert_with(|| (camera.clone(), now));
        }
    }
}
