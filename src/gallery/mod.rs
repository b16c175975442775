//! The gallery: famous patterns that are too large to build in, or are not ours to ship.
//!
//! The program holds only a description of each, with the address and the hash of its file. `entry` has the types, and
//! `entries` has the list. A [`RemotePattern`] is an entry or a web address, and a [`Fetcher`] gets its files. It also
//! gets those of a [`RemoteRule`], which is one of the rules that Golly comes with.

mod address;
mod download;
mod entries;
mod entry;
mod fetcher;
mod remote;
mod remote_rule;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use self::address::WebAddress;
pub(crate) use self::download::{DownloadProgress, FetchControl};
pub(crate) use self::entries::{all, groups, named};
pub(crate) use self::entry::GalleryEntry;
#[cfg(test)]
pub(crate) use self::entry::GalleryFile;
pub(crate) use self::fetcher::Fetcher;
pub(crate) use self::remote::RemotePattern;
pub(crate) use self::remote_rule::RemoteRule;
