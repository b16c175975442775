//! The timeline: a slider that scrubs through the run, with generations written under it, and with edits and a
//! script's pastes marked on it.

use egui::{Align2, FontId, Rangef, Rect, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};
use lucide_icons::Icon;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::app::widgets::{icons, theme};
use crate::document::{Status, TimeSpan};
use crate::numbers::{abridged, briefly};

/// The slider snaps to about 2^STOP_BITS positions, or stops. They are a power of two generations apart, because such
/// steps are the cheapest for Hashlife.
const STOP_BITS: u64 = 11;
const KNOB: f32 = 6.0;
const LEAST_TICK_SPACING: f32 = 70.0;
const LEAST_PASTE_SPACING: f32 = 4.0;

/// Draws the timeline. Returns the generation that the user has moved it to, if any.
pub(super) fn show(ui: &mut Ui, height: f32, status: &Status) -> Option<BigUint> {
    let span @ TimeSpan { start, end, marks, pastes } = &status.span;
    let now = status.seek.as_ref().map_or(&status.frame.generation, |seek| &seek.goal);
    if pastes.next_after(start).is_some() {
        show_paste_sign(ui, pastes.next_after(now));
    }
    let sense = if end > start { Sense::click_and_drag() } else { Sense::hover() };
    let (area, response) = ui.allocate_exact_size(vec2(ui.available_width().max(40.0), height), sense);
    let (rail, y) = (area.x_range().shrink(KNOB + 4.0), area.top() + 10.0);
    let x_of = |generation: &BigUint| egui::lerp(rail, share(generation, start, end) as f32);
    response.widget_info(|| WidgetInfo::slider(end > start, share(now, start, end), "Timeline"));
    let (painter, visuals) = (ui.painter(), ui.visuals());
    let bar = |to: f32| Rect::from_x_y_ranges(rail.min..=to, y - 2.0..=y + 2.0);
    painter.rect_filled(bar(rail.max), 2.0, visuals.widgets.hovered.weak_bg_fill);
    painter.rect_filled(bar(x_of(now)), 2.0, visuals.hyperlink_color);
    for mark in marks.iter().filter(|&mark| mark > start) {
        painter.vline(x_of(mark), y - 6.0..=y + 6.0, Stroke::new(2.0, theme::MARK));
    }
    // After each paste's mark the search skips a few points of the rail, so that a run of many pastes draws few marks.
    let gap = (end - start) / ((rail.span() / LEAST_PASTE_SPACING) as u32).max(1);
    let pasted = std::iter::successors(pastes.next_after(start), |before| pastes.next_after(&(before + &gap)));
    for generation in pasted.take_while(|generation| generation <= end) {
        painter.vline(x_of(&generation), y - 6.0..=y - 2.0, Stroke::new(1.5, theme::MARK));
    }
    show_ticks(ui, span, rail, y + 4.0);
    let knob = if end > start { visuals.strong_text_color() } else { visuals.weak_text_color() };
    painter.circle(pos2(x_of(now), y), KNOB, knob, Stroke::new(1.5, visuals.panel_fill));

    let under = |x: f32| generation_at(egui::remap_clamp(x, rail, 0.0..=1.0).into(), span);
    let hint = match response.hover_pos() {
        Some(pointer) if end > start => format!("Generation {}", abridged(under(pointer.x))),
        _ => "The timeline. Once the world has run, drag here to go back".into(),
    };
    let has_moved = response.clicked() || ui.input(|input| input.pointer.any_pressed() || input.pointer.is_moving());
    let wanted = response.interact_pointer_pos().filter(|_| has_moved).map(|pointer| under(pointer.x));
    response.on_hover_text_at_pointer(hint);
    wanted.filter(|wanted| wanted != now)
}

/// Shows that the pattern's script pastes cells, and when it will `next` do so. The sign stays after the last paste,
/// dimmed, so that the rail does not move while it is dragged.
fn show_paste_sign(ui: &mut Ui, next: Option<BigUint>) {
    let (text, colour) = match next {
        Some(next) => (format!("The script will paste cells in generation {}", abridged(next)), theme::MARK),
        None => ("The script has made its last paste".into(), ui.visuals().weak_text_color()),
    };
    let (place, response) = ui.allocate_exact_size(vec2(22.0, ui.spacing().interact_size.y), Sense::hover());
    icons::paint(ui, place.center(), Icon::ClipboardClock, colour);
    response.widget_info(|| WidgetInfo::labeled(Role::Label, true, &text));
    response.on_hover_text(text);
}

/// Labels the two ends of the timeline, and as many round generations between them as fit.
fn show_ticks(ui: &Ui, TimeSpan { start, end, .. }: &TimeSpan, rail: Rangef, top: f32) {
    let (painter, colour) = (ui.painter(), ui.visuals().weak_text_color());
    let mut taken: Vec<Rect> = Vec::new();
    let mut tick = |generation: &BigUint, align: Align2| {
        let x = egui::lerp(rail, share(generation, start, end) as f32);
        let galley = painter.layout_no_wrap(briefly(generation.clone()), FontId::proportional(11.0), colour);
        let place = align.anchor_size(pos2(x, top + 4.0), galley.size());
        if !taken.iter().any(|other| other.expand(8.0).intersects(place)) {
            painter.vline(x, top..=top + 3.0, Stroke::new(1.0, colour));
            painter.galley(place.min, galley, colour);
            taken.push(place);
        }
    };
    tick(start, Align2::LEFT_TOP);
    if end > start {
        tick(end, Align2::RIGHT_TOP);
        let least = (end - start) / ((rail.span() / LEAST_TICK_SPACING) as u32).max(1);
        let power = BigUint::from(10u32).pow(least.to_string().len() as u32 - 1);
        let step =
            [1u32, 2, 5].map(|digit| &power * digit).into_iter().find(|step| *step >= least).unwrap_or(&power * 10u32);
        let rounds = std::iter::successors(Some(start.next_multiple_of(&step)), |round| Some(round + &step));
        rounds.take_while(|round| round < end).for_each(|round| tick(&round, Align2::CENTER_TOP));
    }
}

/// The generation of the stop nearest to `place`, which runs from 0 at the start of the timeline to 1 at its end.
fn generation_at(place: f64, TimeSpan { start, end, .. }: &TimeSpan) -> BigUint {
    let (length, coarseness) = (end - start, (end - start).bits().saturating_sub(STOP_BITS));
    let stop = (place * (&length >> coarseness).to_f64().unwrap_or(0.0)).round() as u64;
    if place >= 1.0 { end.clone() } else { start + (BigUint::from(stop) << coarseness) }
}

/// How far `generation` is along the way between `from` and `to`, from 0 to 1.
pub(super) fn share(generation: &BigUint, from: &BigUint, to: &BigUint) -> f64 {
    const BITS: u32 = 24;
    if generation >= to && to > from {
        return 1.0;
    }
    let parts = ((generation.max(from) - from) << BITS) / (to.max(from) - from).max(1u32.into());
    (parts.to_f64().unwrap_or(0.0) / f64::from(1 << BITS)).min(1.0)
}
