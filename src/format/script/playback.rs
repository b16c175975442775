//! The commands of a script that start, stop and loop the world. Their generations count from the pattern's first.

use super::commands::{Script, ScriptCommand, ScriptSection};
use super::keywords::ScriptTopic;
use super::skipped::SkipReason;

/// The latest generation that a script may name. It is also the limit of LifeViewer's `STARTFROM`.
const LAST_GENERATION: f64 = (1 << 30) as f64;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct ScriptPlayback {
    /// Whether the world runs as soon as it is shown.
    pub(crate) starts: bool,
    /// The generation that is shown first.
    pub(crate) start_from: Option<u32>,
    pub(crate) stop: Option<u32>,
    /// The generation in place of which a run shows its first generation again.
    pub(crate) loop_at: Option<u32>,
}

impl ScriptPlayback {
    pub(super) fn read(script: &Script) -> Self {
        let mut playback = Self::default();
        script.follow(ScriptTopic::Playback, |command| {
            let generation = || (!command.has("OFF")).then(|| generation_of(command, 1.0)).transpose();
            match command.keyword {
                "AUTOSTART" => playback.starts = !command.has("OFF"),
                "STARTFROM" => playback.start_from = Some(generation_of(command, 0.0)?),
                "STOP" | "LOOP" if matches!(command.section, ScriptSection::Point(_)) => return Err(IN_POINT),
                "STOP" => playback.stop = generation()?,
                "LOOP" => playback.loop_at = generation()?,
                _ => return Err(SkipReason::Unsupported),
            }
            Ok(())
        });
        playback
    }
}

pub(super) const IN_POINT: SkipReason = SkipReason::Because("not supported in a point of interest");

/// Reads a command's first argument as a generation, which must be at least `least`.
pub(super) fn generation_of(command: &ScriptCommand, least: f64) -> Result<u32, SkipReason> {
    // `STARTFROM 1000b` also asks LifeViewer to time the run.
    let timed = command.word(0).strip_suffix(['b', 'B']).and_then(|digits| digits.parse::<u64>().ok());
    match timed.map_or_else(|| command.number(0), |generation| Ok(generation as f64))? {
        generation if generation < least => Err(SkipReason::OutOfRange),
        generation if generation > LAST_GENERATION => Err(SkipReason::PastLimit),
        generation => Ok(generation as u32),
    }
}
