//! Tests of which texts are addresses, and which addresses are allowed. Nothing here is downloaded.

use crate::format::library::PATTERNS;
use crate::gallery::{self, RemotePattern, WebAddress};

#[test]
fn an_address_is_put_in_the_form_that_a_request_needs() {
    for (given, expected) in [
        (" HTTPS://Example.ORG/A.rle#top\n", "https://example.org/A.rle"),
        ("https://example.org", "https://example.org/"),
        ("https://example.org?name=a", "https://example.org/?name=a"),
        ("https://example.org:8443/my gün%21.rle", "https://example.org:8443/my%20g%C3%BCn%21.rle"),
        ("https://example.org/\x1b[2J", "https://example.org/%1B[2J"),
        ("http://localhost:8080/a.rle", "http://localhost:8080/a.rle"),
        ("http://[::1]:80/a.rle", "http://[::1]:80/a.rle"),
        ("http://[::1]/a.rle", "http://[::1]/a.rle"),
        ("https://github.com/o/r/blob/main/a/b.rle?plain=1#L2", "https://raw.githubusercontent.com/o/r/main/a/b.rle"),
        ("https://github.com/o/r/raw/main/b.rle", "https://raw.githubusercontent.com/o/r/main/b.rle"),
        ("https://github.com/o/r/releases/download/1/b.rle", "https://github.com/o/r/releases/download/1/b.rle"),
    ] {
        assert_eq!(WebAddress::parse(given).unwrap().to_string(), expected);
    }
}

#[test]
fn a_bad_address_is_refused_with_its_cause() {
    for (given, cause) in [
        ("ftp://example.org/a.rle", "starts with https://"),
        ("http://example.org/a.rle", "plain http"),
        ("http://localhost.example.org/a.rle", "plain http"),
        ("http://127.0.0.1.example.org/a.rle", "plain http"),
        ("http://localhost:80@example.org/a.rle", "no user name"),
        ("https://example.com\\.example.org/a.rle", "a server's name"),
        ("https:///a.rle", "a server's name"),
        ("https://example.org:99999/a.rle", "port"),
        ("https://example.org:x/a.rle", "port"),
        (&format!("https://example.org/{}", "a".repeat(5000)), "at most 4000 characters"),
    ] {
        let said = WebAddress::parse(given).unwrap_err().to_string();
        assert!(said.contains(cause), "{said}");
    }
}

#[test]
fn a_password_or_a_token_is_not_repeated_in_an_error_or_a_command() {
    for given in ["https://me:secret@example.org/", "https://me:secret/1@example.org/", "http://example.org/?secret"] {
        let said = WebAddress::parse(given).unwrap_err().to_string();
        assert!(!said.contains("secret"), "{said}");
    }
    let argument = |text| RemotePattern::named(text).unwrap().unwrap().argument();
    assert_eq!(argument("https://example.org/a.rle?token=secret"), None);
    assert_eq!(argument("https://example.org/a.rle").unwrap(), "https://example.org/a.rle");
}

#[test]
fn a_file_name_is_decoded_but_holds_no_control_characters() {
    let name = |address| WebAddress::parse(address).unwrap().file_name();
    assert_eq!(name("https://example.org/a/my%20g%C3%BCn%1B%E2%80%AE.rle?b=c/d"), "my gün.rle");
    assert_eq!(name("https://example.org/"), "example.org");
}

#[test]
fn plain_http_is_reached_only_from_plain_http_and_only_on_this_machine() {
    let [secure, plain] = ["https://example.org/", "http://localhost/"].map(|text| WebAddress::parse(text).unwrap());
    for (target, allowed) in [
        ("https://example.com/a", [true, true]),
        ("http://127.0.0.1:81/a", [false, true]),
        ("http://example.com/a", [false, false]),
    ] {
        assert_eq!([secure.may_lead_to(target), plain.may_lead_to(target)], allowed, "{target}");
    }
}

#[test]
fn what_the_program_can_make_itself_is_never_downloaded() {
    let soup = "https://catagolue.hatsya.com/hashsoup/C1/n_GcpqZ62YqD3310086454/b3s23";
    for text in PATTERNS.iter().map(|pattern| pattern.name).chain([soup, "xq4_153", "gemini.rle"]) {
        assert_eq!(RemotePattern::named(text).unwrap(), None, "{text}");
    }
}

#[test]
fn every_entry_is_found_by_its_name_and_has_addresses_that_are_allowed() {
    for entry in gallery::all() {
        assert_eq!(RemotePattern::named(entry.name).unwrap(), Some(RemotePattern::Gallery(entry)));
        entry.files().for_each(|file| assert_eq!(WebAddress::parse(file.address).unwrap().to_string(), file.address));
    }
}
