//! Chooses and orders the rows that the library lists.

use super::catalogue::{Category, LibraryEntry};
use crate::app::files::source::WorldSource;
use crate::app::widgets::text::matches_search;
use crate::gallery::{self, GalleryEntry};

#[derive(Clone, Copy)]
pub(super) enum LibraryRow<'a> {
    Gallery(&'static GalleryEntry),
    Pattern(&'a LibraryEntry),
}

/// A heading that can be folded, and the rows under it.
pub(super) struct LibrarySection<'a> {
    pub(super) title: String,
    pub(super) rows: Vec<LibraryRow<'a>>,
    pub(super) starts_open: bool,
}

/// Where a search has found its words, from the best place to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum MatchRank {
    WholeTitle,
    InTitle,
    Elsewhere,
}

impl LibraryRow<'_> {
    pub(super) fn source(self) -> WorldSource {
        match self {
            Self::Gallery(entry) => WorldSource::gallery(entry),
            Self::Pattern(entry) => entry.origin.source(),
        }
    }

    /// Returns `None` unless the row, together with the `heading` above it, has every word of `search`.
    fn rank(self, search: &str, heading: &str) -> Option<MatchRank> {
        let [title, name, description, credit] = match self {
            Self::Gallery(entry) => [entry.title, entry.name, entry.description, entry.credit],
            Self::Pattern(entry) => [&entry.title, "", &entry.description, ""],
        };
        if title.eq_ignore_ascii_case(search.trim()) {
            Some(MatchRank::WholeTitle)
        } else if matches_search(search, &[title, name]) {
            Some(MatchRank::InTitle)
        } else {
            matches_search(search, &[heading, title, name, description, credit]).then_some(MatchRank::Elsewhere)
        }
    }
}

impl<'a> LibrarySection<'a> {
    pub(super) fn of_category(category: &'a Category) -> Self {
        let rows = category.entries.iter().map(LibraryRow::Pattern).collect();
        Self { title: category.title.clone(), rows, starts_open: category.starts_open }
    }

    /// The groups of the gallery, each with `prefix` in front of its title.
    pub(super) fn of_gallery(prefix: &str) -> Vec<Self> {
        let section = |group: &'static [GalleryEntry]| Self {
            title: format!("{prefix}{}", group[0].group),
            rows: group.iter().map(LibraryRow::Gallery).collect(),
            starts_open: true,
        };
        gallery::groups().map(section).into()
    }
}

/// Keeps the rows that match `search`, and orders the rows and the sections so that the best match comes first.
pub(super) fn matching<'a>(sections: Vec<LibrarySection<'a>>, search: &str) -> Vec<LibrarySection<'a>> {
    let narrowed = |LibrarySection { title, rows, .. }: LibrarySection<'a>| {
        let mut ranked: Vec<_> = rows.into_iter().filter_map(|row| Some((row.rank(search, &title)?, row))).collect();
        ranked.sort_by_key(|&(rank, _)| rank);
        let best = ranked.first()?.0;
        let rows = ranked.into_iter().map(|(_, row)| row).collect();
        Some((best, LibrarySection { title, rows, starts_open: true }))
    };
    let mut found: Vec<_> = sections.into_iter().filter_map(narrowed).collect();
    found.sort_by_key(|&(best, _)| best);
    found.into_iter().map(|(_, section)| section).collect()
}
