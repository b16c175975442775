//! A copy of a plane that arrives in the background.
//!
//! All of it is asked for at once, so later passes may overwrite the plane. Its parts are unpacked as they come.

use std::collections::VecDeque;
use std::sync::Arc;

use super::plane::DevicePlane;
use super::submission::Submission;
use super::transfer::Transfer;
use crate::cells::Plane;
use crate::cells::bitmap::Bitmap;
use crate::error::Result;
use crate::memory::{Budget, Lease};

pub(crate) struct Download {
    bitmap: Arc<Bitmap>,
    parts: VecDeque<(Transfer, Submission, Lease)>,
}

impl Download {
    pub(crate) fn start(plane: &DevicePlane, budget: Budget) -> Result<Self> {
        let bitmap = Arc::new(Bitmap::new(plane.layout.grid(), budget)?);
        let start = |part: Transfer| {
            let mut staging = budget.lease();
            staging.grow_to(part.bytes())?;
            part.start_reading(plane).map(|reading| (part, reading, staging))
        };
        Ok(Self { bitmap, parts: plane.transfers().map(start).collect::<Result<_>>()? })
    }

    /// Unpacks at most one part, and gives the cells once they are all there.
    pub(crate) fn poll(&mut self) -> Result<Option<Plane>> {
        if let Some((part, reading, _)) = self.parts.front()
            && reading.is_done()?
        {
            part.finish_reading_rows(reading, Arc::make_mut(&mut self.bitmap))?;
            self.parts.pop_front();
        }
        Ok(self.parts.is_empty().then(|| Plane::Bitmap(self.bitmap.clone())))
    }
}
