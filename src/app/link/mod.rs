//! Links: a world, a generation and a view in the fragment of a URL, as in `#pattern=acorn&generation=5206`.
//!
//! `docs/browser.md` lists the fields. A link is a saved file, so they keep their meanings, and it is untrusted input.

mod read;
#[cfg(test)]
mod tests;
mod write;

pub(super) use self::read::Link;
pub(super) use self::write::LinkMaker;
