//! Checks the list of entries, without the network.

use std::collections::BTreeSet;
use std::path::Path;

use super::{RULE_FILES, all, groups, named};
use crate::format::{self, Bookmark, BookmarkView};
use crate::world::Metadata;

fn is_hexadecimal(text: &str, digits: usize) -> bool {
    text.len() == digits && text.bytes().all(|digit| matches!(digit, b'0'..=b'9' | b'a'..=b'f'))
}

#[test]
fn each_name_means_one_pattern_and_each_group_is_listed_in_one_piece() {
    let entries: Vec<_> = all().collect();
    for entry in &entries {
        assert!(entry.name.bytes().all(|letter| letter.is_ascii_lowercase() || letter == b'-'), "{}", entry.name);
        assert_eq!(named(entry.name), Some(*entry));
        assert!(!format::is_name_or_code(entry.name), "{} is built in", entry.name);
        assert!(entry.description.ends_with('.') && !entry.credit.is_empty(), "{}", entry.name);
    }
    assert_eq!(all().map(|entry| entry.title).collect::<BTreeSet<_>>().len(), entries.len());
    assert!(groups().iter().all(|group| group.iter().all(|entry| entry.group == group[0].group)));
    assert_eq!(all().map(|entry| entry.group).collect::<BTreeSet<_>>().len(), groups().len());
}

#[test]
fn every_file_is_pinned_to_a_commit_and_a_hash() {
    for file in all().flat_map(|entry| entry.files()).chain(RULE_FILES) {
        let path = file.address.strip_prefix("https://raw.githubusercontent.com/").expect(file.address);
        assert!(is_hexadecimal(path.split('/').nth(2).unwrap(), 40), "{path}");
        assert!(file.unpacked_sha256.into_iter().chain([file.sha256]).all(|hash| is_hexadecimal(hash, 64)), "{path}");
        assert_eq!(file.unpacked_sha256.is_some(), file.in_golly.is_some() && path.ends_with(".gz"), "{path}");
        assert!(file.bytes > 0, "{path}");
    }
    assert!(all().flat_map(|entry| entry.rule_files).all(|file| file.name().ends_with(".rule")));
}

#[test]
fn every_bookmark_has_a_name_a_region_and_a_speed_and_the_first_is_at_the_start() {
    for entry in all() {
        let bookmarks = Bookmark::all_in(&entry.added_to(Metadata::default()).comments);
        let names: BTreeSet<_> = bookmarks.iter().map(|(_, bookmark)| &bookmark.name).collect();
        assert_eq!(names.len(), entry.bookmarks.len(), "{}", entry.name);
        for (_, Bookmark { name, view, speed, .. }) in &bookmarks {
            assert!(!name.is_empty() && matches!(view, BookmarkView::Region(_)) && speed.is_some(), "{}", entry.name);
        }
        let first = entry.first_bookmark().expect(entry.name);
        assert_eq!(first.generation.unwrap_or_default(), 0u32.into(), "{}", entry.name);
    }
}

#[test]
fn a_files_own_author_and_comments_are_kept() {
    let own = Metadata {
        name: None,
        author: Some("A. Wade".into()),
        comments: vec!["A spaceship.".into()],
        ..Metadata::default()
    };
    let entry = named("gemini").unwrap();
    let Metadata { name, author, comments, .. } = entry.added_to(own);
    assert_eq!([name.unwrap(), author.unwrap()], ["Gemini", "A. Wade"]);
    assert_eq!(comments[..3], [entry.description, "", "A spaceship."]);
}

#[test]
fn each_entry_has_its_own_small_thumbnail_which_the_script_can_draw_again() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = root.join("thumbnails");
    for entry in all() {
        assert!(std::fs::read(folder.join(entry.name).with_extension("png")).unwrap() == entry.thumbnail);
    }
    assert_eq!(folder.read_dir().unwrap().count(), all().count());
    let script = std::fs::read_to_string(root.join("scripts/gallery-thumbnails")).unwrap();
    let rows = script.lines().skip_while(|line| !line.ends_with("<<'END'")).skip(1).take_while(|&line| line != "END");
    let drawn: Vec<_> = rows.filter_map(|row| row.split(' ').next()).collect();
    assert_eq!(drawn, all().map(|entry| entry.name).collect::<Vec<_>>());
    // Every visitor to the web page downloads all the thumbnails.
    assert!(all().map(|entry| entry.thumbnail.len()).sum::<usize>() < 50_000);
}
