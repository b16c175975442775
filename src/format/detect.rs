//! Detects the format of a text file from its first lines.

use super::lines::{Line, Lines};
use super::picture_rows::RowStyle;
use super::world_builder::WorldBuilder;
use super::{apgcode, database, life_1x, plaintext, rle};
use crate::error::{Error, Result};
use crate::limits::COMMENT_BYTES;
use crate::rule::name_of_rule_file;

/// The text formats that can be read. Each has its own reader.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Rle,
    Macrocell,
    Plaintext(RowStyle),
    Mcell,
    Life,
    Vaca,
    Apgcode,
    Database,
}

/// The most lines, not counting blanks and comments, that are searched for a header.
const SEARCHED_LINES: usize = 100;

/// Detects the format, and rewinds `lines` to the start of the pattern and its comments. Any plain text above the
/// pattern is given to the builder, which keeps it as the pattern's name or as comments.
pub(super) fn detect(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<Syntax> {
    let (mut head, mut declared) = read_head(lines, builder)?;
    let is_unbroken = |line: &Line| {
        line.text.trim_ascii().starts_with('#') && rle::broken_into_lines(line.text.trim_ascii()).is_some()
    };
    if let Some(at) =
        head.iter().position(is_unbroken).filter(|&at| declared.is_none() && has_no_other_pattern(&head, at))
    {
        let line = &head[at];
        let parts = rle::broken_into_lines(line.text.trim_ascii()).unwrap_or_default();
        let parts: Vec<_> =
            parts.into_iter().map(|text| Line { text, number: line.number, continues: false }).collect();
        lines.replay(head.split_off(at + 1));
        head.splice(at.., parts);
        declared = Some(Syntax::Rle);
    }
    let content: Vec<usize> = (0..head.len()).filter(|&at| is_content(&head[at].text)).collect();
    let (syntax, start) = match declared {
        Some(syntax) => (syntax, head.len() - 1),
        None => guess(&head, &content)?,
    };
    let mut kept = Vec::new();
    for (at, line) in head.into_iter().enumerate() {
        let text = line.text.trim_ascii();
        let is_drawn = matches!(syntax, Syntax::Plaintext(style) if style.is_row(text));
        let is_own_comment =
            (text.starts_with('#') && !is_drawn) || (matches!(syntax, Syntax::Plaintext(_)) && text.starts_with('!'));
        if at >= start || is_own_comment || (text.is_empty() && !kept.is_empty()) {
            kept.push(line);
        } else if !text.is_empty() {
            if declared.is_none() && is_content(text) && !plaintext::is_dblife_move(text) {
                builder.warn(format!("line {} is not part of the pattern and was kept as a comment", line.number));
            }
            builder.add_title(text.trim_start_matches(['#', '!']).trim_ascii())?;
        }
    }
    lines.replay(kept);
    Ok(syntax)
}

/// Text copied from a web page can lose its line breaks, so that a comment line also holds an RLE header and cells.
/// This says whether line `at`, which is such a line, should be read as the file's pattern. It must hold cells, and
/// either lack the closing `!` or be in a file that has nothing else but comments and blank lines.
fn has_no_other_pattern(head: &[Line], at: usize) -> bool {
    let has_cells = head[at].text.rsplit('=').next().is_some_and(|rest| rest.contains(['$', '!']));
    let mut others = head.iter().filter(|line| is_content(&line.text)).peekable();
    has_cells && (others.peek().is_none() || !head[at].text.trim_ascii().ends_with('!'))
}

/// Whether a line is neither blank nor a comment.
fn is_content(text: &str) -> bool {
    !matches!(text.trim_ascii().bytes().next(), None | Some(b'#' | b'!'))
}

/// Reads lines until one declares a format, or until looking further is of no use. Returns those lines, and the format
/// if one was declared.
fn read_head(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<(Vec<Line>, Option<Syntax>)> {
    let (mut head, mut bytes, mut content_lines) = (Vec::new(), 0, 0);
    while content_lines < SEARCHED_LINES && lines.advance()? {
        if name_of_rule_file(lines.text()).is_some() {
            read_leading_rule(lines, builder)?;
            continue;
        }
        let text = if is_content(lines.text()) { lines.text() } else { lines.whole()? };
        let embedded = rle::find_header(text).filter(|&at| at > 0 && is_content(text));
        let declared = declared_by(text)?;
        let ends_search = lines.continues() || (text.contains(['$', 'o']) && text.contains('!') && is_bare_rle(text));
        content_lines += usize::from(is_content(text));
        bytes += text.len() + size_of::<Line>();
        if bytes > 2 * COMMENT_BYTES {
            if content_lines == 0 {
                return Err(WorldBuilder::too_many_comments());
            }
            content_lines = SEARCHED_LINES;
        }
        let mut line = lines.take();
        if let (None, Some(at)) = (declared, embedded) {
            let (title, header) = line.text.trim_ascii().split_at(at);
            head.push(Line { text: title.to_owned(), number: line.number, continues: false });
            line.text = header.to_owned();
            head.push(line);
            return Ok((head, Some(Syntax::Rle)));
        }
        head.push(line);
        if declared.is_some() || ends_search {
            return Ok((head, declared));
        }
    }
    Ok((head, None))
}

/// Reads a rule file that was pasted above its pattern, and rewinds `lines` to the pattern's comments and header.
fn read_leading_rule(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<()> {
    const MOST_COMMENTS: usize = 1000;
    let mut comments: Vec<Line> = Vec::new();
    while !rle::is_header(lines.text())
        || !lines.text().starts_with(['x', 'X'])
        || rle::find_header(lines.text()).is_none()
    {
        if ["#N", "#O", "#C"].iter().any(|mark| lines.text().starts_with(mark)) && comments.len() < MOST_COMMENTS {
            comments.push(lines.take());
        } else {
            comments.drain(..).try_for_each(|line| builder.add_rule_line(line.text.trim_ascii()))?;
            builder.add_rule_line(lines.whole()?)?;
        }
        if !lines.advance()? {
            return Err(Error::invalid(
                "this is a rule file, not a pattern; a pattern beside it can name it as its rule",
            ));
        }
    }
    comments.push(lines.take());
    lines.replay(comments);
    Ok(())
}

/// The format that a line declares, such as `[M2]` or an RLE header. Returns an error for the start of a web page.
fn declared_by(text: &str) -> Result<Option<Syntax>> {
    let starts = |prefix: &str| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    if ["<!doctype", "<html", "<head", "<body", "<?xml"].into_iter().any(starts) {
        Err(Error::invalid("this is a web page (HTML), not a pattern; download the raw file instead"))
    } else if starts("#MCell") {
        Ok(Some(Syntax::Mcell))
    } else if starts("[M2]") {
        Ok(Some(Syntax::Macrocell))
    } else if starts("#Life 1.0") || starts("#Life1.0") {
        Ok(Some(Syntax::Life))
    } else {
        Ok(rle::is_header(text).then_some(Syntax::Rle))
    }
}

/// Guesses the format of a text that has no header, and returns it with the index of the pattern's first line.
/// `content` has the indices of the lines that are neither blank nor comments.
fn guess(head: &[Line], content: &[usize]) -> Result<(Syntax, usize)> {
    const MOST_TITLES: usize = 5;
    let text = |nth: usize| content.get(nth).map_or("", |&at| head[at].text.trim_ascii());
    let first_comment = |mark: &str| head.iter().position(|line| line.text.trim_ascii().starts_with(mark));
    if first_comment("#I ").is_some() && !(0..content.len()).any(|nth| text(nth).contains('$')) {
        return Err(life_1x::include_refused());
    }
    if let Some(&at) = content.iter().find(|&&at| database::is_entry(&head[at].text)) {
        return Ok((Syntax::Database, at));
    }
    let picture = find_picture(head);
    for (nth, &at) in content.iter().enumerate().take(MOST_TITLES + 1) {
        let line = text(nth);
        if picture.is_some_and(|(_, start)| start <= at) {
            break;
        }
        if apgcode::looks_like(line) {
            return Ok((Syntax::Apgcode, at));
        } else if line.parse::<u64>().is_ok() && text(nth + 1).parse::<u64>().is_ok() {
            return Ok((Syntax::Vaca, at));
        } else if life_1x::coordinates(line).is_ok() {
            return Ok((Syntax::Life, at));
        } else if is_bare_rle(line) {
            return Ok((Syntax::Rle, at));
        }
    }
    if let Some((style, at)) = picture {
        // The `!` comments above a picture belong to it, unless other text stands between them.
        let comment = first_comment("!")
            .filter(|&comment| comment < at && !content.iter().any(|line| (comment..at).contains(line)));
        let has_block = first_comment("#P").is_some_and(|block| block < at);
        return Ok(if has_block {
            (Syntax::Life, content.iter().copied().find(|&line| first_comment("#P") < Some(line)).unwrap_or(at))
        } else {
            (Syntax::Plaintext(style), comment.unwrap_or(at))
        });
    }
    match (content, first_comment("!")) {
        ([], Some(comment)) => Ok((Syntax::Plaintext(RowStyle::default()), comment)),
        ([], None) if first_comment("#").is_some() => Err(Error::invalid("the file is empty but for comments")),
        ([], None) => Err(Error::invalid("the file is empty")),
        _ if text(0).contains('\0') => {
            Err(Error::invalid("not a recognised pattern format: it is binary, or UTF-16 without a byte-order mark"))
        }
        _ => Err(Error::invalid(
            "not a recognised pattern format (RLE, macrocell, plaintext, Life 1.05 or 1.06, MCell, Vaca, apgcode, \
             5S, gliders.db, PNG, BMP, GIF or zip)",
        )),
    }
}

/// Finds the largest block of consecutive lines that can be read as a plaintext picture, with one character a cell.
/// Returns the simplest [`RowStyle`] that reads the block, and the index of its first line.
fn find_picture(head: &[Line]) -> Option<(RowStyle, usize)> {
    let texts: Vec<&str> = head.iter().map(|line| line.text.trim_ascii()).collect();
    let is_ended_rle = |text: &&str| is_content(text) && is_bare_rle(text) && text.contains(['$', '!']);
    if texts.iter().any(is_ended_rle) {
        return None;
    }
    let plain = RowStyle::default();
    let styles = [
        plain,
        RowStyle { has_hashes: true, ..plain },
        RowStyle { has_counts: true, ..plain },
        RowStyle { has_letters: true, ..plain },
    ];
    let mut best: Option<(usize, RowStyle, Vec<usize>)> = None;
    for style in styles {
        // A picture that is drawn with `#` uses no other symbol for live cells. So if other live symbols occur, the
        // lines that start with `#` are comments.
        let is_row = |text: &str| style.is_row(text) && !(style.has_hashes && text.contains(['O', 'o', '*', 'X', 'x']));
        let has_others =
            style.has_hashes && texts.iter().any(|text| plain.is_row(text) && !is_row(text) && text.len() > 2);
        let lines: Vec<usize> =
            (0..texts.len()).filter(|&at| !has_others && (is_content(texts[at]) || is_row(texts[at]))).collect();
        for rows in lines.chunk_by(|&a, &b| is_row(texts[a]) == is_row(texts[b])).filter(|rows| is_row(texts[rows[0]]))
        {
            let size = rows.iter().map(|&at| texts[at].len()).sum();
            // A single line with counts or the letter `b` is more likely RLE without its `!`, and a single line with
            // `#` is more likely a comment.
            let is_plausible = style == plain
                || rows.len() > 1
                || (style.has_counts && texts[0].starts_with('!'))
                || (style.has_hashes && size > 1 && lines.len() == 1);
            if is_plausible && best.as_ref().is_none_or(|(largest, ..)| size > *largest) {
                best = Some((size, style, rows.to_vec()));
            }
        }
    }
    let (_, style, rows) = best?;
    let has_spaces = !rows.iter().any(|&at| texts[at].contains(['.', '·', '□', 'b']) || head[at].text.contains('\t'));
    let is_separated = |text: &str| text.split(' ').all(|cell| cell.chars().count() == 1);
    let has_separators =
        !has_spaces && rows.iter().any(|&at| texts[at].contains(' ')) && rows.iter().all(|&at| is_separated(texts[at]));
    Some((RowStyle { has_spaces, has_separators, ..style }, rows[0]))
}

/// Whether a line looks like the cells of an RLE file that has no header.
fn is_bare_rle(text: &str) -> bool {
    let body = text.split('!').next().unwrap_or(text);
    let is_marked = text.contains(['$', '!']) || body.contains(|c: char| c.is_ascii_digit());
    let symbols = if body.contains('$') { "bo$BO.ACDEFxyz \t" } else { "boBO.A" };
    let is_plain = is_marked
        && body.contains(['b', 'o', 'O', 'A', '$'])
        && body.chars().all(|c| c.is_ascii_digit() || symbols.contains(c));
    // Higher states cannot be read without a rule, but the reader of RLE can say so.
    is_plain || (body.contains('$') && text.contains(['.', '!']) && rle::is_spelt_as_cells(body))
}
