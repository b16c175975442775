//! The Rules panel: a list of named rules that each apply at a click, and the settings for soups to try them on.

use std::path::PathBuf;

use egui::{DragValue, Key, KeyboardShortcut, ScrollArea, Ui};
use lucide_icons::Icon;

use super::frame::section;
use super::interface::{Panel, PanelContext, PanelKind, PanelScope};
use crate::app::actions::keys::PLAIN;
use crate::app::actions::table::{Action, Description, Menu, PanelAction};
use crate::app::session::settings::{LARGEST_SOUP, Settings};
use crate::app::widgets::controls::Controls;
use crate::app::widgets::icons::{ListRow, ROW_HEIGHT};
use crate::app::widgets::text::{line_field, matches_search, typed_number};
use crate::app::widgets::world_form;
use crate::format;
use crate::rule::{Rule, named_rules};

pub(crate) static PANEL: PanelKind = PanelKind {
    action: PanelAction {
        name: "rules",
        description: Description {
            menu: Menu::World,
            group: 0,
            icon: Icon::ScrollText,
            label: "Rules",
            help: "Try the named rules on soups",
            keys: &[KeyboardShortcut::new(PLAIN, Key::F4)],
        },
    },
    scope: PanelScope::Window,
    scrolls: false,
    new: || Box::<RulesPanel>::default(),
};

struct RuleEntry {
    name: String,
    /// The rule as the status bar shows it, such as `B36/S23`.
    spelling: String,
    /// The rule's notation and aliases, which a search also matches.
    other_names: String,
}

#[derive(Default)]
struct RulesPanel {
    search: String,
    /// The listed rules, with the folders that were searched for rule files.
    entries: Option<(Vec<PathBuf>, Vec<RuleEntry>)>,
}

fn entries_for(folders: &[PathBuf]) -> Vec<RuleEntry> {
    // Some named rules have no notation such as B3/S23, and loading one may mean compiling its table. To avoid that,
    // such a rule's spelling is made from its name: "Langton's Ant" gives `Langtons-Ant`.
    let built_in = named_rules().map(|(name, notation, others)| RuleEntry {
        name: name.into(),
        spelling: notation.parse::<Rule>().map_or_else(|_| name.replace("'s ", "s-"), |rule| rule.to_string()),
        other_names: format!("{notation} {}", others.join(" ")),
    });
    let mut entries: Vec<_> = built_in.collect();
    for name in format::rule_file_names(folders) {
        if !entries.iter().any(|entry| entry.spelling == name) {
            entries.push(RuleEntry { spelling: name.clone(), name, other_names: "rule file".into() });
        }
    }
    entries
}

impl Panel for RulesPanel {
    fn show(&mut self, ui: &mut Ui, context: &mut PanelContext) {
        let PanelContext { workspace, environment, controls, .. } = context;
        let (spec, folders, settings) = (workspace.spec(), &workspace.rule_folders, &mut environment.settings);
        ui.horizontal(|ui| controls.buttons(ui, [Action::RandomRule, Action::MutateRule]));
        ui.checkbox(&mut settings.rule_restarts, "Try each rule from the start")
            .on_hover_text("Go back to the start with each new rule, so that all of them get the same soup");
        egui::Panel::bottom("soup").frame(egui::Frame::NONE).show_separator_line(false).show(ui, |ui| {
            show_soup(ui, controls, settings, spec.topology.grid().is_none());
        });
        if let Some(name) = self.show_list(ui, folders, &spec.rule.to_string()) {
            let changed = format::choose_rule(&name, folders, environment.setup.budget)
                .and_then(|chosen| workspace.change_rule(chosen.rule, settings.rule_restarts));
            environment.notices.checked(changed);
        }
    }
}

impl RulesPanel {
    /// Draws the search field and the list. Returns the name or the notation of the rule that was chosen.
    fn show_list(&mut self, ui: &mut Ui, folders: &[PathBuf], current: &str) -> Option<String> {
        let field = line_field(ui, "Search the rules", &mut self.search, |edit| {
            edit.hint_text("Search, or type a rule such as B36/S23").desired_width(f32::INFINITY).margin(4.0)
        });
        let (search, is_entered) =
            (self.search.trim(), field.response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)));
        self.entries.take_if(|(listed, _)| listed != folders);
        let (_, entries) = self.entries.get_or_insert_with(|| (folders.to_vec(), entries_for(folders)));
        let mut found: Vec<_> = entries
            .iter()
            .filter(|own| matches_search(search, &[&own.name, &own.spelling, &own.other_names]))
            .collect();
        let is_exact =
            |own: &RuleEntry| own.name.eq_ignore_ascii_case(search) || own.spelling.eq_ignore_ascii_case(search);
        found.sort_by_key(|own| !is_exact(own));
        // The typed text is offered as a rule of its own, unless it is the name or notation of a listed rule.
        let typed = RuleEntry { name: search.into(), spelling: search.into(), other_names: String::new() };
        if found.is_empty() || (search.parse::<Rule>().is_ok() && !is_exact(found[0])) {
            found.insert(0, &typed);
        }
        let mut chosen = is_entered.then(|| found[0]).filter(|_| !search.is_empty());
        ui.spacing_mut().item_spacing.y = 1.0;
        ScrollArea::vertical().id_salt(search).auto_shrink(false).show_rows(ui, ROW_HEIGHT, found.len(), |ui, rows| {
            for &own in &found[rows] {
                let (is_chosen, remark) =
                    (own.spelling == current, if own.spelling == own.name { "" } else { &own.spelling });
                if ui
                    .add(ListRow { icon: is_chosen.then_some(Icon::Check), label: &own.name, remark, is_chosen })
                    .clicked()
                {
                    chosen = Some(own);
                }
            }
        });
        chosen.map(|own| own.name.clone())
    }
}

/// Draws the settings for a new soup. `has_size` is false on a grid, because a soup fills the whole grid.
fn show_soup(ui: &mut Ui, controls: &mut Controls, settings: &mut Settings, has_size: bool) {
    section(ui, "Soup");
    ui.scope(|ui| {
        world_form::table(ui, |ui| {
            world_form::percent_row(ui, "Density", &mut settings.soup_percent, true);
            let mut symmetry = settings.symmetry();
            world_form::symmetry_row(ui, &mut symmetry, true);
            if symmetry != settings.symmetry() {
                settings.symmetry = symmetry.name.into();
            }
            world_form::row(ui, "Side", |ui| {
                let side = DragValue::new(&mut settings.soup_side).range(1..=LARGEST_SOUP).custom_parser(typed_number);
                ui.add_enabled(has_size, side).on_disabled_hover_text("On a grid, a soup fills the grid");
                ui.add_space(12.0);
                controls.buttons(ui, [Action::NewSoup]);
            });
        });
    });
}
