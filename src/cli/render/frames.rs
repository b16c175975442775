//! The run and the camera behind each frame.

use num_bigint::BigUint;

use super::args::RenderArgs;
use super::sampler::{ActivitySampler, advance};
use crate::cells::Rect;
use crate::cli::output::Progress;
use crate::cli::values::Scale;
use crate::engine::{Setup, Simulation};
use crate::error::Result;

use crate::render::{Image, Look, OffscreenRenderer, RenderRequest};
use crate::view::{Camera, Tiling};
use crate::world::Topology;

pub(super) struct Frames<'a> {
    args: &'a RenderArgs,
    simulation: &'a mut Simulation,
    camera: Camera,
    /// In the first frame and in the last.
    scales: [f64; 2],
    made: u32,
    count: u32,
    renderer: OffscreenRenderer,
    sampler: ActivitySampler,
    progress: Progress,
}

impl<'a> Frames<'a> {
    pub(super) fn new(args: &'a RenderArgs, count: u32, simulation: &'a mut Simulation, setup: &Setup) -> Result<Self> {
        let topology = simulation.spec().topology;
        let mut sampler = ActivitySampler::new(args.view, setup.budget);
        let progress = Progress::new("generation", simulation.generation(), &args.generations);
        sampler.advance(simulation, &args.generations, |generation| progress.show(generation))?;
        drop(progress);
        let region = match &args.region {
            Some(region) => region.clone(),
            None => all_in_view(simulation, topology, &(&args.every * (count - 1)), setup)?,
        };
        let camera = Camera::fitted(
            &region,
            args.size.map(f64::from),
            -Camera::LARGEST_FITTED_CELL.log2(),
            Tiling::of(simulation.spec().rule),
        );
        let scales = [args.scale, args.zoom_to.unwrap_or(args.scale)].map(|scale| {
            let exponent = if let Scale::Exponent(exponent) = scale { exponent } else { camera.scale() };
            // Further out than this, a whole grid is less than a pixel.
            topology.grid().map_or(exponent, |grid| exponent.min(f64::from(grid.width.max(grid.height)).log2()))
        });
        let progress = Progress::new("frame", &BigUint::ZERO, &count.into());
        Ok(Self {
            args,
            simulation,
            camera,
            scales,
            made: 0,
            count,
            renderer: OffscreenRenderer::default(),
            sampler,
            progress,
        })
    }

    fn make(&mut self) -> Result<Image> {
        if self.made > 0 {
            self.sampler.advance(self.simulation, &self.args.every, |_| {})?;
            self.progress.show(&self.made.into());
        }
        let share = f64::from(self.made) / f64::from((self.count - 1).max(1));
        self.camera.zoom(self.scales[0] + (self.scales[1] - self.scales[0]) * share, [0.0; 2]);
        self.made += 1;
        let (shown, versions) = (&self.simulation.drawables()?, &Default::default());
        let is_needed = match self.sampler.look {
            Look::Blended => self.camera.scale() > 0.0 && self.simulation.spec().rule.states() == 2,
            look => look != Look::Density,
        };
        let activity = if is_needed { self.sampler.activity(self.simulation, &shown.0)? } else { None };
        let request = RenderRequest::filling(
            self.args.size,
            shown,
            versions,
            self.simulation.spec(),
            &self.camera,
            self.args.palette,
        );
        self.renderer.render(&RenderRequest { look: self.sampler.look, activity: activity.as_ref(), ..request })
    }
}

impl Iterator for Frames<'_> {
    type Item = Result<Image>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.made < self.count).then(|| self.make())
    }
}

/// What the window would fit, now and `generations` later. That takes a run of its own, unless it is the whole grid.
fn all_in_view(simulation: &Simulation, topology: Topology, generations: &BigUint, setup: &Setup) -> Result<Rect> {
    let (cells, census) = simulation.drawables()?;
    let fixed = cells.fixed_area(topology);
    let first = Camera::subject(census.bounds.clone(), fixed.clone());
    if generations.bits() == 0 || topology.grid().is_some_and(|grid| grid.rect() == first) {
        return Ok(first);
    }
    let setup = Setup { budget: setup.budget.without_ledger(), ..setup.clone() };
    let mut scout = Simulation::with_setup(&simulation.world()?, &setup)?;
    let progress = Progress::new("generation", scout.generation(), generations);
    advance(&mut scout, generations, |generation| progress.show(generation))?;
    Ok(Camera::subject(Rect::around([census.bounds, scout.census()?.bounds]), fixed))
}
