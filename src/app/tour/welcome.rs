//! The welcome: a card over the running world that says what this is, and offers the tour and the three main jobs.
//!
//! It is not a dialog. The world, the menus and the keys all go on working around it.

use egui::{Align, Align2, Area, Frame, Id, Layout, Margin, Rect, RichText, ScrollArea, Sense, TextStyle, Ui, vec2};
use lucide_icons::Icon;

use super::hints::{Hint, style_for_reading};
use crate::app::session::settings::Settings;
use crate::app::session::workspace::Workspace;
use crate::app::widgets::legend::Legend;
use crate::app::widgets::theme::is_cramped;
use crate::app::widgets::{icons, text, theme};
use crate::rule::{Rule, RuleDescription};

const RULES: &str = "Each cell of a grid is alive or empty. At every step, a live cell survives if two or three of its \
                     eight neighbours are alive, and an empty cell with exactly three comes to life. Everything else \
                     follows from that.";

const GESTURES: Hint = Hint {
    mouse: "Drag with the mouse to move, and turn its wheel to zoom.",
    finger: "Drag a finger to move, and pinch to zoom.",
};

const COLUMN_WIDTH: f32 = 400.0;
/// The least distance in points between the card and the edge of the canvas.
const GAP: f32 = 10.0;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WelcomeChoice {
    Dismiss,
    Tour,
    HugeGrid,
    Gallery,
    Compare,
}

#[derive(Default)]
pub(crate) struct Welcome {
    /// Whether the user has asked for the welcome from the menu.
    pub(crate) is_asked_for: bool,
}

impl Welcome {
    /// Whether the welcome is shown over this world. Unasked, it is shown only over the demonstration, so it is never
    /// in the way of a file or a link.
    pub(crate) fn is_shown(&self, workspace: &Workspace, settings: &Settings) -> bool {
        self.is_asked_for || (settings.welcome && workspace.is_demonstration)
    }

    pub(crate) fn dismiss(&mut self, settings: &mut Settings) {
        (self.is_asked_for, settings.welcome) = (false, false);
    }

    /// Draws the card over the `canvas`. On an upright phone it leaves the top of the world in view, and on a sideways
    /// one it has two columns.
    pub(crate) fn show(ui: &Ui, canvas: Rect, legend: &Legend, rule: Rule) -> Option<WelcomeChoice> {
        let margin = if is_cramped(ui) { Margin::symmetric(14, 10) } else { Margin::same(22) };
        let room = (canvas.size() - margin.sum() - vec2(2.0, 2.0) * GAP).max(vec2(120.0, 60.0));
        let has_two_columns = room.y < 440.0 && room.x > 500.0;
        let contents = |ui: &mut Ui| {
            style_for_reading(ui);
            if !has_two_columns {
                return show_text(ui, legend, rule).or(show_choices(ui));
            }
            ui.spacing_mut().item_spacing.x = 16.0;
            // A column justifies its text unless it is given another layout.
            ui.columns_const(|[left, right]| {
                left.vertical(|ui| show_text(ui, legend, rule)).inner.or(show_choices(right))
            })
        };
        let card = |ui: &mut Ui| {
            ui.set_width(room.x.min(if has_two_columns { 1.8 * COLUMN_WIDTH } else { COLUMN_WIDTH }));
            ScrollArea::vertical().max_height(room.y).min_scrolled_height(room.y).show(ui, contents).inner
        };
        let (pivot, place) = match theme::is_narrow(ui) {
            true => (Align2::CENTER_BOTTOM, canvas.center_bottom() - vec2(0.0, GAP)),
            false => (Align2::CENTER_CENTER, canvas.center()),
        };
        let area = Area::new(Id::unique("welcome")).pivot(pivot).fixed_pos(place);
        // The minimap and the notices are on the same level, and must not cover the card.
        ui.move_to_top(area.layer());
        area.fade_in(false).show(ui, |ui| Frame::window(ui.style()).inner_margin(margin).show(ui, card).inner).inner
    }
}

/// The title and the first paragraph, which are about the rule of the world behind the card.
fn introduction(rule: Rule) -> (&'static str, String) {
    if rule.without_suffix() == Rule::default() {
        return ("Conway's Game of Life", RULES.into());
    }
    let own = match RuleDescription::of(rule) {
        Some(RuleDescription { name, text, .. }) => format!("{name}. {}", text.trim_end_matches('.')),
        None => text::shortened(&rule.to_string(), 40).to_string(),
    };
    let words = format!(
        "At every step, each cell of a grid changes by a rule about its neighbours. This world's rule is {own}. The \
         tour shows the best-known rule, Conway's Game of Life."
    );
    ("A cellular automaton", words)
}

fn show_title(ui: &mut Ui, title: &str) -> Option<WelcomeChoice> {
    let row = |ui: &mut Ui| {
        ui.label(RichText::new(title).size(if is_cramped(ui) { 19.0 } else { 24.0 }).strong());
        ui.spacing_mut().interact_size.y = 30.0;
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| icons::button(ui, Icon::X, "Close the welcome", None))
    };
    let close = ui.horizontal(row).inner.inner;
    close.on_hover_text("Close. The Help menu brings this back").clicked().then_some(WelcomeChoice::Dismiss)
}

/// Draws the title, the rules and the colours. Returns the choice to dismiss the welcome, if that was made.
fn show_text(ui: &mut Ui, legend: &Legend, rule: Rule) -> Option<WelcomeChoice> {
    let (title, words) = introduction(rule);
    let choice = show_title(ui, title);
    ui.label(words);
    legend.show_explained(ui);
    ui.weak(GESTURES.text(ui));
    choice
}

fn show_choices(ui: &mut Ui) -> Option<WelcomeChoice> {
    use WelcomeChoice::*;
    let choices = [
        (Tour, Icon::Signpost, "Take the tour", "From six cells to Life in Life, in five minutes"),
        (HugeGrid, Icon::Grid3x3, "Watch a huge grid", "Millions of random cells, all running at once"),
        (Gallery, Icon::Telescope, "Zoom across a universe", "A gallery of famous patterns, on Hashlife"),
        (Compare, Icon::Gauge, "Compare GPU with CPU", "Time your graphics card and your processor"),
    ];
    ui.spacing_mut().item_spacing.y = 6.0;
    let is_clicked = |&&(choice, icon, title, detail): &&_| show_choice(ui, icon, title, detail, choice == Tour);
    choices.iter().filter(is_clicked).last().map(|own| own.0)
}

/// Draws a wide button with a line of detail under its title. Returns whether it was clicked.
fn show_choice(ui: &mut Ui, icon: Icon, title: &str, detail: &str, is_main: bool) -> bool {
    let height = if is_cramped(ui) { 44.0 } else { 50.0 };
    let (place, response) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::click());
    icons::describe(&response, title, None);
    let (fill, strong, weak) = match is_main {
        true => (theme::ACCENT, theme::ON_ACCENT, theme::ON_ACCENT),
        false => {
            (ui.style().interact(&response).weak_bg_fill, ui.visuals().strong_text_color(), ui.visuals().text_color())
        }
    };
    ui.painter().rect_filled(place, 7.0, fill);
    icons::paint_sized(ui, place.left_center() + vec2(21.0, 0.0), icon, 20.0, strong);
    let room = place.with_min_x(place.left() + 42.0).shrink2(vec2(0.0, height / 2.0 - 17.0));
    text::paint_line(ui, room, Align2::LEFT_TOP, title, TextStyle::Button, strong);
    text::paint_line(ui, room, Align2::LEFT_BOTTOM, detail, TextStyle::Small, weak);
    response.clicked()
}
