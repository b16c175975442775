//! The size of the viewer that a script was written for. `web/src/blocks/` lays out a block by the same commands.

use super::commands::Script;
use super::keywords::ScriptTopic;
use super::skipped::SkipReason;

/// The width and height of a viewer whose script gives none, in CSS pixels.
const USUAL_SIDE: f64 = 560.0;
/// The height that LifeViewer's controls cover, at the top and the bottom together.
const CONTROLS_HEIGHT: f64 = 80.0;

/// Reads the size of the *stage*: the area in which the script's author saw the cells, and for which they chose its
/// zooms.
pub(super) fn read_stage(script: &Script) -> [f64; 2] {
    let (mut width, mut height, mut hides_controls) = (USUAL_SIDE, USUAL_SIDE, false);
    script.follow(ScriptTopic::Page, |command| {
        match command.keyword {
            "WIDTH" => width = command.number_in(0, 16.0..=4096.0)?,
            "HEIGHT" => height = command.number_in(0, 16.0..=4096.0)?,
            keyword => {
                hides_controls |= keyword == "NOGUI";
                return Err(SkipReason::Layout);
            }
        }
        Ok(())
    });
    [width, if hides_controls { height } else { (height - CONTROLS_HEIGHT).max(height / 2.0) }]
}
