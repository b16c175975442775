//! Asks a web server for a file, with the system's trusted roots and the proxy that the environment names.

use std::io::{self, Read};
use std::time::Duration;

use ureq::tls::{RootCerts, TlsConfig, TlsProvider};
use ureq::{Agent, Proxy, ResponseExt};

use crate::platform::http_reply::HttpReply;

/// Sends a request, and waits for the reply's headers. Any one wait fails with `TimedOut` after `patience`, but a slow
/// download may take as long as it needs.
pub(crate) fn get(address: &str, patience: Duration) -> io::Result<HttpReply> {
    let (is_secure, patience) = (address.starts_with("https:"), Some(patience));
    let tls = TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .https_only(is_secure)
        // A plain address is always on this machine, which a proxy could not reach.
        .proxy(Proxy::try_from_env().filter(|_| is_secure))
        .user_agent(concat!("lifescope/", env!("CARGO_PKG_VERSION")))
        .http_status_as_error(false)
        .timeout_resolve(patience)
        .timeout_connect(patience)
        .timeout_per_write(patience)
        .timeout_per_read(patience);
    let response = config.build().new_agent().get(address).call().map_err(in_plain_words)?;
    Ok(HttpReply {
        status: response.status().as_u16(),
        address: response.get_uri().to_string(),
        length: response.body().content_length(),
        body: Box::new(ReplyBody(response.into_body().into_reader())),
    })
}

/// A reply's body, whose errors are put in the terms that [`HttpReply`] promises.
struct ReplyBody(ureq::BodyReader<'static>);

impl Read for ReplyBody {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.read(bytes).map_err(|error| in_plain_words(error.into()))
    }
}

fn in_plain_words(error: ureq::Error) -> io::Error {
    use ureq::Error::*;
    io::Error::other(match error {
        Timeout(_) => return io::ErrorKind::TimedOut.into(),
        Io(error) if error.kind() == io::ErrorKind::TimedOut => return error,
        Io(error) if error.kind() == io::ErrorKind::UnexpectedEof => "the server hung up without an answer".into(),
        Io(_) | HostNotFound | ConnectionFailed => {
            format!("the server cannot be reached ({}); check the address and the network", error.into_io())
        }
        TooManyRedirects => "the server redirects too many times".into(),
        RequireHttpsOnly(_) => "the server redirects to an address that is not https".into(),
        NativeTls(error) => format!("a secure connection could not be made ({error})"),
        ConnectProxyFailed(cause) => format!("the proxy did not connect to the server ({})", cause.escape_debug()),
        other => format!("the server's answer cannot be understood ({})", other.to_string().escape_debug()),
    })
}
