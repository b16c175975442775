//! A copy of a generation, which comes from a graphics device in the background while the run goes on.

use super::drawable::Drawable;
use super::wait::Polled;
use crate::cells::{Plane, Planes};
use crate::error::Result;
#[cfg(feature = "gpu")]
use crate::gpu::Download;
use crate::memory::Budget;
use crate::world::World;

enum PendingPlane {
    Ready(Plane),
    #[cfg(feature = "gpu")]
    Arriving(Download),
}

pub(crate) struct PendingWorld {
    /// The world without its cells: the rule, the topology, the generation count and the metadata.
    empty: World,
    cells: Planes<PendingPlane>,
}

impl PendingWorld {
    #[cfg_attr(not(feature = "gpu"), expect(unused_variables, reason = "only a download takes memory"))]
    pub(super) fn start(empty: World, cells: Planes<Drawable>, budget: Budget) -> Result<Self> {
        let cells = cells.try_map(|plane| match plane {
            Drawable::Host(plane) => Ok(PendingPlane::Ready(plane)),
            #[cfg(feature = "gpu")]
            Drawable::Device(plane) => Download::start(&plane, budget).map(PendingPlane::Arriving),
        })?;
        Ok(Self { empty, cells })
    }

    /// Unpacks a little more of each plane that is arriving from the device. Returns the world once every plane is
    /// complete, and is pending until then.
    pub(crate) fn poll(&mut self) -> Result<Polled<World>> {
        let polled = self.cells.as_mut().try_map(|plane| match plane {
            PendingPlane::Ready(plane) => Ok(Polled::Ready(plane.clone())),
            #[cfg(feature = "gpu")]
            PendingPlane::Arriving(download) => Polled::from_download(download),
        })?;
        let mut blocked_by = None;
        let planes = polled.map(|plane| match plane {
            Polled::Ready(plane) => plane,
            Polled::Pending(blocker) => {
                blocked_by = Some(blocker);
                Plane::default()
            }
        });
        match blocked_by {
            Some(blocker) => Ok(Polled::Pending(blocker)),
            None => self.empty.with_planes(&planes, Budget::UNLIMITED).map(Polled::Ready),
        }
    }
}
