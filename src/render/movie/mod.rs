//! Moving pictures. The writers take each picture with the number of frames that it lasts.

#[cfg(any(feature = "window", feature = "cli"))]
pub(crate) mod animation;
mod ffmpeg;
pub(crate) mod video;
