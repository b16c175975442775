//! Splits a LifeViewer script, which may run over several comments, into words, and reads a word as a number or a text.

use std::borrow::Cow;
use std::ops::Range;

use crate::format::comments::is_control;

#[derive(Clone)]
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
        for_each_word(line, &mut is_inside, |bytes| match &line[bytes.clone()] {
            "[[" | "]]" => {}
            text => words.push(ScriptWord { text, comment, bytes }),
        });
    }
    words
}

/// Returns the comments without their scripts. A comment that is only script is left out, and so is a short caption
/// that introduces one, such as `LifeViewer commands:`. A script that is never closed is kept, or it would hide all
/// the comments after it.
pub(in crate::format) fn without_scripts(comments: &[String]) -> impl Iterator<Item = Cow<'_, str>> {
    const LONGEST_CAPTION: usize = 50;
    let last_closed = comments.iter().rposition(|line| line.split(is_space).any(|word| word == "]]"));
    let mut is_inside = false;
    comments.iter().enumerate().filter_map(move |(at, line)| {
        if Some(at) > last_closed {
            return Some(line.into());
        }
        let (mut kept, mut end) = (String::new(), 0);
        for_each_word(line, &mut is_inside, |bytes| {
            kept += line[end..bytes.start].trim_end_matches(is_space);
            end = bytes.end;
        });
        if end == 0 {
            let is_caption = line.len() <= LONGEST_CAPTION && line.trim_end().ends_with(':');
            let precedes_script = comments.get(at + 1).is_some_and(|next| next.trim_start().starts_with("[[ "));
            return (!(is_caption && precedes_script)).then(|| line.into());
        }
        kept += line[end..].trim_end_matches(is_space);
        (!kept.is_empty()).then(|| kept.trim_start().to_owned().into())
    })
}

/// Returns the comments without the `unwanted` words, which are in order. Brackets that enclosed only those words go
/// too, and so does a comment of which nothing is left.
pub(super) fn without_words<'a>(
    comments: &[String],
    unwanted: impl Iterator<Item = &'a ScriptWord<'a>>,
) -> Vec<String> {
    let mut unwanted = unwanted.map(|word| (word.comment, word.bytes.start)).peekable();
    let (mut cuts, mut is_inside) = (Vec::new(), false);
    // The script's opening bracket and the number of cuts before it, for as long as none of its words has been kept.
    let mut opening = None;
    for (comment, line) in comments.iter().enumerate() {
        let mut is_open = is_inside;
        for_each_word(line, &mut is_inside, |bytes| {
            let word = &line[bytes.clone()];
            if !std::mem::replace(&mut is_open, word != "]]") {
                opening = Some(((comment, bytes), cuts.len()));
            } else if unwanted.next_if_eq(&(comment, bytes.start)).is_some() {
                cuts.push((comment, bytes));
            } else if let Some((bracket, before)) = opening.take().filter(|own| word == "]]" && own.1 < cuts.len()) {
                cuts.insert(before, bracket);
                cuts.push((comment, bytes));
            }
        });
    }
    let mut cuts = cuts.into_iter().peekable();
    let shortened = |(comment, line): (usize, &String)| {
        let (mut kept, mut end) = (String::new(), 0);
        while let Some((_, bytes)) = cuts.next_if(|cut| cut.0 == comment) {
            kept += &line[end..bytes.start];
            end = bytes.end + usize::from(line[bytes.end..].starts_with(' '));
        }
        kept += &line[end..];
        if end == 0 { Some(kept) } else { Some(kept.trim_end().to_owned()).filter(|kept| !kept.is_empty()) }
    };
    comments.iter().enumerate().filter_map(shortened).collect()
}

/// Calls `visit` with the position of each word of a line that belongs to a script, including the brackets. `is_inside`
/// carries over from line to line whether a script is open.
fn for_each_word(line: &str, is_inside: &mut bool, mut visit: impl FnMut(Range<usize>)) {
    let mut rest = line.trim_start_matches(is_space);
    while !rest.is_empty() {
        let length = match rest.strip_prefix('"').filter(|_| *is_inside) {
            Some(quoted) => {
                let ends_word =
                    |at: usize| quoted[at + 1..].chars().next().is_none_or(|next| is_space(next) || next == ']');
                let closes = |&(at, _): &(usize, &str)| !quoted[..at].ends_with('\\') && ends_word(at);
                quoted.match_indices('"').find(closes).map(|(at, _)| at + 2)
            }
            None => rest.find(is_space),
        };
        let (start, (text, after)) = (line.len() - rest.len(), rest.split_at(length.unwrap_or(rest.len())));
        *is_inside |= text == "[[";
        if *is_inside {
            visit(start..start + text.len());
        }
        *is_inside &= text != "]]";
        rest = after.trim_start_matches(is_space);
    }
}

/// Whether a character separates words. Braces count as spaces, as in LifeViewer. Control characters other than a tab
/// do not, because saving replaces them with visible symbols, and a saved script must split into the same words.
fn is_space(character: char) -> bool {
    matches!(character, '\r' | '\n' | '{' | '}') || (character.is_whitespace() && !is_control(character))
}

/// Whether a word is a decimal number or a fraction, of any size.
pub(super) fn is_number(word: &str) -> bool {
    let is_decimal = |part: &str| part.contains(|c: char| c.is_ascii_digit()) && part.parse::<f64>().is_ok();
    word.splitn(2, '/').all(is_decimal)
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
/// quoted. A text that its line does not close runs on through the following words.
pub(super) fn text_at(words: &[ScriptWord], at: usize) -> Option<String> {
    let mut text = words.get(at)?.text.strip_prefix('"')?.to_owned();
    for word in &words[at + 1..] {
        if text.ends_with('"') {
            break;
        }
        text.extend([" ", word.text]);
    }
    let text = text.strip_suffix('"').unwrap_or(&text).replace("\\n", "\n").replace("\\\"", "\"");
    Some(text.chars().take(crate::format::place_comments::LONGEST_NAME).collect())
}
