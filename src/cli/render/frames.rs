//! The frames of `render`: steps the world to each one, and makes its picture.

use num_bigint::BigUint;

use super::args::RenderArgs;
use super::camera_work::CameraWork;
use super::frame::{FrameScene, MovieFrame};
use super::sampler::ActivitySampler;
use crate::cli::progress::Progress;
use crate::engine::{Setup, Simulation};
use crate::error::Result;
use crate::memory::Budget;
use crate::render::{OffscreenRenderer, ViewMode};
use crate::rule::Rule;
use crate::view::{Camera, CameraPath};

const DEFAULT_FRAMES: u32 = 100;

/// An iterator over the frames of a picture or movie, which steps the simulation as it goes.
pub(super) struct Frames<'a> {
    args: &'a RenderArgs,
    simulation: Simulation,
    budget: Budget,
    camera_work: CameraWork,
    made: u32,
    count: u32,
    renderer: OffscreenRenderer,
    sampler: ActivitySampler,
    progress: Progress,
}

impl<'a> Frames<'a> {
    /// Steps to the first frame and plans the camera, which flies through `stops` if there are any. A `count` of `None`
    /// means the default number of frames.
    pub(super) fn new(
        args: &'a RenderArgs,
        count: Option<u32>,
        stops: &[Camera],
        mut simulation: Simulation,
        setup: &Setup,
    ) -> Result<Self> {
        let mut sampler = ActivitySampler::new(args.view, setup.budget);
        let progress = Progress::new("generation", simulation.generation(), &args.generations);
        sampler.advance(&mut simulation, &args.generations, |generation| progress.show(generation))?;
        drop(progress);
        let path = CameraPath::through(stops, args.size.map(f64::from));
        let frames_of = |path: &CameraPath| (path.seconds() * f64::from(args.fps)).ceil() as u32;
        let count = count.or(path.as_ref().map(frames_of)).unwrap_or(DEFAULT_FRAMES);
        let (camera_work, simulation) = match path {
            Some(path) => (CameraWork::Path(path), simulation),
            None => CameraWork::zoom(args, simulation, &(&args.every * (count - 1)), setup)?,
        };
        let progress = Progress::new("frame", &BigUint::ZERO, &count.into());
        Ok(Self {
            args,
            simulation,
            budget: setup.budget,
            camera_work,
            made: 0,
            count,
            renderer: OffscreenRenderer::default(),
            sampler,
            progress,
        })
    }

    pub(super) fn rule(&self) -> Rule {
        self.simulation.spec().rule
    }

    fn make(&mut self) -> Result<MovieFrame<'a>> {
        if self.made > 0 {
            self.sampler.advance(&mut self.simulation, &self.args.every, |_| {})?;
            self.progress.show(&self.made.into());
        }
        let camera = self.camera_work.at(f64::from(self.made) / f64::from((self.count - 1).max(1)));
        let camera = camera.drawable_on(self.simulation.spec().topology);
        self.made += 1;
        let (shown, spec) = (self.simulation.drawables()?, self.simulation.spec());
        let is_needed = match self.sampler.look {
            ViewMode::Blended => camera.scale() > 0.0 && spec.rule.states() == 2,
            look => look != ViewMode::Density,
        };
        let activity = if is_needed { self.sampler.activity(&mut self.simulation, &shown.0)? } else { None };
        let scene =
            FrameScene { args: self.args, spec, shown, activity, look: self.sampler.look, camera, budget: self.budget };
        scene.into_frame(&mut self.renderer)
    }
}

impl<'a> Iterator for Frames<'a> {
    type Item = Result<MovieFrame<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.made < self.count).then(|| self.make())
    }
}
