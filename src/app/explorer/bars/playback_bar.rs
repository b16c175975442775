//! The playback bar: the buttons that run and step the world, its speed, its generation and the timeline.

use egui::{Align2, CursorIcon, Label, ProgressBar, Response, RichText, Sense, TextStyle, Ui, vec2};
use lucide_icons::Icon;
use num_bigint::BigUint;

use super::timeline;
use crate::analysis::time_left_text;
use crate::app::actions::table::Action;
use crate::app::actions::table::Action::*;
use crate::app::session::notices::card;
use crate::app::widgets::controls::{Controls, name_with_key};
use crate::app::widgets::{icons, text, theme};
use crate::document::Status;
use crate::numbers::{abridged, grouped};

const HEIGHT: f32 = 32.0;
/// A step gets a progress card only after this many seconds, so that quick steps do not flicker.
const SECONDS_BEFORE_PROGRESS: f32 = 0.4;

/// Draws the playback bar. Returns the generation that the user has moved the timeline to, if any.
pub(crate) fn show(ui: &mut Ui, controls: &mut Controls, status: &Status) -> Option<BigUint> {
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().item_spacing.x) = (HEIGHT, 2.0);
    if theme::is_narrow(ui) {
        ui.horizontal(|ui| show_buttons(ui, controls, status));
        return ui.horizontal(|ui| show_time(ui, controls, status)).inner;
    }
    let row = |ui: &mut Ui| {
        show_buttons(ui, controls, status);
        ui.separator();
        show_time(ui, controls, status)
    };
    ui.horizontal(row).inner
}

fn show_buttons(ui: &mut Ui, controls: &mut Controls, status: &Status) {
    ui.spacing_mut().interact_size.y = 28.0;
    controls.icons(ui, [Reset, Back]);
    if status.is_reversible {
        controls.icons(ui, [RunBackward]);
    }
    controls.add(ui, RunOrStop, |ui| run_button(ui, status.is_running));
    controls.icons(ui, [Step]);
    // A phone has no room for both this button and the one that runs backward.
    if !(status.is_reversible && theme::is_narrow(ui)) {
        controls.icons(ui, [BigStep]);
    }
    ui.separator();
    controls.icons(ui, [Slower]);
    let speed = RichText::new(status.speed.to_string()).small();
    let speed = if status.is_hyper { speed.color(ui.visuals().hyperlink_color) } else { speed };
    let hint = "The generations that a run is asked for. There are 60 frames a second. Click to type another speed";
    let label = Label::new(speed).selectable(false).sense(Sense::click());
    if ui.add_sized([88.0, HEIGHT], label).on_hover_cursor(CursorIcon::PointingHand).on_hover_text(hint).clicked() {
        controls.chosen.push(SetSpeed);
    }
    controls.icons(ui, [Faster, Hyperspeed]);
}

fn show_time(ui: &mut Ui, controls: &mut Controls, status: &Status) -> Option<BigUint> {
    if show_generation(ui, &status.frame.generation).clicked() {
        controls.chosen.push(GoTo);
    }
    if status.loop_at.is_some() || status.laps > 0 {
        controls.icons(ui, [Loop]);
    }
    timeline::show(ui, HEIGHT, status)
}

fn run_button(ui: &mut Ui, is_running: bool) -> Response {
    let (place, response) = ui.allocate_exact_size(vec2(46.0, 28.0), Sense::click());
    icons::describe(&response, if is_running { "Stop" } else { RunOrStop.description().label }, None);
    ui.painter().rect_filled(place, 6.0, theme::ACCENT);
    icons::paint(ui, place.center(), if is_running { Icon::Pause } else { Icon::Play }, theme::ON_ACCENT);
    response
}

fn show_generation(ui: &mut Ui, generation: &BigUint) -> Response {
    let (place, response) = ui.allocate_exact_size(vec2(142.0, HEIGHT), Sense::click());
    let (shown, room) = (abridged(generation.clone()), place.shrink2(vec2(6.0, 0.0)));
    icons::describe(&response, &format!("Generation {shown}"), None);
    icons::highlight(ui, &response, false);
    text::paint_line(ui, room, Align2::LEFT_TOP, "Generation", TextStyle::Small, ui.visuals().weak_text_color());
    text::paint_line(ui, room, Align2::LEFT_BOTTOM, &shown, TextStyle::Body, ui.visuals().strong_text_color());
    response.on_hover_ui(|ui| {
        ui.label(grouped(generation.clone()));
        name_with_key(ui, &format!("{} to go to another", theme::click_or_tap(ui)), GoTo);
    })
}

/// Draws the progress card of a long step or seek.
pub(crate) fn show_progress(ui: &mut Ui, controls: &mut Controls, status: &Status) {
    let Some(seek) = &status.seek else { return };
    let seconds = seek.started.elapsed().as_secs_f32();
    if seconds > SECONDS_BEFORE_PROGRESS {
        let left = seek.time_left.map(|left| format!(", {}", time_left_text(left))).unwrap_or_default();
        let (time, is_narrow) = (format!("{seconds:.0} s so far{left}"), theme::is_narrow(ui));
        let row = |ui: &mut Ui| {
            ui.label(format!("Going to {}", abridged(seek.goal.clone())));
            let share = timeline::share(&seek.reached, &seek.from, &seek.goal) as f32;
            ui.add(ProgressBar::new(share).desired_width(100.0).desired_height(8.0));
            if !is_narrow {
                ui.weak(&time);
            }
            controls.icons(ui, [Action::Cancel]);
        };
        card(ui).show(ui, |ui| {
            ui.horizontal(row);
            if is_narrow {
                ui.weak(&time);
            }
        });
    }
}
