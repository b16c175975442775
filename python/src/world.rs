//! The Python class `lifescope.World`: one immutable generation.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use lifescope::format::{self, Format};
use lifescope::{
    BigInt, BigUint, Census, Grid, Options, PasteMode, Rect, RenderOptions, Simulation, Topology, Turn, World,
};
use numpy::{PyArray1, PyArray2, PyArray3, PyArrayMethods};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::analysis::Analysis;
use crate::arguments::{self, Area, RuleAndTopology, natural};
use crate::arrays::States;
use crate::errors::{exception, warn};
use crate::runs::PyRuns;
use crate::selection::{Selection, index_error};
use crate::work::{interruptible, start_save};
use crate::{engines, pickling};

/// One generation of a universe. It never changes: every operation gives a new world.
///
/// `World(cells)` has a live cell at each (x, y). x grows to the right and y downward, and a finite grid has (0, 0) in
/// its middle. An index has the row first, as in numpy: `world[y, x]`.
#[pyclass(name = "World", module = "lifescope", frozen, mapping, weakref)]
pub(crate) struct PyWorld {
    pub(crate) world: World,
    /// The area that this world was sliced from or given as an array. It is kept so that the empty margins come back
    /// when the world becomes an array again.
    frame: Option<Rect>,
    /// The population and bounds, cached once they have been counted.
    census: OnceLock<Census>,
}

impl From<World> for PyWorld {
    fn from(world: World) -> Self {
        Self::framed(world, None)
    }
}

impl PyWorld {
    /// Returns the world that `step` leaves in a new simulation of this one.
    fn stepped(
        &self,
        py: Python<'_>,
        options: Options,
        step: impl FnOnce(&mut Simulation, &AtomicBool) -> lifescope::Result<()> + Send + 'static,
    ) -> PyResult<Self> {
        let world = self.world.clone();
        interruptible(py, move |cancel| {
            let mut simulation = Simulation::new(&world, &options)?;
            engines::note_engine(&simulation);
            step(&mut simulation, cancel)?;
            engines::note_engine(&simulation);
            simulation.world().map(Self::from)
        })
    }

    pub(crate) fn framed(world: World, frame: Option<Rect>) -> Self {
        Self { world, frame, census: OnceLock::new() }
    }

    /// Returns a copy for another thread, without the cached census.
    fn copied(&self) -> Self {
        Self::framed(self.world.clone(), self.frame.clone())
    }

    fn whole_area(&self) -> lifescope::Result<Option<Rect>> {
        self.frame.clone().map_or_else(|| self.world.area(), |frame| Ok(Some(frame)))
    }

    /// Plans a paste of this world at (`x`, `y`). Returns the area to clear first, if any, and the mode in which to add
    /// the cells. In "copy" mode, a world that has a frame replaces all of that frame, margins included.
    pub(crate) fn paste_plan(&self, x: &BigInt, y: &BigInt, mode: PasteMode) -> PyResult<(Option<Rect>, PasteMode)> {
        let Some(frame) = self.frame.clone().filter(|_| mode == PasteMode::Copy) else { return Ok((None, mode)) };
        let moved = Rect::try_new(frame.x + x, frame.y + y, frame.width, frame.height).map_err(exception)?;
        Ok((Some(moved), PasteMode::Or))
    }

