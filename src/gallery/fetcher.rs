//! Gets the bytes of a gallery's file from the nearest place that has them: an installed Golly, the cache, or the
//! network. A file is checked against its hash every time, wherever it comes from.

use std::io::Read;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use flate2::read::GzDecoder;
use sha2::{Digest, Sha256};

use super::address::WebAddress;
use super::download::{DownloadRequest, ExpectedLength, FetchControl, HeldFile, wrong_file};
use super::entries::RULE_FILES;
use super::entry::{GalleryEntry, GalleryFile};
use crate::error::{Error, Result};
use crate::limits::DOWNLOAD_BYTES;
use crate::memory::Budget;
use crate::platform::files::File;
use crate::platform::{download_cache, folders, threads};
use crate::rule::Rule;

/// The places that files may be taken from. The default has none, so it finds nothing and downloads nothing.
#[derive(Debug, Clone, Default)]
pub(crate) struct Fetcher {
    /// The folder of an installed Golly.
    pub(crate) golly: Option<PathBuf>,
    /// The folder in which downloads are kept.
    pub(crate) cache: Option<PathBuf>,
    /// How long a server may stay silent, or `None` if the network must not be used.
    pub(crate) patience: Option<Duration>,
    /// The rule files that can be got by name.
    pub(crate) rule_files: &'static [GalleryFile],
    /// The rules that have been got so far, by name. They stay usable even where nothing can be cached.
    pub(crate) fetched_rules: Arc<Mutex<Vec<(&'static str, Rule)>>>,
}

impl Fetcher {
    pub(crate) const PATIENCE: Duration = Duration::from_secs(30);

    /// A fetcher that uses the user's Golly, the user's cache and the network.
    pub(crate) fn for_user() -> Self {
        let golly = folders::in_golly("Patterns").and_then(|patterns| Some(patterns.parent()?.to_owned()));
        let (cache, patience) = (folders::downloads(), Some(Self::PATIENCE));
        Self { golly, cache, patience, rule_files: RULE_FILES, fetched_rules: Arc::default() }
    }

    /// Returns a copy that never uses the network.
    pub(crate) fn offline(&self) -> Self {
        Self { patience: None, ..self.clone() }
    }

    /// The bytes that opening an entry would download. This reads and hashes files, so call it from a job.
    pub(crate) fn missing_bytes(&self, entry: &GalleryEntry) -> u64 {
        entry.files().filter(|file| !self.has(file)).map(|file| file.bytes).sum()
    }

    /// Whether a file can be had without a download.
    pub(super) fn has(&self, file: &GalleryFile) -> bool {
        self.find(file).is_some()
    }

    /// Gets a gallery's file. A download that cannot be cached is still used, with a warning.
    pub(super) fn file(
        &self,
        file: &GalleryFile,
        budget: Budget,
        control: FetchControl,
        warnings: &mut Vec<String>,
    ) -> Result<HeldFile> {
        if let Some(bytes) = self.find(file) {
            let mut held = HeldFile::empty(budget);
            return held.append(&bytes).map(|()| held);
        }
        let address = WebAddress::parse(file.address)?;
        let held = self.download(&address, ExpectedLength::Exactly(file.bytes), budget, control)?;
        if !has_hash(&held.bytes[..], file.sha256) {
            return Err(cannot_download(&address, wrong_file()));
        }
        if let Some(path) = self.cached_path(file)
            && let Err(error) = download_cache::store(&path, &held.bytes)
        {
            warnings.push(format!("{} could not be cached, so it will be downloaded again: {error}", file.name()));
        }
        Ok(held)
    }

    /// Downloads whatever is at an address. It is not cached, because it may change.
    pub(super) fn at_address(&self, address: &WebAddress, budget: Budget, control: FetchControl) -> Result<HeldFile> {
        self.download(address, ExpectedLength::AtMost(DOWNLOAD_BYTES), budget, control)
    }

    fn download(
        &self,
        address: &WebAddress,
        length: ExpectedLength,
        budget: Budget,
        control: FetchControl,
    ) -> Result<HeldFile> {
        let patience = self.patience.ok_or_else(|| Error::unsupported("no download was asked for"));
        let held = patience.and_then(|patience| DownloadRequest { address, length, patience }.send(budget, control));
        held.map_err(|error| cannot_download(address, error))
    }

    fn find(&self, file: &GalleryFile) -> Option<Vec<u8>> {
        let in_golly = || checked(File::open(self.golly.as_ref()?.join(file.in_golly?)).ok()?, file);
        in_golly().or_else(|| checked(download_cache::open(&self.cached_path(file)?)?, file))
    }

    /// A cached file's name has the start of its hash, because two entries or two releases may use the same name.
    fn cached_path(&self, file: &GalleryFile) -> Option<PathBuf> {
        Some(self.cache.as_ref()?.join(format!("{:.16}-{}", file.sha256, file.name())))
    }
}

fn cannot_download(address: &WebAddress, error: Error) -> Error {
    error.at(format_args!("cannot download {} from {}", address.file_name(), address.host()))
}

/// Reads a copy of a gallery's file. Returns `None` unless it has the same contents as the one at the file's address.
fn checked(copy: impl Read, file: &GalleryFile) -> Option<Vec<u8>> {
    // A copy that was compressed again may be longer than the original, though not by this much.
    let (most_bytes, mut bytes) = (2 * file.bytes + 1024, Vec::new());
    copy.take(most_bytes).read_to_end(&mut bytes).ok()?;
    let is_right = has_hash(&bytes[..], file.sha256)
        || file.unpacked_sha256.is_some_and(|sha256| has_hash(GzDecoder::new(&bytes[..]), sha256));
    is_right.then_some(bytes)
}

/// Whether everything in `contents` can be read, and has this SHA-256.
fn has_hash(mut contents: impl Read, sha256: &str) -> bool {
    let (mut hasher, mut chunk) = (Sha256::new(), vec![0; 64 << 10]);
    loop {
        threads::give_way();
        match contents.read(&mut chunk) {
            Ok(0) => return hasher.finalize().iter().map(|byte| format!("{byte:02x}")).collect::<String>() == sha256,
            Ok(count) => hasher.update(&chunk[..count]),
            Err(_) => return false,
        }
    }
}
