//! Finds and parses the header line of RLE, such as `x = 3, y = 3, rule = B3/S23`, even where lost line breaks have run
//! it into the comments or the cells.

use super::body::is_spelt_as_cells;
use crate::error::{Error, Result, quoted};
use crate::format::rule_text::split_rule;
use crate::limits::RULE_CHARACTERS;
use crate::rule::{Rule, is_alias, is_name};
use crate::world::Topology;

pub(super) struct RleHeader<'a> {
    pub(super) size: Option<(u64, u64)>,
    pub(super) rule: Option<&'a str>,
    /// Any text in brackets after the fields, as in `rule = B3/S23 (Life)`.
    pub(super) remark: Option<&'a str>,
    /// Any cells that follow the header on the same line.
    pub(super) body: &'a str,
}

pub(in crate::format) fn is_header(line: &str) -> bool {
    key_of(line).is_some_and(|(key, _)| ["x", "y", "rule"].iter().any(|known| key.eq_ignore_ascii_case(known)))
}

/// Returns the byte offset at which a header such as `x = 3, y =` starts, in a line that may have other text before it.
pub(in crate::format) fn find_header(line: &str) -> Option<usize> {
    let starts_header = |rest: &str| {
        let (_, width) = key_of(rest).filter(|(key, _)| key.len() == 1)?;
        let next = width.trim_start_matches(|c: char| c.is_ascii_digit() || is_separator(c));
        key_of(next).filter(|(key, _)| key.eq_ignore_ascii_case("y")).map(drop)
    };
    let last = line.rfind('=').filter(|&last| last < 1000)?;
    line[..last].match_indices(['x', 'X']).map(|(at, _)| at).find(|&at| starts_header(&line[at..]).is_some())
}

/// Splits a text of the form `key = rest` into the key and the rest.
fn key_of(text: &str) -> Option<(&str, &str)> {
    let (key, rest) = text.split_at(text.find(|c: char| !c.is_ascii_alphabetic())?);
    Some((key, rest.trim_ascii_start().strip_prefix('=')?.trim_ascii_start())).filter(|_| !key.is_empty())
}

fn is_separator(c: char) -> bool {
    matches!(c, ',' | ';' | ' ' | '\t')
}

impl<'a> RleHeader<'a> {
    pub(super) fn parse(line: &'a str) -> Result<Self> {
        let (mut width, mut height, mut rule) = (None, None, None);
        let mut rest = line;
        while let Some((key, after)) = key_of(rest) {
            let key = key.to_ascii_lowercase();
            let length =
                if key == "rule" { rule_length(after) } else { after.find(is_separator).unwrap_or(after.len()) };
            let value = &after[..length];
            match key.as_str() {
                "x" => width = Some(side(value)?),
                "y" => height = Some(side(value)?),
                "rule" if value.contains(['$', '!']) => {
                    let (glued, body) = after.split_at(glued_rule_length(after, width)?);
                    return Ok(Self { size: width.zip(height), rule: Some(glued), remark: None, body });
                }
                "rule" => rule = Some(value.trim_end_matches(is_separator).trim_matches(['"', '\''])),
                _ => {}
            }
            rest = after[length..].trim_start_matches(is_separator);
        }
        let size = width.or(height).map(|_| (width.unwrap_or(0), height.unwrap_or(0)));
        let remark = rest.starts_with('(').then_some(rest);
        Ok(Self { size, rule, remark, body: if rest.starts_with(['#', '(']) { "" } else { rest } })
    }
}

/// Parses a width or a height. The size is used only for centring, so one that overflows is taken as the largest
/// number.
fn side(digits: &str) -> Result<u64> {
    // Some programs write a negative size. It means nothing, so it is read as 0.
    if digits.parse::<i64>().is_ok_and(i64::is_negative) {
        return Ok(0);
    }
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Error::invalid(format!("the size {} in the header is not a whole number", quoted(digits))));
    }
    Ok(digits.parse().unwrap_or(u64::MAX))
}

