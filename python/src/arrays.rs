//! Converts the states of cells to and from numpy arrays.

use lifescope::{Rect, World};
use numpy::{PyArray1, PyArray2, PyArrayMethods, PyReadonlyArray2};
use pyo3::prelude::*;

use crate::work::interruptible;

/// The states of a rectangle, one byte a cell, row by row. They are a copy, so that a thread can keep them after its
/// caller has been interrupted.
pub(crate) struct States {
    pub(crate) width: u64,
    pub(crate) height: u64,
    pub(crate) bytes: Vec<u8>,
}

impl States {
    /// Copies the states out of an array. `_arrays.py` checks the array, and has numpy convert it one band at a time.
    pub(crate) fn of(array: &Bound<'_, PyAny>) -> PyResult<Self> {
        let (py, module) = (array.py(), array.py().import("lifescope._arrays")?);
        let array = module.call_method1("checked", (array,))?;
        let (height, width): (u64, u64) = array.getattr("shape")?.extract()?;
        let mut bytes = Vec::new();
        if width > 0 && height > 0 {
            // The buffer of zeros comes from the library, which refuses one that is too large and touches none of its
            // pages.
            bytes = interruptible(py, move |_| World::default().states(&Rect::try_new(0, 0, width, height)?))?;
        }
        let mut copied = 0;
        for band in module.call_method1("bands", (array,))?.try_iter()? {
            let band: PyReadonlyArray2<'_, u8> = band?.extract()?;
            let source = band.as_slice()?;
            let target = &mut bytes[copied..][..source.len()];
            copied += source.len();
            py.detach(|| target.copy_from_slice(source));
            py.check_signals()?;
        }
        Ok(Self { width, height, bytes })
    }

    /// Reads the states of an area of a world. If there is no area, the result is 0 by 0.
    pub(crate) fn read(world: &World, area: Option<Rect>) -> lifescope::Result<Self> {
        let Some(area) = area else { return Ok(Self { width: 0, height: 0, bytes: Vec::new() }) };
        let bytes = world.states(&area)?;
        let [width, height] = [area.width, area.height].map(|side| side.try_into().unwrap_or(u64::MAX));
        Ok(Self { width, height, bytes })
    }

    /// Converts the states to a numpy array, which takes over the bytes without copying them.
    pub(crate) fn into_array(self, py: Python<'_>) -> PyResult<Bound<'_, PyArray2<u8>>> {
        PyArray1::from_vec(py, self.bytes).reshape([self.height as usize, self.width as usize])
    }
}
