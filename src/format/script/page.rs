//! The size of the viewer that a script was written for. `web/src/blocks/` lays out a block by the same commands.

use super::commands::Script;
use super::keywords::ScriptTopic;
use super::skipped::SkipReason;

/// The width and height of a viewer whose script gives none, in CSS pixels.
const USUAL_SIDE: f64 = 560.0;
/// The height that LifeViewer's controls cover, at the top and the bottom together.
const CONTROLS_HEIGHT: f64 = 80.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub(crate) struct ScriptPage {
    /// The `WIDTH` and `HEIGHT` in CSS pixels.
    size: [Option<f64>; 2],
    /// Whether the script asks for a viewer without controls.
    hides_controls: bool,
}

impl ScriptPage {
    pub(super) fn read(script: &Script) -> Self {
        let mut page = Self::default();
        script.follow(ScriptTopic::Page, |command| {
            match command.keyword {
                "WIDTH" => page.size[0] = Some(command.number_in(0, 16.0..=4096.0)?),
                "HEIGHT" => page.size[1] = Some(command.number_in(0, 16.0..=4096.0)?),
                keyword => {
                    page.hides_controls |= keyword == "NOGUI";
                    return Err(SkipReason::Layout);
                }
            }
            Ok(())
        });
        page
    }

    /// The size of the area in which the script's author saw the cells, and for which they chose its zooms.
    pub(crate) fn stage(self) -> [f64; 2] {
        let [width, height] = self.size.map(|side| side.unwrap_or(USUAL_SIDE));
        [width, if self.hides_controls { height } else { (height - CONTROLS_HEIGHT).max(height / 2.0) }]
    }
}
