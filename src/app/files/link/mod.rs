//! Links: a world, a generation and a view in the fragment of a URL, as in `#pattern=acorn&generation=5206`.
//!
//! `docs/browser.md` lists the fields. Users keep links as they keep files, so a field never changes its meaning, and a
//! link is untrusted input.

#[cfg(browser)]
mod address;
mod read;
#[cfg(test)]
mod tests;
mod write;

#[cfg(browser)]
pub(crate) use self::address::WorldAddress;
pub(crate) use self::read::Link;
#[cfg(browser)]
pub(crate) use self::write::recipe_fields;
pub(crate) use self::write::{LinkMaker, named_fields};
