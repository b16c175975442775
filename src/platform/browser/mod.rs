//! The platform's services inside one web worker. Their JavaScript halves are in `web/src/worker/`.

pub(crate) mod channel;
pub(crate) mod cold_storage;
pub(crate) mod download_cache;
pub(crate) mod files;
pub(crate) mod folders;
pub(crate) mod http;
pub(crate) mod parallel;
pub(crate) mod system;
pub(crate) mod threads;
