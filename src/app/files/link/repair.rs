//! Undoes what chats, forums and mail do to a link, and notices if it has been cut off.
//!
//! A link with a checksum is repaired in several ways, and the checksum picks the right one. For any other link there
//! is no such proof, so only what cannot be part of a field is removed.

use super::check::{self, CheckResult, MARK, check, is_marked};
use super::fields::{CELL_FIELDS, LinkFields, SHOWING_FIELDS, WORLD_FIELDS, percent_decoded};
use crate::error::{Error, Result};
use crate::format;
use crate::gallery::{RemotePattern, WebAddress};

/// The most times that a link may have been percent-encoded again on its way.
const MOST_ENCODINGS: usize = 2;
/// The characters that may follow a link in a sentence or in markup.
const PUNCTUATION: &str = ".,;:!?)]}>\"'`*_~|…’”»";

/// A link's fields after repair.
pub(super) struct RepairedLink {
    pub(super) fields: LinkFields,
    /// Whether the link has no checksum and seems to have lost its end, although it still gives a world.
    pub(super) seems_cut: bool,
}

/// Finds the fragment of the link that a text holds. The link may be in a sentence, in Markdown or BBCode, or broken
/// over lines. Returns `None` for any other text, such as a pattern file whose comments mention a link.
pub(super) fn fragment_in(text: &str) -> Option<String> {
    let text = text.trim();
    let first_line = text.lines().next()?;
    let start = first_line.find("](http").map(|at| at + 2).or_else(|| first_line.find("http"))?;
    let (before, link) = text.split_at(start);
    if before.starts_with(['#', '!']) || !WebAddress::looks_like(&first_line[start..]) {
        return None;
    }
    // Mail puts a `>` before each quoted line.
    let lines: Vec<_> = link.lines().map(|line| line.trim_start_matches([' ', '\t', '>']).trim_end()).collect();
    let link = lines.concat();
    let (address, fragment) = link.split_once('#').or_else(|| link.split_once("%23"))?;
    let closer = if before.ends_with("[url=") { "]" } else { "[/url]" };
    let fragment = fragment.split(closer).next()?;
    if address.contains(' ') {
        return None;
    } else if fragment.starts_with(MARK.trim_end_matches('&')) {
        return Some(fragment.into());
    }
    // Lines under a link with no checksum are more likely to be a pattern's rows, unless they continue its fields.
    let continues = |line: &&str| !line.contains([' ', '$', '!']) && line.contains(|c: char| c.is_ascii_alphanumeric());
    let has_cells = decodings(fragment).any(|text| LinkFields::decode(&text).has_cells());
    (has_cells && lines[1..].iter().all(continues)).then(|| fragment.into())
}

pub(super) fn repaired(fragment: &str) -> Result<RepairedLink> {
    if is_marked(fragment) {
        return checked_fields(fragment).map(|fields| RepairedLink { fields, seems_cut: false });
    }
    let decodings: Vec<_> = decodings(fragment).collect();
    let is_plain = |text: &&String| LinkFields::decode(text).has_cells() && !is_encoded_twice(text);
    let text = decodings.iter().find(is_plain).unwrap_or(&decodings[0]);
    let fields = without_surroundings(LinkFields::decode(text));
    let last_word = text.rsplit('&').next().unwrap_or_default().trim_end_matches('=');
    let ends_in_name = !last_word.is_empty() && known_names().any(|name| name.starts_with(last_word));
    match cut_copy(&fields) {
        Some(link) => link,
        None if ends_in_name && !fields.has_cells() => Err(check::cut_off()),
        None => Ok(RepairedLink { fields, seems_cut: ends_in_name }),
    }
}

fn known_names() -> impl Iterator<Item = &'static str> {
    CELL_FIELDS.into_iter().chain(WORLD_FIELDS).chain(SHOWING_FIELDS)
}

/// The fragment as it is, and then with each further layer of percent-encoding taken off. Mistakes with HTML's entities
/// are undone in each: HTML escapes `&` as `&amp;`, and reads the start of `&region` as the sign ®.
fn decodings(fragment: &str) -> impl Iterator<Item = String> {
    let without_entities = |text: String| {
        let text = (0..MOST_ENCODINGS).fold(text, |text, _| text.replace("&amp;", "&").replace("&amp%3B", "&"));
        text.replace("®ion=", "&region=").replace("%C2%AEion=", "&region=")
    };
    let layers = std::iter::successors(Some(fragment.to_owned()), |text| Some(percent_decoded(text)));
    layers.take(1 + MOST_ENCODINGS).map(without_entities)
}

/// Whether every escape in a fragment is itself escaped, as in `%252F`. An address may have such escapes of its own.
fn is_encoded_twice(fragment: &str) -> bool {
    let is_twice = |escape: &str| {
        let digits = escape.strip_prefix("25").and_then(|rest| rest.get(..2));
        digits.is_some_and(|digits| u8::from_str_radix(digits, 16).is_ok())
    };
    let is_address = LinkFields::decode(fragment).all("pattern").any(WebAddress::looks_like);
    fragment.contains('%') && fragment.split('%').skip(1).all(is_twice) && !is_address
}