/// Returns the length of the rule at the start of `text`. A rule may hold commas and spaces, so it ends only at the
/// next field, or where cells start on the same line.
fn rule_length(text: &str) -> usize {
    let breaks = || text.match_indices(is_separator).map(|(at, _)| at).take_while(|&at| at < RULE_CHARACTERS);
    // Brackets usually hold a remark, but may be part of a name, as in "Snowflakes (MCell)".
    let name_end = text.find(')').filter(|&end| is_alias(&text[..=end])).unwrap_or(0);
    let is_next_field = |rest: &str| key_of(rest).is_some() || rest.starts_with(['#', '(']);
    if let Some(end) = breaks()
        .find(|&at| at >= name_end && is_next_field(&text[at + 1..]))
        .filter(|&at| !text[..at].contains(['$', '!']))
    {
        return end;
    }
    let starts_cells = |rest: &str| {
        let cells = rest.split('!').next().unwrap_or(rest);
        rest.contains(['$', '!', 'o']) && !cells.contains(['/', ':', ',', '&']) && !cells.starts_with(['S', 's'])
    };
    // A name that is not a known rule may have several words. So its later words are taken for cells only if the line
    // has a `$` or a `!`.
    let is_named = |rule: &str| is_name(rule) && text.contains(['$', '!']);
    let is_rule = |text: &str| Rule::is_known(split_rule(text).0);
    let is_within_rule = |at: usize| {
        let (before, after) = text.split_at(at);
        after.starts_with(',') || before.ends_with([':', '/']) || (before.ends_with(',') && before.contains(':'))
    };
    // A space in a rule's name ends the rule only if cells clearly follow, because one name may start with another, as
    // "Life without Death" does. This does not apply to a notation such as `B3/S23`.
    let is_within_name = |at: usize| !text[..at].contains(['/', ',', ':']) && !starts_with_cells(&text[at + 1..]);
    let spaces = breaks().filter(|&at| !is_within_rule(at) && !is_within_name(at));
    let ends: Vec<usize> = spaces.take(64).filter(|&at| starts_cells(&text[at + 1..])).collect();
    let before = |at: usize| text[..at].trim_end_matches(',');
    let end =
        ends.iter().find(|&&at| is_rule(before(at))).or(ends.first().filter(|&&at| is_named(split_rule(before(at)).0)));
    if !text.contains(['$', '!']) && !text.contains(':') && is_rule(text) {
        text.len()
    } else {
        end.copied().unwrap_or(text.len())
    }
}

/// Whether the first word of `text` can only be cells, and not a word of a rule's name such as `without`, `II`, `R3` or
/// `2`.
fn starts_with_cells(text: &str) -> bool {
    let word = text.split_ascii_whitespace().next().unwrap_or("");
    word.contains(['$', '!'])
        || (is_spelt_as_cells(word)
            && !word.ends_with(|c: char| c.is_ascii_digit())
            && !word.bytes().all(|byte| byte.is_ascii_uppercase()))
}

/// Returns the length of a rule that runs straight into the cells, as in `B3/S232o$2o!`. The digits at the join could
/// belong to either, so it picks the split at which the widest row has the header's `width`. It is an error unless
/// exactly one split does.
fn glued_rule_length(text: &str, width: Option<u64>) -> Result<usize> {
    let widest_row = |body: &str| {
        let (mut count, mut x, mut widest) = (0u64, 0u64, 0);
        for symbol in body.bytes().take_while(|&symbol| symbol != b'!') {
            match symbol {
                b'0'..=b'9' => count = count.saturating_mul(10).saturating_add((symbol - b'0').into()),
                b'$' => (count, x) = (0, 0),
                b'b' | b'o' | b'.' | b'A'..=b'X' => x = x.saturating_add(std::mem::take(&mut count).max(1)),
                b' ' | b'p'..=b'y' => {}
                _ => return None,
            }
            widest = widest.max(x);
        }
        Some(widest)
    };
    let is_rule = |text: &str| {
        let (rule, grid) = split_rule(text);
        Rule::is_known(rule) && grid.is_none_or(|grid| grid.parse::<Topology>().is_ok())
    };
    let places = (1..text.find(['$', '!']).unwrap_or(0).min(200))
        .filter(|&at| text.is_char_boundary(at) && is_rule(&text[..at]));
    let fitting: Vec<usize> = places
        .filter(|&at| !text[at..].starts_with('0') && width.is_some() && widest_row(&text[at..]) == width)
        .collect();
    match fitting[..] {
        [only] => Ok(only),
        _ => {
            Err(Error::invalid(format!("the rule runs into the cells in {}; put a line break after it", quoted(text))))
        }
    }
}

/// Splits a line in which the comments and the pattern have run together, as they do when a web page's text is copied.
/// Returns `None` unless the line holds a header.
pub(in crate::format) fn broken_into_lines(line: &str) -> Option<Vec<String>> {
    /// The number of bytes that are examined for a header, which is more than any `x = …, y =` takes.
    const HEADER_START: usize = 60;
    let starts_header = |&at: &usize| find_header(&line[at..line.floor_char_boundary(at + HEADER_START)]) == Some(0);
    let (comments, pattern) = line.split_at(line.match_indices(['x', 'X']).map(|(at, _)| at).rfind(starts_header)?);
    let is_mark = |rest: &str| {
        ["#N ", "#O ", "#C ", "#c ", "#D ", "#r ", "#R ", "#CXRLE "].iter().any(|mark| rest.starts_with(mark))
    };
    let starts = comments.match_indices('#').map(|(at, _)| at).filter(|&at| at == 0 || is_mark(&comments[at..]));
    let starts: Vec<usize> = starts.chain([comments.len()]).collect();
    Some(
        starts
            .windows(2)
            .map(|ends| comments[ends[0]..ends[1]].trim_end())
            .chain([pattern])
            .map(String::from)
            .collect(),
    )
}
