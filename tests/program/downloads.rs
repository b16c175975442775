//! Tests of web addresses and the gallery's names on the command line. Every server is one that the test starts on
//! this machine.

#[expect(dead_code, reason = "the library's tests use the rest of it")]
#[path = "../../src/testing/server.rs"]
mod server;

use std::fs;
use std::path::Path;
use std::process::Command;

use tempfile::tempdir;

use self::server::{Server, send_head};
use crate::{assert_fails, json, lifescope, succeed, text};

const GLIDER: &str = "x = 3, y = 3, rule = B3/S23\nbo$2bo$3o!\n";

/// Prepares to run the program with `proxy` as its only proxy, or with none.
fn with_proxy(folder: &Path, args: &str, proxy: Option<&Server>) -> Command {
    let mut command = lifescope(folder, args);
    for name in ["ALL_PROXY", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY"] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    command.envs(proxy.map(|proxy| ("HTTPS_PROXY", proxy.address(""))));
    command
}

fn refusing_proxy() -> Server {
    Server::start(|_, stream| send_head(stream, "403 Forbidden"))
}

#[test]
fn every_command_takes_an_address() {
    let (folder, server) = (tempdir().unwrap(), Server::with_file(GLIDER));
    let (folder, address) = (folder.path(), server.address("/a.rle"));
    assert_eq!(json(folder, &format!("run {address} -n 4 --rule HighLife"))["rule"], "B36/S23");
    assert_eq!(json(folder, &format!("identify {address}")), json(folder, "identify glider"));
    assert!(text(&succeed(folder, &format!("census -i {address}")).stdout).contains("xq4_153"));
    assert!(succeed(folder, &format!("render {address} --size 40x30 -o a.png")).stderr.is_empty());
    assert_eq!(json(folder, &format!("run --grid 9x9 --obstacles {address} -n 0"))["obstacles"], "5");
    succeed(folder, &format!("run {address} --grid 9x9 --soup 0.1 --seeds 0..3 -n 1"));
    assert_eq!(server.requests().len(), 6);
}

#[test]
fn a_failed_download_is_an_error_with_its_cause() {
    let (folder, server) = (tempdir().unwrap(), Server::start(|_, stream| send_head(stream, "404 Not Found")));
    for command in ["run -n 1", ""] {
        let args = format!("{command} {}", server.address("/a.rle"));
        assert_fails(&mut lifescope(folder.path(), &args), 1, "the server has no such file (HTTP 404)");
    }
    assert_fails(&mut lifescope(folder.path(), &server.address("/#pattern=acorn")), 1, "this is a link to a world");
    assert_eq!(server.requests(), ["/a.rle"; 2]);
}

#[test]
fn the_gallery_is_listed_and_suggested_and_a_file_of_the_same_name_wins() {
    let (folder, proxy) = (tempdir().unwrap(), refusing_proxy());
    let command = |args| with_proxy(folder.path(), args, Some(&proxy));
    assert!(text(&command("patterns").output().unwrap().stdout).contains("\n  gemini "));
    assert_fails(&mut command("run gemeni -n 0"), 1, "did you mean gemini?");
    assert_fails(&mut command("run turing -n 0"), 1, "did you mean turing-machine?");
    fs::write(folder.path().join("gemini"), GLIDER).unwrap();
    assert!(text(&command("run gemini -n 0 --json").output().unwrap().stdout).contains(r#""population":"5""#));
    assert!(proxy.requests().is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_folder_does_not_hide_the_download_of_the_same_name() {
    let (folder, server) = (tempdir().unwrap(), Server::with_file(GLIDER));
    // An address stands in for a gallery's name, whose server is not on this machine.
    let name = server.address("/gemini");
    fs::create_dir_all(folder.path().join(&name)).unwrap();
    assert_eq!(json(folder.path(), &format!("run {name} -n 0"))["population"], "5");
}

#[test]
fn a_rule_for_an_address_may_be_in_the_current_folder() {
    const RULE: &str = "@RULE Mine\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n100000\n";
    let (folder, server) = (tempdir().unwrap(), Server::with_file(GLIDER));
    fs::write(folder.path().join("Mine.rule"), RULE).unwrap();
    assert_eq!(json(folder.path(), &format!("run {} --rule Mine -n 0", server.address("/a.rle")))["rule"], "Mine");
}

#[test]
fn https_goes_through_the_proxy_that_the_environment_names() {
    let (folder, proxy, server) = (tempdir().unwrap(), refusing_proxy(), Server::with_file(GLIDER));
    let command = |address: &str| with_proxy(folder.path(), &format!("run {address} -n 0"), Some(&proxy));
    let secure = server.address("").replace("http:", "https:");
    assert_fails(&mut command(&secure), 1, "the proxy did not connect");
    assert!(command(&server.address("/a.rle")).output().unwrap().status.success());
    assert_eq!(proxy.requests(), [secure.trim_start_matches("https://")]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_shows_the_progress() {
    let (folder, server) = (tempdir().unwrap(), Server::with_file(GLIDER));
    let script = format!("TERM=xterm script -qec \"'$0' run {} -n 0\" /dev/null", server.address("/a.rle"));
    let shown = text(&crate::shell(folder.path(), &script).output().unwrap().stdout);
    assert!(shown.contains("downloading a.rle"), "{shown}");
}

#[cfg(target_os = "linux")]
#[test]
fn https_needs_a_trusted_certificate_and_is_never_left_for_http() {
    use std::io::{BufRead, BufReader};
    use std::process::{Child, Stdio};

    struct KillOnDrop(Child);
    impl Drop for KillOnDrop {
        fn drop(&mut self) {
            drop(self.0.kill().and_then(|()| self.0.wait()));
        }
    }

    let (folder, plain) = (tempdir().unwrap(), Server::with_file(GLIDER));
    let openssl = |args: &str| {
        let mut command = Command::new("openssl");
        command.current_dir(&folder).args(args.split(' ')).stdout(Stdio::piped()).stderr(Stdio::null());
        command
    };
    let key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem";
    let subject = "-subj /CN=test -addext subjectAltName=IP:127.0.0.1";
    assert!(openssl(&format!("req -x509 {key} {subject} -out cert.pem")).status().unwrap().success());
    // With -HTTP, the server sends each file as a whole reply, headers and all.
    let whole = format!("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{GLIDER}", GLIDER.len());
    let moved = format!("HTTP/1.1 302 Found\r\nContent-Length: 0\r\nLocation: {}\r\n\r\n", plain.address("/a.rle"));
    fs::write(folder.path().join("a.rle"), whole).unwrap();
    fs::write(folder.path().join("moved.rle"), moved).unwrap();
    let mut server =
        KillOnDrop(openssl("s_server -HTTP -accept 127.0.0.1:0 -cert cert.pem -key key.pem").spawn().unwrap());
    let mut lines = BufReader::new(server.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    let host = lines.find_map(|line| Some(line.strip_prefix("ACCEPT ")?.to_owned())).unwrap();

    let command = |name: &str| with_proxy(folder.path(), &format!("run https://{host}/{name} -n 0 --json"), None);
    assert_fails(&mut command("a.rle"), 1, "a secure connection could not be made");
    let output = command("a.rle").env("SSL_CERT_FILE", "cert.pem").output().unwrap();
    assert!(text(&output.stdout).contains(r#""population":"5""#), "{}", text(&output.stderr));
    assert_fails(command("moved.rle").env("SSL_CERT_FILE", "cert.pem"), 1, "redirects to an address that is not https");
    assert!(plain.requests().is_empty());
}

#[test]
fn a_typed_rule_of_gollys_is_downloaded_but_a_patterns_rule_is_not() {
    let (folder, proxy) = (tempdir().unwrap(), refusing_proxy());
    let command = |args| with_proxy(folder.path(), args, Some(&proxy));
    fs::write(folder.path().join("a.rle"), "x = 1, y = 1, rule = TriRep\nB!").unwrap();
    let found = command("run a.rle -n 0 --json").output().unwrap();
    if found.status.success() {
        // An installed Golly 5 has the rule, so there is nothing to download.
        assert!(text(&found.stdout).contains("TriRep") && proxy.requests().is_empty());
        return;
    }
    assert!(text(&found.stderr).contains("add --rule TriRep once") && proxy.requests().is_empty());
    assert_fails(&mut command("run a.rle -n 0 --rule trirep"), 1, "cannot download TriRep.rule");
    assert_eq!(proxy.requests().len(), 1);
}
