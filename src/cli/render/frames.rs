//! The frames of `render`: steps the world to each one, and makes its picture.

use num_bigint::BigUint;

use super::args::RenderArgs;
use super::camera_work::CameraWork;
use super::itinerary::Itinerary;
use super::look::FrameLook;
use super::sampler::ActivitySampler;
use super::screenplay::Screenplay;
use crate::analysis::Activity;
use crate::cells::Planes;
use crate::cli::interrupt::CANCEL;
use crate::cli::progress::Progress;
use crate::engine::{Drawable, Setup, Simulation, Version};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::memory::Budget;
use crate::render::{
    Image, OffscreenRenderer, Palette, PixelBands, PlacedShape, RenderRequest, ShapePainter, ViewMode, paint_bands,
};
use crate::rule::Rule;
use crate::view::{Camera, CameraPath, ScriptShot};
use crate::world::{Census, Spec, Topology, World};

const DEFAULT_FRAMES: u32 = 100;

/// An iterator over the frames of a picture or movie, which steps the simulation as it goes.
pub(super) struct Frames<'a> {
    args: &'a RenderArgs,
    look: FrameLook<'a>,
    screenplay: Screenplay,
    simulation: Simulation,
    setup: &'a Setup,
    camera_work: CameraWork,
    itinerary: Option<Itinerary>,
    made: u32,
    count: u32,
    renderer: OffscreenRenderer,
    sampler: ActivitySampler,
    progress: Progress,
}

impl<'a> Frames<'a> {
    /// Steps to the first frame and plans the camera, which follows `itinerary` if there is one. A `count` of `None`
    /// means the default number of frames.
    pub(super) fn new(
        args: &'a RenderArgs,
        look: FrameLook<'a>,
        screenplay: Screenplay,
        count: Option<u32>,
        itinerary: Option<Itinerary>,
        mut simulation: Simulation,
        setup: &'a Setup,
    ) -> Result<Self> {
        let mut sampler = ActivitySampler::new(args.view, look.shows_cell_ages(), setup.budget);
        let is_scripted = screenplay.script.camera.sets_view() && !args.places_camera();
        let scripted = is_scripted.then(|| CameraWork::scripted(&screenplay.script, &mut simulation)).transpose()?;
        let progress = Progress::new("generation", simulation.generation(), &screenplay.lead_in);
        let every = if count == Some(1) { BigUint::ZERO } else { args.every() };
        sampler.lead_in(&mut simulation, &screenplay.lead_in, &every, |generation| progress.show(generation))?;
        drop(progress);
        let path = itinerary.as_ref().map(|itinerary| itinerary.path.clone());
        let frames_of = |path: &CameraPath| (path.seconds() * f64::from(screenplay.fps)).ceil() as u32;
        let count =
            count.or(path.as_ref().map(frames_of)).or_else(|| screenplay.frame_count(args)).unwrap_or(DEFAULT_FRAMES);
        let (camera_work, simulation) = match path.map(CameraWork::Path).or(scripted) {
            Some(camera_work) => (camera_work, simulation),
            None => CameraWork::zoom(args, simulation, &screenplay.span(count, args), setup)?,
        };
        let progress = Progress::new("frame", &BigUint::ZERO, &count.into());
        Ok(Self {
            args,
            look,
            screenplay,
            simulation,
            setup,
            camera_work,
            itinerary,
            made: 0,
            count,
            renderer: OffscreenRenderer::default(),
            sampler,
            progress,
        })
    }

    pub(super) fn gif_colours(&self) -> Vec<[u8; 3]> {
        self.look.gif_colours()
    }

    pub(super) fn fps(&self) -> u32 {
        self.screenplay.fps
    }

    /// Takes the world to the generation of the frame that is the fraction `share` of the way to the last. `scripted`
    /// is that generation, if a script sets the pace.
    fn step_to_frame(&mut self, share: f64, scripted: Option<BigUint>) -> Result<()> {
        let present = self.simulation.generation();
        let goal = match &mut self.itinerary {
            Some(itinerary) => itinerary.generation_at(share, present, self.args),
            None if self.made == 0 => present.clone(),
            None => scripted.unwrap_or_else(|| present + self.args.every()),
        };
        let start =
            self.itinerary.as_ref().and_then(|itinerary| itinerary.start.as_ref()).or(self.screenplay.start.as_ref());
        if let Some(start) = start.filter(|_| goal < *present) {
            // The old engine is dropped first, because two might not fit in the memory limit.
            let idle = Setup { engine: EngineKind::Auto, ..self.setup.clone() };
            self.simulation = Simulation::with_setup(&World::new(Rule::default(), Topology::Unbounded), &idle)?;
            self.simulation = Simulation::with_setup(start, self.setup)?;
            self.sampler.forget();
        }
        let generations = goal - self.simulation.generation();
        self.sampler.advance(&mut self.simulation, &generations, |_| {})
    }

