//! The labels of a LifeViewer script. A style command such as `LABELSIZE` applies to all the labels after it.

use super::words::{ScriptWord, number_at, text_at, zoom_at};
use crate::format::place_comments::MOST_PLACES;

/// The text of one `LABEL` command, with the style that was in force for it.
#[derive(Clone)]
pub(crate) struct ScriptLabel {
    /// The label's position, in cells from the pattern's corner.
    pub(crate) place: [f64; 2],
    /// The zoom, in pixels per cell, at which the text is `size` points high.
    pub(crate) zoom: f64,
    pub(crate) size: f64,
    /// Whether the text keeps the same size at every zoom.
    pub(crate) is_size_fixed: bool,
    pub(crate) opacity: f64,
    pub(crate) colour: Option<[u8; 3]>,
    /// The angle by which the text is rotated clockwise.
    pub(crate) degrees: f64,
    /// The least and the greatest zoom at which the label is shown, if the script sets them.
    pub(crate) zoom_range: Option<[f64; 2]>,
    /// The label's movement in cells per generation, counted from the first generation in which it is shown.
    pub(crate) velocity: [f64; 2],
    /// The first and the last generation in which the label is shown, and the number of generations over which it
    /// fades.
    pub(crate) times: Option<[f64; 3]>,
    pub(crate) text: String,
}

pub(super) fn labels_of(words: &[ScriptWord]) -> Vec<ScriptLabel> {
    let (number, zoom) = (|at| number_at(words, at), |at| zoom_at(words, at));
    let is_word = |at: usize, text: &str| words.get(at).is_some_and(|word| word.text == text);
    let mut labels = Vec::new();
    let mut style = ScriptLabel {
        place: [0.0; 2],
        zoom: 1.0,
        size: 18.0,
        is_size_fixed: false,
        opacity: 1.0,
        colour: None,
        degrees: 0.0,
        zoom_range: None,
        velocity: [0.0; 2],
        times: None,
        text: String::new(),
    };
    for (at, word) in words.iter().enumerate() {
        match word.text {
            "LABELSIZE" => {
                style.size = number(at + 1).unwrap_or(style.size).clamp(1.0, 128.0);
                style.is_size_fixed = is_word(at + 2, "FIXED");
            }
            "LABELALPHA" => style.opacity = number(at + 1).unwrap_or(style.opacity).clamp(0.0, 1.0),
            "LABELANGLE" => style.degrees = number(at + 1).unwrap_or(0.0),
            "LABELZOOMRANGE" => style.zoom_range = zoom(at + 1).zip(zoom(at + 2)).map(Into::into),
            "LABELTRACK" => style.velocity = number(at + 1).zip(number(at + 2)).unwrap_or_default().into(),
            "LABELT" => {
                let times = number(at + 1).zip(number(at + 2));
                style.times = times.map(|(first, last)| [first, last, number(at + 3).unwrap_or(0.0)]);
            }
            "COLOR" | "COLOUR" if is_word(at + 1, "LABEL") => style.colour = colour_at(words, at + 2),
            "LABEL" if labels.len() < MOST_PLACES => {
                let text = text_at(words, at + 4).or_else(|| text_at(words, at + 5));
                if let (Some(x), Some(y), Some(zoom), Some(text)) = (number(at + 1), number(at + 2), zoom(at + 3), text)
                {
                    labels.push(ScriptLabel { place: [x, y], zoom, text, ..style.clone() });
                }
            }
            _ => {}
        }
    }
    labels
}

/// Parses the colour at word `at`: three numbers for red, green and blue, or a CSS name or code.
fn colour_at(words: &[ScriptWord], at: usize) -> Option<[u8; 3]> {
    if let [Some(red), Some(green), Some(blue)] = [0, 1, 2].map(|nth| number_at(words, at + nth)) {
        return Some([red, green, blue].map(|part| part as u8));
    }
    let [red, green, blue, _] = csscolorparser::parse(words.get(at)?.text).ok()?.to_rgba8();
    Some([red, green, blue])
}

#[test]
fn a_style_holds_for_the_labels_after_it() {
    let comments = [
        r#"[[ COLOR LABEL SpringGreen LABELTRACK 0 -2/8 LABELT 425 1306 100 LABELZOOMRANGE -2 28 LABEL 124 883 -4 "a\nb" ]]"#,
        r#"[[ LABELZOOMRANGE OFF LABELTRACK FIXED LABELT ALL COLOR LABEL 1 2 3 LABEL 1 2 3 FIXED "c" LABEL 1 2 0 "d" ]]"#,
    ];
    let labels = labels_of(&super::words::words(&comments.map(String::from)));
    let facts = labels.iter().map(|own| (&*own.text, own.zoom, own.colour, own.velocity, own.times, own.zoom_range));
    assert!(facts.eq([
        ("a\nb", 0.25, Some([0, 255, 127]), [0.0, -0.25], Some([425.0, 1306.0, 100.0]), Some([0.5, 28.0])),
        ("c", 3.0, Some([1, 2, 3]), [0.0; 2], None, None),
    ]));
}
