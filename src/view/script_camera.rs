//! The camera that a LifeViewer script asks for at each moment of its time. The window and `render` share it.
//!
//! Views are worked out as a script gives them: an `X` and a `Y` in cells from the script's origin, and the logarithm
//! of a zoom. Among hexagons, `X` runs along the screen and not along the slanted columns.

use num_traits::ToPrimitive;

use super::auto_fit::{approach, area_around};
use super::camera::{Camera, Pixels};
use super::tiling::Tiling;
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::format::{CameraScript, Waypoint};
use crate::world::Spec;

/// The picture that a script's camera is wanted for.
pub(crate) struct ScriptShot<'a> {
    pub(crate) spec: Spec,
    pub(crate) size: Pixels,
    /// The number of pixels to a point.
    pub(crate) pixel_ratio: f64,
    /// The script time.
    pub(crate) seconds: f64,
    /// The real seconds since the last picture, over which auto-fit glides.
    pub(crate) elapsed: f64,
    /// The area that fitting the world shows.
    pub(crate) subject: &'a Rect,
    /// The bounds of the live cells.
    pub(crate) live: Option<&'a Rect>,
}

impl ScriptShot<'_> {
    fn fitted(&self, area: &Rect) -> Camera {
        let closest = -(Camera::LARGEST_FITTED_CELL * self.pixel_ratio).log2();
        Camera::fitted(area, self.size, closest, Tiling::of(self.spec))
    }

    /// Converts an `X` and a `Y` to an offset among the stored cells.
    fn cells_of(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        [x + self.slant(y), y]
    }

    /// The columns by which the cell with an `X` of 0 lies to the right of the origin, in the row `y`.
    fn slant(&self, y: f64) -> f64 {
        if Tiling::of(self.spec) == Tiling::Hexagons { (y + 1.0) / 2.0 } else { 0.0 }
    }
}

#[derive(Clone)]
pub(crate) struct ScriptCamera {
    script: CameraScript,
    /// The cell at whose top-left corner `X` and `Y` are 0.
    origin: Point,
    /// The area that fits the pattern as it opened.
    opening: Rect,
    fit: Option<FitState>,
}

/// What auto-fit remembers from one picture to the next.
#[derive(Clone)]
struct FitState {
    seconds: f64,
    /// The pattern's area, with everywhere that it has been if the script asks for that.
    subject: Rect,
    area: Option<Rect>,
    camera: Camera,
}

impl ScriptCamera {
    pub(crate) fn new(script: CameraScript, origin: Point, opening: Rect) -> Self {
        // A spaceship that is tracked needs room for all its phases.
        let margin = if script.track.is_some() { (&opening.width + &opening.height) / 20 + 2 } else { 0.into() };
        Self { script, origin, opening: opening.widened(&margin), fit: None }
    }

    pub(crate) fn moves(&self) -> bool {
        self.script.moves()
    }

    /// Whether the camera is keeping the whole pattern in view at a script time.
    pub(crate) fn is_fitting_at(&self, seconds: f64) -> bool {
        self.script.waypoints.all()[self.script.waypoints.index_at(seconds)].fits
    }

    /// Whether the camera follows a velocity. It can go on doing so from wherever the user moves it to.
    pub(crate) fn is_tracking(&self) -> bool {
        self.script.track.is_some() && !self.script.waypoints.all()[0].fits
    }

    pub(crate) fn camera_for(&mut self, shot: &ScriptShot) -> Camera {
        let has_fit = self.script.waypoints.all().iter().any(|own| own.fits);
        let fit = has_fit.then(|| self.follow_pattern(shot));
        let (waypoints, opening) = (self.script.waypoints.all(), shot.fitted(&self.opening));
        let at = self.script.waypoints.index_at(shot.seconds);
        let (from, to) = (&waypoints[at.saturating_sub(1)], &waypoints[at]);
        let is_there = shot.seconds >= to.seconds;
        if let Some(fit) = fit.as_ref().filter(|_| to.fits && is_there && shot.seconds > 0.0) {
            return fit.clone();
        }
        let reduction = self.script.zoom_reduction(shot.size.map(|side| side / shot.pixel_ratio));
        let magnification = (reduction * shot.pixel_ratio).log2();
        let view_of = |waypoint: &Waypoint| {
            let base = fit.as_ref().filter(|_| waypoint.fits || waypoints[0].fits).unwrap_or(&opening);
            let [x, y] = base.offset_from(&self.origin);
            // An opening view may give its place or zoom as well as `AUTOFIT`, which takes over once the world runs.
            let is_fitted = waypoint.fits && shot.seconds > 0.0;
            let [own_x, own_y, zoom] = if is_fitted { [None; 3] } else { waypoint.view };
            let zoom = zoom.map_or(-base.scale(), |zoom| zoom + magnification);
            [own_x.unwrap_or(x - shot.slant(y)), own_y.unwrap_or(y), zoom]
        };
        let share = if is_there { 1.0 } else { (shot.seconds - from.seconds) / (to.seconds - from.seconds) };
        let (first, last, eased) = (view_of(from), view_of(to), share * share * (3.0 - 2.0 * share));
        let [x, y, zoom] = [0, 1, 2].map(|part| {
            first[part] + (last[part] - first[part]) * if to.is_linear[part] || to.fits { share } else { eased }
        });
        let [dx, dy, doublings] = self.tracked(shot);
        let (closest, furthest) = Camera::scale_range(shot.spec.topology);
        let scale = (-zoom - doublings).clamp(closest, furthest.max(opening.scale()));
        Camera::offset_by(&self.origin, shot.cells_of([x + dx, y + dy]), scale, opening.tiling)
    }

