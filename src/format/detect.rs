//! Tells the format of a text from its first lines.

use super::builder::WorldBuilder;
use super::lines::{Line, Lines};
use super::{apgcode, life, picture_rows, rle};
use crate::error::{Error, Result};
use crate::limits::COMMENT_BYTES;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Syntax {
    Rle,
    Macrocell,
    Plaintext,
    Life,
    Vaca,
    Apgcode,
}

/// Lines other than comments that are searched for a header.
const SEARCHED_LINES: usize = 100;

/// Leaves `lines` before the pattern's first line. Titles above that go into the builder's metadata.
pub(super) fn detect(lines: &mut Lines, builder: &mut WorldBuilder) -> Result<Syntax> {
    let (head, declared) = read_head(lines)?;
    let content: Vec<usize> = (0..head.len()).filter(|&at| is_content(&head[at].text)).collect();
    let (syntax, start) = match declared {
        Some(syntax) => (syntax, head.len() - 1),
        None => guess(&head, &content)?,
    };
    let mut kept = Vec::new();
    for (at, line) in head.into_iter().enumerate() {
        let text = line.text.trim_ascii();
        let is_own_comment = text.starts_with('#') || (syntax == Syntax::Plaintext && text.starts_with('!'));
        if at >= start || is_own_comment || (text.is_empty() && !kept.is_empty()) {
            kept.push(line);
        } else if !text.is_empty() {
            if declared.is_none() && is_content(text) {
                builder.warn(format!("line {} is not part of the pattern and was kept as a comment", line.number));
            }
            builder.add_title(text.trim_start_matches(['#', '!']).trim_ascii())?;
        }
    }
    lines.replay(kept);
    Ok(syntax)
}

fn is_content(text: &str) -> bool {
    !matches!(text.trim_ascii().bytes().next(), None | Some(b'#' | b'!'))
}

/// Reads up to a line that declares a format, or until there is no use in looking further.
fn read_head(lines: &mut Lines) -> Result<(Vec<Line>, Option<Syntax>)> {
    let (mut head, mut bytes, mut content_lines) = (Vec::new(), 0, 0);
    while content_lines < SEARCHED_LINES && lines.advance()? {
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

fn declared_by(text: &str) -> Result<Option<Syntax>> {
    let starts = |prefix: &str| text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix));
    if ["<!doctype", "<html", "<head", "<body", "<?xml"].into_iter().any(starts) {
        Err(Error::invalid("this is a web page (HTML), not a pattern; download the raw file instead"))
    } else if starts("#MCell") {
        Err(Error::unsupported("the MCell format is not supported; save the pattern as RLE"))
    } else if starts("@RULE") {
        Err(Error::unsupported("this is a rule table, not a pattern, and rule tables are not supported"))
    } else if starts("[M2]") {
        Ok(Some(Syntax::Macrocell))
    } else if starts("#Life 1.0") || starts("#Life1.0") {
        Ok(Some(Syntax::Life))
    } else {
        Ok(rle::is_header(text).then_some(Syntax::Rle))
    }
}

/// Finds the first line that holds cells in a text without a header.
fn guess(head: &[Line], content: &[usize]) -> Result<(Syntax, usize)> {
    const MOST_TITLES: usize = 5;
    let text = |nth: usize| content.get(nth).map_or("", |&at| head[at].text.trim_ascii());
    let first_comment = |mark: &str| head.iter().position(|line| line.text.trim_ascii().starts_with(mark));
    for (nth, &at) in content.iter().enumerate().take(MOST_TITLES + 1) {
        let line = text(nth);
        let comment = first_comment("!").filter(|&comment| comment < at);
        if apgcode::looks_like(line) {
            return Ok((Syntax::Apgcode, at));
        } else if line.parse::<u64>().is_ok() && text(nth + 1).parse::<u64>().is_ok() {
            return Ok((Syntax::Vaca, at));
        } else if life::coordinates(line).is_ok() {
            return Ok((Syntax::Life, at));
        } else if picture_rows::looks_like(line) && !(nth..content.len()).any(|nth| text(nth).contains('$')) {
            let has_block = first_comment("#P").is_some_and(|block| block < at);
            return Ok(if has_block { (Syntax::Life, at) } else { (Syntax::Plaintext, comment.unwrap_or(at)) });
        } else if is_bare_rle(line) {
            return Ok((Syntax::Rle, at));
        }
    }
    match (content, first_comment("!")) {
        ([], Some(comment)) => Ok((Syntax::Plaintext, comment)),
        ([], None) if first_comment("#").is_some() => Err(Error::invalid("the file is empty but for comments")),
        ([], None) => Err(Error::invalid("the file is empty")),
        _ if text(0).contains('\0') => {
            Err(Error::invalid("not a recognised pattern format: it is binary, or UTF-16 without a byte-order mark"))
        }
        _ => Err(Error::invalid(
            "not a recognised pattern format (RLE, macrocell, plaintext, Life 1.05 or 1.06, Vaca, apgcode or PNG)",
        )),
    }
}

fn is_bare_rle(text: &str) -> bool {
    let body = text.split('!').next().unwrap_or(text);
    let is_marked = text.contains(['$', '!']) || body.contains(|c: char| c.is_ascii_digit());
    let symbols = if body.contains('$') { "bo$BO.ACDExyz \t" } else { "boBO.A" };
    is_marked
        && body.contains(['b', 'o', 'O', 'A', '$'])
        && body.chars().all(|c| c.is_ascii_digit() || symbols.contains(c))
}
