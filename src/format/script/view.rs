//! What a script says about the first view, the speed and the labels.

use super::words::words;
use crate::world::Metadata;

pub(crate) struct ScriptLabel {
    /// In cells from the pattern's corner.
    pub(crate) place: [f64; 2],
    /// The pixels to a cell at which its text is `size` points high.
    pub(crate) zoom: f64,
    pub(crate) size: f64,
    pub(crate) opacity: f64,
    pub(crate) text: String,
}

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
        const MOST_LABELS: usize = 2000;
        const LONGEST_LABEL: usize = 500;
        let (words, mut script) = (words(&metadata.comments), Self::default());
        let number = |at: usize| words.get(at)?.text.parse::<f64>().ok().filter(|number| number.abs() < 1e15);
        // A negative zoom is a fraction.
        let zoom = |at: usize| {
            number(at).filter(|&zoom| zoom != 0.0).map(|zoom| if zoom < 0.0 { -zoom.recip() } else { zoom })
        };
        // The words of a waypoint or of a point of interest are for a later view.
        let (mut is_first_view, mut size, mut opacity) = (true, 18.0, 1.0);
        for (at, word) in words.iter().enumerate() {
            match word.text {
                "POI" | "PAUSE" => is_first_view = false,
                "T" => is_first_view &= number(at + 1) == Some(0.0),
                "ZOOM" | "Z" if is_first_view => script.zoom = zoom(at + 1),
                "X" | "Y" if is_first_view => script.offset[usize::from(word.text == "Y")] = number(at + 1),
                "GPS" if is_first_view => script.steps_a_second = number(at + 1),
                "STEP" if is_first_view => script.generations_a_step = number(at + 1),
                "LABELSIZE" => size = number(at + 1).unwrap_or(size).clamp(1.0, 128.0),
                "LABELALPHA" => opacity = number(at + 1).unwrap_or(opacity).clamp(0.0, 1.0),
                "LABEL" if script.labels.len() < MOST_LABELS => {
                    let text = words[at..].iter().skip(4).take(2).find_map(|word| word.text.strip_prefix('"'));
                    if let (Some(x), Some(y), Some(zoom), Some(text)) =
                        (number(at + 1), number(at + 2), zoom(at + 3), text)
                    {
                        let text = text.strip_suffix('"').unwrap_or(text).replace("\\n", "\n").replace("\\\"", "\"");
                        script.labels.push(ScriptLabel {
                            place: [x, y],
                            zoom,
                            size,
                            opacity,
                            text: text.chars().take(LONGEST_LABEL).collect(),
                        });
                    }
                }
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
