//! The slider that scrubs through the run, and the progress of a long step.

use egui::{Align, Layout, ProgressBar, Rect, Slider, Stroke, Ui, WidgetInfo};
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::action::Action;
use super::controls::Controls;
use super::theme;
use crate::document::{Seek, Status, TimeSpan};
use crate::numbers::abridged;

/// The slider has about 2 to this power of stops. Round numbers of generations are the cheapest for Hashlife.
const STOP_BITS: u64 = 11;
/// A step that is over sooner than this would only make the bar flicker.
const SECONDS_BEFORE_PROGRESS: f32 = 0.4;

/// Returns the generation that the slider was moved to.
pub(super) fn show(ui: &mut Ui, controls: &mut Controls, status: &Status) -> Option<BigUint> {
    (ui.spacing_mut().interact_size.y, ui.spacing_mut().button_padding.y) = (20.0, 1.0);
    let row = |ui: &mut Ui| {
        controls.buttons(ui, [Action::Reset]);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_held = ui.input(|input| input.pointer.any_down()) && ui.dragged_id().is_some();
            match status.seek.as_ref().filter(|seek| seek.started.elapsed().as_secs_f32() > SECONDS_BEFORE_PROGRESS) {
                // The slider must not change its length under the pointer.
                Some(seek) if !is_held => ui.scope(|ui| progress(ui, controls, seek)),
                _ => ui.scope(|ui| controls.buttons(ui, [Action::GoTo])),
            };
            ui.add_sized(
                [128.0, 20.0],
                egui::Label::new(egui::RichText::new(abridged(status.span.end.clone())).weak()).truncate(),
            )
            .on_hover_text("The furthest generation reached");
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| slider(ui, status)).inner
        })
        .inner
    };
    ui.horizontal(row).inner
}

fn progress(ui: &mut Ui, controls: &mut Controls, seek: &Seek) {
    controls.buttons(ui, [Action::Cancel]);
    let text = format!("to {} ({:.0} s)", abridged(seek.goal.clone()), seek.started.elapsed().as_secs_f32());
    let bar = ProgressBar::new(share(&seek.reached, &seek.from, &seek.goal) as f32);
    ui.add(bar.desired_width(220.0).text(text));
}

fn slider(ui: &mut Ui, status: &Status) -> Option<BigUint> {
    let TimeSpan { start, end, marks } = &status.span;
    let mut place = share(status.seek.as_ref().map_or(&status.frame.generation, |seek| &seek.goal), start, end);
    ui.spacing_mut().slider_width = ui.available_width().max(20.0);
    let slider = Slider::new(&mut place, 0.0..=1.0).show_value(false).smart_aim(false).trailing_fill(true);
    let response = ui.add_enabled(end > start, slider);
    response.widget_info(|| WidgetInfo::slider(end > start, place, "Timeline"));
    let rail: Rect = response.rect.shrink2([response.rect.height() / 2.5, 3.0].into());
    for mark in marks.iter().filter(|&mark| mark > start) {
        ui.painter().vline(
            rail.lerp_inside([share(mark, start, end) as f32, 0.0]).x,
            rail.y_range(),
            Stroke::new(1.5, theme::MARK),
        );
    }
    response.changed().then(|| {
        let (length, coarseness) = (end - start, (end - start).bits().saturating_sub(STOP_BITS));
        let stop = (place * (&length >> coarseness).to_f64().unwrap_or(0.0)).round() as u64;
        if place >= 1.0 { end.clone() } else { start + (BigUint::from(stop) << coarseness) }
    })
}

/// How far a generation is from one to another, from 0 to 1.
fn share(generation: &BigUint, from: &BigUint, to: &BigUint) -> f64 {
    const BITS: u32 = 24;
    if generation >= to && to > from {
        return 1.0;
    }
    let parts = ((generation.max(from) - from) << BITS) / (to.max(from) - from).max(1u32.into());
    parts.to_f64().unwrap_or(0.0) / f64::from(1 << BITS)
}
