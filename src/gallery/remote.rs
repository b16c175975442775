//! Turns a gallery's entry or a web address into a world.

use super::address::WebAddress;
use super::download::{FetchControl, HeldFile};
use super::entries;
use super::entry::{GalleryEntry, GalleryFile};
use super::fetcher::Fetcher;
use crate::error::{Error, Result, quoted};
use crate::format::{self, AttachedRule, Cancellable, Loaded, ReadOptions};
use crate::memory::{Budget, ByteSize};

/// A pattern that may have to be downloaded.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum RemotePattern {
    Gallery(&'static GalleryEntry),
    Address(WebAddress),
}

impl RemotePattern {
    /// Finds the pattern that a gallery's name or an address stands for. Returns `None` for any other text, and for
    /// whatever the program can make by itself, such as a built-in pattern or the address of a Catagolue soup.
    pub(crate) fn named(text: &str) -> Result<Option<Self>> {
        Ok(match text.trim() {
            name if format::is_name_or_code(name) => None,
            address if WebAddress::looks_like(address) => Some(Self::Address(WebAddress::parse(address)?)),
            name => entries::named(name).map(Self::Gallery),
        })
    }

    pub(crate) fn entry(&self) -> Option<&'static GalleryEntry> {
        match self {
            Self::Gallery(entry) => Some(entry),
            Self::Address(_) => None,
        }
    }

    /// The name to show to the user.
    pub(crate) fn title(&self) -> String {
        match self {
            Self::Gallery(entry) => entry.title.into(),
            Self::Address(address) => address.file_name(),
        }
    }

    /// The text that stands for this pattern in a command that the user may pass on. Returns `None` for an address
    /// with a query, which is where the address of a private file has its access token.
    pub(crate) fn argument(&self) -> Option<String> {
        match self {
            Self::Gallery(entry) => Some(entry.name.into()),
            Self::Address(address) => (!address.has_query()).then(|| address.to_string()),
        }
    }

    /// The question to put to a user who has not asked for this pattern, such as "Download Gemini (1 MiB) from
    /// HOST?". Returns `None` if nothing has to be downloaded.
    pub(crate) fn question(&self, fetcher: &Fetcher) -> Option<String> {
        match self {
            Self::Gallery(entry) => {
                let size = ByteSize(Some(fetcher.missing_bytes(entry)).filter(|&bytes| bytes > 0)?);
                let address = WebAddress::parse(entry.file.address).ok()?;
                Some(format!("Download {} ({size}) from {}?", entry.title, address.host()))
            }
            Self::Address(address) => {
                Some(format!("Download {} from {}?", quoted(&address.file_name()), address.host()))
            }
        }
    }

    /// Gets the pattern's files, downloading any that `fetcher` cannot find, and reads them.
    pub(crate) fn read(
        &self,
        fetcher: &Fetcher,
        options: &ReadOptions,
        budget: Budget,
        control: FetchControl,
    ) -> Result<Loaded> {
        let mut warnings = Vec::new();
        let (pattern, rule_files) = match self {
            Self::Gallery(entry) => {
                let mut fetch = |file: &GalleryFile| fetcher.file(file, budget, control, &mut warnings);
                let pattern = fetch(&entry.file)?;
                let rule_files = entry.rule_files.iter().map(|file| Ok((file.name(), fetch(file)?)));
                (pattern, rule_files.collect::<Result<Vec<_>>>()?)
            }
            Self::Address(address) => {
                (unless_web_page(fetcher.at_address(address, budget, control)?, address)?, Vec::new())
            }
        };
        let rules: Vec<_> = (rule_files.iter())
            .map(|(name, file)| AttachedRule { name: name.trim_end_matches(".rule"), bytes: &file.bytes })
            .collect();
        let input = Cancellable { bytes: &pattern.bytes, cancel: control.cancel };
        let mut loaded = format::read_with_rules(input, &self.title(), &rules, options, budget)?;
        if let Self::Gallery(entry) = self {
            let metadata = entry.added_to(loaded.world.metadata().clone());
            loaded.world = loaded.world.with_metadata(metadata);
        }
        loaded.warnings.extend(warnings);
        Ok(loaded)
    }
}

/// Refuses a page of HTML, which is what the address of a wiki's article, a forum's thread or a login form gives. The
/// reply's content type is no guide, because servers give all sorts of types to pattern files.
fn unless_web_page(file: HeldFile, address: &WebAddress) -> Result<HeldFile> {
    let head = String::from_utf8_lossy(&file.bytes[..file.bytes.len().min(1024)]).to_ascii_lowercase();
    let head = head.trim_start_matches('\u{feff}').trim_start();
    if head.starts_with('<') && (head.contains("<!doctype html") || head.contains("<html")) {
        let advice = "use the address of the file itself, or copy the pattern's text from the page";
        return Err(Error::invalid(format!("this is a web page, not a pattern file; {advice}")).at(address.file_name()));
    }
    Ok(file)
}
