//! The words of a script, which may run over several comments.

use std::ops::Range;

use crate::format::metadata::is_control;

pub(super) struct ScriptWord<'a> {
    /// With its quotes, if it has any.
    pub(super) text: &'a str,
    /// Which comment it is in, and where.
    pub(super) comment: usize,
    pub(super) bytes: Range<usize>,
}

pub(super) fn words(comments: &[String]) -> Vec<ScriptWord<'_>> {
    let (mut words, mut is_inside) = (Vec::new(), false);
    for (comment, line) in comments.iter().enumerate() {
        let mut rest = line.trim_start_matches(is_space);
        while !rest.is_empty() {
            let length = match rest.strip_prefix('"').filter(|_| is_inside) {
                Some(quoted) => {
                    quoted.match_indices('"').find(|(at, _)| !quoted[..*at].ends_with('\\')).map(|(at, _)| at + 2)
                }
                None => rest.find(is_space),
            };
            let (start, (text, after)) = (line.len() - rest.len(), rest.split_at(length.unwrap_or(rest.len())));
            match text {
                "[[" | "]]" => is_inside = text == "[[",
                _ if is_inside => words.push(ScriptWord { text, comment, bytes: start..start + text.len() }),
                _ => {}
            }
            rest = after.trim_start_matches(is_space);
        }
    }
    words
}

/// Only white space that survives saving separates words, so that a saved script has the same words.
/// LifeViewer takes braces for spaces.
fn is_space(character: char) -> bool {
    matches!(character, '\r' | '\n' | '{' | '}') || (character.is_whitespace() && !is_control(character))
}

/// A decimal number, or a fraction such as `-2/7`.
pub(super) fn number_at(words: &[ScriptWord], at: usize) -> Option<f64> {
    let text = words.get(at)?.text;
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|number| number.abs() < 1e15)
}

/// Pixels to a cell. A negative number stands for its inverse.
pub(super) fn zoom_at(words: &[ScriptWord], at: usize) -> Option<f64> {
    number_at(words, at).filter(|zoom| zoom.is_normal()).map(|zoom| if zoom < 0.0 { -zoom.recip() } else { zoom })
}

/// The text of a word in quotes.
pub(super) fn text_at(words: &[ScriptWord], at: usize) -> Option<String> {
    let text = words.get(at)?.text.strip_prefix('"')?;
    let text = text.strip_suffix('"').unwrap_or(text).replace("\\n", "\n").replace("\\\"", "\"");
    Some(text.chars().take(crate::format::places::LONGEST_NAME).collect())
}
