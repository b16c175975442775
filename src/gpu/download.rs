//! A copy of a plane that arrives from the device in the background, in parts that are unpacked as they come.

use std::collections::VecDeque;
use std::sync::Arc;

use super::device_plane::DevicePlane;
use super::submission::Submission;
use super::transfer::Transfer;
use crate::cells::Plane;
use crate::cells::bitmap::Bitmap;
use crate::error::Result;
use crate::memory::{Budget, Lease};

pub(crate) struct Download {
    bitmap: Arc<Bitmap>,
    /// The parts that have been requested but not yet unpacked, each with the share of the memory budget that its
    /// staging buffer takes.
    requested: VecDeque<(Transfer, Arc<Submission>, Lease)>,
    unrequested: VecDeque<Transfer>,
}

impl Download {
    /// Requests the whole plane at once, so that later passes may overwrite it. That takes twice the plane's memory.
    pub(crate) fn start(plane: &DevicePlane, budget: Budget) -> Result<Self> {
        let mut download = Self::prepare(plane, budget)?;
        download.request(plane, usize::MAX, budget).map(|()| download)
    }

    /// Allocates the copy, but requests nothing. The plane must not change until its last part has been requested.
    pub(crate) fn prepare(plane: &DevicePlane, budget: Budget) -> Result<Self> {
        let bitmap = Arc::new(Bitmap::new(plane.layout.grid(), budget)?);
        Ok(Self { bitmap, requested: VecDeque::new(), unrequested: plane.transfers().collect() })
    }

    /// Requests further parts of the plane, until `most_parts` are outstanding or there are no more.
    pub(crate) fn request(&mut self, plane: &DevicePlane, most_parts: usize, budget: Budget) -> Result<()> {
        while self.requested.len() < most_parts
            && let Some(part) = self.unrequested.front().cloned()
        {
            let mut staging = budget.lease();
            staging.grow_to(part.bytes())?;
            let reading = Arc::new(part.start_reading(plane)?);
            self.requested.push_back((part, reading, staging));
            self.unrequested.pop_front();
        }
        Ok(())
    }

    /// Unpacks the oldest outstanding part, if it has arrived.
    pub(crate) fn unpack_part(&mut self) -> Result<()> {
        if let Some((part, reading, _)) = self.requested.front()
            && reading.is_done()?
        {
            part.finish_reading_rows(reading, Arc::make_mut(&mut self.bitmap))?;
            self.requested.pop_front();
        }
        Ok(())
    }

    /// Returns the submission that reads the oldest outstanding part, if there is one.
    pub(crate) fn awaited(&self) -> Option<&Arc<Submission>> {
        self.requested.front().map(|(_, reading, _)| reading)
    }

    /// Returns the copied plane, which is complete once every part has been unpacked.
    pub(crate) fn cells(&self) -> Plane {
        Plane::Bitmap(self.bitmap.clone())
    }
}
