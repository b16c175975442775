//! From the bytes of a file to plain 8-bit text, as a stream: gzip, byte-order marks and UTF-16.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::GzDecoder;

use crate::error::{Error, Result};
use crate::limits::FILE_BYTES;
use crate::memory::Size;

pub(super) type Stream<'a> = Box<dyn Read + 'a>;

pub(super) enum Content<'a> {
    Picture(Stream<'a>),
    /// UTF-8, or some 8-bit encoding.
    Text(Stream<'a>),
}

const GZIP: &[u8] = &[0x1f, 0x8b];
const FOREIGN: &[(&[u8], &str)] = &[
    (b"PK\x03\x04", "a zip archive; unpack it first"),
    (b"\xfd7zXZ", "an xz archive; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive; unpack it first"),
    (b"BZh9", "a bzip2 archive; unpack it first"),
    (b"\xff\xd8\xff", "a JPEG picture; convert it to PNG"),
    (b"GIF8", "a GIF picture; convert it to PNG"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "a rich text document; save it as plain text"),
    (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32 text; save it as UTF-8"),
];

pub(super) fn unwrap(mut stream: Stream<'_>) -> Result<Content<'_>> {
    // Servers and browsers sometimes compress a file that is compressed already.
    const MOST_GZIP_LAYERS: usize = 4;
    for _ in 0..=MOST_GZIP_LAYERS {
        let mut head = Vec::new();
        stream.by_ref().take(8).read_to_end(&mut head)?;
        if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| head.starts_with(magic)) {
            return Err(Error::invalid(format!("not a pattern format: this is {what}")));
        }
        let whole = Limited { inner: Cursor::new(head.clone()).chain(stream), left: FILE_BYTES };
        if head.starts_with(GZIP) {
            stream = Box::new(Gunzip(Some(GzDecoder::new(BufReader::new(whole)))));
            continue;
        }
        return Ok(match head[..] {
            [0x89, b'P', b'N', b'G', ..] => Content::Picture(Box::new(whole)),
            [0xff, 0xfe, ..] | [1..=255, 0, 1..=255, 0, ..] => {
                Content::Text(Box::new(Utf16::new(whole, u16::from_le_bytes)))
            }
            [0xfe, 0xff, ..] | [0, 1..=255, 0, 1..=255, ..] => {
                Content::Text(Box::new(Utf16::new(whole, u16::from_be_bytes)))
            }
            _ => Content::Text(Box::new(whole)),
        });
    }
    Err(Error::too_large(format!("the file is gzipped more than {MOST_GZIP_LAYERS} times over")))
}

struct Limited<R> {
    inner: R,
    left: u64,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.inner.read(buffer)?;
        self.left = self.left.checked_sub(count as u64).ok_or_else(|| io::Error::other(too_long()))?;
        Ok(count)
    }
}

pub(super) fn too_long() -> Error {
    Error::too_large(format!("the file is too large: the limit is {} unpacked", Size(FILE_BYTES)))
}

/// Reads one gzip member after another. Unlike flate2's own, it allows the padding that tapes and editors add.
struct Gunzip<R>(Option<GzDecoder<BufReader<R>>>);

impl<R: Read> Gunzip<R> {
    fn read_members(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(member) = &mut self.0 {
            if let count @ 1.. = member.read(buffer)? {
                return Ok(count);
            }
            let is_padding = |byte: &&u8| **byte == 0 || byte.is_ascii_whitespace();
            let rest = member.get_mut();
            while let padding @ 1.. = rest.fill_buf()?.iter().take_while(is_padding).count() {
                rest.consume(padding);
            }
            let has_more = !rest.fill_buf()?.is_empty();
            self.0 = self.0.take().filter(|_| has_more).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}

impl<R: Read> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if buffer.is_empty() {
            return Ok(0);
        }
        self.read_members(buffer).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other(Error::invalid("the gzip data is cut off before its end")),
            io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
                io::Error::other(Error::invalid(format!("the gzip data is damaged: {error}")))
            }
            _ => error,
        })
    }
}

/// Converts UTF-16 to UTF-8.
struct Utf16<R> {
    inner: R,
    unit: fn([u8; 2]) -> u16,
    /// The first half of a surrogate pair that the last block ended in.
    carried: Option<u16>,
    converted: Cursor<String>,
}

impl<R> Utf16<R> {
    fn new(inner: R, unit: fn([u8; 2]) -> u16) -> Self {
        Self { inner, unit, carried: None, converted: Cursor::default() }
    }
}

impl<R: Read> Read for Utf16<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const BLOCK: usize = 1 << 16;
        if self.converted.position() == self.converted.get_ref().len() as u64 {
            let mut bytes = Vec::new();
            self.inner.by_ref().take(BLOCK as u64).read_to_end(&mut bytes)?;
            let (pairs, odd) = bytes.as_chunks();
            // A tool that knows nothing of UTF-16 may have added a final newline.
            if !odd.trim_ascii().is_empty() {
                return Err(io::Error::other(Error::invalid(
                    "the UTF-16 text is cut off in the middle of a character",
                )));
            }
            let mut units: Vec<u16> =
                self.carried.take().into_iter().chain(pairs.iter().copied().map(self.unit)).collect();
            self.carried = units.pop_if(|unit| bytes.len() == BLOCK && (0xd800..0xdc00).contains(unit));
            self.converted = Cursor::new(String::from_utf16_lossy(&units));
        }
        self.converted.read(buffer)
    }
}
