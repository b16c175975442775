//! A name, an author and comments as lines of a file. They stay text, and never make a file too long to read back.

use std::borrow::Cow;

use crate::error::Result;
use crate::limits::COMMENT_BYTES;
use crate::world::Metadata;

#[derive(Clone, Copy)]
pub(super) enum MetadataField {
    Name,
    Author,
    Comment,
}

/// What a line counts for against [`COMMENT_BYTES`], when it is read and when it is written.
pub(super) fn comment_cost(text: &str) -> usize {
    /// The bytes that the reader needs to hold an empty line.
    const EACH_LINE: usize = 24;
    text.len() + EACH_LINE
}

/// Gives `emit` each line that fits within the limit, and returns whether all of them did.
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
            // A file has one line for the name and one for the author.
            (room, field) = (left, MetadataField::Comment);
        }
    }
    Ok(true)
}

/// Whether a character is never saved as it is, because it could command a terminal that the file is shown in.
pub(super) fn is_control(character: char) -> bool {
    character.is_control() && character != '\t'
}

/// Each control character becomes its Unicode picture, as ␛.
fn without_controls(text: &str) -> Cow<'_, str> {
    const FIRST_PICTURE: u32 = 0x2400;
    let shown = |c: char| match c {
        _ if !is_control(c) => c,
        ..' ' => char::from_u32(FIRST_PICTURE + u32::from(c)).unwrap_or(char::REPLACEMENT_CHARACTER),
        _ => char::REPLACEMENT_CHARACTER,
    };
    if text.contains(is_control) { text.chars().map(shown).collect::<String>().into() } else { text.into() }
}
