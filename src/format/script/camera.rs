//! Reads the commands of a script that place and move the camera: its waypoints with their speeds and captions, its
//! tracking, and its points of interest.

use super::commands::{Script, ScriptCommand, ScriptSection};
use super::keywords::{CAPTION, ScriptTopic};
use super::page::read_stage;
use super::playback::{IN_POINT, generation_of};
use super::skipped::SkipReason;
use super::waypoints::{ScriptSpeed, Waypoint, Waypoints};
use crate::format::place_comments::MOST_PLACES;

const MOST_WAYPOINTS: usize = 10_000;
const LONGEST_PAUSE: f64 = 3600.0;
/// The shortest pause, in seconds, which is about one frame. `PAUSE 0` makes the camera cut to another view.
const SHORTEST_PAUSE: f64 = 0.016;
const MOST_STEPS_A_SECOND: f64 = 100_000.0;
const LONGEST_STEP: f64 = (1 << 20) as f64;
/// The greatest velocity that the camera may track, in cells a generation along each axis.
const FASTEST_TRACK: f64 = 500.0;

/// A point of interest (`POI`).
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct ScriptPoint {
    /// The point's view, as in [`Waypoint::view`].
    pub(crate) view: [Option<f64>; 3],
    pub(crate) title: String,
}

/// Everything that a script says about the camera.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct CameraScript {
    pub(crate) waypoints: Waypoints,
    pub(crate) points: Vec<ScriptPoint>,
    /// The velocities of the east, south, west and north edges of the area that the camera follows, in cells a
    /// generation.
    pub(crate) track: Option<[f64; 4]>,
    /// The period that `TRACKLOOP` gives.
    pub(super) track_period: Option<u32>,
    /// Whether a view that fits the pattern also holds everywhere that the pattern has been.
    pub(crate) fits_history: bool,
    /// Whether a view that fits the pattern holds only its live cells.
    pub(crate) fits_live_cells: bool,
    /// Whether the script has a `GPS` or a `STEP`.
    pub(super) sets_speed: bool,
    /// The size in points of the view that the script's zooms were chosen for.
    stage: [f64; 2],
}

impl CameraScript {
    pub(super) fn read(script: &Script) -> Self {
        let is_later = |command: &ScriptCommand| matches!(command.section, ScriptSection::Waypoint(_));
        let mut reader = CameraReader { has_waypoints: script.commands.iter().any(is_later), ..Default::default() };
        script.follow(ScriptTopic::Camera, |command| reader.follow(command));
        Self { stage: read_stage(script), ..reader.finish() }
    }

    /// The factor, at most 1, by which the script's zooms are reduced in a view of this `size` in points, so that
    /// nothing that its author saw is cut off.
    pub(crate) fn zoom_reduction(&self, size: [f64; 2]) -> f64 {
        let [across, down] = [0, 1].map(|axis| size[axis].max(1.0) / self.stage[axis]);
        if self.waypoints.last().view[2].is_some() { across.min(down).min(1.0) } else { 1.0 }
    }

    /// Whether the script says anything about the view.
    pub(crate) fn sets_view(&self) -> bool {
        self.moves() || self.waypoints.all()[0].view != [None; 3]
    }

    /// Whether the view changes as the world runs.
    pub(crate) fn moves(&self) -> bool {
        let all = self.waypoints.all();
        self.track.is_some() || all.iter().any(|own| own.fits || own.view != all[0].view)
    }
}

#[derive(Default)]
struct CameraReader {
    camera: CameraScript,
    has_waypoints: bool,
    /// The seconds of each waypoint after the first that is a `PAUSE`, and 0 for each that is a `T`.
    pauses: Vec<f64>,
    /// The speed that the present waypoint's own commands have given so far.
    own_speed: ScriptSpeed,
    /// The number of the point of interest whose view the script opens with.
    opening_point: Option<usize>,
}

impl CameraReader {
    fn follow(&mut self, command: &ScriptCommand) -> Result<(), SkipReason> {
        let (camera, is_on) = (&mut self.camera, !command.has("OFF"));
        match (command.keyword, command.section) {
            ("HISTORYFIT", _) => camera.fits_history = is_on,
            ("STATE1FIT", _) => camera.fits_live_cells = is_on,
            ("TRACK" | "TRACKLOOP" | "TRACKBOX", _) => return self.read_track(command),
            // The view is never turned or tilted, which is all that 0 asks for.
            ("ANGLE" | "TILT", _) if command.number(0) == Ok(0.0) || command.has("INITIAL") => {}
            ("ANGLE" | "TILT", _) => return Err(SkipReason::Unsupported),
            (_, ScriptSection::Point(nth)) if nth > MOST_PLACES => return Err(SkipReason::PastLimit),
            (_, ScriptSection::Waypoint(MOST_WAYPOINTS..)) => return Err(SkipReason::PastLimit),
            (_, ScriptSection::Point(_)) => return self.follow_in_point(command),
            (_, ScriptSection::Waypoint(nth)) if nth == camera.waypoints.0.len() => return self.add_waypoint(command),
            _ => return self.follow_in_waypoint(command),
        }
        Ok(())
    }

