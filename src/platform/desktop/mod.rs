//! The platform's services on Linux, macOS and Windows.

pub(crate) mod cold_storage;
#[cfg(all(windows, feature = "window"))]
pub(crate) mod console;
pub(crate) mod download_cache;
pub(crate) mod files;
pub(crate) mod folders;
#[cfg(any(feature = "cli", feature = "window"))]
pub(crate) mod http;
pub(crate) mod parallel;
#[cfg(feature = "cli")]
pub(crate) mod signals;
pub(crate) mod system;
pub(crate) mod threads;

pub(crate) use std::sync::mpsc as channel;
