//! The Python class `lifescope.Simulation`: a world that is stepped and edited in place.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use lifescope::{BigInt, BigUint, Options, PasteMode, Rect, Simulation, World};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::arguments::{self, Area, natural};
use crate::arrays::States;
use crate::engines;
use crate::errors::warn;
use crate::selection::{Selection, index_error};
use crate::work::interruptible;
use crate::world::PyWorld;

/// A world in an engine, which keeps what it has learnt between steps and edits.
///
/// `engine` is "auto", "gpu", "cpu", "tiles" or "hashlife". `threads` is by default one for each core, and `memory`, in
/// bytes, half of what there is. `adapter` is part of the name of a graphics adapter.
///
/// `simulation[y, x]` reads cells as `world[y, x]` does. It can also be assigned a state, or for slices an array, and
/// `del` clears it.
#[pyclass(name = "Simulation", module = "lifescope", frozen, mapping, weakref)]
pub(crate) struct PySimulation {
    /// The simulation, behind a lock so that calls from several threads take turns.
    simulation: Arc<Mutex<Simulation>>,
    /// An empty world with the simulation's rule and topology.
    empty: World,
    options: Options,
    /// The id of the process that made the simulation. Another id means that this is a copy in a forked child.
    process: u32,
}

impl PySimulation {
    /// Runs `work` on the simulation, without the GIL and so that Ctrl-C can cancel it, and then issues its warnings.
    fn with<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut Simulation, &AtomicBool) -> lifescope::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        if self.process != std::process::id() {
            return Err(PyRuntimeError::new_err(
                "a Simulation cannot be used after a fork, which leaves its threads behind; start one from a World",
            ));
        }
        let shared = self.simulation.clone();
        let outcome = interruptible(py, move |cancel| {
            let mut simulation = shared.lock().unwrap_or_else(PoisonError::into_inner);
            // A call that was interrupted while it waited for its turn must not take effect later.
            let outcome = (!cancel.load(Ordering::Relaxed)).then(|| work(&mut simulation, cancel));
            engines::note_engine(&simulation);
            Ok((outcome.transpose()?, simulation.take_warnings()))
        });
        let (outcome, warnings) = outcome?;
        warn(py, warnings)?;
        outcome.ok_or_else(|| PyRuntimeError::new_err("the call was cancelled"))
    }

    /// Returns the area that an index selects, or `None` if it is empty.
    fn selected(&self, py: Python<'_>, key: Selection) -> PyResult<Option<Rect>> {
        if let Some((x, y)) = key.cell() {
            self.empty.state(x, y).map_err(index_error)?;
        }
        let empty = self.empty.clone();
        self.with(py, move |simulation, _| {
            let has_grid = empty.topology().grid().is_some();
            key.area(empty.topology(), || if has_grid { empty.area() } else { simulation.world()?.area() })
        })
    }
}

impl Drop for PySimulation {
    fn drop(&mut self) {
        // After a fork, freeing the engine could wait for threads that are gone.
        if self.process != std::process::id() {
            std::mem::forget(self.simulation.clone());
        }
    }
}

#[pymethods]
impl PySimulation {
    #[new]
    #[pyo3(signature = (world, *, engine="auto", threads=None, memory=None, adapter=None))]
    fn new(
        world: &Bound<'_, PyWorld>,
        engine: &str,
        threads: Option<BigInt>,
        memory: Option<BigInt>,
        adapter: Option<String>,
    ) -> PyResult<Self> {
        let (py, world) = (world.py(), world.get().world.clone());
        let options = engines::options(&world, engine, threads, memory, adapter)?;
        interruptible(py, move |_| {
            let simulation = Simulation::new(&world, &options)?;
            engines::note_engine(&simulation);
            let (simulation, empty) = (Arc::new(simulation.into()), World::new(world.rule(), world.topology()));
            Ok(Self { simulation, empty, options, process: std::process::id() })
        })
    }

    /// Step this many generations. After Ctrl-C the simulation is at some whole generation on the way, and can go on.
    #[pyo3(signature = (generations=1.into()), text_signature = "($self, generations=1)")]
    fn advance(&self, py: Python<'_>, generations: BigInt) -> PyResult<()> {
        let generations = arguments::generations(generations)?;
        self.with(py, |simulation, cancel| simulation.advance_with(generations, cancel, |_| {}))
    }

    /// Step this many generations backward, like `World.retreat` but in place.
    #[pyo3(signature = (generations=1.into()), text_signature = "($self, generations=1)")]
    fn retreat(&self, py: Python<'_>, generations: BigInt) -> PyResult<()> {
        let generations = arguments::generations(generations)?;
        self.with(py, |simulation, cancel| simulation.retreat_with(generations, cancel, |_| {}))
    }

    /// The current generation, as a `World` that later steps do not change.
    #[getter]
    fn world(&self, py: Python<'_>) -> PyResult<PyWorld> {
        self.with(py, |simulation, _| simulation.world().map(PyWorld::from))
    }

    /// The name of the engine that holds the world now, which is never "auto".
    #[getter]
    fn engine(&self, py: Python<'_>) -> PyResult<String> {
        self.with(py, |simulation, _| Ok(simulation.engine().to_string()))
    }

