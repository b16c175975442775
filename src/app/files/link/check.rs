//! The checksum that shows whether a link has arrived whole.
//!
//! ```text
//! #checked&pattern=acorn&generation=5206&check=8 hexadecimal digits
//! ```
//!
//! A link that has lost its end has lost its checksum too, so the word at the start says that there must be one. Links
//! without that word are taken as they are, so that people can write their own. The checksum is of the decoded fields,
//! because browsers and chats change which characters are percent-encoded.

use flate2::Crc;

use super::fields::LinkFields;
use crate::error::Error;

/// The start of a fragment that has a checksum.
pub(super) const MARK: &str = "checked&";
const CHECK_FIELD: &str = "&check=";
const DIGITS: usize = 8;

/// What the checksum says of a fragment.
pub(super) enum CheckResult<'a> {
    /// The fields are as they were written. `rest` is the text that follows the checksum.
    Whole {
        fields: LinkFields,
        rest: &'a str,
    },
    Changed,
    Cut,
}

fn checksum(fields: &LinkFields) -> String {
    let mut crc = Crc::new();
    for text in fields.0.iter().flat_map(|(name, value)| [name, value]) {
        crc.update(text.as_bytes());
        crc.update(&[0]);
    }
    format!("{:0DIGITS$x}", crc.sum())
}

/// Writes fields as a fragment with a checksum. It ends in a letter or a digit, which no chat takes for punctuation.
pub(super) fn checked_fragment(fields: &LinkFields) -> String {
    format!("{MARK}{fields}{CHECK_FIELD}{}", checksum(fields))
}

/// Whether a fragment promises a checksum, even if it is cut off within that promise.
pub(super) fn is_marked(fragment: &str) -> bool {
    !fragment.is_empty() && (MARK.starts_with(fragment) || fragment.starts_with(MARK.trim_end_matches('&')))
}

pub(super) fn check(fragment: &str) -> CheckResult<'_> {
    let Some((body, end)) = fragment.split_once(CHECK_FIELD) else { return CheckResult::Cut };
    let fields = LinkFields::decode(body);
    match end.split_at_checked(DIGITS).filter(|(digits, _)| digits.bytes().all(|byte| byte.is_ascii_hexdigit())) {
        Some((digits, rest)) if digits.eq_ignore_ascii_case(&checksum(&fields)) => CheckResult::Whole { fields, rest },
        Some(_) => CheckResult::Changed,
        None => CheckResult::Cut,
    }
}

pub(super) fn cut_off() -> Error {
    Error::invalid("This link is cut off: its end is missing. Copy all of it, or ask its sender for the pattern's file")
}

pub(super) fn changed() -> Error {
    Error::invalid(format!(
        "This link is damaged: it has changed since it was made, so ask its sender for it again. If you changed it \
         yourself, delete \"{MARK}\" after the #, and it will open"
    ))
}
