//! The command palette, which finds any action by words from its label, its help or its menu.

use egui::{Key, Modifiers, ScrollArea, Ui};

use super::table::Action;
use crate::app::widgets::controls::{ActionState, Controls};
use crate::app::widgets::icons::{ListRow, ROW_HEIGHT};
use crate::app::widgets::modal::{Reply, main_field};
use crate::app::widgets::text::matches_search;

const ROWS: f32 = 12.0;

#[derive(Default)]
pub(crate) struct CommandPalette {
    search: String,
    /// The row that Enter would choose, as an index into the actions that match the search.
    highlighted: usize,
    pub(crate) chosen: Option<Action>,
}

impl CommandPalette {
    /// The actions that match the search. A match in the label comes before a match in the help or the menu's name.
    fn found(&self, controls: &Controls) -> Vec<Action> {
        let mut found = Action::offered();
        found.retain(|&action| {
            let own = action.description();
            action != Action::Commands
                && matches_search(&self.search, &[own.label, own.help, &format!("{:?}", own.menu)])
        });
        let search = self.search.trim().to_lowercase();
        found.sort_by_key(|&action| {
            let label = action.description().label.to_lowercase();
            (
                !matches_search(&search, &[&label]),
                controls.state(action) == ActionState::Unavailable,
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
            for (nth, &action) in found.iter().enumerate() {
                let own = action.description();
                let (state, is_chosen) = (controls.state(action), nth == self.highlighted);
                let icon = Some(if state == ActionState::Switch(true) { lucide_icons::Icon::Check } else { own.icon });
                let row = ListRow { icon, label: own.label, remark: &action.key_name(ui), is_chosen };
                let response = ui.add_enabled(state != ActionState::Unavailable, row);
                if is_chosen && (has_typed || down + up > 0) {
                    response.scroll_to_me(None);
                }
                if response.clicked() || (is_chosen && enter > 0) {
                    self.chosen = Some(action);
                }
            }
        });
        ui.add_space(6.0);
        ui.weak(
            found.get(self.highlighted).map_or("No command has all of those words", |action| action.description().help),
        );
        self.chosen.map(|_| Reply::Yes)
    }
}
