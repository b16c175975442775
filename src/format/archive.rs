//! Reads a zip archive that holds one pattern and any rule files that it needs. Nothing is unpacked to the disk.

use std::io::Cursor;

use zip::ZipArchive;
use zip::result::ZipError;

use super::bytes::{ByteStream, read_whole};
use super::rule_search::read_rule_text;
use super::world_builder::WorldBuilder;
use crate::error::{Error, Result, quoted};
use crate::limits::RULE_FILE_BYTES;
use crate::memory::{ByteSize, Lease};

/// The kind of a file in a zip archive, as guessed from its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MemberKind {
    // Only the first three kinds can hold the pattern, and they are listed in order of preference.
    Pattern,
    Picture,
    Text,
    RuleFile,
    Script,
    Other,
}

impl MemberKind {
    fn of(path: &str) -> Self {
        let path = path.to_ascii_lowercase();
        let name = path.rsplit(['/', '\\']).next().unwrap_or(&path);
        match name.rsplit_once('.').map_or("", |(_, extension)| extension) {
            _ if name.is_empty() || name.starts_with('.') || path.contains("__macosx") || name.contains("readme") => {
                Self::Other
            }
            "rule" => Self::RuleFile,
            "lua" | "py" | "pl" => Self::Script,
            "png" | "bmp" | "gif" => Self::Picture,
            "txt" | "" => Self::Text,
            "doc" | "htm" | "html" | "md" | "pdf" | "jpg" | "jpeg" | "table" | "tree" | "colors" | "icons" | "db"
            | "ini" => Self::Other,
            _ => Self::Pattern,
        }
    }
}

pub(super) struct Archive {
    zip: ZipArchive<Cursor<Vec<u8>>>,
    /// The name, within the archive, of the file that holds the pattern.
    pub(super) name: String,
    _lease: Lease,
}

fn damaged(error: ZipError) -> Error {
    Error::invalid(format!("the zip archive cannot be read: {error}"))
}

impl Archive {
    /// Reads the archive into memory, finds the file that holds the pattern, and gives any rule files to the builder.
    pub(super) fn open(stream: ByteStream, builder: &mut WorldBuilder) -> Result<Self> {
        const MOST_RULE_BYTES: usize = 4 * RULE_FILE_BYTES;
        let (bytes, lease) = read_whole(stream, builder.budget)?;
        let mut zip = ZipArchive::new(bytes).map_err(damaged)?;
        let mut members: Vec<_> = zip.file_names().map(|name| (MemberKind::of(name), name.to_owned())).collect();
        members.sort();
        let mut rule_bytes = 0;
        for (kind, name) in &members {
            match kind {
                MemberKind::Script => builder.warn("the archive holds a script for Golly, which was not run".into()),
                MemberKind::RuleFile => {
                    let text =
                        read_rule_text(zip.by_name(name).map_err(damaged)?).map_err(|error| error.at(quoted(name)))?;
                    rule_bytes += text.len();
                    if rule_bytes > MOST_RULE_BYTES {
                        return Err(Error::too_large(format!(
                            "the archive's rule files are too large: the limit is {}",
                            ByteSize(MOST_RULE_BYTES as u64)
                        )));
                    }
                    let file = name.rsplit(['/', '\\']).next().unwrap_or(name);
                    builder.rules.attach(&file[..file.len() - ".rule".len()], text)?;
                }
                _ => {}
            }
        }
        match members.chunk_by(|a, b| a.0 == b.0).next().filter(|first| first[0].0 <= MemberKind::Text) {
            Some([(_, name)]) => Ok(Self { zip, name: name.clone(), _lease: lease }),
            Some(patterns) => {
                let named: Vec<String> = patterns.iter().take(3).map(|(_, name)| quoted(name)).collect();
                let (count, named) = (patterns.len(), named.join(", "));
                Err(Error::unsupported(format!(
                    "the zip archive holds {count} patterns, such as {named}; unpack it and open one"
                )))
            }
            None => Err(Error::invalid("the zip archive holds no pattern")),
        }
    }

    pub(super) fn pattern(&mut self) -> Result<ByteStream<'_>> {
        Ok(Box::new(self.zip.by_name(&self.name).map_err(damaged)?))
    }
}
