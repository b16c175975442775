//! The position of the camera in each frame of `render`: still, zooming, flying through bookmarks, or scripted.

use num_bigint::BigUint;

use super::args::RenderArgs;
use super::sampler::advance;
use crate::cells::geometry::Point;
use crate::cells::tree::{Quadtree, RootSquare};
use crate::cells::{Plane, Rect};
use crate::cli::progress::Progress;
use crate::cli::values::Scale;
use crate::engine::{Setup, Simulation};
use crate::error::Result;
use crate::format::ViewerScript;
use crate::memory::Budget;
use crate::view::{Camera, CameraPath, ScriptCamera, ScriptShot, Tiling};
use crate::world::World;

/// The camera's motion from the first frame to the last.
pub(super) enum CameraWork {
    /// A flight through bookmarks or points of interest.
    Path(CameraPath),
    Script(Box<ScriptCamera>),
    /// A steady zoom, or a still view if both scales are the same.
    Zoom {
        /// The camera that fits the whole region into the picture.
        fitted: Camera,
        /// The camera's scale in the first frame and in the last.
        scales: [f64; 2],
        /// The cell to centre on at the closer end of the zoom, or `None` for the middle of the region.
        target: Option<Point>,
    },
}

impl CameraWork {
    /// Makes the camera of a script, for a simulation that has not been stepped yet.
    pub(super) fn scripted(script: &ViewerScript, simulation: &mut Simulation) -> Result<Self> {
        let (topology, (cells, census)) = (simulation.spec().topology, simulation.drawables()?);
        let opening = Camera::subject(census.bounds, cells.fixed_area(topology));
        let origin = script.camera_origin(topology, Some(&opening));
        Ok(Self::Script(Box::new(ScriptCamera::new(script.camera.clone(), origin, opening))))
    }

    /// Plans the zoom or still view that the flags ask for, given that the last frame is `generations` later than the
    /// first. Planning may step the simulation ahead, so the simulation is returned too, back at its starting
    /// generation.
    pub(super) fn zoom(
        args: &RenderArgs,
        mut simulation: Simulation,
        generations: &BigUint,
        setup: &Setup,
    ) -> Result<(Self, Simulation)> {
        let (region, start) = match &args.region {
            Some(region) => (region.clone(), None),
            None => all_in_view(&mut simulation, generations)?,
        };
        let (spec, size) = (simulation.spec(), args.size.map(f64::from));
        let fitted = Camera::fitted(&region, size, -Camera::LARGEST_FITTED_CELL.log2(), Tiling::of(spec));
        let scales = [args.scale, args.zoom_to.or(args.scale)].map(|scale| {
            let exponent = if let Some(Scale::Exponent(exponent)) = scale { exponent } else { fitted.scale() };
            Camera::at(&Point::default(), exponent, fitted.tiling).drawable_on(spec.topology).scale()
        });
        let needs_target =
            args.region.is_none() && args.zoom_to.is_some() && scales[0].min(scales[1]) < fitted.scale() - 1.0;
        // The target must be alive when the camera is close to it. So it is taken from the first frame for a zoom out,
        // and from the last frame for a zoom in.
        let target = match start.as_ref().filter(|_| scales[1] >= scales[0]) {
            _ if !needs_target => None,
            Some(start) => crowded_cell(&start.cells().live, setup.budget)?,
            None => crowded_cell(&simulation.world()?.cells().live, setup.budget)?,
        };
        if let Some(start) = start {
            // The old engine is dropped first, because two would not fit in the memory limit.
            drop(simulation);
            simulation = Simulation::with_setup(&start, setup)?;
        }
        Ok((Self::Zoom { fitted, scales, target }, simulation))
    }

    /// Returns the camera at a fraction, from 0 to 1, of the way from the first frame to the last. A script's camera
    /// goes by the `shot` instead.
    pub(super) fn at(&mut self, share: f64, shot: &ScriptShot) -> Camera {
        let (fitted, [first, last], target) = match self {
            Self::Script(script) => return script.camera_for(shot),
            Self::Path(path) => return path.at(share * path.seconds()),
            Self::Zoom { fitted, scales, target } => (fitted, *scales, target),
        };
        let (mut camera, scale, closest) = (fitted.clone(), first + (last - first) * share, first.min(last));
        camera.zoom(scale, [0.0; 2]);
        if let Some(target) = target.as_ref().filter(|_| scale < fitted.scale()) {
            // As the camera closes in, the target drifts across the screen, from its position in the view of the whole
            // region to the middle.
            let left = (scale - closest) / (fitted.scale() - closest);
            camera = Camera::at(target, scale, fitted.tiling);
            camera.pan(fitted.pixel_of_centre(&camera).map(|pixels| -pixels * left));
        }
        camera
    }
}

/// Returns the area that holds the pattern both now and `generations` later. Unless that is the whole grid, the
/// simulation is run ahead to find it, and the world from which it started is returned too.
fn all_in_view(simulation: &mut Simulation, generations: &BigUint) -> Result<(Rect, Option<World>)> {
    let topology = simulation.spec().topology;
    let (bounds, fixed) = simulation.drawables().map(|(cells, census)| (census.bounds, cells.fixed_area(topology)))?;
    let first = Camera::subject(bounds.clone(), fixed.clone());
    if generations.bits() == 0 || topology.grid().is_some_and(|grid| grid.rect() == first) {
        return Ok((first, None));
    }
    let (start, progress) = (simulation.world()?, Progress::new("generation", simulation.generation(), generations));
    advance(simulation, generations, |generation| progress.show(generation))?;
    Ok((Camera::subject(Rect::around([bounds, simulation.census()?.bounds]), fixed), Some(start)))
}

/// Finds a live cell in a crowded area, as the target of a zoom. A grid is searched only near its middle, if there is
/// anything there, because converting all of a large one to a quadtree is slow.
fn crowded_cell(live: &Plane, budget: Budget) -> Result<Option<Point>> {
    const NEAR: u32 = 4096;
    if live.area().is_some() {
        let near = Rect::new(Point::default(), NEAR, NEAR).centred_on(&Point::default());
        let cells = live.intersection(&Quadtree::filled(&near, &RootSquare::around(&near), budget)?, budget)?;
        if !cells.is_empty() {
            return Ok(cells.crowded_cell());
        }
    }
    Ok(live.to_tree(budget)?.crowded_cell())
}
