//! The run behind each frame, and its picture.

use num_bigint::BigUint;

use super::args::RenderArgs;
use super::camera_work::CameraWork;
use super::sampler::ActivitySampler;
use crate::cli::progress::Progress;
use crate::engine::{Setup, Simulation};
use crate::error::Result;
use crate::render::{Image, Look, OffscreenRenderer, RenderRequest};
use crate::view::{Camera, CameraPath};

const DEFAULT_FRAMES: u32 = 100;

pub(super) struct Frames<'a> {
    args: &'a RenderArgs,
    simulation: &'a mut Simulation,
    camera_work: CameraWork,
    made: u32,
    count: u32,
    renderer: OffscreenRenderer,
    sampler: ActivitySampler,
    progress: Progress,
}

impl<'a> Frames<'a> {
    /// The camera flies through the `stops`, if there are any.
    pub(super) fn new(
        args: &'a RenderArgs,
        count: Option<u32>,
        stops: &[Camera],
        simulation: &'a mut Simulation,
        setup: &Setup,
    ) -> Result<Self> {
        let mut sampler = ActivitySampler::new(args.view, setup.budget);
        let progress = Progress::new("generation", simulation.generation(), &args.generations);
        sampler.advance(simulation, &args.generations, |generation| progress.show(generation))?;
        drop(progress);
        let path = CameraPath::through(stops, args.size.map(f64::from));
        let frames_of = |path: &CameraPath| (path.seconds() * f64::from(args.fps)).ceil() as u32;
        let count = count.or(path.as_ref().map(frames_of)).unwrap_or(DEFAULT_FRAMES);
        let camera_work = match path {
            Some(path) => CameraWork::Path(path),
            None => CameraWork::zoom(args, simulation, &(&args.every * (count - 1)), setup)?,
        };
        let progress = Progress::new("frame", &BigUint::ZERO, &count.into());
        Ok(Self {
            args,
            simulation,
            camera_work,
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
        let camera = self.camera_work.at(f64::from(self.made) / f64::from((self.count - 1).max(1)));
        let camera = camera.drawable_on(self.simulation.spec().topology);
        self.made += 1;
        let (shown, versions) = (&self.simulation.drawables()?, &Default::default());
        let is_needed = match self.sampler.look {
            Look::Blended => camera.scale() > 0.0 && self.simulation.spec().rule.states() == 2,
            look => look != Look::Density,
        };
        let activity = if is_needed { self.sampler.activity(self.simulation, &shown.0)? } else { None };
        let request =
            RenderRequest::filling(self.args.size, shown, versions, self.simulation.spec(), &camera, self.args.palette);
        self.renderer.render(&RenderRequest { look: self.sampler.look, activity: activity.as_ref(), ..request })
    }
}

impl Iterator for Frames<'_> {
    type Item = Result<Image>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.made < self.count).then(|| self.make())
    }
}
