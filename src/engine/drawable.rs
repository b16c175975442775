//! A finished generation that another thread can draw while the engine goes on.

#[cfg(feature = "gpu")]
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

#[cfg(feature = "gpu")]
use crate::cells::bitmap::Bitmap;
use crate::cells::tree::{Quadtree, RootSquare};
use crate::cells::{Plane, Planes, Rect};
#[cfg(feature = "gpu")]
use crate::gpu::DevicePlane;
use crate::world::Topology;

/// One plane, wherever the engine has it.
#[derive(Clone)]
pub(crate) enum Drawable {
    Host(Plane),
    #[cfg(feature = "gpu")]
    Device(Arc<DevicePlane>),
}

impl Drawable {
    /// Absent if it is on a graphics device.
    pub(crate) fn on_host(&self) -> Option<&Plane> {
        match self {
            Self::Host(layer) => Some(layer),
            #[cfg(feature = "gpu")]
            Self::Device(_) => None,
        }
    }

    /// The part of the plane that it is stored for.
    pub(crate) fn area(&self) -> Rect {
        match self {
            Self::Host(Plane::Tree(tree)) => tree.root_square().rect(),
            Self::Host(Plane::Bitmap(bitmap)) => bitmap.grid().rect(),
            Self::Host(Plane::Soup(soup)) => soup.area.rect(),
            #[cfg(feature = "gpu")]
            Self::Device(plane) => plane.layout.grid().rect(),
        }
    }

    /// What a copy of it in main memory takes.
    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Host(layer) => layer.bytes(),
            #[cfg(feature = "gpu")]
            Self::Device(plane) => Bitmap::bytes_for(plane.layout.grid()),
        }
    }
}

impl Planes<Drawable> {
    /// Absent if any is on a graphics device.
    pub(crate) fn on_host(&self) -> Option<Planes<Plane>> {
        let is_on_host = self.iter().all(|plane| plane.on_host().is_some());
        is_on_host.then(|| self.as_ref().map(|plane| plane.on_host().cloned().unwrap_or_default()))
    }

    /// The part of the plane that the state is stored for.
    pub(crate) fn state_area(&self) -> Rect {
        let trees =
            self.states().map(|plane| if let Drawable::Host(Plane::Tree(tree)) = plane { Some(&**tree) } else { None });
        let shared = trees.collect::<Option<Vec<_>>>().and_then(|trees| RootSquare::shared_by(trees).ok());
        shared.map_or_else(|| self.live.area(), |root_square| root_square.rect())
    }

    /// What is there besides the live cells: the grid, or else the obstacles and any other states.
    pub(crate) fn fixed_area(&self, topology: Topology) -> Option<Rect> {
        let bounds =
            |plane: &Drawable| if let Drawable::Host(Plane::Tree(tree)) = plane { tree.bounds() } else { None };
        topology.grid().map(|grid| grid.rect()).or_else(|| Rect::around(self.iter().skip(1).map(bounds)))
    }
}

/// Tells whoever keeps a picture of a layer how much of it is out of date.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Version {
    /// Changes when any cell may have. No two layers share one.
    pub(crate) epoch: u64,
    /// What has been edited within the epoch, in order.
    pub(crate) touched: Vec<Rect>,
}

impl Default for Version {
    fn default() -> Self {
        static EPOCHS: AtomicU64 = AtomicU64::new(0);
        Self { epoch: EPOCHS.fetch_add(1, Ordering::Relaxed), touched: Vec::new() }
    }
}

impl Version {
    pub(super) fn touch(&mut self, cells: &Quadtree) {
        const MOST: usize = 512;
        self.touched.extend(cells.bounds());
        if self.touched.len() > MOST {
            *self = Self::default();
        }
    }
}
