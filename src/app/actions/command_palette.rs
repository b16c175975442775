//! Finds any action by some of its words.

use egui::{Key, Modifiers, ScrollArea, Ui};

use super::table::{ACTIONS, Action, Description};
use crate::app::widgets::controls::{ActionState, Controls};
use crate::app::widgets::icons::{ListRow, ROW_HEIGHT};
use crate::app::widgets::modal::{Reply, main_field};
use crate::app::widgets::text::matches_search;

const ROWS: f32 = 12.0;

#[derive(Default)]
pub(crate) struct CommandPalette {
    search: String,
    /// Among those that are found.
    highlighted: usize,
    pub(crate) chosen: Option<Action>,
}

impl CommandPalette {
    /// Those whose labels match come before those that only their help or menu does.
    fn found(&self, controls: &Controls) -> Vec<&'static Description> {
        let is_match =
            |own: &&Description| matches_search(&self.search, &[own.label, own.help, &format!("{:?}", own.menu)]);
        let mut found: Vec<_> = ACTIONS
            .iter()
            .filter(|own| own.action != Action::Commands && own.action.is_offered())
            .filter(is_match)
            .collect();
        let search = self.search.trim().to_lowercase();
        found.sort_by_key(|own| {
            let (label, is_unavailable) =
                (own.label.to_lowercase(), controls.state(own.action) == ActionState::Unavailable);
            (
                !matches_search(&search, &[own.label]),
                is_unavailable,
                label.trim_end_matches('…') != search,
                !label.starts_with(&search),
            )
        });
        found
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, controls: &Controls) -> Option<Reply> {
        let presses = |key| ui.input_mut(|input| input.count_and_consume_key(Modifiers::NONE, key));
        let [down, up, enter] = [Key::ArrowDown, Key::ArrowUp, Key::Enter].map(presses);
        ui.weak("Type what you want to do");
        let has_typed = main_field(ui, "Command", &mut self.search, &mut None).changed();
        let found = self.found(controls);
        let moved = if has_typed { down } else { (self.highlighted + down).saturating_sub(up) };
        self.highlighted = moved.min(found.len().saturating_sub(1));
        ui.spacing_mut().item_spacing.y = 1.0;
        let height = (ROWS * (ROW_HEIGHT + 1.0)).min(ui.content_rect().height() - 150.0);
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).auto_shrink(false).show(ui, |ui| {
            for (nth, own) in found.iter().enumerate() {
                let (state, is_chosen) = (controls.state(own.action), nth == self.highlighted);
                let icon = Some(if state == ActionState::Switch(true) { lucide_icons::Icon::Check } else { own.icon });
                let row = ListRow { icon, label: own.label, remark: &own.key_name(ui), is_chosen };
                let response = ui.add_enabled(state != ActionState::Unavailable, row);
                if is_chosen && (has_typed || down + up > 0) {
                    response.scroll_to_me(None);
                }
                if response.clicked() || (is_chosen && enter > 0) {
                    self.chosen = Some(own.action);
                }
            }
        });
        ui.add_space(6.0);
        ui.weak(found.get(self.highlighted).map_or("No command has all of those words", |own| own.help));
        self.chosen.map(|_| Reply::Yes)
    }
}
