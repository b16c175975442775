//! The results of speed trials on an adapter, kept in small text files so that the next job need not repeat them.
//!
//! A page in a browser keeps the results only while it is open. They are only a cache, so a failure to use a file is
//! ignored.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

pub(crate) struct TrialOutcomes {
    /// The user's cache folder.
    folder: Option<PathBuf>,
    /// The names of the adapter and its driver, which are part of each file's name.
    adapter: String,
    /// The results that this process has recorded, keyed by their path within the folder.
    recent: Mutex<HashMap<PathBuf, String>>,
}

impl TrialOutcomes {
    pub(crate) fn new(folder: Option<PathBuf>, adapter: String) -> Self {
        Self { folder, adapter, recent: Mutex::default() }
    }

    /// Returns a result that was remembered earlier. `topic` names a subfolder, and `case` says what was measured.
    pub(crate) fn recall(&self, topic: &str, case: &str) -> Option<String> {
        let path = self.path(topic, case);
        let recent = self.recent.lock().unwrap_or_else(PoisonError::into_inner).get(&path).cloned();
        recent.or_else(|| std::fs::read_to_string(self.folder.as_ref()?.join(path)).ok())
    }

    /// Records a result. Returns whether it was written to a file, and so will outlast the process.
    pub(crate) fn remember(&self, topic: &str, case: &str, text: String) -> bool {
        let path = self.path(topic, case);
        let is_written = self.folder.as_ref().is_some_and(|folder| {
            std::fs::create_dir_all(folder.join(topic)).and_then(|()| std::fs::write(folder.join(&path), &text)).is_ok()
        });
        self.recent.lock().unwrap_or_else(PoisonError::into_inner).insert(path, text);
        is_written
    }

    fn path(&self, topic: &str, case: &str) -> PathBuf {
        let key = format!("{} {} {case}", env!("CARGO_PKG_VERSION"), self.adapter);
        let words: Vec<_> = key.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
        [topic, &words.join("-")].iter().collect()
    }
}

#[test]
fn a_later_process_recalls_a_finding_only_for_the_same_adapter_and_case() {
    let folder = tempfile::tempdir().unwrap();
    let on = |adapter: &str| TrialOutcomes::new(Some(folder.path().into()), adapter.into());
    assert!(on("../Card [Vulkan]").remember("engines", "life size 12", "cpu".into()));
    assert_eq!(on("../Card [Vulkan]").recall("engines", "life size 12").as_deref(), Some("cpu"));
    assert_eq!(on("../Card [Vulkan]").recall("engines", "life size 13"), None);
    assert_eq!(on("Other").recall("engines", "life size 12"), None);
}
