//! The list of cell states to draw with, in a corner of the canvas. It shows only the chosen state until the Draw tool
//! is selected.

use egui::{Area, Atom, Button, Frame, Id, ScrollArea, Ui, Vec2};

use super::editor::{Editor, Tool};
use super::state_swatch::StateSwatches;
use crate::app::session::settings::Settings;
use crate::app::widgets::theme;
use crate::edit::Ink;
use crate::render::Palette;
use crate::rule::{OBSTACLE_STATE, Rule, Suffix};

const MARGIN: f32 = 10.0;
const WIDTH: f32 = 200.0;
const LONGEST_NAME: usize = 80;

pub(crate) fn show(
    ui: &Ui,
    canvas: egui::Rect,
    editor: &mut Editor,
    rule: Rule,
    settings: &Settings,
    palette: &Palette,
) {
    let Some(colours) = palette.state_colours(rule) else { return editor.choose_state(1) };
    if usize::from(editor.state()) >= colours.len() {
        editor.choose_state(1);
    }
    // Under an Investigator rule one state is the obstacle, which the Obstacle tool draws, so it is not listed.
    let is_listed = |&state: &u8| !(state == OBSTACLE_STATE && rule.suffix() == Some(Suffix::Investigator));
    let is_open = matches!(editor.toolset.tool, Tool::Paint(Ink::State(_)));
    let states: Vec<u8> =
        if is_open { (1..=u8::MAX).take(colours.len() - 1).filter(is_listed).collect() } else { vec![editor.state()] };
    let swatches = StateSwatches::new(ui, rule, colours, settings.icons);
    let list = |ui: &mut Ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for state in states {
            let (swatch, name): (_, String) =
                (egui::IdSalt::new("swatch"), rule.state_name(state).chars().take(LONGEST_NAME).collect());
            let button = Button::selectable(
                is_open && state == editor.state(),
                (Atom::custom(swatch, swatches.size()), format!("{state}  {name}")),
            );
            let shown = button.truncate().min_size(Vec2::new(if is_open { WIDTH } else { 0.0 }, 20.0)).atom_ui(ui);
            if let Some(place) = shown.rect(swatch) {
                swatches.paint(ui, place, state);
            }
            let hint = if is_open {
                name
            } else {
                format!("The state to draw with. {} to choose another", theme::click_or_tap(ui))
            };
            if shown.response.on_hover_text(hint).clicked() {
                editor.toolset.tool = Tool::Paint(Ink::State(state));
                editor.choose_state(state);
            }
        }
    };
    let corner = canvas.right_top() + Vec2::new(-MARGIN, MARGIN);
    Area::new(Id::unique("states")).pivot(egui::Align2::RIGHT_TOP).fixed_pos(corner).fade_in(false).show(ui, |ui| {
        Frame::popup(ui.style()).inner_margin(4.0).show(ui, |ui| {
            ui.set_max_width(WIDTH);
            let height = canvas.height() * 0.62;
            ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, list);
        });
    });
}
