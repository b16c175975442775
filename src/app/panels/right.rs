//! The panel on the right, which has one of several contents.

use egui::{ScrollArea, Ui};

use super::census::CensusPanel;
use super::common::{PanelRequest, heading};
use super::rules::RulesPanel;
use super::{analyse, places};
use crate::app::session::environment::Environment;
use crate::app::session::settings::SidePanel;
use crate::app::session::workspace::Workspace;
use crate::app::widgets::controls::Controls;
use crate::document::Status;

pub(crate) fn show_right(
    ui: &mut Ui,
    controls: &mut Controls,
    (rules, census): (&mut RulesPanel, &mut CensusPanel),
    (workspace, status): (&mut Workspace, &Status),
    environment: &mut Environment,
) -> Option<PanelRequest> {
    let panel = environment.settings.panel?;
    heading(ui, controls, panel.action(), |ui| drop(ui.heading(panel.action().description().label)));
    let scrolled = ScrollArea::vertical().id_salt(panel.action() as usize).auto_shrink(false);
    match panel {
        SidePanel::World => {
            let Workspace { world_panel, playback, info, .. } = workspace;
            scrolled.show(ui, |ui| world_panel.show(ui, playback, info, environment, status));
            None
        }
        SidePanel::Rules => {
            rules.show(ui, controls, workspace, environment);
            None
        }
        SidePanel::Places => scrolled.show(ui, |ui| places::show(ui, controls, workspace)).inner,
        SidePanel::Analyse => scrolled.show(ui, |ui| analyse::show(ui, controls, workspace, status)).inner,
        SidePanel::Census => {
            census.show(ui, workspace, status, environment);
            None
        }
        SidePanel::Compare => scrolled.show(ui, |ui| workspace.compare_panel.show(ui)).inner,
    }
}
