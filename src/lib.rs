//! Conway's Game of Life and its relatives, exact to the cell: huge dense grids on a GPU or with SIMD, and huge
//! sparse patterns with Hashlife.
//!
//! Read a [`World`] with [`format`](mod@format) or make one, then step it in a [`Simulation`]:
//!
//! ```
//! use lifescope::format::{self, ReadOptions};
//! use lifescope::{BigUint, Options, Simulation};
//!
//! let glider = format::read("bo$2bo$3o!".as_bytes(), "glider", &ReadOptions::default())?.world;
//! let mut simulation = Simulation::new(&glider, &Options::default())?;
//! simulation.advance(BigUint::from(1u32) << 100)?;
//! let bounds = simulation.census()?.bounds.expect("a glider lives for ever");
//! assert_eq!(bounds.x, (1u128 << 98).into());
//! # Ok::<(), lifescope::Error>(())
//! ```
//!
//! The default features add the `gpu` engine (`gpu`) and the window and command line (`app`).

// Some of the crate's inner interface serves only the window and the command line.
#![cfg_attr(not(feature = "app"), allow(dead_code, unused_imports))]

mod analysis;
#[cfg(feature = "app")]
mod app;
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod cli;
mod engine;
mod error;
pub mod format;
mod limits;
mod memory;
mod numbers;
mod playback;
#[cfg(feature = "gpu")]
mod render;
#[cfg(test)]
mod testing;
mod view;
mod world;

pub use num_bigint::{BigInt, BigUint};

pub use self::engine::{EngineKind, Options, Simulation};
pub use self::error::{Error, ErrorKind, Result};
pub use self::world::{Census, Grid, Metadata, Rect, Rule, Topology, World};
