//! Everything that a LifeViewer script says about how its pattern is shown: playback, camera and look.

use num_bigint::BigUint;
use num_traits::{CheckedSub, ToPrimitive};

use super::annotations::{Annotation, AnnotationKind};
use super::camera::{CameraScript, ScriptPoint};
use super::commands::{Script, ScriptSection};
use super::keywords::{OF_RANDOM_RULES, ScriptTopic};
use super::look::{ScriptLook, with_credits};
use super::playback::ScriptPlayback;
use super::skipped::{SkipReason, SkippedCommands};
use crate::cells::Rect;
use crate::cells::geometry::Point;
use crate::format::place_comments::Place;
use crate::rule::Rule;
use crate::world::{Metadata, ScriptAnchor, Topology};

#[derive(Default)]
pub(crate) struct ViewerScript {
    pub(crate) playback: ScriptPlayback,
    pub(crate) camera: CameraScript,
    pub(crate) look: ScriptLook,
    /// The commands that were not followed.
    pub(crate) skipped: SkippedCommands,
    anchor: ScriptAnchor,
}

impl ViewerScript {
    /// Reads the script in the comments of a world. Its `rule` says which states the script may colour.
    pub(crate) fn of(metadata: &Metadata, rule: Rule) -> Self {
        let script = Script::parse(&metadata.comments);
        let (playback, mut camera) = (ScriptPlayback::read(&script), CameraScript::read(&script));
        camera.waypoints.0.iter_mut().for_each(|own| own.caption = with_credits(&own.caption, metadata));
        let look = ScriptLook::read(&script, metadata, rule, camera.track);
        // The commands that change cells leave the comments once they are followed, so any that are here were not. The
        // exception is the definition of a piece that nothing pastes.
        script.follow(ScriptTopic::Cells, |command| match command.keyword {
            "RLE" => Ok(()),
            keyword if OF_RANDOM_RULES.contains(&keyword) => Err(SkipReason::Unsupported),
            _ => Err(SkipReason::ChangesCells),
        });
        let skipped = script.skipped();
        Self { playback, camera, look, skipped, anchor: metadata.script_anchor.clone() }
    }

    /// Whether the script sets a speed, a stop, a loop or any waypoint.
    pub(crate) fn keeps_time(&self) -> bool {
        let has_end = self.playback.stop.or(self.playback.loop_at).or(self.camera.track_period).is_some();
        has_end || self.camera.sets_speed || self.camera.waypoints.all().len() > 1
    }

    /// Whether anything in the script depends on the generation, so that it matters which one the script counts from.
    pub(super) fn names_generations(&self) -> bool {
        let shows_count = |text: &str| text.contains("#G") || text.contains("#H");
        let is_timed = |own: &Annotation| {
            let is_counter = matches!(&own.kind, AnnotationKind::Label(text) if shows_count(text));
            is_counter || own.style.times.is_some() || own.style.velocity != [0.0; 2]
        };
        let starts_later = self.playback.start_from.is_some();
        self.keeps_time() || starts_later || self.camera.track.is_some() || self.look.annotations.iter().any(is_timed)
    }

    /// The generation of the script in place of which a run shows its first one again.
    ///
    /// As in LifeViewer, a `TRACKLOOP` lasts for as many periods as there are cells between major grid lines, so that
    /// those lines loop without a jump too.
    pub(crate) fn loop_length(&self, rule: Rule) -> Option<u64> {
        const USUAL_SPACING: u32 = 10;
        let of_theme = || self.look.colours(rule, ScriptSection::Opening).map(|colours| colours.theme.major_spacing);
        let has_major_lines = !rule.is_hexagonal() && !rule.is_triangular();
        let spacing = self.look.major_spacing.or_else(of_theme).unwrap_or(USUAL_SPACING);
        let periods = if has_major_lines { spacing.max(1) } else { 1 };
        let tracked = self.camera.track_period.map(|period| u64::from(period) * u64::from(periods));
        tracked.or(self.playback.loop_at.map(u64::from))
    }

    /// Converts one of the script's generations to the world's.
    pub(crate) fn generation(&self, elapsed: impl Into<BigUint>) -> BigUint {
        &self.anchor.generation + elapsed.into()
    }

    /// Converts one of the world's generations to the script's.
    pub(crate) fn elapsed(&self, generation: &BigUint) -> f64 {
        generation.checked_sub(&self.anchor.generation).map_or(0.0, |own| own.to_f64().unwrap_or(f64::MAX).min(1e300))
    }

    /// The cell at whose top-left corner `X` and `Y` are 0, for a pattern that opened with the bounds `pattern`.
    pub(crate) fn camera_origin(&self, topology: Topology, pattern: Option<&Rect>) -> Point {
        let middle = || self.anchor.middle.clone().or_else(|| pattern.map(Rect::middle));
        (topology == Topology::Unbounded).then(middle).flatten().unwrap_or_default()
    }

    /// The section of the script that is in force at a script time.
    pub(crate) fn section_at(&self, seconds: f64) -> ScriptSection {
        match self.camera.waypoints.index_at(seconds) {
            0 => ScriptSection::Opening,
            nth => ScriptSection::Waypoint(nth),
        }
    }

    /// The points of interest as places, whose positions count from the camera's `origin`.
    pub(crate) fn points_of_interest(&self, origin: &Point, rule: Rule) -> Vec<Place> {
        let place = |point: &ScriptPoint| {
            let [x, y, zoom] = point.view.map(|part| part.unwrap_or(0.0));
            let x = if rule.is_hexagonal() { x + y / 2.0 } else { x };
            let cell = origin.plus(&Point::new(x.round() as i64, y.round() as i64));
            Place { cell, scale: -zoom, name: point.title.clone() }
        };
        self.camera.points.iter().map(place).collect()
    }
}
