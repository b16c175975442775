//! Tests of opening addresses and the gallery's patterns, from a server that each test starts on this machine.

use std::io::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use egui::Key;
use egui_kittest::kittest::Queryable;
use tempfile::{TempDir, tempdir};

use super::CTRL;
use super::driver::Window;
use crate::app::files::source::WorldSource;
use crate::gallery;
use crate::gallery::tests::{GLIDER, entry_of, file_at, online};
use crate::testing::eventually;
use crate::testing::server::{Server, send_head};

/// Opens a window on the acorn, which has 7 cells, and lets it download.
fn online_window(folder: &TempDir) -> Window<'_> {
    let mut window = Window::open(folder, "acorn");
    window.harness.state_mut().environment.fetcher = online();
    window
}

#[test]
fn an_address_opens_from_its_dialog_and_from_the_file_dialog() {
    let (folder, server) = (tempdir().unwrap(), Server::with_file(GLIDER));
    let mut window = online_window(&folder);
    window.press(CTRL, Key::U);
    window.fill_in("Address", "example.org/a.rle");
    window.sees("starts with https://");
    window.fill_in("Address", &server.address("/typed.rle"));
    window.sees("Downloads typed.rle from 127.0.0.1");
    assert!(server.requests().is_empty());
    window.key(Key::Enter);
    window.is_titled("typed.rle - generation 0");
    window.has_population(5);

    window.press(CTRL, Key::O);
    window.fill_in("Path", &server.address("/chosen.rle"));
    window.key(Key::Enter);
    window.is_titled("chosen.rle - generation 0");
    assert_eq!(server.requests(), ["/typed.rle", "/chosen.rle"]);
}

#[test]
fn a_pasted_address_asks_before_it_downloads() {
    let (folder, server) = (tempdir().unwrap(), Server::with_file(GLIDER));
    let mut window = online_window(&folder);
    for (modifiers, key) in [(CTRL, Key::V), (CTRL | egui::Modifiers::SHIFT, Key::O)] {
        window.paste(modifiers, key, &server.address("/unsubscribe?user=1"));
        window.sees("Download \"unsubscribe\" from 127.0.0.1");
        window.click("Cancel");
    }
    window.paste(CTRL, Key::V, &server.address("/pasted.rle\n"));
    window.click("Download");
    window.is_titled("pasted.rle - generation 0");
    assert_eq!(server.requests(), ["/pasted.rle"]);
}

#[test]
fn a_pasted_pattern_or_soup_that_starts_with_an_address_downloads_nothing() {
    let (folder, server) = (tempdir().unwrap(), Server::with_file(GLIDER));
    let mut window = online_window(&folder);
    let open = CTRL | egui::Modifiers::SHIFT;
    window.paste(open, Key::O, &format!("{} x = 3, y = 1\n3o!", server.address("/a.rle")));
    window.has_population(3);
    window.paste(open, Key::O, &server.address("/hashsoup/C1/n_GcpqZ62YqD3310086454/b3s23"));
    window.has_population(138);
    assert!(server.requests().is_empty());
}

#[test]
fn a_link_asks_before_it_downloads() {
    let (folder, server) = (tempdir().unwrap(), Server::with_file(GLIDER));
    let mut window = online_window(&folder);
    let link = server.address(&format!("/#pattern={}&generation=8", server.address("/a.rle")));
    window.paste(CTRL, Key::V, &link);
    window.sees("Download \"a.rle\" from 127.0.0.1");
    window.click("Cancel");
    window.has_population(7);
    assert!(server.requests().is_empty());

    window.paste(CTRL, Key::V, &link);
    window.click("Download");
    window.is_titled("a.rle - generation 8");
    assert_eq!(server.requests(), ["/a.rle"]);
}

#[test]
fn a_link_to_the_gallery_asks_with_the_title_and_the_size() {
    let (folder, entry) = (tempdir().unwrap(), gallery::all().next().unwrap());
    let mut window = Window::open(&folder, "acorn");
    window.paste(CTRL, Key::V, &format!("http://localhost/#pattern={}", entry.name));
    window.sees(&format!("Download {} (", entry.title));
    window.key(Key::Escape);
    window.until(|explorer| !explorer.has_dialog());
    window.has_population(7);
}

#[test]
fn a_chosen_entry_opens_at_once_and_a_wrong_one_leaves_the_world_as_it_was() {
    let (folder, server) = (tempdir().unwrap(), Server::with_file(GLIDER));
    let mut window = online_window(&folder);
    let source = |contents| WorldSource::gallery(entry_of(file_at(server.address("/a.rle"), contents), Vec::new()));
    window.harness.state_mut().open(source(b"3o!"));
    window.sees("not the file that the gallery lists");
    window.has_population(7);
    window.harness.state_mut().open(source(GLIDER));
    window.is_titled("Sample - ");
    window.has_population(5);
}

#[test]
fn a_download_shows_its_size_and_hangs_up_when_it_is_given_up() {
    let (folder, has_hung_up) = (tempdir().unwrap(), Arc::new(AtomicBool::new(false)));
    let noted = has_hung_up.clone();
    let server = Server::start(move |_, stream| {
        send_head(stream, "200 OK\r\nContent-Length: 1000000");
        while stream.write_all(b"\n").is_ok() {
            std::thread::sleep(Duration::from_millis(10));
        }
        noted.store(true, Ordering::Relaxed);
    });
    let mut window = online_window(&folder);
    window.harness.set_size(egui::vec2(390.0, 844.0));
    window.paste(CTRL, Key::V, &server.address("/a.rle"));
    window.click("Download");
    window.sees("Downloading 976.6 KiB");
    window.harness.run_steps(5);
    let button = window.harness.get_by_label("Give up").rect();
    assert!(button.right() < 390.0, "{button:?}");
    window.click("Give up");
    eventually(|| has_hung_up.load(Ordering::Relaxed));
    window.has_population(7);
}
