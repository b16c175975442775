//! The graphics device, its textures and its submissions, for the engine and the renderer alike.

#[cfg(not(browser))]
pub(crate) mod adapter;
pub(crate) mod bands;
mod device;
mod download;
mod layout;
mod options;
mod plane;
mod submission;
mod texel;
mod transfer;

pub(crate) use self::device::{Device, texture_descriptor};
#[cfg(feature = "cli")]
pub(crate) use self::device::{describe, is_software};
pub(crate) use self::download::Download;
pub(crate) use self::layout::PlaneLayout;
pub(crate) use self::options::GpuOptions;
pub(crate) use self::plane::DevicePlane;
pub(crate) use self::submission::{Recording, Submission};
pub(crate) use self::texel::TEXEL_CELLS;
pub(crate) use self::transfer::{PIECE_ALIGNMENT, Transfer};
