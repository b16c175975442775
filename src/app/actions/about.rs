//! The About dialog: what the program is, what it is running on, and whose work it builds on.

use egui::{Label, RichText, ScrollArea, Ui};

use crate::analysis::Machine;
use crate::app::session::environment::Environment;
use crate::app::widgets::text;
use crate::memory::ByteSize;

const SUMMARY: &str = "An explorer for Conway's Game of Life and other cellular automata. It runs huge grids on the \
                       graphics card, and huge patterns with Hashlife.";

const CREDITS: [&str; 4] = [
    "John Conway invented the Game of Life in 1970, and Bill Gosper invented Hashlife.",
    "Rule files and macrocell files come from Golly, and the names of objects from Catagolue.",
    "Each pattern is the work of the people whom its comments name.",
    "The window is drawn with wgpu and egui, and its icons are Lucide's.",
];

pub(crate) struct About {
    /// The heading and the value of each fact that a bug report needs.
    details: Vec<(&'static str, String)>,
    has_copied: bool,
}

impl About {
    pub(crate) fn new(environment: &Environment) -> Self {
        let Environment { setup, folders, .. } = environment;
        let device = setup.gpu.device.as_ref().map(|device| device.latest().name().to_owned());
        let (system, settings) = match cfg!(browser) {
            true => ("A browser".into(), "In this browser's storage for the site".into()),
            false => (
                format!("{}, {}", std::env::consts::OS, std::env::consts::ARCH),
                folders.settings.display().to_string(),
            ),
        };
        let details = vec![
            ("Version", Machine::VERSION.into()),
            ("System", system),
            ("Graphics", device.unwrap_or("None".into())),
            ("Processor", Machine::of(setup).processor),
            ("Memory limit", ByteSize(setup.budget.limit()).to_string()),
            ("Settings", settings),
        ];
        Self { details, has_copied: false }
    }

    /// Draws the dialog. Returns whether the user has closed it.
    pub(crate) fn show(&mut self, ui: &mut Ui) -> bool {
        ui.set_width(ui.available_width());
        ui.label(RichText::new("lifescope").size(24.0).strong());
        let height = ui.content_rect().height() - 140.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.label(SUMMARY);
            ui.separator();
            egui::Grid::new("details").num_columns(2).min_row_height(0.0).spacing([14.0, 5.0]).show(ui, |ui| {
                for (heading, value) in &self.details {
                    ui.weak(*heading);
                    ui.add(Label::new(text::elided(value)).wrap());
                    ui.end_row();
                }
            });
            ui.separator();
            ui.weak(CREDITS.join(" "));
        });
        ui.add_space(8.0);
        let words = if self.has_copied { "Copied" } else { "Copy the details" };
        let (copy, close) = egui::Sides::new().show(ui, |ui| ui.button(words), |ui| ui.button("Close"));
        if copy.on_hover_text("Copy the version and the hardware as text, for a bug report").clicked() {
            ui.copy_text(self.report());
            self.has_copied = true;
        }
        close.clicked()
    }

    fn report(&self) -> String {
        let lines = self.details.iter().map(|(heading, value)| format!("{heading}: {value}\n"));
        ["lifescope\n".to_owned()].into_iter().chain(lines).collect()
    }
}
