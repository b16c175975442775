//! Converts a world to plain values for `pickle`, and back.
//!
//! A pickle is a call of `lifescope._lifescope._restore_world` with a version and that version's values. Pickles that a
//! release has made must open in every later release, so any change to the values needs a new version beside the old.

use lifescope::format::{self, Format, ReadOptions};
use lifescope::{BigUint, Metadata, World};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyBytes, PyTuple};

use crate::arguments::{self, Area};
use crate::work::interruptible;

const VERSION: u32 = 1;

/// The values of a version 1 pickle, in order: a macrocell file of the cells, the obstacles and the rule; the rule's
/// name; the topology; the generation; the name, author and comments, which are kept apart because a file would tidy
/// them; and the area that was sliced or given as an array.
type FirstVersion = (PyBackedBytes, String, String, BigUint, Option<String>, Option<String>, Vec<String>, Option<Area>);

/// Returns the result of a world's `__reduce__`: the function that restores it, and that function's arguments.
pub(crate) fn reduced<'py>(py: Python<'py>, world: &World, frame: Option<Area>) -> PyResult<Bound<'py, PyTuple>> {
    let bare = world.clone().with_metadata(Metadata::default()).with_generation(BigUint::ZERO);
    let file = interruptible(py, move |_| {
        let mut file = Vec::new();
        format::write(&bare, Format::Macrocell, &mut file).map(|_| file)
    })?;
    let (rule, topology) = (world.rule().to_string(), arguments::topology_text(world.topology()));
    let Metadata { name, author, comments, .. } = world.metadata();
    let frame = frame.map(|Area(area)| (area.x, area.y, area.width, area.height));
    let values = (PyBytes::new(py, &file), rule, topology, world.generation(), name, author, comments, frame);
    (py.import("lifescope._lifescope")?.getattr("_restore_world")?, (VERSION, values)).into_pyobject(py)
}

/// Rebuilds a world and its frame from the values in a pickle.
pub(crate) fn restored(version: u32, values: &Bound<'_, PyAny>) -> PyResult<(World, Option<Area>)> {
    if version != VERSION {
        return Err(PyValueError::new_err("this world was pickled by a later release of lifescope"));
    }
    let (file, rule, topology, generation, name, author, comments, frame): FirstVersion = values.extract()?;
    let world = interruptible(values.py(), move |_| {
        let mut options = ReadOptions::default();
        options.topology = Some(arguments::topology(&topology)?);
        // An Investigator rule is given explicitly, because a file whose only special cells are obstacles would be read
        // as a two-state world.
        options.rule = rule.ends_with("Investigator").then(|| rule.parse().ok()).flatten();
        Ok(format::read(&*file, "the pickle", &options)?.world)
    })?;
    let mut metadata = Metadata::default();
    (metadata.name, metadata.author, metadata.comments) = (name, author, comments);
    Ok((world.with_generation(generation).with_metadata(metadata), frame))
}
