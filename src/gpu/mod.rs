//! The graphics device, its textures and its submissions, for the engine and the renderer alike.
//!
//! The WGSL is in `shaders/`. Only its constants, the structs that it shares with Rust, the rule's circuit and the
//! lines that repeat for each plane or row are generated.

#[cfg(not(browser))]
pub(crate) mod adapter;
pub(crate) mod bands;
#[cfg(browser)]
mod browser;
mod device;
mod device_plane;
mod download;
mod errors;
mod options;
mod outcomes;
mod pipeline_cache;
pub(crate) mod pipelines;
mod plane_layout;
mod replacement;
#[cfg(not(browser))]
mod shared_device;
mod submission;
mod texel;
mod transfer;

pub(crate) use self::device::{Device, describe, hide_guarded_panics, is_software, only_draws, texture_descriptor};

pub(crate) use self::download::Download;

pub(crate) use self::device_plane::DevicePlane;
pub(crate) use self::options::GpuOptions;
pub(crate) use self::outcomes::TrialOutcomes;
pub(crate) use self::plane_layout::PlaneLayout;
pub(crate) use self::submission::{BoundDispatch, Recording, Submission, Workgroups};
pub(crate) use self::texel::TEXEL_CELLS;
pub(crate) use self::transfer::{PIECE_ALIGNMENT, Transfer};
