//! The panels beside the canvas.

mod analyse;
mod catalogue;
mod compare;
mod library;
mod world;

use egui::{Align, Layout, Margin, Panel, ScrollArea, Ui};

pub(super) use self::compare::Comparison;
pub(super) use self::library::Library;
pub(super) use self::world::WorldPanel;
use super::action::Action;
use super::controls::Controls;
use super::document::Document;
use super::settings::{Settings, Tab};
use super::source::Source;
use super::theme;
use crate::playback::Status;

const WIDTH: f32 = 310.0;

/// What a panel asks of the window.
pub(super) enum Wish {
    Open(Source),
    ChooseFolder,
    Compare,
    SearchLonger(u64),
}

pub(super) fn have_room_for_two(context: &egui::Context) -> bool {
    context.content_rect().width() >= 3.3 * WIDTH
}

pub(super) fn side<T>(panel: Panel, ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let frame = theme::bar(ui).inner_margin(Margin::same(10));
    panel.frame(frame).resizable(false).exact_size(WIDTH).show(ui, contents).inner
}

/// The first row of a panel, with the button that folds it away.
fn heading(ui: &mut Ui, controls: &mut Controls, folds: Action, title: impl FnOnce(&mut Ui, &mut Controls)) {
    ui.horizontal(|ui| {
        title(ui, controls);
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| controls.close(ui, folds));
    });
    ui.add_space(4.0);
}

pub(super) fn show_tabs(
    ui: &mut Ui,
    controls: &mut Controls,
    settings: &mut Settings,
    document: &mut Document,
    status: &Status,
) -> Option<Wish> {
    let tab = settings.panel?;
    heading(ui, controls, tab.action(), |ui, controls| controls.buttons(ui, Tab::ALL.map(Tab::action)));
    let contents = |ui: &mut Ui| match tab {
        Tab::World => {
            world::show(ui, document, settings, status);
            None
        }
        Tab::Analyse => analyse::show(ui, controls, document, status),
        Tab::Compare => document.comparison.show(ui),
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, contents).inner
}

fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.separator();
    ui.strong(title);
}
