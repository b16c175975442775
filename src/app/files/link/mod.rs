//! Links: a world, a generation and a view in the fragment of a URL, as in `#pattern=acorn&generation=5206`.
//!
//! `docs/browser.md` lists the fields. Users keep links as they keep files, so a field never changes its meaning, and a
//! link is untrusted input.
//!
//! ```text
//! text --repair.rs, check.rs--> fields.rs --read.rs, presentation.rs--> a world, and how to show it
//! a world --recipe.rs, write.rs--> fields.rs --check.rs--> text
//! ```

#[cfg(browser)]
mod address;
mod check;
mod fields;
mod presentation;
mod read;
mod recipe;
mod repair;
#[cfg(test)]
mod tests;
mod write;

#[cfg(browser)]
pub(crate) use self::address::WorldAddress;
pub(crate) use self::presentation::Presentation;
pub(crate) use self::read::Link;
pub(crate) use self::recipe::LinkRecipe;
pub(crate) use self::write::{LinkMaker, length_warning};
