//! The index `[y, x]` of a world or a simulation, which selects a cell or a rectangle.

use lifescope::{BigInt, Rect, Topology, World};
use pyo3::exceptions::{PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PySlice;

/// The start and the exclusive end of an index along one axis. Either is `None` if the slice leaves it open.
type Span = [Option<BigInt>; 2];

pub(crate) struct Selection {
    /// The index along x, and then along y.
    spans: [Span; 2],
    /// Whether both indices are integers.
    is_cell: bool,
}

impl<'py> FromPyObject<'_, 'py> for Selection {
    type Error = PyErr;

    fn extract(key: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let malformed = |_| PyTypeError::new_err("an index is a row and a column, [y, x], each an integer or a slice");
        let (rows, columns): (Bound<'py, PyAny>, Bound<'py, PyAny>) = key.extract().map_err(malformed)?;
        let span = |index: &Bound<'py, PyAny>| -> PyResult<Span> {
            if !index.is_instance_of::<PySlice>() {
                let place: BigInt = index.extract().map_err(malformed)?;
                return Ok([Some(place.clone()), Some(place + 1)]);
            }
            let part = |name| index.getattr(name)?.extract::<Option<BigInt>>();
            if part("step")?.is_some_and(|step| step != 1.into()) {
                return Err(PyValueError::new_err(
                    "a slice of a world has no step; to mirror it, use flip_x or flip_y",
                ));
            }
            Ok([part("start")?, part("stop")?])
        };
        let is_cell = !rows.is_instance_of::<PySlice>() && !columns.is_instance_of::<PySlice>();
        Ok(Self { spans: [span(&columns)?, span(&rows)?], is_cell })
    }
}

impl Selection {
    /// Returns the x and y of the selected cell, or `None` if either index is a slice.
    pub(crate) fn cell(&self) -> Option<(BigInt, BigInt)> {
        let [[x, _], [y, _]] = self.spans.clone();
        x.zip(y).filter(|_| self.is_cell)
    }

    /// Returns the selected rectangle, or `None` if it is empty. `whole` supplies the ends that are left open, and
    /// slices stop at the world's edges.
    pub(crate) fn area(
        &self,
        topology: Topology,
        whole: impl FnOnce() -> lifescope::Result<Option<Rect>>,
    ) -> lifescope::Result<Option<Rect>> {
        let is_open = self.spans.iter().flatten().any(Option::is_none);
        let whole = if is_open { whole()? } else { None };
        let [whole_x, whole_y] = match whole {
            Some(Rect { x, y, width, height, .. }) => {
                [(x, width), (y, height)].map(|(start, length)| [Some(start.clone()), Some(start + length)])
            }
            None => Default::default(),
        };
        let along = |[start, end]: Span, [first, last]: Span| {
            let (start, end) = (start.or(first)?, end.or(last)?);
            (start < end).then(|| (start.clone(), end - start))
        };
        let [across, down] = self.spans.clone();
        let Some(((x, width), (y, height))) = along(across, whole_x).zip(along(down, whole_y)) else { return Ok(None) };
        let area = Rect::try_new(x, y, width, height)?;
        if self.is_cell || topology == Topology::Unbounded {
            return Ok(Some(area));
        }
        // Filling the area and applying the topology clips it at the edges. That is cheap at any size, because a filled
        // rectangle is only a few quadtree nodes.
        Ok(World::default().filled(&area, 1)?.with_topology(topology)?.census()?.bounds)
    }
}

/// Converts the library's error about a cell beyond an edge to an `IndexError`.
pub(crate) fn index_error(error: lifescope::Error) -> PyErr {
    PyIndexError::new_err(error.to_string())
}
