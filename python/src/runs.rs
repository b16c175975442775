//! The Python iterator that `World.runs` returns.

use lifescope::{Run, Runs};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;

#[pyclass(name = "Runs", module = "lifescope")]
pub(crate) struct PyRuns(pub(crate) Runs);

#[pymethods]
impl PyRuns {
    fn __iter__(this: PyRef<'_, Self>) -> PyRef<'_, Self> {
        this
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        static CLASS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        // `list` takes every run without executing any bytecode, so Python itself would not notice Ctrl-C.
        py.check_signals()?;
        let Some(Run { x, y, length, state, .. }) = self.0.next() else { return Ok(None) };
        CLASS.import(py, "lifescope._tuples", "Run")?.call1((x, y, length, state)).map(Some)
    }
}
