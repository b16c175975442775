//! Keeps downloaded files in the browser's cache storage, which all the pages of a site share.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use wasm_bindgen::prelude::*;

use super::http::{Transfer, reply_of};

#[wasm_bindgen(raw_module = "../src/worker/transfer.ts")]
extern "C" {
    #[wasm_bindgen(js_name = openCached)]
    fn open_cached(path: &str, signal: f64) -> Transfer;
    #[wasm_bindgen(js_name = storeCached)]
    fn store_cached(path: &str, bytes: &[u8]);
}

pub(crate) fn open(path: &Path) -> Option<impl Read + use<>> {
    const PATIENCE: Duration = Duration::from_secs(10);
    Some(reply_of(|signal| open_cached(&path.to_string_lossy(), signal), PATIENCE).ok()?.body)
}

/// Starts to store a file. It never fails, because a browser may drop its cache at any time without saying so anyway.
pub(crate) fn store(path: &Path, bytes: &[u8]) -> io::Result<()> {
    store_cached(&path.to_string_lossy(), bytes);
    Ok(())
}
