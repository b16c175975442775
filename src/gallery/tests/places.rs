//! Tests of where an entry's files are taken from: an installed Golly, the cache or the server.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use flate2::{Compression, GzBuilder};
use tempfile::{TempDir, tempdir};

use super::{Attempt, GLIDER, entry_of, file_at, online, sha256_of};
use crate::gallery::{Fetcher, GalleryFile, RemotePattern};
use crate::testing::server::{Server, send_file};

const BLINKER: &[u8] = b"x = 3, y = 1, rule = B3/S23\n3o!\n";

fn pattern_of(file: GalleryFile) -> RemotePattern {
    RemotePattern::Gallery(entry_of(file, Vec::new()))
}

fn fetcher_in(folder: &TempDir) -> Fetcher {
    Fetcher { golly: Some(folder.path().into()), cache: Some(folder.path().join("cache")), ..online() }
}

fn cached_files(folder: &TempDir) -> Vec<PathBuf> {
    fs::read_dir(folder.path().join("cache")).into_iter().flatten().map(|file| file.unwrap().path()).collect()
}

/// Compresses a text, with a time in the header that makes the bytes differ.
fn gzipped(text: &[u8], time: u32) -> Vec<u8> {
    let mut encoder = GzBuilder::new().mtime(time).write(Vec::new(), Compression::default());
    encoder.write_all(text).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn an_entry_is_downloaded_once_and_again_only_if_its_cached_copy_is_damaged() {
    let (server, folder) = (Server::with_file(GLIDER), tempdir().unwrap());
    let (pattern, fetcher) = (pattern_of(file_at(server.address("/a.rle"), GLIDER)), fetcher_in(&folder));
    assert!(pattern.question(&fetcher).unwrap().starts_with("Download Sample (39 B) from 127.0.0.1:"));
    Attempt::of(&pattern, &fetcher.offline()).assert_fails("no download was asked for");
    assert!(server.requests().is_empty());

    Attempt::of(&pattern, &fetcher).assert_is_glider();
    let second = Attempt::of(&pattern, &fetcher);
    second.assert_is_glider();
    assert_eq!((server.requests().len(), second.reports.len(), pattern.question(&fetcher)), (1, 0, None));

    let [cached] = &cached_files(&folder)[..] else { panic!("expected one cached file") };
    fs::write(cached, BLINKER).unwrap();
    Attempt::of(&pattern, &fetcher).assert_is_glider();
    assert_eq!((server.requests().len(), fs::read(cached).unwrap()), (2, GLIDER.to_vec()));
}

#[test]
fn a_reply_with_the_wrong_hash_is_neither_opened_nor_cached() {
    let altered = String::from_utf8_lossy(GLIDER).replace("3o!", "2o!").into_bytes();
    for reply in [altered, BLINKER.to_vec(), GLIDER.repeat(1000)] {
        let (server, folder) = (Server::with_file(reply), tempdir().unwrap());
        Attempt::of(&pattern_of(file_at(server.address("/a.rle"), GLIDER)), &fetcher_in(&folder))
            .assert_fails("not the file that the gallery lists");
        assert!(cached_files(&folder).is_empty());
    }
}

#[test]
fn gollys_copy_is_used_first_if_it_has_the_same_text() {
    let original = gzipped(GLIDER, 1);
    let mut cut_off = gzipped(GLIDER, 0);
    cut_off.pop();
    for (installed, requests) in
        [(original.clone(), 0), (gzipped(GLIDER, 0), 0), (gzipped(BLINKER, 1), 1), (cut_off, 1), (Vec::new(), 1)]
    {
        let (server, folder) = (Server::with_file(original.clone()), tempdir().unwrap());
        fs::create_dir(folder.path().join("Patterns")).unwrap();
        fs::write(folder.path().join("Patterns/a.rle.gz"), installed).unwrap();
        let file = GalleryFile {
            in_golly: Some("Patterns/a.rle.gz"),
            unpacked_sha256: Some(sha256_of(GLIDER)),
            ..file_at(server.address("/a.rle.gz"), &original)
        };
        Attempt::of(&pattern_of(file), &fetcher_in(&folder)).assert_is_glider();
        assert_eq!([server.requests().len(), cached_files(&folder).len()], [requests; 2]);
    }
}

#[test]
fn a_cache_that_cannot_be_written_gives_only_a_warning() {
    let (server, folder) = (Server::with_file(GLIDER), tempdir().unwrap());
    fs::write(folder.path().join("cache"), "a file in the folder's place").unwrap();
    let attempt = Attempt::of(&pattern_of(file_at(server.address("/a.rle"), GLIDER)), &fetcher_in(&folder));
    attempt.assert_is_glider();
    assert!(attempt.outcome.unwrap().warnings[0].starts_with("a.rle could not be cached"));
}

#[test]
fn an_entry_comes_with_its_rule_files() {
    const PATTERN: &[u8] = b"x = 2, y = 1, rule = Sample-Rule\nAC!\n";
    const RULE: &[u8] = b"@RULE Sample-Rule\n@TABLE\nn_states:4\nneighborhood:vonNeumann\nsymmetries:none\n100002\n";
    let server = Server::start(|path, stream| send_file(stream, if path.ends_with(".rule") { RULE } else { PATTERN }));
    let rule_files = vec![file_at(server.address("/Sample-Rule.rule"), RULE)];
    let pattern = RemotePattern::Gallery(entry_of(file_at(server.address("/a.rle"), PATTERN), rule_files));
    let folder = tempdir().unwrap();
    for fetcher in [fetcher_in(&folder), fetcher_in(&folder).offline()] {
        let rule = Attempt::of(&pattern, &fetcher).outcome.unwrap().world.rule();
        assert_eq!((rule.to_string(), rule.states()), ("Sample-Rule".into(), 4));
    }
    assert_eq!(server.requests(), ["/a.rle", "/Sample-Rule.rule"]);
}
