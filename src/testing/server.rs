//! A web server on this machine, for the tests of downloading. `tests/program` compiles this file too.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// A server that answers until the process ends.
pub(crate) struct Server {
    port: u16,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    /// Starts a server that calls `answer` with the path of each request, and then closes the connection.
    pub(crate) fn start(answer: impl Fn(&str, &mut TcpStream) + Send + Sync + 'static) -> Self {
        let (listener, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(answer));
        let server = Self { port: listener.local_addr().unwrap().port(), requests: Arc::default() };
        let requests = server.requests.clone();
        thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let (answer, requests) = (answer.clone(), requests.clone());
                thread::spawn(move || {
                    let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                    let Some(path) = head.first().and_then(|line| line.split(' ').nth(1)) else { return };
                    requests.lock().unwrap().push(path.into());
                    answer(path, &mut stream);
                });
            }
        });
        server
    }

    /// Starts a server that gives the same file for every path.
    pub(crate) fn with_file(contents: impl Into<Vec<u8>>) -> Self {
        let contents = contents.into();
        Self::start(move |_, stream| send_file(stream, &contents))
    }

    pub(crate) fn address(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}{path}", self.port)
    }

    /// The paths that have been requested so far.
    pub(crate) fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }
}

/// Sends a status, such as "404 Not Found", and any headers after it. Errors are ignored, because a client may hang up.
pub(crate) fn send_head(stream: &mut TcpStream, head: &str) {
    drop(write!(stream, "HTTP/1.1 {head}\r\nConnection: close\r\n\r\n"));
}

pub(crate) fn send_file(stream: &mut TcpStream, contents: &[u8]) {
    send_head(stream, &format!("200 OK\r\nContent-Length: {}", contents.len()));
    drop(stream.write_all(contents));
}

/// Sends nothing more until the client hangs up.
pub(crate) fn fall_silent(stream: &mut TcpStream) {
    drop(io::copy(stream, &mut io::sink()));
}
