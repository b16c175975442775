//! The way from one view to another: out until both places would fit, across, and in again.

use super::camera::{Camera, Pixels};

/// Going across takes as long as this many doublings of the scale.
const ACROSS: f64 = 2.5;

pub(crate) struct Flight {
    from: Camera,
    to: Camera,
    /// The scale at which it goes across.
    top: f64,
    /// From 0 to 1.
    progress: f64,
}

impl Flight {
    pub(crate) fn new(from: &Camera, to: Camera, view: Pixels) -> Self {
        let spanning = from.log_distance_to(&to) - (0.7 * view[0].min(view[1]).max(1.0)).log2();
        Self { top: spanning.max(from.scale()).max(to.scale()), from: from.clone(), to, progress: 0.0 }
    }

    pub(crate) fn goal(&self) -> &Camera {
        &self.to
    }

    pub(crate) fn has_landed(&self) -> bool {
        self.progress >= 1.0
    }

    /// The camera some seconds later.
    pub(crate) fn advance(&mut self, seconds: f64) -> Camera {
        let (up, down) = (self.top - self.from.scale(), self.top - self.to.scale());
        let length = up + ACROSS + down;
        // A long way takes longer, but not in proportion.
        self.progress = (self.progress + seconds / (0.3 * length.sqrt()).min(2.5)).min(1.0);
        let eased = |share: f64| share * share * (3.0 - 2.0 * share);
        let flown = eased(self.progress) * length;
        let mut camera = if flown < up + ACROSS { self.from.clone() } else { self.to.clone() };
        camera.approach(&self.to, eased(((flown - up) / ACROSS).clamp(0.0, 1.0)));
        camera.zoom(self.top - (up - flown).max(0.0) - (flown - up - ACROSS).max(0.0), [0.0; 2]);
        if self.has_landed() { self.to.clone() } else { camera }
    }
}
