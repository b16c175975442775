//! The names and values of a link's fields, and their text as `name=value&name=value`.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::error::{Error, Result};

/// The fields that give a link's cells. A link has exactly one of them.
pub(super) const CELL_FIELDS: [&str; 4] = ["pattern", "data", "soup", "demo"];
/// The other fields that decide which world a link opens.
pub(super) const WORLD_FIELDS: [&str; 9] =
    ["grid", "patch", "seed", "obstacles", "symmetry", "rule", "then", "name", "place"];
/// The fields that say how the world is run and shown.
pub(super) const SHOWING_FIELDS: [&str; 10] =
    ["engine", "generation", "region", "x", "y", "scale", "speed", "step", "autoplay", "autofit"];

/// The characters to percent-encode. They include all that a chat or a forum may take for markup, such as `_` and `*`,
/// or for the end of the link.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'/').remove(b':').remove(b',');

/// A link's fields, decoded and in order. Unknown names are ignored, so that a later release can add fields.
#[derive(Clone, Default)]
pub(super) struct LinkFields(pub(super) Vec<(String, String)>);

pub(super) fn percent_decoded(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

impl LinkFields {
    /// Splits and decodes a fragment. A plus sign is not decoded as a space, because rules contain plus signs.
    pub(super) fn decode(fragment: &str) -> Self {
        let fields = fragment.split('&').filter_map(|field| field.split_once('='));
        Self(fields.map(|(name, value)| (percent_decoded(name), percent_decoded(value))).collect())
    }

    pub(super) fn with(mut self, name: &str, value: impl fmt::Display) -> Self {
        self.0.push((name.into(), value.to_string()));
        self
    }

    /// Adds a field for each of the `values`, of which there may be none.
    pub(super) fn with_each(self, name: &str, values: impl IntoIterator<Item = impl fmt::Display>) -> Self {
        values.into_iter().fold(self, |fields, value| fields.with(name, value))
    }

    pub(super) fn followed_by(mut self, others: Self) -> Self {
        self.0.extend(others.0);
        self
    }

    pub(super) fn only(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        Self(self.0.iter().filter(|(name, _)| is_kept(name)).cloned().collect())
    }

    pub(super) fn has_cells(&self) -> bool {
        self.0.iter().any(|(name, _)| CELL_FIELDS.contains(&name.as_str()))
    }

    /// The values of a field that may be repeated.
    pub(super) fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.0.iter().filter(move |(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    /// Parses a field that may be given at most once.
    pub(super) fn get<T>(&self, name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        let mut values = self.all(name);
        let parsed = match (values.next(), values.next()) {
            (_, Some(_)) => Err(Error::invalid("it is given twice")),
            (value, None) => value.map(parse).transpose(),
        };
        parsed.map_err(|error| error.at(name))
    }

    pub(super) fn text(&self, name: &str) -> Result<Option<String>> {
        self.get(name, |text| Ok(text.to_owned()))
    }
}

impl fmt::Display for LinkFields {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (nth, (name, value)) in self.0.iter().enumerate() {
            // Some editors turn two hyphens into a dash, and three dots into an ellipsis.
            let value = utf8_percent_encode(value, ESCAPED).to_string().replace("--", "%2D%2D").replace("..", "%2E%2E");
            write!(f, "{}{name}={value}", if nth == 0 { "" } else { "&" })?;
        }
        Ok(())
    }
}
