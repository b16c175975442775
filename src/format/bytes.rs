//! The first stage of reading: unpacks gzip, recognises pictures and zip archives, and turns UTF-16 into 8-bit text,
//! all as a stream.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::atomic::AtomicBool;

use encoding_rs_io::DecodeReaderBytesBuilder;
use flate2::bufread::GzDecoder;
use image::ImageFormat;

use crate::error::{Error, Result};
use crate::limits::FILE_BYTES;
use crate::memory::{Budget, ByteSize, Lease};
use crate::platform::threads;

pub(super) type ByteStream<'a> = Box<dyn Read + 'a>;

/// The kind of data in a file once any gzip is unpacked, with the stream from which to read it.
pub(super) enum FileContent<'a> {
    Png(ByteStream<'a>),
    OtherPicture(ByteStream<'a>, ImageFormat),
    Zip(ByteStream<'a>),
    /// Text in UTF-8 or some 8-bit encoding, without a byte-order mark.
    Text(ByteStream<'a>),
}

const GZIP: &[u8] = &[0x1f, 0x8b];
/// The first bytes of file types that cannot be read, each with a description for the error.
const FOREIGN: &[(&[u8], &str)] = &[
    (b"\xfd7zXZ", "an xz archive; unpack it first"),
    (b"\x28\xb5\x2f\xfd", "a zstd archive; unpack it first"),
    (b"BZh9", "a bzip2 archive; unpack it first"),
    (b"\xff\xd8\xff", "a JPEG picture; convert it to PNG"),
    (b"II*\0", "a TIFF picture; convert it to PNG"),
    (b"MM\0*", "a TIFF picture; convert it to PNG"),
    (b"%PDF", "a PDF document"),
    (b"{\\rtf", "a rich text document; save it as plain text"),
    (b"\xff\xfe\0\0", "UTF-32 text; save it as UTF-8"),
    (b"\0\0\xfe\xff", "UTF-32 text; save it as UTF-8"),
];

/// Unpacks any gzip, and identifies the content by its first bytes.
pub(super) fn unwrap(mut stream: ByteStream<'_>) -> Result<FileContent<'_>> {
    // Gzip is unpacked repeatedly, because servers and browsers sometimes compress a file that is compressed already.
    const MOST_GZIP_LAYERS: usize = 4;
    for _ in 0..=MOST_GZIP_LAYERS {
        let mut head = Vec::new();
        stream.by_ref().take(8).read_to_end(&mut head)?;
        if let Some((_, what)) = FOREIGN.iter().find(|(magic, _)| head.starts_with(magic)) {
            return Err(Error::invalid(format!("not a pattern format: this is {what}")));
        }
        let whole = LimitedReader { inner: Cursor::new(head.clone()).chain(stream), left: FILE_BYTES };
        if head.starts_with(GZIP) {
            stream = Box::new(Gunzip(Some(GzDecoder::new(BufReader::new(whole)))));
            continue;
        }
        return Ok(match head[..] {
            [0x89, b'P', b'N', b'G', ..] => FileContent::Png(Box::new(whole)),
            [b'G', b'I', b'F', b'8', b'7' | b'9', b'a', ..] => {
                FileContent::OtherPicture(Box::new(whole), ImageFormat::Gif)
            }
            [b'B', b'M', .., 0, 0] => FileContent::OtherPicture(Box::new(whole), ImageFormat::Bmp),
            [b'P', b'K', 3, 4, ..] | [b'P', b'K', 5, 6, ..] => FileContent::Zip(Box::new(whole)),
            // The decoder drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes are unchanged.
            _ => FileContent::Text(Box::new(
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(whole),
            )),
        });
    }
    Err(Error::too_large(format!("the file is gzipped more than {MOST_GZIP_LAYERS} times over")))
}

/// Reads a whole stream into memory, for a decoder that needs to seek, which a pipe cannot do. The bytes count against
/// the memory budget until the returned [`Lease`] is dropped.
pub(super) fn read_whole(stream: ByteStream, budget: Budget) -> Result<(Cursor<Vec<u8>>, Lease)> {
    let (mut bytes, mut lease) = (Vec::new(), budget.lease());
    stream.take(budget.available().saturating_add(1)).read_to_end(&mut bytes)?;
    lease.grow_to(bytes.len() as u64).map(|()| (Cursor::new(bytes), lease))
}

/// A reader that fails once more than `left` bytes have been read.
struct LimitedReader<R> {
    inner: R,
    left: u64,
}

impl<R: Read> Read for LimitedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        threads::give_way();
        let count = self.inner.read(buffer)?;
        self.left = self.left.checked_sub(count as u64).ok_or_else(|| io::Error::other(too_long()))?;
        Ok(count)
    }
}

/// A reader that checks for cancellation every few kilobytes, because a few compressed bytes can cause a great deal of
/// work.
pub(crate) struct Cancellable<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) cancel: &'a AtomicBool,
}

impl Read for Cancellable<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        Error::if_cancelled(self.cancel).map_err(io::Error::other)?;
        (&mut self.bytes).take(4096).read(buffer)
    }
}

pub(super) fn too_long() -> Error {
    Error::too_large(format!("the file is too large: the limit is {} unpacked", ByteSize(FILE_BYTES)))
}

/// Unpacks one gzip member after another. Unlike flate2's `MultiGzDecoder`, it accepts the zeros and white space that
/// tapes and editors add after a member.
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
