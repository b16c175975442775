//! `lifescope.open` and `lifescope.parse`, which read a world from a file, a name or text.

use std::path::PathBuf;

use lifescope::format::{self, Loaded, ReadOptions};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::arguments::RuleAndTopology;
use crate::errors::warn;
use crate::work::interruptible;
use crate::world::PyWorld;

/// Open a pattern file of any format, or else a built-in pattern, an apgcode or a Catagolue seed.
///
/// `rule` and `topology` override the pattern's own. `symmetry` is the symmetry of a Catagolue seed's soup, and
/// `rule_folders` are searched for rule files.
#[pyfunction]
#[pyo3(signature = (name, *, rule=None, topology=None, symmetry=None, rule_folders=None))]
pub(crate) fn open(
    py: Python<'_>,
    name: PathBuf,
    rule: Option<String>,
    topology: Option<String>,
    symmetry: Option<String>,
    rule_folders: Option<Vec<PathBuf>>,
) -> PyResult<PyWorld> {
    load(py, RuleAndTopology { rule, topology }, rule_folders, move |mut options| {
        options.symmetry = symmetry.as_deref().map(str::parse).transpose()?;
        format::open_named(name, &options)
    })
}

/// Read the contents of a pattern file of any format, such as "bo$2bo$3o!". The options are those of `open`.
#[pyfunction]
#[pyo3(signature = (text, *, rule=None, topology=None, rule_folders=None))]
pub(crate) fn parse(
    text: &Bound<'_, PyAny>,
    rule: Option<String>,
    topology: Option<String>,
    rule_folders: Option<Vec<PathBuf>>,
) -> PyResult<PyWorld> {
    let contents: Box<dyn AsRef<[u8]> + Send> = match text.extract::<PyBackedBytes>() {
        Ok(bytes) => Box::new(bytes),
        Err(_) => Box::new(text.extract::<PyBackedStr>()?),
    };
    load(text.py(), RuleAndTopology { rule, topology }, rule_folders, move |options| {
        format::read((*contents).as_ref(), "the text", &options)
    })
}

fn load(
    py: Python<'_>,
    overrides: RuleAndTopology,
    rule_folders: Option<Vec<PathBuf>>,
    read: impl FnOnce(ReadOptions) -> lifescope::Result<Loaded> + Send + 'static,
) -> PyResult<PyWorld> {
    let Loaded { world, warnings, .. } = interruptible(py, move |_| {
        let mut options = ReadOptions::default();
        options.rule_folders = rule_folders.unwrap_or_default();
        (options.rule, options.topology) = overrides.resolve(&options.rule_folders)?;
        read(options)
    })?;
    warn(py, warnings).map(|()| world.into())
}
