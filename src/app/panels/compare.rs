//! Runs the world on each engine that fits it, and charts their speed.

use std::sync::atomic::Ordering;
use std::time::Duration;

use egui::{Align, Layout, Rect, Sense, Ui, vec2};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::common::{PanelRequest, section};
use crate::analysis::{Comparison, Machine, Measure, TimedRun, Timing};
use crate::app::job::{Job, JobControl, Waker};
use crate::app::notices::Notices;
use crate::app::text::elided;
use crate::app::{progress, theme, wording};
use crate::document::{Command, SnapshotScope};
use crate::engine::{Setup, plan};
use crate::engine_kind::EngineKind;
use crate::error::{Error, Result};
use crate::numbers::{abridged, grouped};
use crate::playback::Playback;
use crate::world::World;

const TIME_EACH: Duration = Duration::from_millis(1200);
/// The longest that `cpu` is given to reach the ash. The other engines get a few times what it took, and `gpu`, which
/// has kernels to compile, that long again.
const TIME_TO_ASH: Duration = Duration::from_secs(8);
const OTHERS_PARTS: u32 = 8;
const MOST_GENERATIONS_TO_ASH: u64 = 100_000;

struct Charts {
    subject: String,
    machine: Machine,
    comparisons: Vec<Comparison>,
}

#[derive(Default)]
pub(crate) struct ComparePanel {
    running: Option<Job<Charts>>,
    charts: Option<Charts>,
}

impl ComparePanel {
    pub(crate) fn start(&mut self, playback: &Playback, setup: &Setup, waker: &Waker) {
        // The running world would compete with the engines that are being timed.
        playback.send(Command::Stop);
        let (pending, setup) = (playback.read(SnapshotScope::Whole), setup.clone());
        self.running = Some(Job::start(waker, move |control| {
            let world = pending.wait()?.world;
            let race = EngineRace { world: &world, setup: &setup, control };
            let subject = format!(
                "{}, {}, from generation {}",
                world.rule(),
                world.topology(),
                abridged(world.generation().clone())
            );
            Ok(Charts { subject, machine: Machine::of(&setup), comparisons: race.run() })
        }));
    }

    pub(in crate::app) fn poll(&mut self, notices: &mut Notices) {
        if let Some(charts) = Job::finished(&mut self.running).and_then(|outcome| notices.checked(outcome)) {
            self.charts = Some(charts);
        }
    }

    pub(super) fn show(&mut self, ui: &mut Ui) -> Option<PanelRequest> {
        if self.charts.is_none() {
            ui.weak(
                "Runs a copy of this generation on each engine that fits it. \
                 On a grid it times every cell stepped, and then the way to ash with skipping.",
            );
        }
        let starts = ui.horizontal(|ui| {
            let starts = self.running.is_none() && ui.add(theme::main_button("Compare the engines")).clicked();
            self.running.take_if(|job| progress::show_bar(job, ui, true));
            if let Some(charts) = self.charts.as_ref().filter(|_| self.running.is_none())
                && ui.button("Copy as Markdown").clicked()
            {
                ui.copy_text(charts.markdown());
            }
            starts
        });
        self.charts.iter().for_each(|charts| charts.show(ui));
        starts.inner.then_some(PanelRequest::Compare)
    }
}

struct EngineRace<'a> {
    world: &'a World,
    setup: &'a Setup,
    control: &'a JobControl,
}