    /// The generation counter.
    #[getter]
    fn generation(&self, py: Python<'_>) -> PyResult<BigUint> {
        self.with(py, |simulation, _| Ok(simulation.generation().clone()))
    }

    /// The number of live cells.
    #[getter]
    fn population(&self, py: Python<'_>) -> PyResult<BigUint> {
        self.with(py, |simulation, _| Ok(simulation.census()?.population))
    }

    /// The rectangle around the live cells, or None if there are none.
    #[getter]
    fn bounds(&self, py: Python<'_>) -> PyResult<Option<Area>> {
        self.with(py, |simulation, _| Ok(simulation.census()?.bounds.map(Area)))
    }

    /// Set every cell of `area` to one state, like `World.fill` but in place.
    #[pyo3(signature = (area, state=1.into()), text_signature = "($self, area, state=1)")]
    fn fill(&self, py: Python<'_>, area: Area, state: BigInt) -> PyResult<()> {
        let state = natural(state, "the state")?;
        self.with(py, move |simulation, _| simulation.fill(&area.0, state))
    }

    /// Remove the cells and obstacles in `area`, like `World.clear` but in place.
    fn clear(&self, py: Python<'_>, area: Area) -> PyResult<()> {
        self.with(py, move |simulation, _| simulation.clear(&area.0))
    }

    /// Paste `pattern`, moved by (`x`, `y`), like `World.paste` but in place.
    #[pyo3(signature = (pattern, x=BigInt::ZERO, y=BigInt::ZERO, mode="or"), text_signature = "($self, pattern, x=0, y=0, mode='or')")]
    fn paste(&self, py: Python<'_>, pattern: &PyWorld, x: BigInt, y: BigInt, mode: &str) -> PyResult<()> {
        let (cleared, mode) = pattern.paste_plan(&x, &y, arguments::paste_mode(mode)?)?;
        let (pattern, empty) = (pattern.world.clone(), self.empty.clone());
        self.with(py, move |simulation, _| {
            let Some(area) = cleared else { return simulation.paste(&pattern, x, y, mode) };
            // The pattern is first pasted into an empty world, so that one which does not fit fails before anything is
            // cleared.
            let placed = empty.pasted(&pattern, x, y, mode)?;
            simulation.clear(&area)?;
            simulation.paste(&placed, 0, 0, mode)
        })
    }

    fn __getitem__(&self, py: Python<'_>, key: Selection) -> PyResult<Py<PyAny>> {
        let (cell, area, empty) = (key.cell(), self.selected(py, key)?, self.empty.clone());
        let part = self.with(py, move |simulation, _| {
            let nothing = empty.with_generation(simulation.generation().clone());
            Ok(PyWorld::framed(area.as_ref().map_or(Ok(nothing), |area| simulation.cropped(area))?, area))
        })?;
        match cell {
            Some((x, y)) => part.world.state(x, y).map_err(index_error)?.into_py_any(py),
            None => part.into_py_any(py),
        }
    }

    fn __setitem__(&self, py: Python<'_>, key: Selection, value: &Bound<'_, PyAny>) -> PyResult<()> {
        let area = self.selected(py, key)?;
        if let Ok(state) = value.extract::<BigInt>().or_else(|_| value.extract::<bool>().map(BigInt::from)) {
            return area.map_or(Ok(()), |area| self.fill(py, Area(area), state));
        }
        let (states, empty) = (States::of(value)?, self.empty.clone());
        let shape = area.clone().map(|area| (area.height, area.width)).unwrap_or_default();
        if shape != (states.height.into(), states.width.into()) && (area.is_some() || !states.bytes.is_empty()) {
            let given = (states.height, states.width);
            return Err(PyValueError::new_err(format!("the array has the shape {given:?}, and the slice {shape:?}")));
        }
        let Some(area) = area else { return Ok(()) };
        self.with(py, move |simulation, _| {
            let given = empty.with_states(&area, &states.bytes)?;
            simulation.fill(&area, 0)?;
            simulation.paste(&given, 0, 0, PasteMode::Or)
        })
    }

    fn __delitem__(&self, py: Python<'_>, key: Selection) -> PyResult<()> {
        self.selected(py, key)?.map_or(Ok(()), |area| self.clear(py, Area(area)))
    }

    fn _repr_png_(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.world(py)?._repr_png_(py)
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let (rule, topology) = (self.empty.rule(), self.empty.topology());
        Ok(format!("<Simulation: {rule}, {topology}, generation {}, on {}>", self.generation(py)?, self.engine(py)?))
    }

    /// Return the arguments for pickling. A pickle holds the world and the options, and starts a new engine when
    /// loaded.
    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        let (Options { engine, threads, memory, adapter, .. }, keywords) = (&self.options, PyDict::new(py));
        keywords.set_item("engine", engine.to_string())?;
        keywords.set_item("threads", threads)?;
        keywords.set_item("memory", memory)?;
        keywords.set_item("adapter", adapter)?;
        ((self.world(py)?,), keywords).into_pyobject(py)
    }
}
