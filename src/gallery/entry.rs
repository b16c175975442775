//! What the program knows about a pattern of the gallery before it has the pattern's file.

use crate::format::Bookmark;
use crate::world::Metadata;

/// One pattern of the gallery.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct GalleryEntry {
    /// The name on the command line and in links, such as `life-in-life`.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// The heading that the entry is listed under.
    pub(crate) group: &'static str,
    pub(crate) description: &'static str,
    /// Who made the pattern.
    pub(crate) credit: &'static str,
    pub(crate) file: GalleryFile,
    /// The rule files that the pattern needs, apart from the built-in ones.
    pub(crate) rule_files: &'static [GalleryFile],
    /// A small square PNG. A grey one is to be shown in the colours of the palette.
    pub(crate) thumbnail: &'static [u8],
    /// Whether the pattern opens with auto-fit on, because it soon outgrows any fixed view.
    pub(crate) auto_fits: bool,
    /// The bookmarks, each as in a file's comment but without the word `Bookmark`. The pattern opens at the view and
    /// the speed of the first.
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

    /// The total length of the entry's files.
    pub(crate) fn bytes(&self) -> u64 {
        self.files().map(|file| file.bytes).sum()
    }

    /// The view and the speed that the pattern opens at.
    pub(crate) fn first_bookmark(&self) -> Option<Bookmark> {
        Bookmark::from_comment(&self.bookmark_comments().next()?)
    }

    /// Adds the entry's title, credit, description and bookmarks to what the pattern's file says about itself.
    pub(crate) fn added_to(&self, mut metadata: Metadata) -> Metadata {
        metadata.name = Some(self.title.into());
        metadata.author.get_or_insert_with(|| self.credit.into());
        let blank_line = (!metadata.comments.is_empty()).then(String::new);
        metadata.comments.splice(..0, std::iter::once(self.description.into()).chain(blank_line));
        metadata.comments.extend(self.bookmark_comments());
        metadata
    }

    fn bookmark_comments(&self) -> impl Iterator<Item = String> {
        self.bookmarks.iter().map(|bookmark| format!("Bookmark {bookmark}"))
    }
}

impl GalleryFile {
    /// The last part of the address, such as `gemini.mc.gz`.
    pub(crate) fn name(&self) -> &'static str {
        self.address.rsplit_once('/').map_or(self.address, |(_, name)| name)
    }
}