    fn read_track(&mut self, command: &ScriptCommand) -> Result<(), SkipReason> {
        if self.has_waypoints {
            return Err(SkipReason::Because("it cannot be used with waypoints"));
        }
        let (period, places) = match command.keyword {
            "TRACK" => (None, [0, 1, 0, 1]),
            "TRACKLOOP" => (Some(generation_of(command, 1.0)?), [1, 2, 1, 2]),
            _ => (None, [0, 1, 2, 3]),
        };
        let [east, south, west, north] = places.map(|at| command.number_in(at, -FASTEST_TRACK..=FASTEST_TRACK));
        let edges @ [east, south, west, north] = [east?, south?, west?, north?];
        if west > east || north > south {
            return Err(SkipReason::Because("its edges would cross"));
        }
        (self.camera.track, self.camera.track_period) = (Some(edges), period.or(self.camera.track_period));
        Ok(())
    }

    /// Adds the waypoint that a `T` or `PAUSE` starts. If the command is wrong, the waypoint takes no time.
    fn add_waypoint(&mut self, command: &ScriptCommand) -> Result<(), SkipReason> {
        let mut waypoint = Waypoint { fits: false, caption: String::new(), ..self.camera.waypoints.last().clone() };
        let mut pause = 0.0;
        let outcome = match command.keyword {
            "PAUSE" => command.number_in(0, 0.0..=LONGEST_PAUSE).map(|seconds| pause = seconds.max(SHORTEST_PAUSE)),
            _ => generation_of(command, 1.0).and_then(|generation| {
                let is_later = generation > waypoint.generation;
                waypoint.generation = generation.max(waypoint.generation);
                is_later.then_some(()).ok_or(SkipReason::Because("it is not later than the waypoint before it"))
            }),
        };
        self.camera.waypoints.0.push(waypoint);
        self.pauses.push(pause);
        self.own_speed = ScriptSpeed::default();
        outcome
    }

    fn follow_in_waypoint(&mut self, command: &ScriptCommand) -> Result<(), SkipReason> {
        let Some(waypoint) = self.camera.waypoints.0.last_mut() else { return Ok(()) };
        match command.keyword {
            "X" | "Y" | "ZOOM" => read_view(command, &mut waypoint.view)?,
            "AUTOFIT" => waypoint.fits = !command.has("OFF"),
            CAPTION => waypoint.caption = command.text(0)?,
            // As in LifeViewer, a waypoint that gives only one of these has the usual value of the other.
            "GPS" | "STEP" => {
                match command.keyword {
                    "GPS" => self.own_speed.steps_a_second = command.number_in(0, 0.01..=MOST_STEPS_A_SECOND)?,
                    _ => self.own_speed.step = command.number_in(0, 1.0..=LONGEST_STEP)?.floor(),
                }
                (waypoint.speed, self.camera.sets_speed) = (self.own_speed, true);
            }
            "LINEAR" | "BEZIER" if command.arguments().is_empty() => return Err(SkipReason::BadArguments),
            "LINEAR" | "BEZIER" => {
                for (is_linear, part) in waypoint.is_linear.iter_mut().zip(["X", "Y", "ZOOM"]) {
                    if command.has(part) || command.has("ALL") {
                        *is_linear = command.keyword == "LINEAR";
                    }
                }
            }
            // A `T` or `PAUSE` that starts no waypoint is either `T 0` or a mistake.
            "T" | "PAUSE" => drop(command.number_in(0, 0.0..=1.0)?),
            _ => return Err(SkipReason::Unsupported),
        }
        Ok(())
    }

    fn follow_in_point(&mut self, command: &ScriptCommand) -> Result<(), SkipReason> {
        let (opening, points) = (self.camera.waypoints.0[0].view, &mut self.camera.points);
        if command.keyword == "POI" {
            self.opening_point = command.has("INITIAL").then_some(points.len()).or(self.opening_point);
            points.push(ScriptPoint { view: points.last().map_or(opening, |last| last.view), title: String::new() });
        }
        let Some(point) = points.last_mut() else { return Ok(()) };
        match command.keyword {
            "POI" => {}
            "ALL" if command.has("INITIAL") => point.view = opening,
            "X" | "Y" | "ZOOM" if command.has("INITIAL") => point.view[part_of(command)] = opening[part_of(command)],
            "X" | "Y" | "ZOOM" => read_view(command, &mut point.view)?,
            CAPTION => point.title = command.text(0)?,
            keyword if keyword.starts_with("POI") => return Err(SkipReason::Unsupported),
            _ => return Err(IN_POINT),
        }
        Ok(())
    }

    /// Works out the time of each waypoint, which had to wait until its speed was known.
    fn finish(mut self) -> CameraScript {
        let waypoints = &mut self.camera.waypoints.0;
        for (before, pause) in self.pauses.into_iter().enumerate() {
            let (from, to) = (&waypoints[before], &waypoints[before + 1]);
            let running = f64::from(to.generation - from.generation) / to.speed.rate();
            waypoints[before + 1].seconds = from.seconds + pause + running;
        }
        if let Some(point) = self.opening_point.filter(|_| !self.has_waypoints) {
            waypoints[0].view = self.camera.points[point].view;
        }
        self.camera
    }
}

/// The place in a view of the number that `X`, `Y` or `ZOOM` gives.
fn part_of(command: &ScriptCommand) -> usize {
    ["X", "Y"].iter().position(|&name| name == command.keyword).unwrap_or(2)
}

fn read_view(command: &ScriptCommand, view: &mut [Option<f64>; 3]) -> Result<(), SkipReason> {
    view[part_of(command)] =
        Some(if command.keyword == "ZOOM" { command.zoom(0)?.log2() } else { command.number(0)? });
    Ok(())
}
