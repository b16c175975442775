//! What the program knows about a pattern of the gallery before it has the pattern's file.

/// One pattern of the gallery.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct GalleryEntry {
    /// The name on the command line and in links, such as `life-in-life`.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// The heading that the entry is listed under.
    pub(crate) group: &'static str,
    pub(crate) description: &'static str,
    /// Who made the pattern, according to the comments in its file.
    pub(crate) credit: &'static str,
    pub(crate) file: GalleryFile,
    /// The rule files that the pattern needs, apart from the built-in ones.
    pub(crate) rule_files: &'static [GalleryFile],
    /// The speed that the pattern opens at, in generations a second.
    pub(crate) rate: u64,
    /// The pattern opens on the view of the first bookmark.
    pub(crate) bookmarks: &'static [&'static str],
}

/// A file at a fixed commit of a public repository.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct GalleryFile {
    pub(crate) address: &'static str,
    /// The SHA-256 of the bytes at the address, in lower-case hexadecimal.
    pub(crate) sha256: &'static str,
    /// The length of the file at the address.
    pub(crate) bytes: u64,
    /// The file's path within an installed Golly, such as `Rules/Evoloop.rule`, if Golly comes with it.
    pub(crate) in_golly: Option<&'static str>,
    /// For a `.gz` file that Golly comes with, the SHA-256 of the text inside it. Debian rewrites the header of every
    /// such file, so its copy can be recognised only by this hash.
    pub(crate) unpacked_sha256: Option<&'static str>,
}

impl GalleryEntry {
    /// The pattern's file, and then its rule files.
    pub(crate) fn files(&self) -> impl Iterator<Item = &GalleryFile> {
        std::iter::once(&self.file).chain(self.rule_files)
    }
}

impl GalleryFile {
    /// The last part of the address, such as `gemini.mc.gz`.
    pub(crate) fn name(&self) -> &'static str {
        self.address.rsplit_once('/').map_or(self.address, |(_, name)| name)
    }
}
