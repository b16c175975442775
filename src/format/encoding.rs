//! Decodes the text that is not UTF-8: UTF-16 with a byte-order mark, and Windows-1252.
//!
//! encoding_rs could do this, but any use of it links its tables of Chinese, Japanese and Korean, which would be a
//! twentieth of the browser's download.

use std::collections::VecDeque;
use std::io::{self, Cursor, Read};

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes are unchanged.
pub(super) fn without_byte_order_mark<'a>(mut stream: Box<dyn Read + 'a>) -> io::Result<Box<dyn Read + 'a>> {
    let mut head = Vec::new();
    stream.by_ref().take(3).read_to_end(&mut head)?;
    let unit_of = match head[..] {
        [0xff, 0xfe, ..] => u16::from_le_bytes,
        [0xfe, 0xff, ..] => u16::from_be_bytes,
        [0xef, 0xbb, 0xbf] => return Ok(stream),
        _ => return Ok(Box::new(Cursor::new(head).chain(stream))),
    };
    Ok(Box::new(Utf16Reader { stream, unit_of, undecoded: head.split_off(2), decoded: VecDeque::new() }))
}

/// Decodes Windows-1252, which differs from Latin-1 only in the 32 bytes from 0x80.
pub(super) fn windows_1252(bytes: &[u8]) -> String {
    const FROM_0X80: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";
    let special = |byte: u8| FROM_0X80.chars().nth(byte.checked_sub(0x80)?.into());
    bytes.iter().map(|&byte| special(byte).unwrap_or(byte.into())).collect()
}

/// Reads UTF-16 as UTF-8. Whatever is malformed becomes U+FFFD.
struct Utf16Reader<'a> {
    stream: Box<dyn Read + 'a>,
    unit_of: fn([u8; 2]) -> u16,
    undecoded: Vec<u8>,
    decoded: VecDeque<u8>,
}

impl Utf16Reader<'_> {
    fn decode_chunk(&mut self) -> io::Result<()> {
        const CHUNK_BYTES: u64 = 8 << 10;
        const HIGH_SURROGATES: std::ops::Range<u16> = 0xd800..0xdc00;
        let has_ended = (self.stream.by_ref().take(CHUNK_BYTES).read_to_end(&mut self.undecoded)? as u64) < CHUNK_BYTES;
        let mut units: Vec<u16> = self.undecoded.as_chunks().0.iter().copied().map(self.unit_of).collect();
        // The first half of a surrogate pair waits for the second, which is in the next chunk.
        units.pop_if(|unit| !has_ended && HIGH_SURROGATES.contains(unit));
        self.undecoded.drain(..2 * units.len());
        let mut text = String::from_utf16_lossy(&units);
        if has_ended && self.undecoded.pop().is_some() {
            text.push(char::REPLACEMENT_CHARACTER);
        }
        self.decoded = text.into_bytes().into();
        Ok(())
    }
}

impl Read for Utf16Reader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.decoded.is_empty() {
            self.decode_chunk()?;
        }
        self.decoded.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

    use super::*;

    fn read(bytes: &[u8]) -> Vec<u8> {
        let mut text = Vec::new();
        without_byte_order_mark(Box::new(bytes)).unwrap().read_to_end(&mut text).unwrap();
        text
    }

    fn check_utf16(encoding: &'static Encoding, bytes_of: fn(u16) -> [u8; 2]) {
        // The padding moves the surrogate pairs across the ends of chunks, and the tails are malformed.
        for padding in ["", "é"] {
            let text = format!("\u{feff}{padding}{}", "🦠".repeat(5000));
            for tail in [&[][..], &[0xd800], &[0xdc00, 0x41], &[0xd800, 0x41]] {
                let bytes: Vec<u8> = text.encode_utf16().chain(tail.iter().copied()).flat_map(bytes_of).collect();
                assert!(read(&bytes) == encoding.decode(&bytes).0.as_bytes(), "{padding:?} {tail:?}");
            }
        }
    }

    #[test]
    fn utf16_is_decoded_as_the_encoding_standard_says() {
        check_utf16(UTF_16LE, u16::to_le_bytes);
        check_utf16(UTF_16BE, u16::to_be_bytes);
        assert_eq!(read(b"\xff\xfeo\0!"), "o\u{fffd}".as_bytes());
        assert_eq!(read(b"\xff\xfe"), b"");
    }

    #[test]
    fn other_text_loses_only_its_byte_order_mark() {
        assert_eq!(read(b"\xef\xbb\xbfo\xff!"), b"o\xff!");
        for bytes in [&b""[..], b"o", b"\xef\xbb", b"o\0\xff\xfe"] {
            assert_eq!(read(bytes), bytes);
        }
    }

    #[test]
    fn windows_1252_is_decoded_as_the_encoding_standard_says() {
        let bytes: Vec<u8> = (0..=255).collect();
        assert_eq!(windows_1252(&bytes), WINDOWS_1252.decode_without_bom_handling(&bytes).0);
    }
}