    fn make(&mut self) -> Result<MovieFrame<'a>> {
        let share = f64::from(self.made) / f64::from((self.count - 1).max(1));
        let (scripted, dwell) = self.screenplay.moment_of(self.made).unzip();
        self.step_to_frame(share, scripted)?;
        self.progress.show(&self.made.into());
        self.made += 1;
        let (shown, spec) = (self.simulation.drawables()?, self.simulation.spec());
        let (script, generation) = (&self.screenplay.script, self.simulation.generation());
        let seconds = self.screenplay.seconds_of(generation, dwell.unwrap_or(0.0));
        let fixed = script.camera.moves().then(|| shown.0.fixed_area(spec.topology)).flatten();
        let shot = ScriptShot {
            spec,
            size: self.args.size.map(f64::from),
            pixel_ratio: 1.0,
            seconds,
            elapsed: f64::from(self.screenplay.fps).recip(),
            subject: &Camera::subject(shown.1.bounds.clone(), fixed),
            live: shown.1.bounds.as_ref(),
        };
        let camera = self.camera_work.at(share, &shot).drawable_on(spec.topology);
        let (view_mode, palette) = (self.sampler.view_mode, self.look.palette(script.section_at(seconds)));
        let shapes = self.look.shapes(&camera, &palette, generation, &shown.1.population, script, seconds);
        let is_needed = match view_mode {
            ViewMode::Blended if palette.theme.is_some() => palette.shows_cell_ages(),
            _ => view_mode == ViewMode::Age || view_mode.shows_activity_under(spec.rule),
        };
        let activity = if is_needed { self.sampler.activity(&mut self.simulation, &shown.0)? } else { None };
        self.sampler.forget_unless_shown(activity.as_ref(), spec.rule, (-camera.scale()).exp2() as f32);
        let scene = FrameScene {
            args: self.args,
            spec,
            shown,
            activity,
            view_mode: self.sampler.view_mode,
            camera,
            palette: palette.in_generation(self.simulation.generation(), spec.rule),
            // No cell is fading yet in a loop's first frame, so fading would show as a jump.
            has_afterglow: self.screenplay.start.is_none(),
            budget: self.setup.budget,
        };
        Ok(MovieFrame { cells: scene.into_picture(&mut self.renderer)?, shapes, width: self.args.size[0] })
    }
}

impl<'a> Iterator for Frames<'a> {
    type Item = Result<MovieFrame<'a>>;

    fn next(&mut self) -> Option<Self::Item> {
        (self.made < self.count).then(|| self.make())
    }
}

/// Everything that is needed to draw one frame.
pub(super) struct FrameScene<'a> {
    pub(super) args: &'a RenderArgs,
    pub(super) spec: Spec,
    pub(super) shown: (Planes<Drawable>, Census),
    pub(super) activity: Option<Activity>,
    pub(super) view_mode: ViewMode,
    pub(super) camera: Camera,
    pub(super) palette: Palette,
    pub(super) has_afterglow: bool,
    pub(super) budget: Budget,
}

/// One frame: a picture of the cells, and the shapes that are painted over it.
pub(super) struct MovieFrame<'a> {
    cells: CellPicture<'a>,
    shapes: Vec<PlacedShape>,
    width: u32,
}

/// The picture of a frame's cells. It is never in memory all at once, unless a graphics device has drawn it.
enum CellPicture<'a> {
    /// A picture that a graphics device has drawn.
    Drawn(Image),
    /// A scene that the processor paints band by band, as it is encoded.
    Unpainted(Box<FrameScene<'a>>),
}

impl<'a> FrameScene<'a> {
    /// Turns the scene into a picture. Cells that are on a graphics device are drawn there, or are downloaded for the
    /// processor to paint if the picture is too large for the device.
    fn into_picture(mut self, renderer: &mut OffscreenRenderer) -> Result<CellPicture<'a>> {
        let versions = Planes::default();
        if OffscreenRenderer::fits_on_device(&self.request(&versions), self.budget) {
            return renderer.render(&self.request(&versions)).map(CellPicture::Drawn);
        }
        #[cfg_attr(not(feature = "gpu"), expect(unused_variables))]
        for plane in
            self.shown.0.iter_mut().chain(self.activity.as_mut().map(|activity| &mut activity.active_cells.cells))
        {
            #[cfg(feature = "gpu")]
            if let Drawable::Device(on_device) = plane {
                *plane = Drawable::Host(crate::cells::Plane::Bitmap(on_device.download(self.budget)?.into()));
            }
        }
        Ok(CellPicture::Unpainted(Box::new(self)))
    }

    fn request<'b>(&'b self, versions: &'b Planes<Version>) -> RenderRequest<'b> {
        let (size, palette) = (self.args.size, &self.palette);
        let request =
            RenderRequest::filling(size, &self.shown.0, &self.shown.1, versions, self.spec, &self.camera, palette);
        RenderRequest {
            view_mode: self.view_mode,
            has_afterglow: self.has_afterglow,
            has_icons: !self.args.no_icons,
            activity: self.activity.as_ref(),
            ..request
        }
    }
}

impl PixelBands for MovieFrame<'_> {
    fn for_each_band(&self, mut visit: impl FnMut(&[[u8; 3]]) -> Result<()>) -> Result<()> {
        let mut painter = ShapePainter::new(&self.shapes, self.width);
        let visit = |band: &[[u8; 3]]| Error::if_cancelled(&CANCEL).and_then(|()| painter.paint_over(band, &mut visit));
        match &self.cells {
            CellPicture::Drawn(image) => image.for_each_band(visit),
            CellPicture::Unpainted(scene) => paint_bands(&scene.request(&Planes::default()), scene.budget, visit),
        }
    }
}
