//! Threads and files within one web worker. `web/src/worker/` has their other halves.

pub(crate) mod channel;
pub(crate) mod cold_storage;
pub(crate) mod files;
pub(crate) mod folders;
pub(crate) mod parallel;
pub(crate) mod system;
pub(crate) mod threads;
