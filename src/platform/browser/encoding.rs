//! Text that is not UTF-8. The browser decodes it, because a library's tables would be a twentieth of the download.

use std::io::{self, Cursor, Read};

use web_sys::{TextDecodeOptions, TextDecoder};

/// Drops a byte-order mark, and turns UTF-16 that has one into UTF-8. Other bytes pass unchanged.
pub(crate) fn without_mark<'a>(mut bytes: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let mut head = Vec::new();
    bytes.by_ref().take(3).read_to_end(&mut head)?;
    let label = match head[..] {
        [0xff, 0xfe, ..] => "utf-16le",
        [0xfe, 0xff, ..] => "utf-16be",
        [0xef, 0xbb, 0xbf] => return Ok(Box::new(bytes)),
        _ => return Ok(Box::new(Cursor::new(head).chain(bytes))),
    };
    Ok(Box::new(Decoded { bytes: Cursor::new(head).chain(bytes), decoder: decoder(label), text: Cursor::default() }))
}

pub(crate) fn windows_1252(bytes: &[u8]) -> String {
    decoder("windows-1252").decode_with_u8_array(bytes).expect("every byte has a character")
}

fn decoder(label: &str) -> TextDecoder {
    TextDecoder::new_with_label(label).expect("every browser knows this encoding")
}

struct Decoded<R> {
    bytes: R,
    decoder: TextDecoder,
    text: Cursor<String>,
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        const PART: usize = 1 << 16;
        if self.text.position() == self.text.get_ref().len() as u64 {
            let (mut part, options) = (Vec::new(), TextDecodeOptions::new());
            options.set_stream(self.bytes.by_ref().take(PART as u64).read_to_end(&mut part)? == PART);
            let text = self.decoder.decode_with_u8_array_and_options(&part, &options);
            self.text = Cursor::new(text.expect("what is malformed is replaced"));
        }
        self.text.read(buffer)
    }
}
