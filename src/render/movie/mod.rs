//! Writers of animated GIFs and video. Each takes a series of pictures, with the number of frames that each lasts.

#[cfg(any(feature = "window", feature = "cli"))]
pub(crate) mod animation;
mod ffmpeg;
pub(crate) mod video;
