//! Tests of downloading from servers that behave well and badly.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::{Attempt, GLIDER, online};
use crate::error::ErrorKind;
use crate::format::ReadOptions;
use crate::gallery::download::{DownloadRequest, ExpectedLength};
use crate::gallery::{DownloadProgress, FetchControl, Fetcher, RemotePattern, WebAddress};
use crate::memory::Budget;
use crate::testing::server::{Server, fall_silent, send_file, send_head};

fn pattern_at(address: &str) -> RemotePattern {
    RemotePattern::Address(WebAddress::parse(address).unwrap())
}

fn download(server: &Server, path: &str) -> Attempt {
    Attempt::of(&pattern_at(&server.address(path)), &online())
}

/// A server whose reply has no stated length, and never ends.
fn endless_server() -> Server {
    Server::start(|_, stream| {
        send_head(stream, "200 OK");
        while stream.write_all(&[b'\n'; 4096]).is_ok() {}
    })
}

#[test]
fn an_address_is_downloaded_each_time_with_progress() {
    let (server, folder) = (Server::with_file(GLIDER), tempfile::tempdir().unwrap());
    let fetcher = Fetcher { cache: Some(folder.path().into()), ..online() };
    let [attempt, _] = [(); 2].map(|()| Attempt::of(&pattern_at(&server.address("/a b.rle")), &fetcher));
    attempt.assert_is_glider();
    let whole = DownloadProgress { received: GLIDER.len() as u64, length: Some(GLIDER.len() as u64) };
    assert_eq!(attempt.reports[0], Some(DownloadProgress { received: 0, length: None }));
    assert!(attempt.reports.ends_with(&[Some(whole), None]));
    assert_eq!(server.requests(), ["/a%20b.rle"; 2]);
}

#[test]
fn redirects_are_followed_but_not_for_ever() {
    let server = Server::start(|path, stream| match path {
        "/old/a.rle" => send_head(stream, "301 Moved\r\nLocation: b.rle"),
        "/old/b.rle" => send_head(stream, "307 Moved\r\nLocation: /new.rle"),
        "/new.rle" => send_file(stream, GLIDER),
        _ => send_head(stream, "302 Moved\r\nLocation: /loop"),
    });
    download(&server, "/old/a.rle").assert_is_glider();
    download(&server, "/loop").assert_fails("redirects too many times");
}

#[test]
fn a_reply_that_is_no_pattern_is_refused_with_its_cause() {
    let server = Server::start(|path, stream| match path {
        "/page" => send_file(stream, b"\xef\xbb\xbf\n<!DOCTYPE html>\n<p>x = 3, y = 3\nbo$2bo$3o!"),
        "/garbled" => drop(stream.write_all(b"\x1b[2J hello\r\n\r\n")),
        "/nothing" => {}
        status => send_head(stream, &format!("{} Status", &status[1..])),
    });
    for (path, cause) in [
        ("/page", "this is a web page"),
        ("/garbled", "cannot be understood"),
        ("/nothing", "hung up"),
        ("/404", "cannot download 404 from 127.0.0.1:"),
        ("/410", "has no such file"),
        ("/403", "refuses"),
        ("/503", "try again later (HTTP 503)"),
        ("/206", "did not send a file"),
    ] {
        download(&server, path).assert_fails(cause);
    }
}

#[test]
fn a_reply_that_is_cut_off_is_not_read_as_a_smaller_pattern() {
    let server = Server::start(|path, stream| {
        let (framing, body) = match path {
            "/chunked" => ("Transfer-Encoding: chunked", "4\r\nOOO\n\r\n"),
            _ => ("Content-Length: 8", "OOO\n"),
        };
        send_head(stream, &format!("200 OK\r\n{framing}"));
        stream.write_all(body.as_bytes()).unwrap();
    });
    ["/chunked", "/counted"].into_iter().for_each(|path| download(&server, path).assert_fails("cut off after 4 B"));
}

#[test]
fn a_silent_server_is_given_up_on_at_any_stage() {
    let server = Server::start(|path, stream| {
        if path == "/body" {
            send_head(stream, "200 OK\r\nContent-Length: 100");
        }
        fall_silent(stream);
    });
    let fetcher = Fetcher { patience: Some(Duration::from_millis(200)), ..online() };
    // This listener accepts no connection, so it never answers the greeting that starts a secure one.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let secure = format!("https://{}/", listener.local_addr().unwrap());
    for address in [server.address("/head"), server.address("/body"), secure] {
        let attempt = Attempt::of(&pattern_at(&address), &fetcher);
        attempt.assert_fails("sent nothing for 0.2 seconds");
        assert_eq!(attempt.reports.last(), Some(&None));
    }
}

#[test]
fn a_server_that_cannot_be_reached_is_named() {
    // The near end of an open connection is a port that nothing listens on, and that no other test can take.
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let connection = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let host = connection.local_addr().unwrap();
    Attempt::of(&pattern_at(&format!("http://{host}/a.rle")), &online())
        .assert_fails(&format!("cannot download a.rle from {host}: the server cannot be reached"));
}

#[test]
fn an_oversized_reply_is_refused_whether_or_not_it_says_so() {
    let honest = Server::start(|_, stream| {
        send_head(stream, "200 OK\r\nContent-Length: 99999999999");
        fall_silent(stream);
    });
    download(&honest, "/").assert_fails("the limit for a download is 256 MiB");

    let address = &WebAddress::parse(&endless_server().address("/")).unwrap();
    let control = FetchControl { cancel: &AtomicBool::new(false), report: &|_| {} };
    let failure = |most_bytes, budget| {
        let request =
            DownloadRequest { address, length: ExpectedLength::AtMost(most_bytes), patience: Fetcher::PATIENCE };
        request.send(budget, control).err().unwrap().kind()
    };
    assert_eq!(failure(1 << 20, Budget::default()), ErrorKind::TooLarge);
    assert_eq!(failure(u64::MAX, Budget::new(1 << 20)), ErrorKind::OutOfMemory);
}

#[test]
fn a_download_stops_when_it_is_cancelled() {
    let cancel = &AtomicBool::new(false);
    let report = |progress: Option<DownloadProgress>| {
        cancel.fetch_or(progress.is_some_and(|progress| progress.received > 0), Ordering::Relaxed);
    };
    let (pattern, control) = (pattern_at(&endless_server().address("/")), FetchControl { cancel, report: &report });
    let outcome = pattern.read(&online(), &ReadOptions::default(), Budget::default(), control);
    assert_eq!(outcome.unwrap_err().kind(), ErrorKind::Cancelled);
}
