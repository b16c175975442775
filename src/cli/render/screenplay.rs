//! What a pattern's LifeViewer script makes of `render`'s frames: how many there are, and the generation and script
//! time of each. The script has a say only where the flags are silent.

use num_bigint::BigUint;
use num_traits::{FromPrimitive, ToPrimitive};

use super::args::{DEFAULT_FPS, RenderArgs};
use crate::cli::output::warn;
use crate::format::{ScriptSpeed, ViewerScript, Waypoints};
use crate::world::World;

/// The longest movie that a script may ask for, in seconds.
const LONGEST_MOVIE: f64 = 300.0;
/// A later first frame is timed as if it were this generation, which keeps script time precise.
const LATEST_TIMED: f64 = (1u64 << 34) as f64;

/// The generation of the script at which a movie ends.
#[derive(Clone, Copy)]
enum Ending {
    Stop(f64),
    Loop(f64),
    None,
}

pub(super) struct Screenplay {
    pub(super) script: ViewerScript,
    /// The generations to step before the first frame.
    pub(super) lead_in: BigUint,
    pub(super) fps: u32,
    /// The frames to one second of script time. It is more than `fps` if the movie is slowed to show every step.
    script_fps: f64,
    /// The world as it was loaded. It is kept only if the movie loops.
    pub(super) start: Option<World>,
    /// The world's generation in the first frame.
    first: BigUint,
    ending: Ending,
    /// Whether the script's speeds and pauses decide the generation of each frame.
    is_paced: bool,
}

impl Screenplay {
    /// `most_fps` is the most frames a second that the script may ask for, or `None` for a still picture.
    pub(super) fn of(world: &World, args: &RenderArgs, most_fps: Option<u32>) -> Self {
        let script =
            if args.no_script { ViewerScript::default() } else { ViewerScript::of(world.metadata(), world.rule()) };
        if let Some(keywords) = script.skipped.summary() {
            warn(format_args!("these commands of the LifeViewer script are not followed: {keywords}"));
        }
        let start_from = script.playback.start_from.filter(|_| !args.bookmarks);
        let lead_in = args.generations.clone().or(start_from.map(Into::into)).unwrap_or_default();
        let first = world.generation() + &lead_in;
        let is_ahead = |generation: &f64| *generation > script.elapsed(&first);
        let stop = script.playback.stop.map(f64::from).filter(is_ahead);
        let ending = match (stop, script.loop_length(world.rule()).map(|length| length as f64).filter(is_ahead)) {
            (Some(stop), end) if end.is_none_or(|end| stop <= end) => Ending::Stop(stop),
            (_, end) => end.map_or(Ending::None, Ending::Loop),
        };
        let most_fps = most_fps.filter(|_| script.keeps_time() && args.every.is_none() && !args.bookmarks);
        let is_paced = most_fps.is_some();
        let fps = args.fps.or(most_fps.map(|most| suited_fps(&script, most))).unwrap_or(DEFAULT_FPS);
        // A GIF cannot keep up with the usual speed. It is slowed a little, or an oscillator would skip phases.
        let script_fps = match script.camera.waypoints.all() {
            [only]
                if args.fps.is_none()
                    && only.speed.steps_a_second <= ScriptSpeed::default().steps_a_second
                    && is_paced =>
            {
                only.speed.steps_a_second.max(fps.into())
            }
            _ => fps.into(),
        };
        let start = (is_paced && matches!(ending, Ending::Loop(_))).then(|| world.clone());
        Self { script, lead_in, fps, script_fps, start, first, ending, is_paced }
    }

    fn waypoints(&self) -> &Waypoints {
        &self.script.camera.waypoints
    }

    /// The script's generation in the first frame.
    fn first_elapsed(&self) -> f64 {
        self.script.elapsed(&self.first).min(LATEST_TIMED)
    }

