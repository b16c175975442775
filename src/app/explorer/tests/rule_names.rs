//! Tests of finding rules by name, and of downloading Golly's rule files from a server on this machine.

use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use tempfile::{TempDir, tempdir};

use super::CTRL;
use super::driver::Window;
use crate::gallery::tests::{STAND_IN, serving_stand_in};
use crate::testing::server::Server;

fn online_window(folder: &TempDir) -> (Window<'_>, Server) {
    let (mut window, (server, fetcher)) = (Window::open(folder, "acorn"), serving_stand_in());
    window.harness.state_mut().environment.fetcher = fetcher;
    (window, server)
}

#[track_caller]
fn runs(window: &mut Window, rule: &str) {
    window.until(|explorer| explorer.tabs.current().spec().rule.to_string() == rule);
}

#[test]
fn the_rules_panel_lists_an_alias_only_when_it_is_searched_for_and_the_status_bar_names_it() {
    let folder = tempdir().unwrap();
    let mut window = Window::open(&folder, "acorn");
    window.key(Key::F4);
    window.sees("HighLife");
    assert!(window.harness.query_by_label("GlideLife").is_none());
    window.fill_in("Search the rules", "glidel");
    window.click("GlideLife");
    runs(&mut window, "B34ek5ak/S2-c34z");
    window.fill_in("Search the rules", "boatLife");
    window.key(Key::Enter);
    runs(&mut window, "B3ainqy4aeq5ejn8/S2-in3-aek4aciq5ae6-c7c8");
    window.fill_in("Search the rules", "Mairne");
    window.sees("boatLife");
    window.key(Key::Enter);
    window.sees("did you mean Marine");
}

#[test]
fn a_pattern_or_a_link_asks_before_it_downloads_its_rule() {
    let text = format!("x = 2, y = 1, rule = {STAND_IN}\nAB!");
    let link = format!("https://example.org/#pattern=glider&rule={STAND_IN}");
    for (modifiers, key, text) in
        [(CTRL | Modifiers::SHIFT, Key::O, &text), (CTRL, Key::V, &text), (CTRL, Key::V, &link)]
    {
        let folder = tempdir().unwrap();
        let (mut window, server) = online_window(&folder);
        window.paste(modifiers, key, text);
        window.sees(&format!("Download the rule {STAND_IN} ("));
        window.click("Cancel");
        window.has_population(7);
        assert!(server.requests().is_empty());
        window.paste(modifiers, key, text);
        window.click("Download");
        runs(&mut window, STAND_IN);
        assert_eq!(server.requests().len(), 2);
    }
}

#[test]
fn a_click_in_the_rules_panel_downloads_a_rule() {
    let folder = tempdir().unwrap();
    let (mut window, _) = online_window(&folder);
    window.key(Key::F4);
    window.fill_in("Search the rules", "stand-i");
    window.click(STAND_IN);
    runs(&mut window, STAND_IN);
}

#[test]
fn typing_a_rule_only_offers_its_download() {
    let folder = tempdir().unwrap();
    let (mut window, server) = online_window(&folder);
    window.key(Key::E);
    window.fill_in("Rule", "Dance");
    window.sees("B34/S35");
    window.fill_in("Rule", &format!("{STAND_IN}:T40,30"));
    window.sees("from 127.0.0.1");
    window.sees("Download the rule");
    assert!(server.requests().is_empty());
    window.click("Download the rule");
    window.click("Apply");
    runs(&mut window, STAND_IN);
}
