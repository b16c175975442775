//! The panel on the right, which shows one of three tabs.

use egui::{ScrollArea, Ui};

use super::analyse;
use super::common::{PanelRequest, heading};
use crate::app::controls::Controls;
use crate::app::settings::{Settings, SidePanel};
use crate::app::workspace::Workspace;
use crate::document::Status;

pub(in crate::app) fn show_tabs(
    ui: &mut Ui,
    controls: &mut Controls,
    settings: &mut Settings,
    workspace: &mut Workspace,
    status: &Status,
) -> Option<PanelRequest> {
    let tab = settings.panel?;
    heading(ui, controls, tab.action(), |ui, controls| controls.buttons(ui, SidePanel::ALL.map(SidePanel::action)));
    let contents = |ui: &mut Ui| match tab {
        SidePanel::World => {
            workspace.world_panel.show(ui, &workspace.playback, &mut workspace.info, settings, status);
            None
        }
        SidePanel::Analyse => analyse::show(ui, controls, &workspace.identify, status),
        SidePanel::Compare => workspace.compare_panel.show(ui),
    };
    ScrollArea::vertical().auto_shrink(false).show(ui, contents).inner
}
