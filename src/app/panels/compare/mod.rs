//! The Compare panel, which charts the speed of each engine on the current world.

mod repeating;

use std::sync::atomic::Ordering;

use egui::{Align, Key, KeyboardShortcut, Layout, Rect, Sense, Ui, vec2};
use lucide_icons::Icon;

use self::repeating::TimedWorld;
use super::frame::section;
use super::interface::{Panel, PanelContext, PanelKind, PanelScope};
use crate::analysis::{Comparison, EngineSpeeds, EngineTimer, Timing};
use crate::app::actions::keys::PLAIN;
use crate::app::actions::table::{Description, Menu, PanelAction};
use crate::app::files::file_info::FileInfo;
use crate::app::session::environment::Environment;
use crate::app::session::job::{Job, JobControl};
use crate::app::session::notices::Notices;
use crate::app::session::wording;
use crate::app::widgets::text::elided;
use crate::app::widgets::{progress, theme};
use crate::document::{Command, SnapshotScope};
use crate::playback::Playback;

pub(crate) static PANEL: PanelKind = PanelKind {
    action: PanelAction {
        name: "compare",
        description: Description {
            menu: Menu::World,
            group: 2,
            icon: Icon::Gauge,
            label: "Compare",
            help: "Compare the engines' speed",
            keys: &[KeyboardShortcut::new(PLAIN, Key::C)],
        },
    },
    scope: PanelScope::World,
    scrolls: true,
    new: || Box::<ComparePanel>::default(),
};

struct Charts {
    speeds: EngineSpeeds,
    timed: TimedWorld,
}

#[derive(Default)]
struct ComparePanel {
    running: Option<Job<Charts>>,
    charts: Option<Charts>,
}

impl ComparePanel {
    fn start(&mut self, playback: &Playback, environment: &Environment) {
        // The running world would compete with the engines that are being timed.
        playback.send(Command::Stop);
        let pending = playback.read(SnapshotScope::Whole);
        let (setup, rule_folders) = (environment.setup.clone(), environment.rule_folders.clone());
        self.running = Some(Job::start(&environment.waker, move |JobControl { cancel, done, total, .. }| {
            let snapshot = pending.wait()?;
            let world = &snapshot.world;
            total.store(EngineTimer::timing_count(world), Ordering::Relaxed);
            let speeds = EngineTimer { world, setup: &setup, cancel, done, wording: wording::of_error }.run();
            Ok(Charts { speeds, timed: TimedWorld::of(&snapshot, &rule_folders, &setup) })
        }));
    }
}

impl Panel for ComparePanel {
    fn poll(&mut self, notices: &mut Notices) {
        if let Some(charts) = Job::finished(&mut self.running).and_then(|outcome| notices.checked(outcome)) {
            self.charts = Some(charts);
        }
    }

    fn cancel(&mut self) -> bool {
        self.running.take().is_some()
    }

    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        if self.charts.is_none() {
            ui.weak(
                "Runs a copy of this generation on each engine that fits it. \
                 On a grid it measures the raw speed, and then the time that the world takes to settle.",
            );
        }
        let starts = ui.horizontal(|ui| {
            let starts = self.running.is_none() && ui.add(theme::main_button("Compare the engines")).clicked();
            self.running.take_if(|job| progress::show_bar(job, ui, true));
            if let Some(charts) = self.charts.as_ref().filter(|_| self.running.is_none())
                && ui.button("Copy as Markdown").clicked()
            {
                charts.copy(ui, &context.workspace.info, context.environment);
            }
            starts
        });
        self.charts.iter().for_each(|charts| charts.show(ui));
        if std::mem::take(&mut context.workspace.wants_comparison) || starts.inner {
            self.start(&context.workspace.playback, context.environment);
            ui.request_repaint();
        }
    }
}

impl Charts {
    /// Copies the results, with the command that repeats them. The command is written now, so that it can name a file
    /// that the world has been saved to since it was timed.
    fn copy(&self, ui: &Ui, info: &FileInfo, environment: &mut Environment) {
        ui.copy_text(format!("{}\n{}", self.speeds.markdown(), self.timed.markdown(info, environment)));
        environment.notices.tell(match self.timed.command(info, environment) {
            Some(_) => "Copied the results, with the command that repeats them",
            None => "Copied the results. The command that repeats them needs this generation saved to a file",
        });
    }

    fn show(&self, ui: &mut Ui) {
        ui.label(elided(&self.speeds.subject));
        for comparison in &self.speeds.comparisons {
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
        self.speeds.machine.lines().iter().for_each(|line| drop(ui.label(egui::RichText::new(line).small().weak())));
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
