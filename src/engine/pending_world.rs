//! A copy of a generation, which comes from a graphics device in the background while the run goes on.

use super::drawable::Drawable;
use crate::cells::{Plane, Planes};
use crate::error::Result;
#[cfg(feature = "gpu")]
use crate::gpu::Download;
use crate::memory::Budget;
use crate::world::World;

enum PendingLayer {
    Ready(Plane),
    #[cfg(feature = "gpu")]
    Arriving(Download),
}

pub(crate) struct PendingWorld {
    /// All but the cells.
    empty: World,
    cells: Planes<PendingLayer>,
}

impl PendingWorld {
    #[cfg_attr(not(feature = "gpu"), expect(unused_variables, reason = "only a download takes memory"))]
    pub(super) fn start(empty: World, cells: Planes<Drawable>, budget: Budget) -> Result<Self> {
        let cells = cells.try_map(|plane| match plane {
            Drawable::Host(layer) => Ok(PendingLayer::Ready(layer)),
            #[cfg(feature = "gpu")]
            Drawable::Device(plane) => Download::start(&plane, budget).map(PendingLayer::Arriving),
        })?;
        Ok(Self { empty, cells })
    }

    /// Does a little of the copying, and gives the world once it is whole.
    pub(crate) fn poll(&mut self) -> Result<Option<World>> {
        let layers = self.cells.as_mut().try_map(|layer| match layer {
            PendingLayer::Ready(layer) => Ok(Some(layer.clone())),
            #[cfg(feature = "gpu")]
            PendingLayer::Arriving(download) => download.poll(),
        })?;
        let is_whole = layers.iter().all(Option::is_some);
        is_whole.then(|| self.empty.with_planes(&layers.map(Option::unwrap_or_default), Budget::UNLIMITED)).transpose()
    }
}
