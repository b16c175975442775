//! The flight of `render --bookmarks`: its stops, and the generation that each of its frames shows.

use num_bigint::BigUint;
use num_traits::FromPrimitive;

use super::args::{DEFAULT_FPS, RenderArgs};
use crate::cells::Plane;
use crate::cells::geometry::Point;
use crate::cli::output::warn;
use crate::error::{Error, Result};
use crate::format::{Bookmark, ViewerScript};
use crate::memory::Budget;
use crate::numbers::abridged;
use crate::view::{Camera, CameraPath, TimeCue, Timetable};
use crate::world::World;

pub(super) struct Itinerary {
    pub(super) path: CameraPath,
    timetable: Timetable,
    /// The world as it was loaded, from which an earlier generation is reached. It is kept only if a bookmark has a
    /// generation.
    pub(super) start: Option<World>,
    /// The fraction of a generation that a bookmark's speed has called for, and that has not been stepped yet. It is
    /// kept multiplied by the frames a second, so that a whole number of generations a second is never rounded.
    owed: f64,
}

impl Itinerary {
    /// Plans a flight through a world's bookmarks, or if it has none, through its LifeViewer points of interest.
    pub(super) fn of(world: &World, script: &ViewerScript, args: &RenderArgs, budget: Budget) -> Result<Self> {
        let (comments, size) = (&world.metadata().comments, args.size.map(f64::from));
        let mut stops: Vec<_> = Bookmark::all_in(comments).into_iter().map(|(_, bookmark)| bookmark).collect();
        if stops.is_empty() {
            let bounds = Plane::bounds_of_all(world.cells().iter(), budget)?;
            let origin = script.camera_origin(world.topology(), bounds.as_ref());
            stops.extend(script.points_of_interest(&origin, world.rule()).into_iter().map(Into::into));
        }
        let camera_of = |stop: &Bookmark| Camera::of_bookmark(&stop.view, &Point::default(), world.spec(), size, 1.0);
        let path = CameraPath::through(&stops.iter().map(camera_of).collect::<Vec<_>>(), size)
            .ok_or_else(|| Error::invalid("the pattern has no bookmarks; add some in the window, and save it"))?;
        let earliest = stops.iter().filter_map(|stop| stop.generation.as_ref()).min();
        if earliest.is_some_and(|earliest| earliest < world.generation()) {
            let start = abridged(world.generation().clone());
            warn(format_args!("the pattern starts at generation {start}, so earlier bookmarks show that generation"));
        }
        let start = earliest.map(|_| world.clone());
        Ok(Self { path, timetable: Timetable::new(stops, world.generation()), start, owed: 0.0 })
    }

    /// Returns the generation of the frame that is the fraction `share` of the way through the flight. The frame before
    /// it showed `present`. The first frame has a share of 0.
    pub(super) fn generation_at(&mut self, share: f64, present: &BigUint, args: &RenderArgs) -> BigUint {
        match self.timetable.cue(self.path.stage_at(share * self.path.seconds()), present) {
            TimeCue::Generation(goal) => goal,
            _ if share == 0.0 => present.clone(),
            TimeCue::Unchanged => present + args.every(),
            TimeCue::Rate(rate) => {
                let (due, fps) = (self.owed + rate, f64::from(args.fps.unwrap_or(DEFAULT_FPS)));
                self.owed = due % fps;
                present + BigUint::from_f64(((due - self.owed) / fps).round()).unwrap_or_default()
            }
        }
    }
}
