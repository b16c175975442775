//! Writes a world's name, author and comments as lines of a file, and reads back those that had to be split.
//!
//! Whatever the text holds, it must not be read back as cells, or make the file too long to open.
//!
//! Golly takes the end of a comment line that overflows its buffer for cells. So a long line is written as several
//! ordinary comments, which any program can read. A line before them, such as `#JOIN 3`, lets our reader join them
//! again.

use std::borrow::Cow;
use std::io::Write;

use crate::error::Result;
use crate::limits::COMMENT_BYTES;
use crate::world::Metadata;

#[derive(Clone, Copy)]
pub(super) enum MetadataField {
    Name,
    Author,
    Comment,
}

/// The number of bytes that one comment line uses of a file's allowance, [`COMMENT_BYTES`]. The reader and the writer
/// both call this, so that whatever is written can be read back.
pub(super) fn comment_cost(text: &str) -> usize {
    /// The bytes that the reader needs to hold an empty line.
    const EACH_LINE: usize = 24;
    text.len() + EACH_LINE
}

/// Calls `emit` with each line of the name, the author and the comments, until the limit on comments is reached.
/// Returns whether all of them fitted.
pub(super) fn for_each_line(
    metadata: &Metadata,
    mut emit: impl FnMut(MetadataField, &str) -> Result<()>,
) -> Result<bool> {
    let name = metadata.name.iter().map(|text| (MetadataField::Name, text));
    let author = metadata.author.iter().map(|text| (MetadataField::Author, text));
    let comments = metadata.comments.iter().map(|text| (MetadataField::Comment, text));
    let mut room = COMMENT_BYTES;
    for (mut field, text) in name.chain(author).chain(comments) {
        for line in text.split("\r\n").flat_map(|part| part.split(['\n', '\r'])) {
            let line = without_controls(line.trim_end());
            let Some(left) = room.checked_sub(comment_cost(&line)) else {
                if let Some(fitting) = room.checked_sub(comment_cost("")) {
                    emit(field, &line[..line.floor_char_boundary(fitting)])?;
                }
                return Ok(false);
            };
            emit(field, &line)?;
            // A file has only one line for the name and one for the author, so further lines become comments.
            (room, field) = (left, MetadataField::Comment);
        }
    }
    Ok(true)
}

/// Whether a character is a control character other than a tab. Those are never saved, because they could command a
/// terminal in which the file is shown.
pub(super) fn is_control(character: char) -> bool {
    character.is_control() && character != '\t'
}

/// Replaces each control character with its Unicode picture, such as ␛, or with U+FFFD if it has none.
fn without_controls(text: &str) -> Cow<'_, str> {
    const FIRST_PICTURE: u32 = 0x2400;
    let shown = |c: char| match c {
        _ if !is_control(c) => c,
        ..' ' => char::from_u32(FIRST_PICTURE + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::REPLACEMENT_CHARACTER,
    };
    if text.contains(is_control) { text.chars().map(shown).collect::<String>().into() } else { text.into() }
}

/// The most bytes of text in one comment line. Golly's smallest line buffer, the one for macrocell, has 10,000 bytes.
const LONGEST_PART: usize = 8000;
const JOIN: &str = "JOIN ";
/// The prefixes that may start the second and later parts of a split comment.
const MARKS: [&str; 4] = ["#C ", "#D ", "! ", "#TABLE "];

/// Writes one comment after the prefix `first`. A long comment is split, and its later parts have the prefix `further`.
pub(super) fn write_wrapped(out: &mut impl Write, first: &str, further: &str, text: &str) -> Result<()> {
    if text.len() <= LONGEST_PART {
        return Ok(writeln!(out, "{}{text}", if text.is_empty() { first.trim_end() } else { first })?);
    }
    let (mut parts, mut rest) = (Vec::new(), text);
    while !rest.is_empty() {
        let part;
        (part, rest) = rest.split_at(part_length(rest));
        parts.push(part);
    }
    writeln!(out, "{}{JOIN}{}", &first[..1], parts.len())?;
    // The reader strips a later part's prefix only up to its first space, so the prefix is written with exactly one.
    let (marks, further) = ([first].into_iter(), further.trim_end().to_owned() + " ");
    for (mark, part) in marks.chain(std::iter::repeat(further.as_str())).zip(parts) {
        writeln!(out, "{mark}{part}")?;
    }
    Ok(())
}

/// The length of the next part of a long comment. A part ends before a space outside quotes if it can, so that
/// LifeViewer still sees the same words in a script.
fn part_length(text: &str) -> usize {
    if text.len() <= LONGEST_PART {
        return text.len();
    }
    let (most, mut is_quoted, mut last_space) = (text.floor_char_boundary(LONGEST_PART), false, None);
    for (at, byte) in text[..most].bytes().enumerate() {
        is_quoted ^= byte == b'"';
        if byte == b' ' && !is_quoted && at > 0 {
            last_space = Some(at);
        }
    }
    last_space.unwrap_or(most)
}

/// Returns the number in a line such as `#JOIN 3`, or `None` for any other line.
pub(super) fn announced_parts(line: &str) -> Option<usize> {
    line.strip_prefix(['#', '!'])?.strip_prefix(JOIN)?.trim_ascii_end().parse().ok()
}

/// Returns the text of a later part of a split comment, or `None` if the line has none of the prefixes for one.
pub(super) fn further_part(line: &str) -> Option<&str> {
    MARKS.iter().find_map(|mark| line.strip_prefix(mark))
}
