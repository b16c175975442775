//! Draws the tour's card: at the right of the canvas, or under it on a phone that is held upright.

use egui::{Align, Label, Layout, Margin, Panel, RichText, ScrollArea, Sense, Ui, Vec2, vec2};
use lucide_icons::Icon;

use super::fates;
use super::flight::{Construction, FlightOffer, FlightOut};
use super::hints::style_for_reading;
use super::steps::{Lesson, TourStep};
use crate::app::widgets::controls::Controls;
use crate::app::widgets::theme::is_cramped;
use crate::app::widgets::{icons, text, theme};
use crate::document::Status;
use crate::numbers::grouped;

const WIDTH: f32 = 350.0;
/// The card's height under the canvas. It is the same in every step, so that the canvas and the buttons stay still.
const HEIGHT_UNDER: f32 = 250.0;
/// In a tall window the card's contents take only this height, so that Next stays near the text.
const HEIGHT_BESIDE: f32 = 430.0;
const BUTTON_HEIGHT: f32 = 34.0;

pub(super) struct CardContents<'a> {
    pub(super) step: TourStep,
    /// Whether the user has done what the step invites them to.
    pub(super) is_taken_up: bool,
    /// The reason why the step's world is not shown, if it is not.
    pub(super) failure: Option<&'a str>,
    pub(super) offer: Option<&'a mut FlightOffer>,
    pub(super) flight: Option<&'a mut FlightOut>,
    pub(super) status: &'a Status,
}

pub(super) enum CardReply {
    GoTo(TourStep),
    FlyOver(Construction),
    Leave,
    Finish,
}

/// Draws the card, and returns the button that was chosen. Buttons for actions go through `controls` instead.
pub(super) fn show(ui: &mut Ui, controls: &mut Controls, contents: CardContents) -> Option<CardReply> {
    const MOST_OF_WINDOW: f32 = 0.6;
    let panel = match theme::is_narrow(ui) {
        true => Panel::bottom("tour").exact_size(HEIGHT_UNDER.min(ui.available_height() * MOST_OF_WINDOW).round()),
        false => Panel::right("tour").exact_size(WIDTH.min(ui.available_width() / 2.0).round()),
    };
    let margin = if is_cramped(ui) { Margin::symmetric(12, 6) } else { Margin::same(18) };
    let frame = theme::bar(ui).inner_margin(margin);
    panel.frame(frame).resizable(false).show(ui, |ui| show_inside(ui, controls, contents)).inner
}

fn show_inside(ui: &mut Ui, controls: &mut Controls, mut contents: CardContents) -> Option<CardReply> {
    style_for_reading(ui);
    let (step, bottom) = (contents.step, ui.max_rect().top() + ui.available_height().min(HEIGHT_BESIDE));
    // Until the flight is over, the way to the gallery must not look like the thing to press.
    let leads_on = step.next().is_some() || contents.flight.as_ref().is_some_and(|flight| flight.has_landed());
    let from_heading = show_heading(ui, step);
    let height = (bottom - ui.cursor().top() - BUTTON_HEIGHT - ui.spacing().item_spacing.y).max(0.0);
    let body = |ui: &mut Ui| match (contents.failure, step.lesson(), contents.flight.take()) {
        (Some(reason), ..) => {
            text::warning_label(ui, reason);
            ui.button("Try again").clicked().then_some(CardReply::GoTo(step))
        }
        (None, Some(lesson), _) => {
            show_lesson(ui, controls, &lesson, &contents);
            None
        }
        (None, None, Some(flight)) => {
            flight.show(ui, controls);
            None
        }
        (None, None, None) => contents.offer.as_mut()?.show(ui).map(CardReply::FlyOver),
    };
    let area = ScrollArea::vertical().id_salt(step as usize).auto_shrink(false).min_scrolled_height(0.0);
    let from_body = area.max_height(height).show(ui, body).inner;
    show_navigation(ui, step, leads_on).or(from_body).or(from_heading)
}

fn show_heading(ui: &mut Ui, step: TourStep) -> Option<CardReply> {
    let buttons = |ui: &mut Ui| {
        let mut button = |icon, label| icons::button(ui, icon, label, None).on_hover_text(label).clicked();
        let (leaves, repeats) = (button(Icon::X, "Leave the tour"), button(Icon::RotateCcw, "Start this step again"));
        leaves.then_some(CardReply::Leave).or(repeats.then_some(CardReply::GoTo(step)))
    };
    let row = |ui: &mut Ui| {
        ui.label(RichText::new(step.title()).size(if is_cramped(ui) { 17.0 } else { 20.0 }).strong());
        ui.with_layout(Layout::right_to_left(Align::Center), buttons).inner
    };
    ui.scope(|ui| {
        ui.spacing_mut().interact_size.y = 30.0;
        ui.horizontal(row).inner
    })
    .inner
}

fn show_lesson(ui: &mut Ui, controls: &mut Controls, lesson: &Lesson, contents: &CardContents) {
    match contents.status.frame.config.spec.topology.grid().filter(|_| contents.step == TourStep::Soup) {
        Some(grid) => ui.label(format!("{} This one has {} cells.", lesson.text, grouped(grid.cells()))),
        None => ui.label(lesson.text),
    };
    if contents.step == TourStep::Rules {
        fates::show_key(ui);
    }
    let (icon, hint) = match contents.is_taken_up {
        true => (Icon::CircleCheck, lesson.afterword),
        false if theme::is_touch(ui) => (Icon::Pointer, lesson.invitation),
        false => (Icon::MousePointerClick, lesson.invitation),
    };
    let show_hint = |ui: &mut Ui| {
        let (place, _) = ui.allocate_exact_size(Vec2::splat(18.0), Sense::hover());
        icons::paint(ui, place.center(), icon, ui.visuals().hyperlink_color);
        ui.add(Label::new(RichText::new(hint.text(ui)).color(ui.visuals().hyperlink_color)).wrap());
    };
    // A lone button goes beside the hint, so that a phone shows it without scrolling.
    if let &[(action, words)] = lesson.buttons {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            controls.worded(ui, action, words);
            ui.with_layout(Layout::left_to_right(Align::Min), show_hint);
        });
    } else {
        ui.horizontal_top(show_hint);
        ui.horizontal(|ui| lesson.buttons.iter().for_each(|&(action, words)| controls.worded(ui, action, words)));
    }
}

/// Draws Back and the button that leads on, which is highlighted if `leads_on` is true.
fn show_navigation(ui: &mut Ui, step: TourStep, leads_on: bool) -> Option<CardReply> {
    let size = vec2(72.0, BUTTON_HEIGHT);
    let row = |ui: &mut Ui| {
        let words = if step.next().is_some() { "Next" } else { "Open the gallery" };
        let onward = if leads_on { theme::main_button(words) } else { egui::Button::new(words) };
        let goes_on = ui.add(onward.min_size(size)).clicked();
        let goes_back = ui.add_enabled(step.previous().is_some(), egui::Button::new("Back").min_size(size)).clicked();
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.weak(format!("{} of {}", step as usize + 1, TourStep::ALL.len()))
        });
        let back = step.previous().filter(|_| goes_back).map(CardReply::GoTo);
        goes_on.then(|| step.next().map_or(CardReply::Finish, CardReply::GoTo)).or(back)
    };
    ui.allocate_ui_with_layout(vec2(ui.available_width(), BUTTON_HEIGHT), Layout::right_to_left(Align::Center), row)
        .inner
}