    /// The number of frames in which the script plays to its end, or once round its loop. Returns `None` if it has no
    /// end.
    pub(super) fn frame_count(&self, args: &RenderArgs) -> Option<u32> {
        let (waypoints, first, fps) = (self.waypoints(), self.first_elapsed(), f64::from(self.fps));
        let every = args.every().to_f64().filter(|&every| every > 0.0);
        let frames_until =
            |seconds: f64| ((seconds - waypoints.seconds_at(first)) * self.script_fps - 1e-6).ceil() + 1.0;
        let frames = match self.ending {
            Ending::Stop(stop) if !self.is_paced => ((stop - first) / every?).floor() + 1.0,
            Ending::Loop(end) if !self.is_paced => ((end - first) / every?).ceil(),
            Ending::Stop(stop) => frames_until(waypoints.seconds_at(stop)),
            Ending::Loop(end) => self.frames_a_lap(end),
            Ending::None => {
                Some(frames_until(waypoints.last().seconds)).filter(|&count| self.is_paced && count > 1.0)?
            }
        };
        if frames > LONGEST_MOVIE * fps {
            warn(format_args!("the script is cut off after {LONGEST_MOVIE} seconds; --frames sets another length"));
        }
        Some(frames.clamp(1.0, LONGEST_MOVIE * fps) as u32)
    }

    /// The whole number of frames that is nearest to the time of a loop that ends at the script's generation `end`.
    fn frames_a_lap(&self, end: f64) -> f64 {
        (self.waypoints().seconds_at(end) * self.script_fps).round().max(1.0)
    }

    /// Returns the world's generation in a frame, and the seconds for which that has been shown before. Returns `None`
    /// unless the script sets the pace.
    pub(super) fn moment_of(&self, frame: u32) -> Option<(BigUint, f64)> {
        let (waypoints, first) = (self.waypoints(), self.first_elapsed());
        let (start, frame) = (waypoints.seconds_at(first), f64::from(frame));
        let (seconds, least) = match self.ending {
            _ if !self.is_paced => return None,
            Ending::Loop(end) => {
                let (lap, frames) = (waypoints.seconds_at(end), self.frames_a_lap(end));
                let seconds = start + lap * (frame % frames) / frames;
                if seconds < lap * (1.0 - 1e-9) { (seconds, first) } else { ((seconds - lap).max(0.0), 0.0) }
            }
            _ => (start + frame / self.script_fps, first),
        };
        let shown = waypoints.shown_at(seconds).max(least);
        if let Ending::Stop(stop) = self.ending
            && seconds >= waypoints.seconds_at(stop) - 1e-9
        {
            return Some((self.script.generation(stop as u64), 0.0));
        }
        let whole = |generation: f64| BigUint::from_f64(generation).unwrap_or_default();
        Some((&self.first + whole(shown) - whole(first), seconds - waypoints.seconds_at(shown)))
    }

    /// The generations from the first frame to the latest that any of `count` frames shows.
    pub(super) fn span(&self, count: u32, args: &RenderArgs) -> BigUint {
        let Some((last, _)) = self.moment_of(count - 1) else { return args.every() * (count - 1) };
        let first = self.first_elapsed();
        match self.ending {
            Ending::Loop(end) if last < self.first || f64::from(count) > self.frames_a_lap(end) => {
                ((end - 1.0 - first) as u64).into()
            }
            _ => last - &self.first,
        }
    }

    /// The script time of a frame that shows `generation`, which has been shown for `dwell` seconds before.
    pub(super) fn seconds_of(&self, generation: &BigUint, dwell: f64) -> f64 {
        let elapsed = self.script.elapsed(generation);
        self.waypoints().seconds_after(elapsed, dwell, self.waypoints().after(elapsed).speed)
    }
}

/// The frames a second that show each of a script's steps, up to `most`. A camera that moves, or a pause, gets enough
/// frames to be smooth.
fn suited_fps(script: &ViewerScript, most: u32) -> u32 {
    let waypoints = script.camera.waypoints.all();
    let steps = waypoints.iter().map(|own| own.speed.steps_a_second).fold(0.0, f64::max);
    match steps as u32 {
        whole if whole >= most => most,
        whole if steps.fract() != 0.0 => DEFAULT_FPS.max(whole + 1),
        whole if script.camera.moves() || waypoints.len() > 1 => DEFAULT_FPS.next_multiple_of(whole),
        whole => whole,
    }
}