    /// How far tracking has moved the view in `X` and `Y`, and by how many doublings it has zoomed in.
    fn tracked(&self, shot: &ScriptShot) -> [f64; 3] {
        let Some([east, south, west, north]) = self.script.track else { return [0.0; 3] };
        let generation = self.script.waypoints.generation_at(shot.seconds);
        let [width, height] = [&self.opening.width, &self.opening.height].map(|side| side.to_f64().unwrap_or(f64::MAX));
        let zoom_at = |generation: f64| {
            let [across, down] = [width + (east - west) * generation, height + (south - north) * generation];
            (shot.size[0] / across).min(shot.size[1] / down).min(Camera::LARGEST_FITTED_CELL * shot.pixel_ratio).log2()
        };
        let doublings = Some(zoom_at(generation) - zoom_at(0.0)).filter(|doublings| doublings.is_finite());
        [generation * (east + west) / 2.0, generation * (south + north) / 2.0, doublings.unwrap_or(0.0)]
    }

    /// Moves auto-fit on by one picture, and returns its camera. It starts afresh when time goes backward.
    fn follow_pattern(&mut self, shot: &ScriptShot) -> Camera {
        let present = shot.live.filter(|_| self.script.fits_live_cells).unwrap_or(shot.subject);
        let last = self.fit.take().filter(|last| last.seconds <= shot.seconds);
        let subject = match &last {
            // A pattern that has died leaves the camera where it was.
            Some(last) if shot.live.is_none() => last.subject.clone(),
            _ if !self.script.fits_history => present.clone(),
            _ => present.union(last.as_ref().map_or(&self.opening, |last| &last.subject)),
        };
        let mut area = last.as_ref().and_then(|last| last.area.clone());
        let goal = shot.fitted(&area_around(&subject, &mut area));
        let mut camera = last.map_or_else(|| goal.clone(), |last| last.camera);
        approach(&mut camera, goal.clone(), shot.size[0], shot.elapsed);
        // A pattern can grow faster than the camera glides, and must not be let out of view.
        if camera.tiling != goal.tiling || !camera.visible_area(shot.size).contains(&subject) {
            camera = goal;
        }
        self.fit = Some(FitState { seconds: shot.seconds, subject, area, camera: camera.clone() });
        camera
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::format::ViewerScript;
    use crate::world::Metadata;

    /// Returns the `X`, `Y` and `ZOOM` that a script shows at each time, with the pattern's bounds as given for it.
    fn views(commands: &str, rule: &str, size: Pixels, moments: &[(f64, Rect)]) -> Vec<[f64; 3]> {
        let (origin, spec) = (Point::new(100, 100), Spec { rule: rule.parse().unwrap(), ..Spec::default() });
        let metadata = Metadata { comments: vec![format!("[[ {commands} ]]")], ..Metadata::default() };
        let script = ViewerScript::of(&metadata, spec.rule);
        let mut camera = ScriptCamera::new(script.camera, origin.clone(), moments[0].1.clone());
        let view = |(seconds, subject): &(f64, Rect)| {
            let (seconds, live) = (*seconds, Some(subject));
            let shown =
                camera.camera_for(&ScriptShot { spec, size, pixel_ratio: 1.0, seconds, elapsed: 9.0, subject, live });
            let [x, y] = shown.offset_from(&origin);
            [x, y, (-shown.scale()).exp2()].map(|part| (part * 1000.0).round() / 1000.0)
        };
        moments.iter().map(view).collect()
    }

    fn square(corner: i64, side: u32) -> Rect {
        Rect::new(Point::new(corner, corner), side, side)
    }

    #[test]
    fn waypoints_ease_unless_they_are_linear_and_zoom_by_equal_ratios() {
        let moments = [0.0, 1.0, 2.0, 4.0, 99.0].map(|seconds| (seconds, square(100, 3)));
        let seen = views("X 0 ZOOM 4 PAUSE 4 X 32 Y 9.5 ZOOM 16 LINEAR Y", "Life", [800.0; 2], &moments);
        let end = [32.0, 9.5, 16.0];
        assert_eq!(seen, [[0.0, 1.5, 4.0], [5.0, 3.5, 4.967], [16.0, 5.5, 8.0], end, end]);
    }

    #[test]
    fn a_zoom_shrinks_in_a_small_view_and_x_runs_along_the_screen() {
        let at = |commands, rule, size| views(commands, rule, size, &[(0.0, square(100, 3))])[0];
        assert_eq!(at("X 3 Y 4 ZOOM 8", "Life", [280.0, 900.0]), [3.0, 4.0, 4.0]);
        assert_eq!(at("X 3 Y 4 ZOOM 8 WIDTH 1600", "Life", [400.0, 900.0]), [3.0, 4.0, 2.0]);
        assert_eq!(at("X 3 Y 20 ZOOM 8", "B2/S34H", [900.0; 2]), [13.5, 20.0, 8.0]);
    }

    #[test]
    fn tracking_and_fitting_keep_a_moving_pattern_in_view() {
        let moments = [(0.0, square(100, 4)), (40.0, square(200, 4))];
        let seen = |commands| views(commands, "Life", [800.0; 2], &moments)[1];
        assert_eq!(seen("GPS 10 ZOOM 8 TRACK 1/4 1/4"), [102.0, 102.0, 8.0]);
        assert_eq!(seen("AUTOFIT"), [102.0, 102.0, 24.0]);
        for spread in ["AUTOFIT HISTORYFIT", "GPS 10 TRACKBOX 1/4 1/4 0 0"] {
            let [x, y, zoom] = seen(spread);
            assert!([x, y] == [52.0; 2] && (600.0..800.0).contains(&(104.0 * zoom)), "{spread}: {zoom}");
        }
    }
}
