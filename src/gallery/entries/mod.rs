//! The patterns of the gallery, with one file for each group.
//!
//! A credit comes from the comments in the pattern's file, or from Stephen Silver's Life Lexicon where the file has
//! none. The speeds are chosen for a machine with two processor cores. `scripts/gallery-thumbnails` draws the pictures
//! in the top-level folder `thumbnails/`.

pub(super) use self::rule_files::RULE_FILES;
use super::entry::GalleryEntry;

/// A file of Golly's collection, as it was in Golly 3.3.
macro_rules! golly_file {
    ($path:literal, $bytes:literal, $sha256:literal $(, unpacked $unpacked:literal)?) => {
        GalleryFile {
            address: concat!(
                "https://raw.githubusercontent.com/AlephAlpha/golly/7d9ec08652526c2416c12c2112370aa4aaf55189/",
                $path
            ),
            sha256: $sha256,
            bytes: $bytes,
            in_golly: Some($path),
            unpacked_sha256: [$(Some($unpacked),)? None][0],
        }
    };
}

/// A file of the collection of very large patterns in the gol_engines repository.
macro_rules! large_file {
    ($name:literal, $bytes:literal, $sha256:literal) => {
        GalleryFile {
            address: concat!(
                "https://raw.githubusercontent.com/das67333/gol_engines/9247f831a2ddeaadd77e118daae7f839208b4e4e/",
                "res/very_large_patterns/",
                $name
            ),
            sha256: $sha256,
            bytes: $bytes,
            in_golly: None,
            unpacked_sha256: None,
        }
    };
}

// A macro is in scope only below its definition, so these modules are declared here.
mod computers;
mod growth;
mod guns;
mod life_in_life;
mod other_rules;
mod replicators;
mod rule_files;
mod spaceships;
#[cfg(test)]
mod tests;

/// The entries of each group, in the order that the gallery is listed in.
pub(crate) fn groups() -> [&'static [GalleryEntry]; 7] {
    [
        life_in_life::ENTRIES,
        computers::ENTRIES,
        spaceships::ENTRIES,
        replicators::ENTRIES,
        growth::ENTRIES,
        guns::ENTRIES,
        other_rules::ENTRIES,
    ]
}

pub(crate) fn all() -> impl Iterator<Item = &'static GalleryEntry> {
    groups().into_iter().flatten()
}

/// The entry that has this name on the command line.
pub(crate) fn named(name: &str) -> Option<&'static GalleryEntry> {
    all().find(|entry| entry.name.eq_ignore_ascii_case(name))
}