impl EngineRace<'_> {
    fn run(&self) -> Vec<Comparison> {
        const DENSE: [EngineKind; 2] = [EngineKind::Gpu, EngineKind::Cpu];
        let engines = plan::engines_for(self.world.spec());
        let Some(grid) = self.world.topology().grid() else {
            self.control.total.store(engines.len() as u64, Ordering::Relaxed);
            let rows = engines.iter().map(|&engine| self.row(engine, true, |run| self.sprint(run))).collect();
            return vec![Comparison { title: "The first second".into(), measure: Measure::Generations, rows }];
        };
        self.control.total.store((DENSE.len() + engines.len()) as u64, Ordering::Relaxed);
        let rows = DENSE.map(|engine| self.row(engine, false, |run| self.warm_up(run).and_then(|()| self.sprint(run))));
        let all_cells = Comparison {
            title: "Every cell stepped".into(),
            measure: Measure::CellUpdates(grid.cells()),
            rows: rows.into(),
        };
        [all_cells].into_iter().chain(self.to_ash(engines)).collect()
    }

    /// `cpu` sets the distance. Absent if it cannot run the world.
    fn to_ash(&self, engines: &[EngineKind]) -> Option<Comparison> {
        let (cancel, mut goal) = (&self.control.cancel, None);
        let cpu = self.row(EngineKind::Cpu, true, |run| {
            let has_settled = run.advance_to_ash(MOST_GENERATIONS_TO_ASH, TIME_TO_ASH, cancel)?;
            goal = run.generations().to_u64().map(|generations| (generations, has_settled, run.elapsed()));
            Ok(())
        });
        let (generations, has_settled, time) = goal?;
        let allowed = |run: &TimedRun| {
            time * OTHERS_PARTS + if run.simulation.engine() == EngineKind::Gpu { TIME_TO_ASH } else { TIME_EACH }
        };
        let follow = |run: &mut TimedRun| match run.advance(generations.into(), allowed(run), cancel)? {
            true => Ok(()),
            false => Err(Error::invalid(format!("given up after {} generations", grouped(run.generations())))),
        };
        let row =
            |&engine: &EngineKind| if engine == EngineKind::Cpu { cpu.clone() } else { self.row(engine, true, follow) };
        let title = match has_settled {
            true => format!("To ash with skipping: {} generations", grouped(generations)),
            false => format!("With skipping: {} generations, not yet ash", grouped(generations)),
        };
        Some(Comparison { title, measure: Measure::Seconds(generations), rows: engines.iter().map(row).collect() })
    }

    fn row(
        &self,
        engine: EngineKind,
        skips: bool,
        work: impl FnOnce(&mut TimedRun) -> Result<()>,
    ) -> (String, std::result::Result<Timing, String>) {
        let is_software =
            engine == EngineKind::Gpu && self.setup.gpu.device.as_ref().is_some_and(|device| device.is_software());
        let timing = match self.control.cancel.load(Ordering::Relaxed) {
            true => Err(Error::invalid("given up")),
            false => TimedRun::new(self.world, &Setup { engine, skips, ..self.setup.clone() })
                .and_then(|mut run| work(&mut run).map(|()| run.timing())),
        };
        self.control.done.fetch_add(1, Ordering::Relaxed);
        let name = if is_software { "gpu, emulated in software" } else { engine.name() };
        (name.into(), timing.map_err(|error| wording::of_error(&error)))
    }

    /// A GPU compiles its kernel in the first long step.
    fn warm_up(&self, run: &mut TimedRun) -> Result<()> {
        run.advance(endless(), Duration::from_millis(1), &self.control.cancel)?;
        run.restart_clock();
        Ok(())
    }

    fn sprint(&self, run: &mut TimedRun) -> Result<()> {
        let mut most_time = TIME_EACH;
        // One pass or leap may take longer than that.
        while !run.advance(endless(), most_time, &self.control.cancel)?
            && run.generations() == BigUint::ZERO
            && !self.control.cancel.load(Ordering::Relaxed)
        {
            most_time += TIME_EACH;
        }
        Ok(())
    }
}

fn endless() -> BigUint {
    BigUint::from(1u32) << 1000
}

impl Charts {
    fn markdown(&self) -> String {
        let tables = self.comparisons.iter().map(Comparison::markdown);
        [format!("{}- {}\n", self.machine.markdown(), self.subject)]
            .into_iter()
            .chain(tables)
            .collect::<Vec<_>>()
            .join("\n")
    }

    fn show(&self, ui: &mut Ui) {
        ui.label(elided(&self.subject));
        for comparison in &self.comparisons {
            section(ui, &comparison.title);
            for (engine, timing) in &comparison.rows {
                ui.spacing_mut().item_spacing.y = 2.0;
                ui.spacing_mut().interact_size.y = 0.0;
                ui.add_space(4.0);
                ui.horizontal(|ui| {
                    ui.label(engine);
                    if let Ok(timing) = timing {
                        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.label(comparison.verdict(timing)));
                    }
                });
                match timing {
                    Ok(timing) => show_bar(ui, comparison, timing),
                    Err(reason) => drop(ui.weak(elided(reason))),
                }
            }
        }
        ui.add_space(8.0);
        ui.separator();
        self.machine.lines().iter().for_each(|line| drop(ui.label(egui::RichText::new(line).small().weak())));
    }
}

fn show_bar(ui: &mut Ui, comparison: &Comparison, timing: &Timing) {
    let (track, _) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::hover());
    let width = (track.width() * comparison.share_of_fastest(timing) as f32).max(2.0);
    ui.painter().rect_filled(track, 3.0, ui.visuals().extreme_bg_color);
    ui.painter().rect_filled(
        Rect::from_min_size(track.min, vec2(width, track.height())),
        3.0,
        ui.visuals().hyperlink_color,
    );
    let figure = format!("{} {}", comparison.figure(timing), comparison.measure.unit());
    ui.weak(
        [figure, Comparison::remark(timing)].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", "),
    );
}
