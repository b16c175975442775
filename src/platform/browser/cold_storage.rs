//! Storage for bytes that must be kept for as long as the page lives, but are seldom read. A desktop moves such bytes
//! to a temporary file, but a page keeps them in memory.

use std::borrow::Cow;
use std::io;

pub(crate) struct ColdBytes(Box<[u8]>);

impl ColdBytes {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        Self(bytes.into())
    }

    pub(crate) fn read(&self) -> io::Result<Cow<'_, [u8]>> {
        Ok(Cow::Borrowed(&self.0))
    }
}
