//! Converts Python arguments to the library's types, with a `ValueError` for a value that is out of range.

use std::path::PathBuf;

use lifescope::{BigInt, BigUint, PasteMode, Rect, Rule, Topology, Turn, format};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;

use crate::errors::exception;

/// A rectangle that Python passes as any sequence `(x, y, width, height)`, and gets back as a `lifescope.Rect`.
pub(crate) struct Area(pub(crate) Rect);

impl FromPyObject<'_, '_> for Area {
    type Error = PyErr;

    fn extract(value: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let malformed = |_| PyTypeError::new_err("an area is four integers: (x, y, width, height)");
        let [x, y, width, height]: [BigInt; 4] = value.extract().map_err(malformed)?;
        Rect::try_new(x, y, width, height).map(Self).map_err(exception)
    }
}

impl<'py> IntoPyObject<'py> for Area {
    type Target = PyAny;
    type Output = Bound<'py, PyAny>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let Rect { x, y, width, height, .. } = self.0;
        py.import("lifescope._tuples")?.call_method1("Rect", (x, y, width, height))
    }
}

/// Converts an integer to the unsigned type `T`. The error names the argument as `what`.
pub(crate) fn natural<T: TryFrom<BigInt>>(number: BigInt, what: &str) -> PyResult<T> {
    let fault = if number < BigInt::ZERO { "cannot be negative" } else { "is too large" };
    number.try_into().map_err(|_| PyValueError::new_err(format!("{what} {fault}")))
}

pub(crate) fn generations(number: BigInt) -> PyResult<BigUint> {
    natural(number, "the number of generations")
}

/// The `rule` and `topology` arguments. The rule may have a topology after a colon, which `topology` overrides.
pub(crate) struct RuleAndTopology {
    pub(crate) rule: Option<String>,
    pub(crate) topology: Option<String>,
}

impl RuleAndTopology {
    /// Parses both arguments. This may read and compile a rule file, from `folders` or from the current folder.
    pub(crate) fn resolve(&self, folders: &[PathBuf]) -> lifescope::Result<(Option<Rule>, Option<Topology>)> {
        let folders = [folders, &[".".into()]].concat();
        let (rule, suffix) = self.rule.as_deref().map(|text| format::parse_rule(text, &folders)).transpose()?.unzip();
        Ok((rule, self.topology.as_deref().map(topology).transpose()?.or(suffix.flatten())))
    }
}

/// The name of the unbounded plane in Python, where every other topology is named by Golly's suffix.
const PLANE: &str = "plane";

pub(crate) fn topology(text: &str) -> lifescope::Result<Topology> {
    if text == PLANE { Ok(Topology::Unbounded) } else { text.parse() }
}

pub(crate) fn topology_text(topology: Topology) -> String {
    topology.suffix().strip_prefix(':').unwrap_or(PLANE).into()
}

/// Looks `name` up among `choices`. The error names the argument as `what`, and lists the choices.
pub(crate) fn choice<T: Copy>(what: &str, name: &str, choices: &[(&str, T)]) -> PyResult<T> {
    choices.iter().find(|(known, _)| *known == name).map(|&(_, value)| value).ok_or_else(|| {
        let names: Vec<_> = choices.iter().map(|(known, _)| *known).collect();
        PyValueError::new_err(format!("{what} {name:?}: expected one of {}", names.join(", ")))
    })
}

pub(crate) fn paste_mode(name: &str) -> PyResult<PasteMode> {
    choice("mode", name, &[("or", PasteMode::Or), ("copy", PasteMode::Copy), ("xor", PasteMode::Xor)])
}

/// Returns the transformations that make this many quarter turns anticlockwise, which is how numpy counts them.
pub(crate) fn quarter_turns(count: i64) -> &'static [Turn] {
    match count.rem_euclid(4) {
        0 => &[],
        1 => &[Turn::Anticlockwise],
        2 => &[Turn::LeftToRight, Turn::TopToBottom],
        _ => &[Turn::Clockwise],
    }
}
