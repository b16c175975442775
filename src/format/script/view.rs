//! What a script says about the first view, the speed and the labels.

use super::labels::{ScriptLabel, labels_of};
use super::words::{number_at, words, zoom_at};
use crate::world::Metadata;

#[derive(Default)]
pub(crate) struct ViewerScript {
    /// Pixels to a cell.
    pub(crate) zoom: Option<f64>,
    /// The middle of the view, in cells from that of the pattern.
    pub(crate) offset: [Option<f64>; 2],
    steps_a_second: Option<f64>,
    generations_a_step: Option<f64>,
    pub(crate) labels: Vec<ScriptLabel>,
}

impl ViewerScript {
    pub(crate) fn of(metadata: &Metadata) -> Self {
        let words = words(&metadata.comments);
        let mut script = Self { labels: labels_of(&words), ..Self::default() };
        let (number, zoom) = (|at| number_at(&words, at), |at| zoom_at(&words, at));
        // The words of a waypoint or of a point of interest are for a later view.
        let mut is_first_view = true;
        for (at, word) in words.iter().enumerate() {
            match word.text {
                "POI" | "PAUSE" => is_first_view = false,
                "T" => is_first_view &= number(at + 1) == Some(0.0),
                "ZOOM" | "Z" if is_first_view => script.zoom = zoom(at + 1),
                "X" | "Y" if is_first_view => script.offset[usize::from(word.text == "Y")] = number(at + 1),
                "GPS" if is_first_view => script.steps_a_second = number(at + 1),
                "STEP" if is_first_view => script.generations_a_step = number(at + 1),
                _ => {}
            }
        }
        script
    }

    /// Generations a second, if the script sets a speed.
    pub(crate) fn rate(&self) -> Option<f64> {
        const USUAL_STEPS: f64 = 60.0;
        self.steps_a_second.or(self.generations_a_step)?;
        Some(self.steps_a_second.unwrap_or(USUAL_STEPS) * self.generations_a_step.unwrap_or(1.0))
            .filter(|&rate| rate > 0.0)
    }
}
