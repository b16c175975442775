//! What a web server answered. Both twins of `http` return this type.

use std::io::Read;

/// A reply whose headers have arrived, after any redirects.
pub(crate) struct HttpReply {
    pub(crate) status: u16,
    /// The address that answered, which differs from the one that was asked if there was a redirect.
    pub(crate) address: String,
    /// The length that the server announced. It is only a hint, because a browser may unpack the body on the way.
    pub(crate) length: Option<u64>,
    /// Reading fails with `TimedOut` if the server falls silent, and with another error if the reply is cut off.
    /// Dropping the reader closes the connection.
    pub(crate) body: Box<dyn Read>,
}
