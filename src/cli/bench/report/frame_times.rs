//! The report's section that times the window's main job, off screen: a large world that runs and is drawn whole.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use super::section::{SectionContext, table_head};
use crate::cli::bench::drawing::{SIZE, VIEW};
use crate::cli::bench::families::LIFE;
use crate::cli::bench::results::median;
use crate::document::{Command, Document, NextPoll, PlaybackEvent};
use crate::engine::Setup;
use crate::engine_kind::EngineKind;
use crate::error::Result;
use crate::platform::{Instant, threads};
use crate::render::{Palette, RenderRequest, Renderer, ViewMode};
use crate::view::{Camera, Tiling};
use crate::world::World;

/// The number of first frames that are left out of the timing, because they compile shaders.
const WARM_UP_FRAMES: usize = 4;
const FRAMES: usize = 30;
/// The longest time for which frames are timed, after the warm-up.
const LONGEST: Duration = Duration::from_secs(3);

pub(super) fn time(context: &SectionContext) -> Result<String> {
    let grid = context.large_grid(16_384)?;
    let (world, [width, height]) = (LIFE.soup(grid, 0.01)?, SIZE);
    let camera = Camera::fitted(&grid.rect(), VIEW, 0.0, Tiling::Squares);
    let row = |engine: EngineKind| {
        context.row(engine.name(), || {
            let times = frame_times(world.clone(), &camera, &Setup { engine, ..context.setup.clone() })?;
            let slowest = times.iter().copied().fold(0.0, f64::max);
            Ok(vec![format!("{:.1} ms", median(&times)), format!("{slowest:.1} ms"), times.len().to_string()])
        })
    };
    Ok(format!(
        "A running {grid} Life soup with obstacles, drawn whole and with its activity at {width} by {height}, off screen. \
         Each frame shows a new generation, and is timed until the device has finished it and the steps queued before it.\
         \n\n{}{}{}",
        table_head(&["Engine", "Median", "Slowest", "Frames"]),
        row(EngineKind::Gpu),
        row(EngineKind::Cpu)
    ))
}

/// Runs a world, draws each new generation, and returns the time of each frame in milliseconds.
fn frame_times(world: World, camera: &Camera, setup: &Setup) -> Result<Vec<f64>> {
    let (spec, device) = (world.spec(), setup.gpu.device()?);
    let (mut document, mut renderer) =
        (Document::new(world, setup.clone())?, Renderer::new(&device, wgpu::TextureFormat::Rgba8Unorm));
    [Command::Faster, Command::Faster, Command::Run].into_iter().for_each(|command| document.send(command));
    let (mut times, mut drawn, mut timed_from) = (Vec::new(), None, Instant::now());
    while times.len() <= WARM_UP_FRAMES || (times.len() < WARM_UP_FRAMES + FRAMES && timed_from.elapsed() < LONGEST) {
        let next = document.poll(Instant::now() + Duration::from_millis(30), &AtomicBool::new(false));
        for event in document.take_events() {
            if let PlaybackEvent::Stopped(error) = event {
                return Err(error);
            }
        }
        device.check()?;
        let (status, started) = (document.status(), Instant::now());
        let frame = &status.frame;
        let Some(cells) = frame.cells.as_ref().filter(|_| drawn.as_ref() != Some(&frame.generation)) else {
            if !matches!(next, NextPoll::Now) {
                threads::sleep(Duration::from_micros(500));
            }
            continue;
        };

        let plain =
            RenderRequest::filling(SIZE, &cells.planes, &frame.census, &frame.versions, spec, camera, &Palette::DARK);
        renderer.prepare(&RenderRequest {
            view_mode: ViewMode::Blended,
            activity: status.activity.as_deref(),
            ..plain
        })?;
        renderer.draw_and_discard()?;
        times.push(started.elapsed().as_secs_f64() * 1e3);
        drawn = Some(frame.generation.clone());
        if times.len() == WARM_UP_FRAMES {
            timed_from = Instant::now();
        }
    }
    Ok(times.split_off(WARM_UP_FRAMES))
}
