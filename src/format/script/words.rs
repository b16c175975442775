//! Splits a LifeViewer script, which may run over several comments, into words, and reads a word as a number or a text.

use std::ops::Range;

use crate::format::comments::is_control;

pub(super) struct ScriptWord<'a> {
    /// The word as it is written. A quoted text is one word, which includes its quotes.
    pub(super) text: &'a str,
    /// The index of the comment that holds the word.
    pub(super) comment: usize,
    /// The word's position within that comment.
    pub(super) bytes: Range<usize>,
}

/// Returns the words that stand between `[[` and `]]` in the comments.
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

/// Whether a character separates words. Braces count as spaces, as in LifeViewer. Control characters other than a tab
/// do not, because saving replaces them with visible symbols, and a saved script must split into the same words.
fn is_space(character: char) -> bool {
    matches!(character, '\r' | '\n' | '{' | '}') || (character.is_whitespace() && !is_control(character))
}

/// Reads word `at` as a decimal number, or as a fraction such as `-2/7`.
pub(super) fn number_at(words: &[ScriptWord], at: usize) -> Option<f64> {
    let text = words.get(at)?.text;
    let (above, below) = text.split_once('/').unwrap_or((text, "1"));
    Some(above.parse::<f64>().ok()? / below.parse::<f64>().ok()?).filter(|number| number.abs() < 1e15)
}

/// Reads word `at` as a zoom in pixels per cell. A negative number stands for a reciprocal, so -4 means 1/4.
pub(super) fn zoom_at(words: &[ScriptWord], at: usize) -> Option<f64> {
    number_at(words, at).filter(|zoom| zoom.is_normal()).map(|zoom| if zoom < 0.0 { -zoom.recip() } else { zoom })
}

/// Reads word `at` as a quoted text, and returns it unescaped and without its quotes. Returns `None` if it is not
/// quoted.
pub(super) fn text_at(words: &[ScriptWord], at: usize) -> Option<String> {
    let text = words.get(at)?.text.strip_prefix('"')?;
    let text = text.strip_suffix('"').unwrap_or(text).replace("\\n", "\n").replace("\\\"", "\"");
    Some(text.chars().take(crate::format::place_comments::LONGEST_NAME).collect())
}
