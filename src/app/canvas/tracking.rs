//! The ways in which the camera moves by itself: auto-fit, following a velocity, and flights.

use num_bigint::BigUint;

use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::view::{Camera, CameraPath, ScriptCamera};

/// A velocity of `displacement` cells in every `period` generations.
#[derive(Clone)]
pub(crate) struct Velocity {
    pub(crate) displacement: Point,
    pub(crate) period: u64,
}

/// The way in which the camera is moving by itself, if it is.
#[derive(Default)]
pub(crate) enum Tracking {
    #[default]
    None,
    /// Auto-fit, which keeps the pattern in view. It holds the area being shown, or `None` until that is chosen. The
    /// area has a margin around the pattern, so that it need not change in every generation.
    Fit(Option<Rect>),
    /// Follows an identified spaceship until the world is edited. `generation` is the generation that the camera was
    /// last moved for.
    Ship { velocity: Velocity, generation: BigUint },
    /// Follows a velocity that the user typed. Unlike `Ship`, this continues after an edit.
    Typed { velocity: Velocity, generation: BigUint },
    /// Follows a LifeViewer script. `last` is the view that it gave for the last frame. `is_adjusted` says that the
    /// user has panned or zoomed away from that view, while the script goes on following a velocity.
    Script { script: Box<ScriptCamera>, last: Option<Camera>, is_adjusted: bool },
    /// Flies to one place. The flight has lasted `flown` seconds so far.
    Flight { path: CameraPath, flown: f64 },
    /// Flies through the bookmarks. The flight has lasted `flown` seconds so far.
    Tour { path: CameraPath, flown: f64 },
}