    /// Runs `work` on a copy of this world, without the GIL and so that Ctrl-C can interrupt the call.
    fn compute<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(Self) -> lifescope::Result<T> + Send + 'static,
    ) -> PyResult<T> {
        let this = self.copied();
        interruptible(py, move |_| work(this))
    }

    /// Makes a new world from this one with `change`, and keeps the same frame.
    fn changed(
        &self,
        py: Python<'_>,
        change: impl FnOnce(World) -> lifescope::Result<World> + Send + 'static,
    ) -> PyResult<Self> {
        self.compute(py, |this| Ok(Self::framed(change(this.world)?, this.frame)))
    }

    /// Makes a new world from this one with `transform`, and transforms the frame too, as a filled rectangle would be.
    fn transformed(
        &self,
        py: Python<'_>,
        transform: impl Fn(World) -> lifescope::Result<World> + Send + 'static,
    ) -> PyResult<Self> {
        self.compute(py, move |Self { world, frame, .. }| {
            let filled = frame.map(|frame| World::new(Default::default(), world.topology()).filled(&frame, 1));
            let frame = filled.map(|filled| transform(filled?)?.census()).transpose()?.and_then(|all| all.bounds);
            Ok(Self::framed(transform(world)?, frame))
        })
    }

    fn turned(&self, py: Python<'_>, turns: &'static [Turn]) -> PyResult<Self> {
        self.transformed(py, |world| turns.iter().try_fold(world, |world, &turn| world.turned(turn)))
    }

    /// Combines two worlds with a set operation. The result has a frame only if both have the same one.
    fn combined(
        &self,
        other: &Bound<'_, Self>,
        with: fn(&World, &World) -> lifescope::Result<World>,
    ) -> PyResult<Self> {
        let theirs = other.get().copied();
        self.compute(other.py(), move |ours| {
            Ok(Self::framed(
                with(&ours.world, &theirs.world)?,
                ours.frame.filter(|frame| theirs.frame.as_ref() == Some(frame)),
            ))
        })
    }

    fn counts(&self, py: Python<'_>) -> PyResult<&Census> {
        if let Some(census) = self.census.get() {
            return Ok(census);
        }
        let census = self.compute(py, |this| this.world.census())?;
        Ok(self.census.get_or_init(|| census))
    }

    fn image(
        &self,
        py: Python<'_>,
        size: Option<[BigInt; 2]>,
        area: Option<Area>,
        palette: String,
    ) -> PyResult<lifescope::Image> {
        let mut options = RenderOptions::default();
        if let Some([width, height]) = size {
            options.size = [natural(width, "the width")?, natural(height, "the height")?];
        }
        (options.area, options.palette) = (area.map(|area| area.0).or(self.frame.clone()), Some(palette));
        self.compute(py, move |this| this.world.render(&options))
    }
}

#[pymethods]
impl PyWorld {
    #[new]
    #[pyo3(signature = (cells=None, *, rule=None, topology=None))]
    fn new(
        py: Python<'_>,
        cells: Option<&Bound<'_, PyAny>>,
        rule: Option<String>,
        topology: Option<String>,
    ) -> PyResult<Self> {
        let mut places = Vec::new();
        for cell in cells.map(|cells| cells.try_iter()).transpose()?.into_iter().flatten() {
            places.push(cell?.extract::<[i64; 2]>()?.into());
            py.check_signals()?;
        }
        interruptible(py, move |_| {
            let (rule, topology) = RuleAndTopology { rule, topology }.resolve(&[])?;
            let (world, cells) = (
                World::new(rule.unwrap_or_default(), topology.unwrap_or_default()),
                World::default().with_cells(places)?,
            );
            // A paste would leave out cells beyond an edge. Filling their area refuses them instead.
            cells.area()?.map(|area| world.filled(&area, 0)).transpose()?;
            world.pasted(&cells, 0, 0, PasteMode::Or)
        })
        .map(Self::from)
    }

    /// Make a world from a two-dimensional array of states, `array[row, column]`, whose dtype is bool or any integer.
    ///
    /// The array's top-left cell goes to (`x`, `y`). By default that is (0, 0) on the plane, and on any other topology
    /// the array is centred. The topology may also be "torus" or "bounded", for a grid of the array's size.
    #[staticmethod]
    #[pyo3(signature = (array, *, rule=None, topology=None, x=None, y=None))]
    fn from_numpy(
        array: &Bound<'_, PyAny>,
        rule: Option<String>,
        mut topology: Option<String>,
        x: Option<BigInt>,
        y: Option<BigInt>,
    ) -> PyResult<Self> {
        let states = States::of(array)?;
        interruptible(array.py(), move |_| {
            let grid = || Grid::new(states.width, states.height);
            let fitted = match topology.take_if(|name| ["torus", "bounded"].contains(&name.as_str())).as_deref() {
                Some("torus") => Some(Topology::Torus(grid()?)),
                Some(_) => Some(Topology::Bounded(grid()?)),
                None => None,
            };
            let (rule, named) = RuleAndTopology { rule, topology }.resolve(&[])?;
            let world = World::new(rule.unwrap_or_default(), fitted.or(named).unwrap_or_default());
            if states.bytes.is_empty() {
                return Ok(world.into());
            }
            let start = |side: u64| -BigInt::from(if world.topology() == Topology::Unbounded { 0 } else { side / 2 });
            let (x, y) = (x.unwrap_or_else(|| start(states.width)), y.unwrap_or_else(|| start(states.height)));
            let area = Rect::try_new(x, y, states.width, states.height)?;
            Ok(Self::framed(world.with_states(&area, &states.bytes)?, Some(area)))
        })
    }

