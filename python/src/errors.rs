//! Converts the library's errors and warnings to Python's exceptions and warnings.

use std::io;

use lifescope::{Error, ErrorKind, Remedy};
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;

pub(crate) fn exception(error: Error) -> PyErr {
    let message = error.describe(|remedy| match remedy {
        Remedy::SetGrid => "give the world a topology such as \"T256,256\"".into(),
        Remedy::RaiseMemoryLimit => "give a larger `memory` where the call takes one".into(),
        other => other.to_string(),
    });
    match error.kind() {
        ErrorKind::Invalid | ErrorKind::Unsupported | ErrorKind::TooLarge => PyValueError::new_err(message),
        ErrorKind::OutOfMemory => PyMemoryError::new_err(message),
        // PyO3 chooses the subclass of `OSError`.
        ErrorKind::Io => io::Error::new(error.io_kind().unwrap_or(io::ErrorKind::Other), message).into(),
        _ => PyRuntimeError::new_err(message),
    }
}

/// Issues each warning as a `UserWarning`, attributed to the line of Python that made the call.
pub(crate) fn warn(py: Python<'_>, warnings: Vec<String>) -> PyResult<()> {
    warnings.into_iter().try_for_each(|warning| py.import("warnings")?.call_method1("warn", (warning,)).map(drop))
}
