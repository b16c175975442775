//! The web addresses that a pattern may be downloaded from.

use std::fmt;
use std::net::IpAddr;

use percent_encoding::{AsciiSet, CONTROLS, percent_decode_str, utf8_percent_encode};

use crate::error::{Error, Result};
use crate::limits::ADDRESS_CHARACTERS;

/// The characters that people type or copy in an address, but that a request cannot hold as they are.
const ESCAPED: &AsciiSet = &CONTROLS.add(b' ').add(b'"').add(b'<').add(b'>').add(b'\\').add(b'`');

/// An https address, or a plain http one on this machine. It holds only printable ASCII, so it is safe to show.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct WebAddress {
    is_secure: bool,
    /// The server's name, with any port.
    host: String,
    /// The path, with any query. It starts with a slash.
    path: String,
}

impl WebAddress {
    /// Whether a text is meant as an address, even if it is not a valid one.
    pub(crate) fn looks_like(text: &str) -> bool {
        split_scheme(text.trim()).is_some() && !text.trim().contains('\n')
    }

    /// Parses an address. The address of GitHub's page about a file gives the address of the file itself. An
    /// error does not repeat the text, which may hold a password.
    pub(crate) fn parse(text: &str) -> Result<Self> {
        let (is_secure, rest) =
            split_scheme(text.trim()).ok_or_else(|| Error::invalid("an address starts with https://"))?;
        let rest = rest.split_once('#').map_or(rest, |(before, _)| before);
        if rest.len() > ADDRESS_CHARACTERS {
            return Err(Error::invalid(format!("an address has at most {ADDRESS_CHARACTERS} characters")));
        }
        let (host, path) = rest.split_at(rest.find(['/', '?']).unwrap_or(rest.len()));
        // The host is shown to whoever is asked to allow a download, so it may hold nothing that could disguise it.
        if host.is_empty() || !host.chars().all(|c| c.is_ascii_alphanumeric() || ".-_:[]".contains(c)) {
            return Err(Error::invalid("an address needs a server's name in ASCII, with no user name or password"));
        }
        // The HTTP library would silently use the usual port in place of a bad one.
        if split_port(host).1.is_some_and(|port| port.parse::<u16>().is_err()) {
            return Err(Error::invalid("an address's port is a number up to 65535"));
        }
        let path = utf8_percent_encode(path.strip_prefix('/').unwrap_or(path), ESCAPED);
        let address = Self { is_secure, host: host.to_ascii_lowercase(), path: format!("/{path}") };
        if !is_secure && !address.is_on_this_machine() {
            return Err(Error::invalid("plain http is not secure, so it is used only for localhost; try https://"));
        }
        Ok(address.file_on_github().unwrap_or(address))
    }

    pub(crate) fn host(&self) -> &str {
        &self.host
    }

    /// The last part of the path, or the host if the path is empty.
    pub(crate) fn file_name(&self) -> String {
        let last = self.path_alone().rsplit('/').find(|part| !part.is_empty()).unwrap_or(&self.host);
        let is_shown = |c: &char| c.is_alphanumeric() || c.is_ascii_graphic() || *c == ' ';
        percent_decode_str(last).decode_utf8_lossy().chars().filter(is_shown).collect()
    }

    /// Whether a request for this address may be redirected to `target`.
    pub(super) fn may_lead_to(&self, target: &str) -> bool {
        match split_scheme(target) {
            Some((true, _)) => true,
            _ => !self.is_secure && Self::parse(target).is_ok(),
        }
    }

    pub(super) fn has_query(&self) -> bool {
        self.path.contains('?')
    }

    fn path_alone(&self) -> &str {
        self.path.split_once('?').map_or(&self.path, |(path, _)| path)
    }

    fn is_on_this_machine(&self) -> bool {
        let (name, _) = split_port(&self.host);
        name == "localhost" || name.trim_matches(['[', ']']).parse().is_ok_and(|number: IpAddr| number.is_loopback())
    }

    /// For `github.com/OWNER/REPOSITORY/blob/COMMIT/PATH`, returns the address of the file that the page shows. The
    /// form with `raw` redirects there too, but a browser may not follow that redirect from another site's page.
    fn file_on_github(&self) -> Option<Self> {
        let parts: Vec<_> = self.path_alone().splitn(5, '/').collect();
        let ("github.com" | "www.github.com", [_, owner, repository, "blob" | "raw", file]) = (&*self.host, &parts[..])
        else {
            return None;
        };
        let path = format!("/{owner}/{repository}/{file}");
        Some(Self { is_secure: true, host: "raw.githubusercontent.com".into(), path })
    }
}

impl fmt::Display for WebAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}://{}{}", if self.is_secure { "https" } else { "http" }, self.host, self.path)
    }
}

/// Splits a host into the server's name and any port. The colons of an IPv6 address are within brackets.
fn split_port(host: &str) -> (&str, Option<&str>) {
    host.rsplit_once(':').filter(|_| !host.ends_with(']')).map_or((host, None), |(name, port)| (name, Some(port)))
}

/// Returns whether the scheme is https, and the text after it. Returns `None` unless it is https or http.
fn split_scheme(text: &str) -> Option<(bool, &str)> {
    let (scheme, rest) = text.split_once("://")?;
    let is_secure = scheme.eq_ignore_ascii_case("https");
    (is_secure || scheme.eq_ignore_ascii_case("http")).then_some((is_secure, rest))
}