    /// Return the states in `area` as an array of uint8, `array[row, column]`. The default is the world's own `area`.
    #[pyo3(signature = (area=None))]
    fn to_numpy<'py>(&self, py: Python<'py>, area: Option<Area>) -> PyResult<Bound<'py, PyArray2<u8>>> {
        let read = move |this: Self| {
            States::read(&this.world, area.map_or_else(|| this.whole_area(), |area| Ok(Some(area.0)))?)
        };
        self.compute(py, read)?.into_array(py)
    }

    #[pyo3(signature = (dtype=None, copy=None))]
    fn __array__<'py>(
        &self,
        py: Python<'py>,
        dtype: Option<Py<PyAny>>,
        copy: Option<bool>,
    ) -> PyResult<Bound<'py, PyAny>> {
        if copy == Some(false) {
            return Err(PyValueError::new_err("a world cannot become an array without a copy"));
        }
        py.import("numpy")?.call_method1("asarray", (self.to_numpy(py, None)?, dtype))
    }

    /// Makes an operator between a world and an array an error. numpy would otherwise drop the world's position.
    #[classattr]
    #[pyo3(name = "__array_ufunc__")]
    const ARRAY_UFUNC: Option<bool> = None;

    /// The rule, in its shortest spelling.
    #[getter]
    fn rule(&self) -> String {
        self.world.rule().to_string()
    }

    /// The topology: "plane", or what follows the colon in Golly's rules, such as "T64,48" for a torus 64 wide and 48
    /// high.
    #[getter]
    fn topology(&self) -> String {
        arguments::topology_text(self.world.topology())
    }

    /// The generation counter.
    #[getter]
    fn generation(&self) -> &BigUint {
        self.world.generation()
    }

    /// The number of live cells.
    #[getter]
    fn population(&self, py: Python<'_>) -> PyResult<&BigUint> {
        Ok(&self.counts(py)?.population)
    }

    /// The rectangle around the live cells, or None if there are none.
    #[getter]
    fn bounds(&self, py: Python<'_>) -> PyResult<Option<Area>> {
        Ok(self.counts(py)?.bounds.clone().map(Area))
    }

    /// The rectangle that `to_numpy` covers: the slice or the array that this world was made from, or else a whole
    /// grid, or else the rectangle around all the cells and obstacles. It is None if that is empty.
    #[getter]
    fn area(&self, py: Python<'_>) -> PyResult<Option<Area>> {
        self.compute(py, |this| Ok(this.whole_area()?.map(Area)))
    }

    /// The obstacles, as the live cells of a Life world.
    #[getter]
    fn obstacles(&self, py: Python<'_>) -> PyResult<Self> {
        self.changed(py, |world| world.obstacles())
    }

    /// The pattern's name, if it has one.
    #[getter]
    fn name(&self) -> Option<&str> {
        self.world.metadata().name.as_deref()
    }

    /// Who found or built the pattern, if that is known.
    #[getter]
    fn author(&self) -> Option<&str> {
        self.world.metadata().author.as_deref()
    }

    /// The lines of the pattern's comments.
    #[getter]
    fn comments<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, &self.world.metadata().comments)
    }

    /// The next generation in which the pattern's LifeViewer script pastes cells, or None.
    #[getter]
    fn next_paste(&self) -> Option<BigUint> {
        self.world.next_paste()
    }

    /// Return this world without the pastes that its LifeViewer script has still to make.
    fn without_pastes(&self) -> Self {
        Self::framed(self.world.clone().without_pastes(), self.frame.clone())
    }

    /// Return a dict of the number of cells in each state, except state 0.
    fn count_states(&self, py: Python<'_>) -> PyResult<BTreeMap<u8, BigUint>> {
        self.compute(py, |this| this.world.count_states())
    }

    /// Iterate over the horizontal runs of each state but 0, in reading order. The world may be of any size.
    fn runs(&self, py: Python<'_>) -> PyResult<PyRuns> {
        self.compute(py, |this| this.world.runs().map(PyRuns))
    }

    /// Return the world this many generations later. The options are those of `Simulation`, which is faster for many
    /// steps.
    #[pyo3(signature = (generations, *, engine="auto", threads=None, memory=None, adapter=None))]
    fn advance(
        &self,
        py: Python<'_>,
        generations: BigInt,
        engine: &str,
        threads: Option<BigInt>,
        memory: Option<BigInt>,
        adapter: Option<String>,
    ) -> PyResult<Self> {
        let generations = arguments::generations(generations)?;
        let options = engines::options(&self.world, engine, threads, memory, adapter)?;
        self.stepped(py, options, |simulation, cancel| simulation.advance_with(generations, cancel, |_| {}))
    }

    /// Return the world this many generations earlier, under a reversible Margolus rule such as Critters. A world that
    /// is taken back past generation 0 ends in generation 0 or 1.
    #[pyo3(signature = (generations, *, engine="auto", threads=None, memory=None, adapter=None))]
    fn retreat(
        &self,
        py: Python<'_>,
        generations: BigInt,
        engine: &str,
        threads: Option<BigInt>,
        memory: Option<BigInt>,
        adapter: Option<String>,
    ) -> PyResult<Self> {
        let generations = arguments::generations(generations)?;
        let options = engines::options(&self.world, engine, threads, memory, adapter)?;
        self.stepped(py, options, |simulation, cancel| simulation.retreat_with(generations, cancel, |_| {}))
    }

    /// Find what this world is and what becomes of it, if that shows within `max_generations`: by default 20,000.
    #[pyo3(signature = (*, max_generations=None, engine="auto", threads=None, memory=None, adapter=None))]
    fn identify<'py>(
        &self,
        py: Python<'py>,
        max_generations: Option<BigInt>,
        engine: &str,
        threads: Option<BigInt>,
        memory: Option<BigInt>,
        adapter: Option<String>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let world = self.world.clone();
        let options = engines::analysis_options(&world, engine, threads, memory, adapter)?;
        Analysis { options, generations: None, max_generations }.identity(py, move |analyser| analyser.identify(&world))
    }

    /// Count the objects that this world settles into within `max_generations`, by default 100,000. If `generations` is
    /// given, count the objects after exactly that many instead. The rule must have two states, or be a
    /// Generations rule.
    #[pyo3(signature = (generations=None, *, max_generations=None, engine="auto", threads=None, memory=None, adapter=None))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn census<'py>(
        &self,
        py: Python<'py>,
        generations: Option<BigInt>,
        max_generations: Option<BigInt>,
        engine: &str,
        threads: Option<BigInt>,
        memory: Option<BigInt>,
        adapter: Option<String>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let world = self.world.clone();
        let options = engines::analysis_options(&world, engine, threads, memory, adapter)?;
        Analysis { options, generations, max_generations }.census(py, move |analyser| analyser.census(&world))
    }

    /// Return a copy with the given attributes replaced. States that a new rule lacks are converted, and cells outside
    /// a new topology are left out. The cells of the world `obstacles` become the obstacles.
    #[pyo3(signature = (*, rule=None, topology=None, generation=None, obstacles=None, name=None, author=None, comments=None))]
    #[expect(clippy::too_many_arguments, reason = "they are keywords")]
    fn replace(
        &self,
        py: Python<'_>,
        rule: Option<String>,
        topology: Option<String>,
        generation: Option<BigInt>,
        obstacles: Option<&Self>,
        name: Option<String>,
        author: Option<String>,
        comments: Option<Vec<String>>,
    ) -> PyResult<Self> {
        let generation = generation.map(|number| natural(number, "the generation")).transpose()?;
        let obstacles = obstacles.map(|mask| mask.world.clone());
        self.compute(py, move |Self { mut world, mut frame, .. }| {
            let (rule, topology) = RuleAndTopology { rule, topology }.resolve(&[])?;
            if let Some(rule) = rule {
                world = world.with_rule(rule);
            }
            if let Some(topology) = topology {
                (world, frame) = (world.with_topology(topology)?, None);
            }
            if let Some(obstacles) = obstacles {
                (world, frame) = (world.with_obstacles_from(&obstacles)?, None);
            }
            let (generation, mut metadata) =
                (generation.unwrap_or(world.generation().clone()), world.metadata().clone());
            (metadata.name, metadata.author) = (name.or(metadata.name), author.or(metadata.author));
            metadata.comments = comments.unwrap_or(metadata.comments);
            Ok(Self::framed(world.with_generation(generation).with_metadata(metadata), frame))
        })
    }

    /// Return this world moved `x` to the right and `y` down. Cells wrap round a torus or a tube, and are cut off at
    /// any other edge.
    fn move_by(&self, py: Python<'_>, x: BigInt, y: BigInt) -> PyResult<Self> {
        self.transformed(py, move |world| world.moved(x.clone(), y.clone()))
    }

    /// Return this world rotated by quarter turns anticlockwise, like `numpy.rot90`, about the cell (0, 0) or the
    /// middle of a grid.
    #[pyo3(signature = (turns=1))]
    fn rotate(&self, py: Python<'_>, turns: i64) -> PyResult<Self> {
        self.turned(py, arguments::quarter_turns(turns))
    }

    /// Return this world with left and right exchanged, about the cell (0, 0) or the middle of a grid.
    fn flip_x(&self, py: Python<'_>) -> PyResult<Self> {
        self.turned(py, &[Turn::LeftToRight])
    }

    /// Return this world with top and bottom exchanged, about the cell (0, 0) or the middle of a grid.
    fn flip_y(&self, py: Python<'_>) -> PyResult<Self> {
        self.turned(py, &[Turn::TopToBottom])
    }

    /// Return this world with x and y exchanged.
    fn transpose(&self, py: Python<'_>) -> PyResult<Self> {
        self.turned(py, &[Turn::Clockwise, Turn::LeftToRight])
    }

    /// Return this world with every cell of `area`, which is (x, y, width, height), set to one state. Obstacles stay.
    #[pyo3(signature = (area, state=1.into()), text_signature = "($self, area, state=1)")]
    fn fill(&self, py: Python<'_>, area: Area, state: BigInt) -> PyResult<Self> {
        let state = natural(state, "the state")?;
        self.compute(py, move |this| this.world.filled(&area.0, state).map(Self::from))
    }

    /// Return this world without the cells and the obstacles in `area`, which is (x, y, width, height).
    fn clear(&self, py: Python<'_>, area: Area) -> PyResult<Self> {
        self.changed(py, move |world| world.cleared(&area.0))
    }

    /// Return this world with `pattern` pasted in, moved by (`x`, `y`).
    ///
    /// The mode "or" adds the pattern's cells. "xor" adds them where there is nothing, and takes away what is there
    /// otherwise. "copy" replaces everything in the pattern's `area`.
    #[pyo3(signature = (pattern, x=BigInt::ZERO, y=BigInt::ZERO, mode="or"), text_signature = "($self, pattern, x=0, y=0, mode='or')")]
    fn paste(&self, py: Python<'_>, pattern: &Self, x: BigInt, y: BigInt, mode: &str) -> PyResult<Self> {
        let (cleared, mode) = pattern.paste_plan(&x, &y, arguments::paste_mode(mode)?)?;
        let pattern = pattern.world.clone();
        self.compute(py, move |Self { world, .. }| {
            let world = cleared.map_or(Ok(world.clone()), |area| world.cleared(&area))?;
            world.pasted(&pattern, x, y, mode).map(Self::from)
        })
    }

    /// Save in the format that the extension names: .rle, .mc, .cells, .lif or .vaca, with .gz to compress.
    fn save(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        let token = start_save(py);
        let warnings = self.compute(py, move |this| {
            let _until_saved = token;
            format::save(&this.world, path)
        })?;
        warn(py, warnings)
    }

    /// Return the text of a pattern file, in the format "rle", "mc", "cells", "lif" or "vaca".
    #[pyo3(signature = (format="rle"))]
    fn to_text(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        use Format::{Life106, Macrocell, Plaintext, Rle, Vaca};
        let formats = [("rle", Rle), ("mc", Macrocell), ("cells", Plaintext), ("lif", Life106), ("vaca", Vaca)];
        let format = arguments::choice("format", format, &formats)?;
        let (text, warnings) = self.compute(py, move |this| {
            let mut text = Vec::new();
            format::write(&this.world, format, &mut text).map(|warnings| (text, warnings))
        })?;
        warn(py, warnings).map(|()| String::from_utf8_lossy(&text).into())
    }

    /// Return a picture as an array of uint8, `array[row, column, channel]`, with red, green and blue.
    ///
    /// `size` is (width, height) in pixels, by default (640, 480), and `area` the cells to fit in it. The palettes are
    /// "dark", "light", "ember" and "colour-blind".
    #[pyo3(signature = (size=None, *, area=None, palette="dark"))]
    fn render<'py>(
        &self,
        py: Python<'py>,
        size: Option<[BigInt; 2]>,
        area: Option<Area>,
        palette: &str,
    ) -> PyResult<Bound<'py, PyArray3<u8>>> {
        let image = self.image(py, size, area, palette.into())?;
        let [width, height] = image.size().map(|side| side as usize);
        PyArray1::from_slice(py, image.pixels().as_flattened()).reshape([height, width, 3])
    }

    /// Return the picture that `render` makes, as the bytes of a PNG file.
    #[pyo3(signature = (size=None, *, area=None, palette="dark"))]
    fn to_png(
        &self,
        py: Python<'_>,
        size: Option<[BigInt; 2]>,
        area: Option<Area>,
        palette: &str,
    ) -> PyResult<Vec<u8>> {
        let image = self.image(py, size, area, palette.into())?;
        interruptible(py, move |_| {
            let mut file = Vec::new();
            image.write_png(&mut file).map(|()| file)
        })
    }

    pub(crate) fn _repr_png_(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        self.to_png(py, Some([480.into(), 360.into()]), None, "dark")
    }

    fn __getitem__(&self, py: Python<'_>, key: Selection) -> PyResult<Py<PyAny>> {
        if let Some((x, y)) = key.cell() {
            return self.world.state(x, y).map_err(index_error)?.into_py_any(py);
        }
        let part = self.compute(py, move |this| {
            let area = key.area(this.world.topology(), || this.whole_area())?;
            let cells =
                area.as_ref().map_or_else(|| this.world.difference(&this.world), |area| this.world.cropped(area));
            Ok(Self::framed(cells?, area))
        });
        part?.into_py_any(py)
    }

    fn __or__(&self, other: &Bound<'_, Self>) -> PyResult<Self> {
        self.combined(other, World::union)
    }

    fn __and__(&self, other: &Bound<'_, Self>) -> PyResult<Self> {
        self.combined(other, World::intersection)
    }

    fn __sub__(&self, other: &Bound<'_, Self>) -> PyResult<Self> {
        self.combined(other, World::difference)
    }

    fn __xor__(&self, other: &Bound<'_, Self>) -> PyResult<Self> {
        self.combined(other, World::xor)
    }

    fn __eq__(&self, other: &Bound<'_, Self>) -> PyResult<bool> {
        let theirs = other.get().world.clone();
        self.compute(other.py(), move |ours| ours.world.is_same_pattern(&theirs))
    }

    /// Hashes the population, the size and the first runs, all of which equal worlds share.
    fn __hash__(&self, py: Python<'_>) -> PyResult<u64> {
        const RUNS: usize = 256;
        let Census { population, bounds, .. } = self.counts(py)?;
        let runs: Vec<_> = self.compute(py, |this| {
            Ok(this.world.runs()?.take(RUNS).map(|run| (run.x, run.y, run.length, run.state)).collect())
        })?;
        let size = bounds.as_ref().map(|bounds| (&bounds.width, &bounds.height));
        Ok(BuildHasherDefault::<DefaultHasher>::new().hash_one((population, size, runs)))
    }

    fn __bool__(&self, py: Python<'_>) -> PyResult<bool> {
        Ok(self.counts(py)?.bounds.is_some())
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        // The population is left out if counting fails, because a soup that is too large to make must still be shown.
        let (world, census) = (&self.world, self.compute(py, |this| Ok(this.world.census().ok()))?);
        let population = census.map(|census| format!(", population {}", census.population)).unwrap_or_default();
        let name = self.name().map(|name| format!(" {name:?}")).unwrap_or_default();
        let (rule, topology, generation) = (world.rule(), world.topology(), world.generation());
        Ok(format!("<World{name}: {rule}, {topology}, generation {generation}{population}>"))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        pickling::reduced(py, &self.world, self.frame.clone().map(Area))
    }

    fn __copy__(this: Py<Self>) -> Py<Self> {
        this
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(this: Py<Self>, _memo: &Bound<'_, PyAny>) -> Py<Self> {
        this
    }
}

/// Rebuild a world from the values in its pickle. Only `pickle` calls this.
#[pyfunction(name = "_restore_world")]
pub(crate) fn restore_world(version: u32, values: &Bound<'_, PyAny>) -> PyResult<PyWorld> {
    pickling::restored(version, values).map(|(world, frame)| PyWorld::framed(world, frame.map(|area| area.0)))
}
