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

/// One plane of a generation, in main memory or on a graphics device.
#[derive(Clone)]
pub(crate) enum Drawable {
    Host(Plane),
    #[cfg(feature = "gpu")]
    Device(Arc<DevicePlane>),
}

impl Drawable {
    /// Returns the plane if it is in main memory, and `None` if it is on a graphics device.
    pub(crate) fn on_host(&self) -> Option<&Plane> {
        match self {
            Self::Host(plane) => Some(plane),
            #[cfg(feature = "gpu")]
            Self::Device(_) => None,
        }
    }

    /// The rectangle of the world that this plane's storage covers.
    pub(crate) fn area(&self) -> Rect {
        match self {
            Self::Host(Plane::Tree(tree)) => tree.root_square().rect(),
            Self::Host(Plane::Bitmap(bitmap)) => bitmap.grid().rect(),
            Self::Host(Plane::Soup(soup)) => soup.area.rect(),
            #[cfg(feature = "gpu")]
            Self::Device(plane) => plane.layout.grid().rect(),
        }
    }

    /// The bytes that a copy of the plane takes in main memory.
    pub(super) fn bytes(&self) -> u64 {
        match self {
            Self::Host(plane) => plane.bytes(),
            #[cfg(feature = "gpu")]
            Self::Device(plane) => Bitmap::bytes_for(plane.layout.grid()),
        }
    }
}

impl Planes<Drawable> {
    /// Returns the planes if they are all in main memory, and `None` if any is on a graphics device.
    pub(crate) fn on_host(&self) -> Option<Planes<Plane>> {
        let is_on_host = self.iter().all(|plane| plane.on_host().is_some());
        is_on_host.then(|| self.as_ref().map(|plane| plane.on_host().cloned().unwrap_or_default()))
    }

    /// The rectangle of the world that the storage of the state's planes covers.
    pub(crate) fn state_area(&self) -> Rect {
        let trees =
            self.states().map(|plane| if let Drawable::Host(Plane::Tree(tree)) = plane { Some(&**tree) } else { None });
        let shared = trees.collect::<Option<Vec<_>>>().and_then(|trees| RootSquare::shared_by(trees).ok());
        shared.map_or_else(|| self.live.area(), |root_square| root_square.rect())
    }

    /// The extent of the world apart from its live cells: the grid if there is one, and otherwise the rectangle around
    /// every plane but the first, that is, the obstacles and the further planes of a rule with more than two states.
    pub(crate) fn fixed_area(&self, topology: Topology) -> Option<Rect> {
        let bounds =
            |plane: &Drawable| if let Drawable::Host(Plane::Tree(tree)) = plane { tree.bounds() } else { None };
        topology.grid().map(|grid| grid.rect()).or_else(|| Rect::around(self.iter().skip(1).map(bounds)))
    }
}

/// The version of a plane, which tells whoever keeps a picture of that plane how much of the picture is out of date.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Version {
    /// A number that changes whenever any cell may have changed, as in a step. No two planes share one.
    pub(crate) epoch: u64,
    /// The rectangles that have been edited within the epoch, in order.
    pub(crate) touched: Vec<Rect>,
}

impl Default for Version {
    fn default() -> Self {
        static EPOCHS: AtomicU64 = AtomicU64::new(0);
        Self { epoch: EPOCHS.fetch_add(1, Ordering::Relaxed), touched: Vec::new() }
    }
}

impl Version {
    /// Records that the area around `cells` has been edited. If the list of edited areas grows too long, it is emptied
    /// and a new epoch begins, which marks the whole plane as changed.
    pub(super) fn touch(&mut self, cells: &Quadtree) {
        const MOST: usize = 512;
        self.touched.extend(cells.bounds());
        if self.touched.len() > MOST {
            *self = Self::default();
        }
    }
}
