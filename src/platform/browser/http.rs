//! Asks a web server for a file, through the browser's `fetch`. The JavaScript half is `web/src/worker/transfer.ts`.

use std::io::{self, Read};
use std::time::Duration;

use wasm_bindgen::prelude::*;

use super::threads::WakeSignal;
use crate::platform::clock::Instant;
use crate::platform::http_reply::HttpReply;

#[wasm_bindgen(raw_module = "../src/worker/transfer.ts")]
extern "C" {
    /// A reply that is arriving. It raises its signal whenever one of its properties has changed.
    pub(super) type Transfer;
    #[wasm_bindgen(js_name = fetchAddress)]
    fn fetch_address(address: &str, signal: f64) -> Transfer;
    #[wasm_bindgen(method, getter)]
    fn status(this: &Transfer) -> Option<u16>;
    #[wasm_bindgen(method, getter)]
    fn address(this: &Transfer) -> String;
    #[wasm_bindgen(method, getter)]
    fn length(this: &Transfer) -> Option<f64>;
    #[wasm_bindgen(method, getter, js_name = hasFailed)]
    fn has_failed(this: &Transfer) -> bool;
    /// Returns the number of bytes read, which is 0 at the end, or `None` if no more have arrived yet.
    #[wasm_bindgen(method)]
    fn read(this: &Transfer, bytes: &mut [u8]) -> Option<usize>;
    #[wasm_bindgen(method)]
    fn abort(this: &Transfer);
}

/// A browser does not tell a page why a request failed, so the message has to name both of the usual causes.
const FAILED: &str = "the server cannot be reached, or does not let other sites' pages read its files; \
    you can save the file yourself, and then open it";

/// Sends a request, and waits for the reply's headers. Any one wait fails with `TimedOut` after `patience`, but a slow
/// download may take as long as it needs.
pub(crate) fn get(address: &str, patience: Duration) -> io::Result<HttpReply> {
    reply_of(|signal| fetch_address(address, signal), patience)
}

/// Waits for the headers of the transfer that `start` makes from the number of a signal.
pub(super) fn reply_of(start: impl FnOnce(f64) -> Transfer, patience: Duration) -> io::Result<HttpReply> {
    let signal = WakeSignal::new();
    let body = ReplyBody { transfer: start(signal.number()), signal, patience };
    Ok(HttpReply {
        status: body.wait_for(Transfer::status)?,
        address: body.transfer.address(),
        length: body.transfer.length().map(|length| length as u64),
        body: Box::new(body),
    })
}

struct ReplyBody {
    transfer: Transfer,
    signal: WakeSignal,
    patience: Duration,
}

impl ReplyBody {
    fn wait_for<T>(&self, mut poll: impl FnMut(&Transfer) -> Option<T>) -> io::Result<T> {
        let started = Instant::now();
        loop {
            match (poll(&self.transfer), self.patience.saturating_sub(started.elapsed())) {
                (Some(value), _) => return Ok(value),
                _ if self.transfer.has_failed() => return Err(io::Error::other(FAILED)),
                (None, Duration::ZERO) => return Err(io::ErrorKind::TimedOut.into()),
                (None, left) => self.signal.wait(left),
            }
        }
    }
}

impl Read for ReplyBody {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.wait_for(|transfer| transfer.read(bytes))
    }
}

impl Drop for ReplyBody {
    fn drop(&mut self) {
        self.transfer.abort();
    }
}