fn checked_fields(fragment: &str) -> Result<LinkFields> {
    let mut error = check::cut_off();
    for text in decodings(fragment).flat_map(|text| [without_breaks(&text), text]) {
        match check(&text) {
            // Fields that were added after the checksum count too. Anything else there is not part of the link.
            CheckResult::Whole { fields, rest } => {
                let added = rest.strip_prefix('&').and_then(|rest| rest.split(' ').next()).unwrap_or_default();
                return Ok(fields.followed_by(without_surroundings(LinkFields::decode(added))));
            }
            CheckResult::Changed => error = check::changed(),
            CheckResult::Cut => {}
        }
    }
    Err(error)
}

/// Removes the spaces that a broken line leaves when it is pasted into an address bar, and Markdown's backslashes.
/// Fields of free text keep theirs.
fn without_breaks(fragment: &str) -> String {
    const BREAKS: [&str; 8] = [" ", "%20", "%0A", "%0D", "%3E", "%E2%80%8B", "\u{200b}", "\\"];
    let mended = |field: &str| match field.starts_with("name=") || field.starts_with("place=") {
        true => field.to_owned(),
        false => BREAKS.iter().fold(field.to_owned(), |field, mark| field.replace(mark, "")),
    };
    fragment.split('&').map(mended).collect::<Vec<_>>().join("&")
}

/// Removes punctuation and tracking parameters from the end of the last field that we know.
fn without_surroundings(mut fields: LinkFields) -> LinkFields {
    if let Some((name, value)) = fields.0.iter_mut().rfind(|(name, _)| known_names().any(|known| known == name)) {
        value.truncate(own_part(name, value).len());
    }
    fields
}

/// The start of a field's value, without what the link's surroundings have added to it.
fn own_part<'a>(name: &str, value: &'a str) -> &'a str {
    let trimmed = |text: &'a str, kept: &str| text.trim_end_matches(|c| PUNCTUATION.contains(c) && !kept.contains(c));
    let before_query = value.split('?').next().unwrap_or(value);
    let is_name = |text| format::is_name_or_code(text) || RemotePattern::named(text).is_ok_and(|own| own.is_some());
    match name {
        "pattern" if WebAddress::looks_like(value) => trimmed(without_closer(value), ")_~"),
        "pattern" if is_name(trimmed(before_query, "")) => trimmed(before_query, ""),
        // Dots and stars may be cells, but not after the `!` that ends RLE.
        "pattern" => match before_query.rfind(|c| c == '!' || !PUNCTUATION.contains(c)) {
            Some(at) if value[at..].starts_with('!') && !value[at..].contains('\n') => &value[..=at],
            _ => without_closer(value),
        },
        "name" | "place" => without_closer(value.split("?utm_").next().unwrap_or(value)),
        // A star marks the twisted side of a Klein bottle, and base64url has underscores.
        "rule" | "then" if value.contains(':') => trimmed(before_query, "*"),
        "data" => trimmed(before_query, "_"),
        _ => trimmed(before_query, ""),
    }
}

/// Cuts a text at a closing bracket that nothing in it opened, if only punctuation follows that bracket.
fn without_closer(text: &str) -> &str {
    let words = text.trim_end_matches(|c| PUNCTUATION.contains(c)).len();
    let is_unopened = |&(at, closer): &(usize, &str)| {
        let opener = ['(', '[', '<'][")]>".find(closer).unwrap_or(0)];
        text[..words].matches(opener).count() <= text[..words + at].matches(closer).count()
    };
    text[words..].match_indices([')', ']', '>']).take(8).find(is_unopened).map_or(text, |(at, _)| &text[..words + at])
}

/// Recognises a cut link that Copy link wrote before links had checksums. Those always had the same fields in the same
/// order: gzipped cells or a named soup, and then the rule, the generation, x, y and the scale.
fn cut_copy(fields: &LinkFields) -> Option<Result<RepairedLink>> {
    const END: [&str; 4] = ["rule", "generation", "x", "y"];
    let names = fields.0.iter().map(|(name, _)| name.as_str());
    let names: Vec<_> = names.filter(|name| !["obstacles", "symmetry"].contains(name)).collect();
    let is_gzipped = fields.all("data").any(|data| data.starts_with("H4sI"));
    let (end, is_soup) = match &names[..] {
        ["soup", "grid", "seed", "name", end @ ..] if fields.all("name").all(|name| name.starts_with("Soup")) => {
            (end, true)
        }
        ["data", "name", end @ ..] | ["data", end @ ..] if is_gzipped => (end, false),
        _ => return None,
    };
    match end {
        _ if !END.starts_with(end) => None,
        // A soup has no other record of its rule.
        [] | ["rule"] if is_soup => Some(Err(Error::invalid(
            "This link seems to be cut off, so its rule may be wrong. If it is whole, add \"&generation=0\" to its end",
        ))),
        // People write such links too. `Link::read` compares the rule with the one in the data.
        [] | ["rule"] => None,
        _ => {
            let mut fields = fields.only(|name| name != "x" && name != "y");
            fields.0.retain(|(_, value)| !value.is_empty());
            Some(Ok(RepairedLink { fields, seems_cut: true }))
        }
    }
}
