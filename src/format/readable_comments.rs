//! Turns a pattern's comments into text for people: paragraphs that can wrap to any width, and tables and drawings that
//! must not. Scripts, bookmarks and labels are left out.

use super::comments::is_control;
use super::place_comments::is_place_comment;
use super::script::without_scripts;

/// The most characters that are made readable. Laying out text takes hundreds of bytes for each.
const MOST_CHARACTERS: usize = 150_000;
const TAB_STOP: usize = 8;
/// Lines that are all shorter than this were ended on purpose, and not because they had reached a margin.
const NARROWEST_MARGIN: usize = 56;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum CommentBlock {
    /// Prose, with only the line breaks that its author meant.
    Paragraph(String),
    /// The lines of a table or a drawing, whose characters must stay in their columns.
    Columns(Vec<String>),
}

pub(crate) fn readable_comments(comments: &[String]) -> Vec<CommentBlock> {
    let (mut lines, mut room) = (Vec::new(), MOST_CHARACTERS);
    for comment in without_scripts(comments).filter(|comment| !is_place_comment(comment)) {
        if room == 0 {
            break;
        }
        for line in comment.split('\n') {
            let line = plain_line(line, room);
            room = room.saturating_sub(line.chars().count() + 1);
            lines.push(line);
            if room == 0 {
                lines.extend(["", "The rest is too long to show. It is saved whole."].map(String::from));
                break;
            }
        }
    }
    let mut blocks = Vec::new();
    for group in lines.split(String::is_empty).filter(|group| !group.is_empty()) {
        let marked: Vec<_> = group.iter().zip(lines_in_columns(group)).collect();
        for run in marked.chunk_by(|one, next| one.1 == next.1) {
            let texts: Vec<&str> = run.iter().map(|(line, _)| line.as_str()).collect();
            match blocks.last_mut() {
                _ if !run[0].1 => blocks.push(CommentBlock::Paragraph(reflowed(&texts))),
                // A drawing or a table may have empty lines in it, and its parts must scroll together.
                Some(CommentBlock::Columns(above)) => above.extend([""].into_iter().chain(texts).map(String::from)),
                _ => blocks.push(CommentBlock::Columns(texts.into_iter().map(String::from).collect())),
            }
        }
    }
    blocks
}

/// Returns about `limit` characters at most of a line, with spaces for its tabs. Control characters are left out, as is
/// a comment mark that was left in the text.
fn plain_line(line: &str, limit: usize) -> String {
    let unmarked = ["#C", "#D", "#c"].into_iter().find_map(|mark| line.strip_prefix(mark));
    let line =
        unmarked.and_then(|rest| if rest.is_empty() { Some(rest) } else { rest.strip_prefix(' ') }).unwrap_or(line);
    let (mut plain, mut column) = (String::new(), 0);
    for character in line.trim_end().chars().filter(|&character| !is_control(character)) {
        let (shown, count) = if character == '\t' { (' ', TAB_STOP - column % TAB_STOP) } else { (character, 1) };
        plain.extend(std::iter::repeat_n(shown, count));
        column += count;
        if column >= limit {
            break;
        }
    }
    plain.trim_end().into()
}

/// Says for each of a group of lines whether it belongs to a table or a drawing.
fn lines_in_columns(group: &[String]) -> Vec<bool> {
    let mut marks: Vec<_> = group.iter().map(|line| has_columns(line)).collect();
    // A row with an empty or a crowded cell looks like prose. It gives itself away by being indented beside another
    // row, or by lying between two. A heading may have only one narrow gap.
    let is_heading = |line: &str| line.contains("  ") && !line.contains(".  ");
    let indented: Vec<_> = group.iter().map(|line| line.starts_with(' ')).collect();
    for at in 1..marks.len() {
        marks[at] |= marks[at - 1] && (indented[at] || marks.get(at + 1) == Some(&true));
    }
    for at in (1..marks.len()).rev() {
        marks[at - 1] |= marks[at] && (indented[at - 1] || is_heading(&group[at - 1]));
    }
    marks
}

/// Whether a line has gaps that align something, or is mostly symbols. Two spaces after a sentence are no gap.
fn has_columns(line: &str) -> bool {
    let text = line.trim_start();
    let is_gap = |(at, _): &(usize, &str)| {
        !text[..*at].ends_with(['.', '!', '?', ':', ')', '"', ';', ' ']) || text[*at..].starts_with("    ")
    };
    let has_gaps = text.match_indices("  ").filter(is_gap).nth(usize::from(!text.contains("   "))).is_some();
    let letters = text.chars().filter(|character| character.is_alphanumeric()).count();
    let is_picture = text.len() > 2 && text.chars().all(|character| ".oO* ".contains(character));
    // A few signs alone may be the end of a sentence, such as the `/2.` of a speed.
    let marks = text.chars().filter(|&character| character != ' ').count();
    has_gaps || is_picture || (marks > 3 && 2 * letters < marks)
}

