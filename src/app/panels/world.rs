//! The World panel, which changes the open world's rule, edges, size and engine, and its name, author and comments.

use egui::{Key, KeyboardShortcut, Ui};
use lucide_icons::Icon;

use super::frame::section;
use super::interface::{Panel, PanelContext, PanelKind, PanelRequest, PanelScope};
use crate::app::actions::keys::PLAIN;
use crate::app::actions::table::{Action, Description, Menu, PanelAction};
use crate::app::files::file_info::FileInfo;
use crate::app::session::environment::Environment;
use crate::app::session::workspace::Workspace;
use crate::app::widgets::text::{comments_field, error_label};
use crate::app::widgets::world_form::WorldForm;
use crate::app::widgets::{theme, world_form};
use crate::document::{Command, Status, WorldConfig};

pub(crate) static PANEL: PanelKind = PanelKind {
    action: PanelAction {
        name: "world",
        description: Description {
            menu: Menu::World,
            group: 0,
            icon: Icon::Globe,
            label: "World",
            help: "Change rule, edges, size or engine",
            keys: &[KeyboardShortcut::new(PLAIN, Key::E)],
        },
    },
    scope: PanelScope::World,
    scrolls: true,
    new: || Box::<WorldPanel>::default(),
};

#[derive(Default)]
struct WorldPanel {
    /// The form, and the configuration that it was filled in from. The form is filled in again when the world's
    /// configuration changes.
    form: Option<(WorldForm, WorldConfig)>,
}

impl Panel for WorldPanel {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let PanelContext { workspace, status, environment, controls, request } = context;
        match self.show_form(ui, workspace, status, environment) {
            Some(config)
                if is_only_rule(config, status)
                    && workspace.is_running_soup(status)
                    && environment.settings.refills_for(config.spec.rule) =>
            {
                *request = Some(PanelRequest::NewSoup(config.spec.rule));
            }
            Some(config) => workspace.playback.send(Command::Reconfigure(config)),
            None => {}
        }
        section(ui, "Random fill");
        ui.weak("This is for filling a selection. New soups have their own density, in the Rules panel.");
        world_form::table(ui, |ui| {
            world_form::percent_row(ui, "Density", &mut environment.settings.fill_percent, true)
        });
        section(ui, "About this pattern");
        show_metadata(ui, &mut workspace.info);
        controls.worded(ui, Action::Comments, "Read the comments");
    }
}

impl WorldPanel {
    /// Draws the form, and returns the configuration that the user has applied, if any.
    fn show_form(
        &mut self,
        ui: &mut Ui,
        workspace: &Workspace,
        status: &Status,
        environment: &Environment,
    ) -> Option<WorldConfig> {
        let (current, panel) = (status.frame.config, &mut self.form);
        panel.take_if(|(_, basis)| *basis != current);
        let (form, _) = panel.get_or_insert_with(|| (WorldForm::new(current, &workspace.rule_folders), current));
        let was_typing = ui.text_edit_focused();
        let mut has_chosen_rule = false;
        world_form::table(ui, |ui| has_chosen_rule = form.show(ui, false, environment));
        let is_entered = was_typing && !ui.text_edit_focused() && ui.input(|input| input.key_pressed(Key::Enter));
        let config = match form.config() {
            Ok(config) if config == current => return None,
            Ok(config) => config,
            Err(error) => {
                error_label(ui, &error);
                return None;
            }
        };
        let edges = config.spec.topology.extent();
        if edges.zip(status.frame.census.bounds.as_ref()).is_some_and(|(edges, cells)| !edges.contains(cells)) {
            ui.weak("The cells outside the new edges will go. Undo brings them back.");
        }
        // A choice of engine alone changes no cell, so it applies at once.
        let is_engine_only = WorldConfig { engine: current.engine, ..config } == current;
        let buttons = |ui: &mut Ui| (ui.add(theme::main_button("Apply")).clicked(), ui.button("Revert").clicked());
        let (applies, reverts) = if is_engine_only { (true, true) } else { ui.horizontal(buttons).inner };
        if reverts {
            self.form = None;
        }
        (applies || is_entered || has_chosen_rule).then_some(config)
    }
}

/// Whether `config` has another rule than the world, on the same edges.
fn is_only_rule(config: WorldConfig, status: &Status) -> bool {
    let present = status.frame.config.spec;
    config.spec.rule != present.rule && config.spec.topology == present.topology
}

fn show_metadata(ui: &mut Ui, info: &mut FileInfo) {
    let name = info.metadata.name.clone();
    let metadata = &mut info.metadata;
    world_form::table(ui, |ui| {
        for (caption, value) in [("Name", &mut metadata.name), ("Author", &mut metadata.author)] {
            let mut text = value.clone().unwrap_or_default();
            if world_form::row(ui, caption, |ui| world_form::field(ui, caption, &mut text, f32::INFINITY)).changed() {
                *value = Some(text).filter(|text| !text.is_empty());
            }
        }
    });
    if let Some(comments) = comments_field(ui, &metadata.comments) {
        metadata.comments = comments;
    }
    if info.metadata.name != name {
        info.rename(&info.metadata.name.clone().unwrap_or_else(|| "Untitled".into()));
    }
}
