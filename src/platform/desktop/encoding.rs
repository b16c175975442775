//! Text that is not UTF-8.

use std::io::{self, Read};

use encoding_rs_io::DecodeReaderBytesBuilder;

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes pass unchanged.
pub(crate) fn without_mark<'a>(bytes: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    Ok(Box::new(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes)))
}

pub(crate) fn windows_1252(bytes: &[u8]) -> String {
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(bytes).0.into_owned()
}
