//! The patterns of the gallery.

use super::entry::{GalleryEntry, GalleryFile};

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

static ENTRIES: &[GalleryEntry] = &[
    GalleryEntry {
        name: "life-in-life",
        title: "Life in Life",
        group: "Life in Life",
        description: "Each square is a machine, 2,048 cells wide, that acts as one cell of a larger Game of Life.",
        credit: "Brice Due, 2006",
        file: golly_file!(
            "Patterns/HashLife/metapixel-galaxy.mc.gz",
            35_051,
            "80b475c2a7efc6652bacf207962032dc28c604af3508f2b9370906b2325cad07",
            unpacked "d575767a38e381f2899d6684013685c7fa2b32f2f6f572b820a4a7f361af0b29"
        ),
        rule_files: &[],
        rate: 30_720,
        bookmarks: &[],
    },
    GalleryEntry {
        name: "gemini",
        title: "Gemini",
        group: "Self-construction",
        description: "A spaceship that moves by building a copy of itself and taking the old one apart.",
        credit: "Andrew Wade, 2010",
        file: large_file!("gemini.mc.gz", 618_351, "f15e2355b83a9137f487ddb7c1b14aa732eb0c76935e0994237d3c502e3b4dbd"),
        rule_files: &[],
        rate: 3840,
        bookmarks: &[],
    },
    GalleryEntry {
        name: "langtons-loops",
        title: "Langton's loops",
        group: "Self-construction",
        description: "The signals that circle in a loop tell its arm how to build another loop.",
        credit: "C. G. Langton, 1984",
        file: golly_file!(
            "Patterns/Loops/Langtons-Loops.rle",
            609,
            "9d86012a12fb861403c3a1e04f7ce49a26e7521410d258b5ba8d372ceeedae11"
        ),
        rule_files: &[golly_file!(
            "Rules/Langtons-Loops.rule",
            7142,
            "3b5210464bb19eb35b86b8b09ecdcd633344082da4e4f3fd5251accffb63c443"
        )],
        rate: 60,
        bookmarks: &[],
    },
];

/// Every entry, in the order that the gallery is listed in.
pub(crate) fn all() -> impl Iterator<Item = &'static GalleryEntry> {
    ENTRIES.iter()
}

/// The entry that has this name on the command line.
pub(crate) fn named(name: &str) -> Option<&'static GalleryEntry> {
    all().find(|entry| entry.name.eq_ignore_ascii_case(name))
}
