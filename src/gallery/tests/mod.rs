//! Tests of getting patterns. Every download is from a server that the test starts on this machine.

mod addresses;
mod downloads;
mod places;
mod rules;

use std::cell::RefCell;
use std::sync::atomic::AtomicBool;

use sha2::{Digest, Sha256};

use super::{DownloadProgress, FetchControl, Fetcher, GalleryEntry, GalleryFile, RemotePattern};
use crate::error::Result;
use crate::format::{Loaded, ReadOptions};
use crate::memory::Budget;
use crate::testing::server::{Server, send_file};

pub(crate) const GLIDER: &[u8] = b"x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/// A fetcher that may download, and has no Golly and no cache.
pub(crate) fn online() -> Fetcher {
    Fetcher { patience: Some(Fetcher::PATIENCE), ..Fetcher::default() }
}

/// The name of a rule that no Golly has, so that the tests do not depend on whether one is installed.
pub(crate) const STAND_IN: &str = "Stand-in";

/// Starts a server with the two files of the rule [`STAND_IN`], and returns it with a fetcher that knows them.
pub(crate) fn serving_stand_in() -> (Server, Fetcher) {
    const FILES: [(&str, &str); 2] = [
        ("/Stand-in.rule", "@RULE Stand-in\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n100002\n"),
        ("/Stand-shared.rule", "@RULE Stand-shared\n@COLORS\n2 1 2 3\n"),
    ];
    let server = Server::start(|path, stream| {
        FILES.iter().filter(|(known, _)| *known == path).for_each(|(_, text)| send_file(stream, text.as_bytes()));
    });
    let rule_files = Vec::from(FILES.map(|(path, text)| file_at(server.address(path), text.as_bytes()))).leak();
    (server, Fetcher { rule_files, ..online() })
}

fn sha256_of(contents: &[u8]) -> &'static str {
    Sha256::digest(contents).iter().map(|byte| format!("{byte:02x}")).collect::<String>().leak()
}

/// Describes a file that has these contents at this address.
pub(crate) fn file_at(address: String, contents: &[u8]) -> GalleryFile {
    let (address, bytes) = (address.leak(), contents.len() as u64);
    GalleryFile { address, sha256: sha256_of(contents), bytes, in_golly: None, unpacked_sha256: None }
}

/// Makes an entry with the title "Sample".
pub(crate) fn entry_of(file: GalleryFile, rule_files: Vec<GalleryFile>) -> &'static GalleryEntry {
    let (rule_files, other) = (rule_files.leak(), super::all().next().unwrap());
    Box::leak(Box::new(GalleryEntry { name: "sample", title: "Sample", file, rule_files, ..*other }))
}

/// The outcome of reading a pattern, and the progress that was reported on the way.
struct Attempt {
    outcome: Result<Loaded>,
    reports: Vec<Option<DownloadProgress>>,
}

impl Attempt {
    fn of(pattern: &RemotePattern, fetcher: &Fetcher) -> Self {
        let reports = RefCell::new(Vec::new());
        let report = |progress| reports.borrow_mut().push(progress);
        let control = FetchControl { cancel: &AtomicBool::new(false), report: &report };
        let outcome = pattern.read(fetcher, &ReadOptions::default(), Budget::default(), control);
        Self { outcome, reports: reports.take() }
    }

    #[track_caller]
    fn assert_is_glider(&self) {
        assert_eq!(self.outcome.as_ref().unwrap().world.census().unwrap().population, 5u32.into());
    }

    #[track_caller]
    fn assert_fails(&self, cause: &str) {
        let said = self.outcome.as_ref().unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}
