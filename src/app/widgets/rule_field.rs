//! The field in which a rule is typed, with the rule's other spelling or an offer to download its file under it.

use std::path::PathBuf;

use egui::{Label, RichText, Ui};

use super::progress;
use super::text::{line_field, shortened};
use crate::app::session::environment::Environment;
use crate::app::session::job::Job;
use crate::app::session::rule_lookup::RuleLookup;
use crate::error::{Error, Result};
use crate::format::{ChosenRule, split_rule};
use crate::gallery::RemoteRule;
use crate::rule::Rule;
use crate::world::Topology;

/// The rules in the Choose menu.
const RULES: [&str; 16] = [
    "Life",
    "LifeHistory",
    "LifeSuper",
    "HighLife",
    "Day & Night",
    "Seeds",
    "Maze",
    "Life without death",
    "Diamoeba",
    "tlife",
    "B2/S34H",
    "Brian's Brain",
    "Star Wars",
    "Bugs",
    "WireWorld",
    "JvN29",
];

pub(super) struct RuleField {
    text: String,
    /// The last text that was looked up. The result is cached, because a lookup may read and compile a rule file.
    looked_up: String,
    /// The rule that `looked_up` names, and the grid that was typed after it, if any.
    pub(super) found: Result<(Rule, Option<Topology>)>,
    /// The rule's name if its notation was typed, or its notation if its name was.
    other_spelling: Option<String>,
    /// The world's present rule. It is not looked up by name, because its table may exist only inside the pattern's
    /// file.
    own_rule: Rule,
    folders: Vec<PathBuf>,
    /// The rule that `looked_up` names, if its file is one of Golly's and has not been found yet.
    wanted: Option<RemoteRule>,
    /// The search of the cache for that file, or its download.
    fetching: Option<Job<ChosenRule>>,
}

impl RuleField {
    pub(super) fn new(rule: Rule, folders: &[PathBuf]) -> Self {
        Self {
            text: rule.to_string(),
            looked_up: rule.to_string(),
            found: Ok((rule, None)),
            other_spelling: rule.common_name(),
            own_rule: rule,
            folders: folders.to_vec(),
            wanted: None,
            fetching: None,
        }
    }

    /// Draws the field and its menu, and returns whether a rule was chosen from the menu.
    pub(super) fn show(&mut self, ui: &mut Ui, environment: &Environment) -> bool {
        let mut has_chosen = false;
        line_field(ui, "Rule", &mut self.text, |edit| edit.desired_width(140.0));
        ui.menu_button("Choose", |ui| {
            for name in RULES.into_iter().filter(|&name| ui.button(name).clicked()) {
                (self.text, has_chosen) = (name.into(), true);
            }
        });
        if self.text != self.looked_up {
            self.look_up(environment);
        }
        if let Some(outcome) = Job::finished(&mut self.fetching) {
            self.accept(outcome, environment);
        }
        has_chosen
    }

    /// Draws what belongs under the field. Typing never starts a download, because `Codd` is on the way to `Codd2`.
    pub(super) fn show_note(&mut self, ui: &mut Ui, environment: &Environment) {
        if let Some(spelling) = &self.other_spelling {
            ui.add(Label::new(RichText::new(shortened(spelling, 32)).small().weak()).truncate());
        } else if self.fetching.is_some() {
            progress::show_in_row(&mut self.fetching, ui, "Looking");
        } else if self.wanted.is_some() && ui.button("Download the rule").clicked() {
            self.fetching = Some(RuleLookup::new(&self.text, &self.folders).start(self.wanted, environment));
        }
    }

    fn look_up(&mut self, environment: &Environment) {
        (self.looked_up, self.wanted) = (self.text.clone(), None);
        let ((name, grid), lookup) = (split_rule(&self.text), RuleLookup::new(&self.text, &self.folders));
        let chosen = if self.own_rule.has_file() && name == self.own_rule.to_string() {
            let topology = grid.map(str::parse).transpose();
            topology.map(|topology| ChosenRule { rule: self.own_rule, topology, warning: None })
        } else {
            lookup.now(environment)
        };
        self.accept(chosen, environment);
        self.fetching = self.wanted.map(|_| lookup.start(None, environment));
    }

    fn accept(&mut self, chosen: Result<ChosenRule>, environment: &Environment) {
        let typed = split_rule(&self.text).0;
        self.other_spelling = chosen.as_ref().ok().and_then(|ChosenRule { rule, .. }| {
            let is_notation = typed == rule.to_string() || typed.contains(['/', ',']);
            if is_notation { rule.common_name() } else { Some(rule.to_string()) }
        });
        self.found = chosen.map(|chosen| (chosen.rule, chosen.topology));
        match self.found.as_ref().map_err(|error| environment.fetcher.rule_wanted_by(error)) {
            Ok(_) => self.wanted = None,
            Err(Some(rule)) => {
                let need =
                    format!("{} is one of Golly's rules, and needs a download {}", rule.name, rule.size_and_server());
                (self.wanted, self.found) = (Some(rule), Err(Error::unsupported(need)));
            }
            // After a download has failed, the offer stays, so that it can be tried again.
            Err(None) => {}
        }
    }
}