/// Joins each line to the one before it, if that one seems to have ended only because it reached the margin.
fn reflowed(lines: &[&str]) -> String {
    let widest = lines.iter().filter(|line| !is_address(line.trim_start())).map(|line| line.chars().count()).max();
    let margin = widest.unwrap_or(0).max(NARROWEST_MARGIN);
    let mut text = lines[0].trim_start().to_owned();
    for pair in lines.windows(2) {
        let (above, line) = (pair[0], pair[1].trim_start());
        let first_word = line.split(' ').next().unwrap_or_default();
        let is_full = 8 * (above.chars().count() + 1 + first_word.chars().count()) > 7 * margin;
        let is_mid_sentence = line.starts_with(char::is_lowercase) && above.chars().count() > margin / 2;
        let stands_alone = is_address(line) || is_address(above.trim_start()) || opens_an_item(first_word);
        text.push(if (is_full || is_mid_sentence) && !stands_alone { ' ' } else { '\n' });
        text.push_str(line);
    }
    text
}

fn is_address(line: &str) -> bool {
    !line.contains(' ') && (line.contains("://") || line.starts_with("www."))
}

/// Whether a line's first word is a bullet, a number such as `2.` or `(b)`, or a caption such as `Period:` or `p30:`.
fn opens_an_item(word: &str) -> bool {
    let is_number = |label: &str| label.len() == 1 || (label.len() == 2 && label.parse::<u8>().is_ok());
    matches!(word, "-" | "*" | "•" | "#")
        || word.strip_suffix('.').is_some_and(|label| label.len() <= 2 && label.parse::<u8>().is_ok())
        || word.strip_suffix(')').is_some_and(|label| is_number(label.trim_start_matches('(')))
        || (word.ends_with(':') && word.contains(|letter: char| letter.is_uppercase() || letter.is_numeric()))
}

#[cfg(test)]
mod tests {
    use super::CommentBlock::{Columns, Paragraph};
    use super::*;

    fn blocks(text: &str) -> Vec<CommentBlock> {
        readable_comments(&text.split('\n').map(String::from).collect::<Vec<_>>())
    }

    #[test]
    fn prose_is_joined_and_lists_tables_and_drawings_keep_their_lines() {
        let text = "\
This gun was put together from two shuttles and a pair of blocks.  It
fires to the south.
Found in 1970.
https://example.org/gun
1. Run it for a while, until the first of the gliders has left the
   shuttles behind.
2. Stop.

Period\tCells
 30      36
 46 (none known)

  .O.
  ..O
#C The end.";
        let prose = "This gun was put together from two shuttles and a pair of blocks.  It fires to the south.\n\
            Found in 1970.\nhttps://example.org/gun\n\
            1. Run it for a while, until the first of the gliders has left the shuttles behind.\n2. Stop.";
        let table = ["Period  Cells", " 30      36", " 46 (none known)", "", "  .O.", "  ..O"].map(String::from);
        assert_eq!(blocks(text), [Paragraph(prose.into()), Columns(table.into()), Paragraph("The end.".into())]);
    }

    #[test]
    fn a_few_signs_that_end_a_sentence_are_no_drawing() {
        assert!(matches!(blocks("It moves at c\n/2.")[..], [Paragraph(_)]));
    }

    #[test]
    fn scripts_and_places_are_left_out() {
        let noise =
            "Script:\n[[ ZOOM 4\nLABEL 0 0 4 \"a ]] b\" ]]\nBookmark region 0,0,5x5: Here\nLabel at 0,0 scale 1: There";
        assert_eq!(blocks(noise), []);
        let text = format!("One [[ GPS 5 ]] two\n{noise}\nThree\u{1b}");
        assert_eq!(blocks(&text), [Paragraph("One two\nThree".into())]);
    }

    #[test]
    fn a_script_that_is_never_closed_hides_nothing() {
        let shown = blocks("[[ GPS 5 ]]\nScripts open with [[ and\n\n[[ ZOOM 4]]\n\nFound in 1970.");
        assert_eq!(
            shown,
            ["Scripts open with [[ and", "[[ ZOOM 4]]", "Found in 1970."].map(|own| Paragraph(own.into()))
        );
    }

    #[test]
    fn vast_comments_are_cut_short() {
        for text in ["word ".repeat(MOST_CHARACTERS), "a\t\n".repeat(MOST_CHARACTERS), "\n".repeat(MOST_CHARACTERS)] {
            let shown = format!("{:?}", blocks(&text));
            assert!(shown.len() < 2 * MOST_CHARACTERS && shown.contains("too long to show"));
        }
    }
}
