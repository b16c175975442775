//! Downloads one file into memory. This is the only code that uses the network.

use std::io::{self, Read};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::address::WebAddress;
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::memory::{Budget, ByteSize, Lease};
use crate::platform::http;

/// How far a download has come.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct DownloadProgress {
    pub(crate) received: u64,
    /// The length of the file, or `None` if the server has not said.
    pub(crate) length: Option<u64>,
}

/// The means by which a caller follows and stops the fetching of a pattern.
#[derive(Clone, Copy)]
pub(crate) struct FetchControl<'a> {
    pub(crate) cancel: &'a AtomicBool,
    /// This is called before each request and as its bytes arrive, and with `None` once the download has ended. It is
    /// not called for a file that is found on this machine.
    pub(crate) report: &'a dyn Fn(Option<DownloadProgress>),
}

/// The bytes of a file, which count against the memory budget while they are held.
pub(super) struct HeldFile {
    pub(super) bytes: Vec<u8>,
    lease: Lease,
}

impl HeldFile {
    pub(super) fn empty(budget: Budget) -> Self {
        Self { bytes: Vec::new(), lease: budget.lease() }
    }

    pub(super) fn append(&mut self, bytes: &[u8]) -> Result<()> {
        self.lease.grow_to((self.bytes.len() + bytes.len()) as u64)?;
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }
}

/// What is known about the length of a file before it is downloaded.
#[derive(Clone, Copy)]
pub(super) enum ExpectedLength {
    Exactly(u64),
    AtMost(u64),
}

pub(super) struct DownloadRequest<'a> {
    pub(super) address: &'a WebAddress,
    pub(super) length: ExpectedLength,
    /// How long the server may stay silent.
    pub(super) patience: Duration,
}

impl DownloadRequest<'_> {
    pub(super) fn send(&self, budget: Budget, control: FetchControl) -> Result<HeldFile> {
        let outcome = self.receive(budget, control);
        (control.report)(None);
        outcome
    }

    fn receive(&self, budget: Budget, control: FetchControl) -> Result<HeldFile> {
        const CHUNK_BYTES: usize = 64 << 10;
        let (known_length, most_bytes) = match self.length {
            ExpectedLength::Exactly(bytes) => (Some(bytes), bytes),
            ExpectedLength::AtMost(bytes) => (None, bytes),
        };
        Error::if_cancelled(control.cancel)?;
        (control.report)(Some(DownloadProgress { received: 0, length: known_length }));
        let mut reply = http::get(&self.address.to_string(), self.patience)
            .map_err(|error| self.silence(&error).unwrap_or_else(|| failure(error.to_string())))?;
        if !self.address.may_lead_to(&reply.address) {
            return Err(failure(format!("the server redirects to {}, which is not https", quoted(&reply.address))));
        }
        require_success(reply.status)?;
        let length = known_length.or(reply.length);
        if length.is_some_and(|length| length > most_bytes) {
            return Err(self.too_long());
        }
        let (mut file, mut chunk) = (HeldFile::empty(budget), vec![0; CHUNK_BYTES]);
        loop {
            let received = file.bytes.len() as u64;
            Error::if_cancelled(control.cancel)?;
            (control.report)(Some(DownloadProgress { received, length }));
            match reply.body.read(&mut chunk) {
                Ok(0) => return Ok(file),
                Ok(count) if received + count as u64 > most_bytes => return Err(self.too_long()),
                Ok(count) => file.append(&chunk[..count])?,
                Err(error) => {
                    let cut_off = || failure(format!("the download was cut off after {}", ByteSize(received)));
                    return Err(self.silence(&error).unwrap_or_else(cut_off));
                }
            }
        }
    }

    /// Words a timeout. Returns `None` for any other error.
    fn silence(&self, error: &io::Error) -> Option<Error> {
        (error.kind() == io::ErrorKind::TimedOut)
            .then(|| failure(format!("the server sent nothing for {} seconds", self.patience.as_secs_f32())))
    }

    fn too_long(&self) -> Error {
        match self.length {
            ExpectedLength::Exactly(_) => wrong_file(),
            ExpectedLength::AtMost(bytes) => Error::too_large(format!(
                "the file is too large: the limit for a download is {}; save it yourself, and then open it",
                ByteSize(bytes)
            )),
        }
    }
}

/// The error for a reply that does not have the length or the hash of a gallery's file.
pub(super) fn wrong_file() -> Error {
    Error::invalid("the reply is not the file that the gallery lists, so it was not used")
}

fn failure(message: String) -> Error {
    Error::new(ErrorKind::Io, message)
}

fn require_success(status: u16) -> Result<()> {
    let meaning = match status {
        200 => return Ok(()),
        401 | 403 => "the server refuses to give the file",
        404 | 410 => "the server has no such file",
        429 | 500.. => "the server is busy or failing, so try again later",
        _ => "the server did not send a file",
    };
    Err(failure(format!("{meaning} (HTTP {status})")))
}
